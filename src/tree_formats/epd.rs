//! The tree's leaves as EPD, and the lines and scores that EPD has for a tree.

use anyhow::Context;

use super::{Item, numbered_lines, words};
use crate::eval::score::Score;
use crate::notation::{self, epd, move_name};
use crate::tree::{ImportedLine, Outline, OutlineNode};

/// In EPD's `ce`, a mate is this number less its plies, and anything above the second number is a mate.
const CE_MATE: i32 = 32_767;
const CE_GREATEST_ESTIMATE: i32 = 32_000;

pub fn write(outline: &Outline) -> String {
    let is_leaf = |node: &OutlineNode| node.moves.iter().all(|mv| mv.target.is_none());
    let leaves = outline.nodes.iter().enumerate().filter(|(_, node)| is_leaf(node));
    let lines = leaves.map(|(index, OutlineNode { position, moves, .. })| {
        let fen = position.to_string();
        let mut line = fen.split(' ').take(4).collect::<Vec<_>>().join(" ");
        if let Some(best) = moves.first().and_then(|best| best.shown.as_ref()) {
            let depth = if best.is_solved { String::new() } else { format!(" acd {};", best.depth) };
            let (name, score) = (move_name(position, best.line[0]), epd_score(best.score));
            line += &format!(" bm {name}; {score};{depth} acn {};", best.nodes);
        }
        let path = words::line(&outline.nodes[0].position, &outline.path_to(index));
        format!(
            "{line} hmvc {}; fmvn {}; c0 \"{path}\";\n",
            position.halfmove_clock(),
            position.fullmove_number()
        )
    });
    lines.collect()
}

/// `dm` is only for the side that mates.
fn epd_score(score: Score) -> String {
    match score {
        Score::Mate(moves @ 1..) => format!("dm {moves}"),
        _ => format!("ce {}", to_ce(score)),
    }
}

pub fn read(text: &str) -> Vec<Item> {
    let mut items = Vec::new();
    for (number, line) in numbered_lines(text) {
        let content = epd::content(line, items.is_empty());
        items.extend(content.map(|content| epd_lines(content).with_context(|| format!("line {number}"))));
    }
    items
}

/// The position, and the moves of `pv` and `bm` with the score of `ce` or `dm`.
fn epd_lines(content: &str) -> Item {
    let entry: epd::Entry = content.parse()?;
    let start = notation::from_shakmaty(&entry.position)?;
    let operand =
        |wanted| entry.operations.iter().find(|(opcode, _)| opcode == wanted).map(|(_, operand)| operand);
    let centipawns = operand("ce").and_then(|text| text.parse().ok());
    let score = entry.mate.map(Score::Mate).or(centipawns.map(from_ce));
    let pv = operand("pv").map(|text| notation::parse_moves(&start, text)).transpose()?;
    let best =
        entry.best_moves.iter().filter_map(|&mv| Some(vec![notation::from_shakmaty_move(&start, mv)?]));
    let lines = [Vec::new()].into_iter().chain(pv).chain(best);
    Ok(lines.map(|moves| ImportedLine { start: start.clone(), moves, score }).collect())
}

fn to_ce(score: Score) -> i32 {
    match score {
        Score::Centipawns(centipawns) => centipawns,
        Score::Mate(moves @ 1..) => CE_MATE + 1 - 2 * moves,
        Score::Mate(moves) => -CE_MATE - 2 * moves,
    }
}

fn from_ce(ce: i32) -> Score {
    let plies = CE_MATE - ce.saturating_abs().min(CE_MATE);
    if plies >= CE_MATE - CE_GREATEST_ESTIMATE {
        Score::Centipawns(ce)
    } else {
        Score::Mate(ce.signum() * ((plies + 1) / 2))
    }
}
