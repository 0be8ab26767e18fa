//! Scores, lines and numbers of the tree as text and as JSON.

use serde_json::Value;
use unit_prefix::NumberPrefix;

use crate::chess::{Color, Move, Position, Variant};
use crate::eval::score::Score;
use crate::review::wording::line_text;
pub use crate::review::wording::{eval_number, score_text};
use crate::search::Bound;
use crate::tree::{LineEnd, TreeMove};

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

/// A move's score from White's side, with `≤` or `≥` if it is only a bound.
pub fn bounded_score(shown: &TreeMove, turn: Color) -> String {
    let sign = match (shown.bound, turn) {
        (Bound::Exact, _) => "",
        (Bound::Upper, Color::White) | (Bound::Lower, Color::Black) => "≤",
        _ => "≥",
    };
    format!("{sign}{}", score_text(shown.score, turn))
}

pub fn depth(shown: &TreeMove) -> String {
    if shown.is_solved { "solved".into() } else { shown.depth.to_string() }
}

/// What a reader has to know of a move's score, besides its depth.
pub fn marks(shown: &TreeMove) -> Vec<&'static str> {
    let marks = [
        (shown.is_in_doubt, "doubt"),
        (!matches!(shown.end, LineEnd::Leaf | LineEnd::Mate), line_end(shown.end)),
        (shown.is_excluded, "excluded"),
        (shown.depends_on_exclusion, "depends on an exclusion"),
        (shown.is_outdated, "old evaluation"),
    ];
    marks.into_iter().filter_map(|(applies, mark)| applies.then_some(mark)).collect()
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

/// Why the game is over, if it is.
pub fn end_of_game(position: &Position) -> Option<&'static str> {
    let ends = [
        (position.is_checkmate(), LineEnd::Mate),
        (position.legal_moves().is_empty(), LineEnd::Stalemate),
        (position.has_insufficient_material(), LineEnd::InsufficientMaterial),
        (position.is_fifty_move_draw(), LineEnd::FiftyMoves),
    ];
    ends.into_iter().find_map(|(applies, end)| applies.then(|| line_end(end)))
}

pub fn json_moves(moves: &[Move], variant: Variant) -> Value {
    moves.iter().map(|mv| mv.to_uci(variant)).collect()
}
