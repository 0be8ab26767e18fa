//! The words that every front end uses for a move of the tree.

use super::{LineEnd, TreeMove};
use crate::chess::Position;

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
