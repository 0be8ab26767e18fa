//! The tree as one page, on which to walk it with a board.

use std::path::Path;

use serde::Serialize;

use crate::chess::{Move, Position, Variant};
use crate::cli::tree::words;
use crate::notation::move_name;
use crate::review::wording::with_positions;
use crate::tree::{Outline, OutlineMove};
use crate::web;

/// The data of `page.js`, which describes the fields.
#[derive(Serialize)]
struct Page {
    name: String,
    fen: String,
    nodes: Vec<Vec<PageMove>>,
}

#[derive(Serialize)]
struct PageMove {
    line: Vec<[String; 2]>,
    score: String,
    effort: String,
    target: Option<usize>,
    remark: &'static str,
}

pub fn page(outline: &Outline, file: &Path) -> serde_json::Result<String> {
    let moves =
        |index: usize| outline.nodes[index].moves.iter().map(|mv| page_move(outline, index, mv)).collect();
    let page = Page {
        name: file.file_name().unwrap_or_default().to_string_lossy().into(),
        fen: outline.nodes[0].position.to_string(),
        nodes: (0..outline.nodes.len()).map(moves).collect(),
    };
    let opening = web::opening("<title>Rookery analysis tree</title>", &[include_str!("page.css")]);
    Ok(opening + &web::data("tree", &page)? + &web::closing(&[include_str!("page.js")]))
}

fn page_move(outline: &Outline, index: usize, mv: &OutlineMove) -> PageMove {
    let position = &outline.nodes[index].position;
    let remark = match mv.target {
        _ if mv.is_excluded => "excluded",
        _ if mv.score.is_none() => "not searched",
        Some(target) if outline.nodes[target].parent != Some((index, mv.mv)) => "transposes",
        _ => "",
    };
    PageMove {
        line: named(position, &[&[mv.mv], &mv.continuation[..]].concat()),
        score: mv.score.map_or(String::new(), |score| words::score_text(score, position.turn())),
        effort: words::count(mv.nodes),
        target: mv.target,
        remark,
    }
}

/// Each move in UCI notation and in SAN.
fn named(start: &Position, moves: &[Move]) -> Vec<[String; 2]> {
    with_positions(start, moves)
        .map(|(position, mv)| [mv.to_uci(Variant::Chess960), move_name(&position, mv)])
        .collect()
}
