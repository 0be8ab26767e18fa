//! The tree's moves as JSON, and the lines and scores that the JSON of `analyse` has for a tree.

use anyhow::Context;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Item, numbered_lines, words};
use crate::chess::{Move, Position, Variant};
use crate::eval::score::Score;
use crate::notation;
use crate::search::Bound;
use crate::tree::{ImportedLine, Outline, OutlineMove, TreeMove};

/// An object for each position, on a line of its own.
pub fn write(outline: &Outline, variant: Variant) -> String {
    let outline_move = |mv: &OutlineMove| {
        let shown = mv.shown.as_ref().map(|shown| json_move(shown, variant)).unwrap_or_default();
        json!({
            "move": mv.mv.to_uci(variant),
            "score": shown["score"],
            "bound": shown["bound"],
            "depth": shown["depth"],
            "solved": shown["solved"] == true,
            "doubt": shown["doubt"] == true,
            "nodes": mv.shown.as_ref().map_or(0, |shown| shown.nodes),
            "to": mv.target,
            "continuation": json_moves(&mv.continuation, variant),
            "excluded": mv.is_excluded,
        })
    };
    let lines = outline.nodes.iter().enumerate().map(|(index, node)| {
        let moves: Value = node.moves.iter().map(outline_move).collect();
        format!("{}\n", json!({ "id": index, "fen": node.position.to_string(), "moves": moves }))
    });
    lines.collect()
}

pub fn json_move(shown: &TreeMove, variant: Variant) -> Value {
    json!({
        "move": shown.line[0].to_uci(variant),
        "score": shown.score,
        "bound": match shown.bound {
            Bound::Exact => None,
            Bound::Lower => Some("lower"),
            Bound::Upper => Some("upper"),
        },
        "own_score": shown.own_score,
        "nodes": shown.nodes,
        "depth": shown.depth,
        "solved": shown.is_solved,
        "doubt": shown.is_in_doubt,
        "pv": json_moves(&shown.line, variant),
        "plies_in_tree": shown.plies_in_tree,
        "end": words::line_end(shown.end),
        "excluded": shown.is_excluded,
        "depends_on_exclusion": shown.depends_on_exclusion,
        "outdated": shown.is_outdated,
    })
}

pub fn json_moves(moves: &[Move], variant: Variant) -> Value {
    moves.iter().map(|mv| mv.to_uci(variant)).collect()
}

#[derive(Deserialize)]
struct JsonPosition {
    fen: String,
    lines: Vec<JsonLine>,
    played: Option<String>,
}

#[derive(Deserialize)]
struct JsonLine {
    score: Score,
    pv: Vec<String>,
}

pub fn read(text: &str, variant: Variant) -> Vec<Item> {
    let lines = numbered_lines(text).filter(|(_, line)| !line.trim().is_empty());
    lines.map(|(number, line)| json_lines(line, variant).with_context(|| format!("line {number}"))).collect()
}

fn json_lines(line: &str, variant: Variant) -> Item {
    let object: Value = serde_json::from_str(line)?;
    // `analyse --player` ends with a summary.
    if object.get("player").is_some() && object.get("fen").is_none() {
        return Ok(Vec::new());
    }
    let found = JsonPosition::deserialize(object).context("it is not a position as `analyse` writes it")?;
    let start = Position::from_fen(&found.fen, variant)?.0;
    let scored = found.lines.iter().map(|line| (line.pv.join(" "), Some(line.score)));
    let played = found.played.filter(|played| played != "0000").map(|played| (played, None));
    let line = |(text, score): (String, _)| {
        Ok(ImportedLine { start: start.clone(), moves: notation::parse_moves(&start, &text)?, score })
    };
    scored.chain(played).map(line).collect()
}
