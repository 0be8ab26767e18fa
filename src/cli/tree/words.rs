//! Scores, lines and numbers of the tree as text and as JSON.

use serde_json::Value;
use unit_prefix::NumberPrefix;

use crate::chess::{Move, Position, Variant};
use crate::review::wording::line_text;
pub use crate::review::wording::{eval_number, score_text};
use crate::tree::LineEnd;

/// The line in SAN, with move numbers.
pub fn line(start: &Position, moves: &[Move]) -> String {
    line_text(start, moves, usize::MAX)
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

pub fn line_end(end: LineEnd) -> &'static str {
    match end {
        LineEnd::Leaf => "leaf",
        LineEnd::Unsearched => "unsearched",
        LineEnd::Repetition => "repetition",
        LineEnd::FiftyMoves => "fifty moves",
        LineEnd::Stalemate => "stalemate",
        LineEnd::InsufficientMaterial => "insufficient material",
        LineEnd::Table => "table",
        LineEnd::Mate => "mate",
    }
}

pub fn json_moves(moves: &[Move], variant: Variant) -> Value {
    moves.iter().map(|mv| mv.to_uci(variant)).collect()
}
