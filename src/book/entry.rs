//! A Polyglot entry: 16 big-endian bytes of key, move, weight and an unused learn field.

use shakmaty::uci::UciMove;

use super::polyglot_key;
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
    pub fn new(position: &Position, mv: Move, weight: u64) -> Self {
        let promotion = mv.promotion().map_or(0, |kind| kind.index());
        Self {
            key: polyglot_key(position),
            move_bits: pack(mv.from().index(), mv.to().index(), promotion),
            weight,
        }
    }

    pub(super) fn read(bytes: &[u8; ENTRY_BYTES]) -> Self {
        let bits = u128::from_be_bytes(*bytes);
        Self {
            key: (bits >> 64) as u64,
            move_bits: (bits >> 48) as u16,
            weight: u64::from((bits >> 32) as u16),
        }
    }

    /// The weight must fit 16 bits.
    pub(super) fn to_bytes(self) -> [u8; ENTRY_BYTES] {
        (u128::from(self.key) << 64 | u128::from(self.move_bits) << 48 | u128::from(self.weight) << 32)
            .to_be_bytes()
    }

    /// The move, if it is legal in `position`.
    pub(super) fn move_in(self, position: &Position) -> Option<Move> {
        let [to, from] =
            [self.move_bits, self.move_bits >> 6].map(|square| Square::from_index(usize::from(square & 63)));
        let promotion = ["", "n", "b", "r", "q"].get(usize::from(self.move_bits >> 12))?;
        position.parse_move(&format!("{from}{to}{promotion}")).ok()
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
