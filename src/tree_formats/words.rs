//! Scores, lines and numbers of the tree as text.

use unit_prefix::NumberPrefix;

use crate::chess::{Move, Position};
use crate::review::wording::line_text;
pub use crate::review::wording::{bounded_score, eval_number, score_text};
pub use crate::tree::words::{depth, end_of_game, line_end, marks};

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
