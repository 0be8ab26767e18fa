//! Scores, lines and numbers of the tree as text and as JSON.

use serde_json::Value;
use unit_prefix::NumberPrefix;

use crate::chess::{Move, Position, Variant};
use crate::eval::score::Score;
use crate::review::wording::line_text;
pub use crate::review::wording::{bounded_score, eval_number, score_text};
pub use crate::tree::words::{depth, end_of_game, line_end, marks};

/// In EPD's `ce`, a mate is this number less its plies, and anything above the second number is a mate.
const CE_MATE: i32 = 32_767;
const CE_GREATEST_ESTIMATE: i32 = 32_000;

pub fn to_ce(score: Score) -> i32 {
    match score {
        Score::Centipawns(centipawns) => centipawns,
        Score::Mate(moves @ 1..) => CE_MATE + 1 - 2 * moves,
        Score::Mate(moves) => -CE_MATE - 2 * moves,
    }
}

pub fn from_ce(ce: i32) -> Score {
    let plies = CE_MATE - ce.saturating_abs().min(CE_MATE);
    if plies >= CE_MATE - CE_GREATEST_ESTIMATE {
        Score::Centipawns(ce)
    } else {
        Score::Mate(ce.signum() * ((plies + 1) / 2))
    }
}

/// The line in SAN, with move numbers.
pub fn line(start: &Position, moves: &[Move]) -> String {
    line_text(start, moves, usize::MAX)
}

/// The start of a line, in at most `width` characters.
pub fn line_within(start: &Position, moves: &[Move], width: usize) -> String {
    let mut text = line(start, moves);
    if text.len() > width {
        let is_end_of_move = |&end: &usize| text.as_bytes()[end] == b' ' && !text[..end].ends_with('.');
        text.truncate((0..=width.saturating_sub(2)).rev().find(is_end_of_move).unwrap_or(0));
        text += " …";
    }
    text
}

/// Such as `After 1. e4 c5`.
pub fn place(root: &Position, path: &[Move]) -> String {
    if path.is_empty() { "Here".into() } else { format!("After {}", line(root, path)) }
}

/// Such as `950`, `12.3k` or `4.0M`.
pub fn count(number: u64) -> String {
    match NumberPrefix::decimal(number as f64) {
        NumberPrefix::Standalone(_) => number.to_string(),
        NumberPrefix::Prefixed(prefix, scaled) => format!("{scaled:.1}{prefix}"),
    }
}

/// Such as `1 position` or `2 positions`.
pub fn positions(number: u64) -> String {
    format!("{number} position{}", if number == 1 { "" } else { "s" })
}

/// Such as `1 search` or `2 searches`.
pub fn searches(number: u64) -> String {
    format!("{number} search{}", if number == 1 { "" } else { "es" })
}

pub fn json_moves(moves: &[Move], variant: Variant) -> Value {
    moves.iter().map(|mv| mv.to_uci(variant)).collect()
}
