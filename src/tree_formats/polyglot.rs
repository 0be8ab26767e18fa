//! The tree as an opening book.

use crate::book::{self, Entry};
use crate::search::Bound;
use crate::tree::{Outline, TreeMove};

/// In a book, the best move has this weight, which halves with every few centipawns that a move is worse.
const BEST_WEIGHT: f64 = 1000.0;
const CENTIPAWNS_PER_HALVING: f64 = 10.0;

pub fn write(outline: &Outline) -> Vec<u8> {
    let entries = outline.nodes.iter().flat_map(|node| {
        // A doubted move may be far worse than the bound that it is held to.
        let is_sound =
            |shown: &TreeMove| !(shown.is_excluded || (shown.bound == Bound::Upper && shown.is_in_doubt));
        node.moves.iter().filter(move |mv| mv.shown.as_ref().is_some_and(is_sound)).map(|mv| {
            let weight = BEST_WEIGHT * (-f64::from(mv.gap) / CENTIPAWNS_PER_HALVING).exp2();
            Entry::new(&node.position, mv.mv, weight as u64)
        })
    });
    book::encode(entries.collect()).bytes
}
