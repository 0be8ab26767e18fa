//! A Polyglot entry: 16 big-endian bytes of key, move, weight and an unused learn field.

use crate::chess::{Move, Position, Square};

pub const ENTRY_BYTES: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub key: u64,
    /// Destination, origin and promotion. Castling is the king taking its rook.
    pub move_bits: u16,
    /// A file has only 16 bits for this. The writer scales larger weights down.
    pub weight: u64,
}

impl Entry {
    pub(super) fn read(bytes: &[u8; ENTRY_BYTES]) -> Self {
        let bits = u128::from_be_bytes(*bytes);
        Self {
            key: (bits >> 64) as u64,
            move_bits: (bits >> 48) as u16,
            weight: u64::from((bits >> 32) as u16),
        }
    }

    /// The move, if it is legal in `position`.
    pub(super) fn move_in(self, position: &Position) -> Option<Move> {
        let [to, from] =
            [self.move_bits, self.move_bits >> 6].map(|square| Square::from_index(usize::from(square & 63)));
        let promotion = ["", "n", "b", "r", "q"].get(usize::from(self.move_bits >> 12))?;
        position.parse_move(&format!("{from}{to}{promotion}")).ok()
    }
}
