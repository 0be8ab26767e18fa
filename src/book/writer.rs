//! Encoding a book's entries as a file.

use std::cmp::Reverse;

use shakmaty::uci::UciMove;

use super::entry::ENTRY_BYTES;
use super::{Entry, polyglot_key};
use crate::chess::{Move, Position};

const MAX_WEIGHT: u64 = u16::MAX as u64;

/// A book's file, and how much it holds.
pub struct Encoded {
    pub bytes: Vec<u8>,
    pub positions: usize,
    pub moves: usize,
}

/// Entries for the same move are summed, and those of weight zero are dropped.
pub fn encode(mut entries: Vec<Entry>) -> Encoded {
    entries.retain(|entry| entry.weight > 0);
    entries.sort_unstable_by_key(|entry| (entry.key, entry.move_bits));
    entries.dedup_by(|next, kept| {
        let is_same = (next.key, next.move_bits) == (kept.key, kept.move_bits);
        kept.weight += if is_same { next.weight } else { 0 };
        is_same
    });
    let mut positions = 0;
    for moves in entries.chunk_by_mut(|first, second| first.key == second.key) {
        moves.sort_by_key(|entry| Reverse(entry.weight));
        let top = moves[0].weight.max(MAX_WEIGHT);
        moves
            .iter_mut()
            .for_each(|entry| entry.weight = ((entry.weight * MAX_WEIGHT + top / 2) / top).max(1));
        positions += 1;
    }
    let bytes = entries.iter().flat_map(|entry| entry.to_bytes()).collect();
    Encoded { bytes, positions, moves: entries.len() }
}

impl Entry {
    pub fn new(position: &Position, mv: Move, weight: u64) -> Self {
        let promotion = mv.promotion().map_or(0, |kind| kind.index());
        Self {
            key: polyglot_key(position),
            move_bits: pack(mv.from().index(), mv.to().index(), promotion),
            weight,
        }
    }

    /// The weight must fit 16 bits.
    fn to_bytes(self) -> [u8; ENTRY_BYTES] {
        (u128::from(self.key) << 64 | u128::from(self.move_bits) << 48 | u128::from(self.weight) << 32)
            .to_be_bytes()
    }
}

/// The Polyglot encoding of a shakmaty move.
pub fn move_bits(chess_move: shakmaty::Move) -> u16 {
    match UciMove::from_chess960(chess_move) {
        UciMove::Normal { from, to, promotion } => {
            pack(from.into(), to.into(), promotion.map_or(0, |role| usize::from(role) - 1))
        }
        UciMove::Put { .. } | UciMove::Null => 0,
    }
}

fn pack(from: usize, to: usize, promotion: usize) -> u16 {
    (promotion << 12 | from << 6 | to) as u16
}
