//! The lines and scores in PGN, EPD and the JSON of `analyse`.

use anyhow::Context;
use serde::Deserialize;

use super::Item;
use crate::chess::{Position, Variant};
use crate::cli::tree::words;
use crate::eval::score::Score;
use crate::notation::{self, PgnGame, PgnReader, epd};
use crate::tree::ImportedLine;

pub fn pgn(bytes: &[u8]) -> Vec<Item> {
    PgnReader::new(bytes).map(|game| Ok(game_lines(game?))).collect()
}

fn game_lines(game: PgnGame) -> Vec<ImportedLine> {
    let mut lines = vec![ImportedLine { start: game.start, moves: Vec::new(), score: None }];
    for step in game.moves {
        let Some(mv) = step.mv else { continue };
        let after = step.position.after(mv);
        let score = step.comments.iter().find_map(|comment| evaluation(comment, &after));
        lines.push(ImportedLine { start: step.position, moves: vec![mv], score: None });
        lines.extend(score.is_some().then(|| ImportedLine { start: after, moves: Vec::new(), score }));
    }
    lines
}

/// The score of `[%eval 0.31]` or `[%eval #-3,25]`, which is White's, for the side to move.
fn evaluation(comment: &str, position: &Position) -> Option<Score> {
    let command = comment.split_once("[%eval")?.1.split(']').next()?;
    let figure = command.split(',').next()?.trim();
    // ChessBase writes whole centipawns, followed by the depth.
    let scale = if command.contains(',') && !figure.contains('.') { 1.0 } else { 100.0 };
    let sign = position.turn().sign();
    Some(match figure.strip_prefix('#') {
        Some(moves) => Score::Mate(i32::from(moves.parse::<i16>().ok()?) * sign),
        None => Score::Centipawns((figure.parse::<f64>().ok()? * scale * f64::from(sign)).round() as i32),
    })
}

fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}

pub fn epd(text: &str) -> Vec<Item> {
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
    let score = entry.mate.map(Score::Mate).or(centipawns.map(words::from_ce));
    let pv = operand("pv").map(|text| notation::parse_moves(&start, text)).transpose()?;
    let best =
        entry.best_moves.iter().filter_map(|&mv| Some(vec![notation::from_shakmaty_move(&start, mv)?]));
    let lines = [Vec::new()].into_iter().chain(pv).chain(best);
    Ok(lines.map(|moves| ImportedLine { start: start.clone(), moves, score }).collect())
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

pub fn json(text: &str, variant: Variant) -> Vec<Item> {
    let lines = numbered_lines(text).filter(|(_, line)| !line.trim().is_empty());
    lines.map(|(number, line)| json_lines(line, variant).with_context(|| format!("line {number}"))).collect()
}

fn json_lines(line: &str, variant: Variant) -> Item {
    let object: serde_json::Value = serde_json::from_str(line)?;
    // `analyse --player` ends with a summary.
    if object.get("player").is_some() && object.get("fen").is_none() {
        return Ok(Vec::new());
    }
    let found = JsonPosition::deserialize(object)?;
    let start = Position::from_fen(&found.fen, variant)?.0;
    let scored = found.lines.iter().map(|line| (line.pv.join(" "), Some(line.score)));
    let played = found.played.filter(|played| played != "0000").map(|played| (played, None));
    let line = |(text, score): (String, _)| {
        Ok(ImportedLine { start: start.clone(), moves: notation::parse_moves(&start, &text)?, score })
    };
    scored.chain(played).map(line).collect()
}
