//! The 16-bit move encoding.

use std::fmt;
use std::num::NonZeroU16;

use super::{PieceKind, Square, Variant};

/// A move. It has a meaning only in the position that it came from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Move(NonZeroU16);

// Bits 0-5 hold the destination and bits 6-11 the origin.
const CAPTURE: u16 = 1 << 15;
/// With this flag, bits 12 and 13 hold the promotion piece.
const PROMOTION: u16 = 1 << 14;
const CASTLING: u16 = 1 << 12;
const EN_PASSANT: u16 = CAPTURE | 1 << 13;
const FLAGS: u16 = 0xF000;

impl Move {
    pub(crate) const PROMOTIONS: [PieceKind; 4] =
        [PieceKind::Knight, PieceKind::Bishop, PieceKind::Rook, PieceKind::Queen];

    #[inline(always)]
    fn pack(from: Square, to: Square, flags: u16) -> Self {
        // No move goes from a1 to a1, so the bits are never zero.
        Self(NonZeroU16::new(flags | (from.index() << 6 | to.index()) as u16).unwrap_or(NonZeroU16::MIN))
    }

    #[inline(always)]
    pub(crate) fn plain(from: Square, to: Square, captures: bool) -> Self {
        Self::pack(from, to, u16::from(captures) * CAPTURE)
    }

    #[inline(always)]
    pub(crate) fn promoting(from: Square, to: Square, captures: bool, kind: PieceKind) -> Self {
        Self::pack(from, to, (u16::from(captures) * CAPTURE) | PROMOTION | (kind as u16 - 1) << 12)
    }

    #[inline(always)]
    pub(crate) fn en_passant(from: Square, to: Square) -> Self {
        Self::pack(from, to, EN_PASSANT)
    }

    #[inline(always)]
    pub(crate) fn castling(king: Square, rook: Square) -> Self {
        Self::pack(king, rook, CASTLING)
    }

    /// Decodes a move without validating it. Check it with `Position::is_legal` before making it.
    #[inline(always)]
    pub(crate) fn from_bits(bits: u16) -> Option<Self> {
        NonZeroU16::new(bits).map(Self)
    }

    #[inline(always)]
    pub(crate) fn bits(self) -> u16 {
        self.0.get()
    }

    /// The square that the piece leaves.
    #[inline(always)]
    pub fn from(self) -> Square {
        Square::from_index(usize::from(self.bits() >> 6 & 63))
    }

    /// The square that the piece reaches or, for castling, the rook's square.
    #[inline(always)]
    pub fn to(self) -> Square {
        Square::from_index(usize::from(self.bits() & 63))
    }

    /// The piece that a pawn becomes.
    #[inline(always)]
    pub fn promotion(self) -> Option<PieceKind> {
        (self.bits() & PROMOTION != 0).then(|| Self::PROMOTIONS[usize::from(self.bits() >> 12 & 3)])
    }

    #[inline(always)]
    pub fn is_capture(self) -> bool {
        self.bits() & CAPTURE != 0
    }

    #[inline(always)]
    pub fn is_castling(self) -> bool {
        self.bits() & FLAGS == CASTLING
    }

    #[inline(always)]
    pub fn is_en_passant(self) -> bool {
        self.bits() & FLAGS == EN_PASSANT
    }

    /// Captures and promotions to a queen: the moves that quiescence searches.
    #[doc(hidden)]
    #[inline(always)]
    pub fn is_noisy(self) -> bool {
        self.bits() >= PROMOTION | 3 << 12
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.to_uci(Variant::Chess960))
    }
}
