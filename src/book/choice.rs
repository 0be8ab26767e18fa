//! Choosing among a book's moves.

use rand::Rng;
use rand::seq::IndexedRandom;

use super::BookMove;
use crate::chess::Move;

/// Keeps the moves that have at least `percent` of the top weight.
pub fn drop_rare_moves(moves: &mut Vec<BookMove>, percent: u32) {
    let top = moves.iter().map(|entry| u64::from(entry.weight)).max().unwrap_or_default();
    moves.retain(|entry| u64::from(entry.weight) * 100 >= top * u64::from(percent));
}

/// Picks a move at random, with a probability proportional to its weight.
pub fn choose_by_weight(moves: &[BookMove], random: &mut impl Rng) -> Option<Move> {
    moves.choose_weighted(random, |entry| entry.weight).ok().map(|entry| entry.mv)
}
