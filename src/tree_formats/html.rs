//! The tree as one page, on which to walk it with a board.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::words;
use crate::chess::{Move, Position, Variant};
use crate::notation::move_name;
use crate::review::wording::with_positions;
use crate::tree::{Outline, OutlineMove, OutlineNode};
use crate::web;

const SCRIPTS: [&str; 3] =
    [include_str!("page/model.js"), include_str!("page/walk.js"), include_str!("page/main.js")];

/// The data of the page. `page/model.js` describes the fields.
#[derive(Serialize)]
struct Page {
    name: String,
    fen: String,
    nodes: Vec<Vec<PageMove>>,
    threats: BTreeMap<usize, Threat>,
    ends: BTreeMap<usize, &'static str>,
    partial: bool,
}

#[derive(Serialize)]
struct PageMove {
    line: Vec<[String; 2]>,
    score: String,
    depth: String,
    effort: String,
    target: Option<usize>,
    remark: String,
    doubt: bool,
    cut: bool,
}

#[derive(Serialize)]
struct Threat {
    line: Vec<[String; 2]>,
    score: String,
}

pub fn write(outline: &Outline, file: &Path) -> serde_json::Result<String> {
    let nodes = || outline.nodes.iter().enumerate();
    let page = Page {
        name: file.file_name().unwrap_or_default().to_string_lossy().into(),
        fen: outline.nodes[0].position.to_string(),
        nodes: nodes()
            .map(|(index, node)| node.moves.iter().map(|mv| page_move(outline, index, mv)).collect())
            .collect(),
        threats: nodes().filter_map(|(index, node)| Some((index, threat(node)?))).collect(),
        ends: nodes()
            .filter_map(|(index, node)| Some((index, words::end_of_game(&node.position)?)))
            .collect(),
        partial: outline.is_truncated,
    };
    let opening = web::opening("<title>Rookery analysis tree</title>", &[include_str!("page/page.css")]);
    Ok(opening + &web::data("tree", &page)? + &web::closing(&SCRIPTS))
}

fn page_move(outline: &Outline, index: usize, mv: &OutlineMove) -> PageMove {
    let (position, shown) = (&outline.nodes[index].position, mv.shown.as_ref());
    let mut marks =
        shown.map_or(vec![if mv.is_excluded { "excluded" } else { "not searched" }], words::marks);
    let transposes = mv.target.is_some_and(|target| outline.nodes[target].parent != Some((index, mv.mv)));
    marks.extend(transposes.then_some("transposes"));
    PageMove {
        line: named(position, &[&[mv.mv], &mv.continuation[..]].concat()),
        score: shown
            .map(|shown| words::bounded_score(shown.score, shown.bound, position.turn()))
            .unwrap_or_default(),
        depth: shown.map(words::depth).unwrap_or_default(),
        effort: words::count(shown.map_or(0, |shown| shown.nodes)),
        target: mv.target,
        remark: marks.join("; "),
        doubt: shown.is_some_and(|shown| shown.is_in_doubt),
        cut: mv.is_cut_off,
    }
}

fn threat(node: &OutlineNode) -> Option<Threat> {
    let (threat, passed) = (node.threat.as_ref()?, node.position.after_null_move());
    Some(Threat { line: named(&passed, &threat.line), score: words::score_text(threat.score, passed.turn()) })
}

/// Each move in UCI notation and in SAN.
fn named(start: &Position, moves: &[Move]) -> Vec<[String; 2]> {
    with_positions(start, moves)
        .map(|(position, mv)| [mv.to_uci(Variant::Chess960), move_name(&position, mv)])
        .collect()
}
