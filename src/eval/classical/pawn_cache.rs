//! The pawn hash table: caches the terms that depend only on pawns and kings, since few moves change them.

use bytemuck::Zeroable;

use super::PackedScore;
use crate::chess::{Bitboard, Color, Position};
use crate::platform::prefetch;

const ENTRIES: usize = 1 << 14;

#[derive(Clone, Copy, Zeroable)]
#[repr(align(32))]
pub struct PawnEntry {
    pub key: u64,
    pub total: PackedScore,
    pub passers: Bitboard,
}

pub struct PawnCache(Box<[PawnEntry; ENTRIES]>);

impl Default for PawnCache {
    fn default() -> Self {
        Self(bytemuck::zeroed_box())
    }
}

impl PawnCache {
    #[inline(always)]
    pub fn prefetch(&mut self, position: &Position) {
        prefetch(self.slot(position).1);
    }

    /// The position's pawn-and-king key, and the slot for it, which may hold another position's entry.
    #[inline(always)]
    pub(super) fn slot(&mut self, position: &Position) -> (u64, &mut PawnEntry) {
        let kings = position.king(Color::White).index() * 64 + position.king(Color::Black).index();
        let key = position.pawn_key() ^ (kings as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        (key, &mut self.0[key as usize % ENTRIES])
    }
}
