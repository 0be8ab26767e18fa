//! The placement of the pieces, which is all of a position that a network's features depend on.

use super::features::{KingBuckets, Perspective, PieceSquare};
use crate::chess::{Bitboard, Color, PieceKind, Position, Square};

#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Board {
    pub by_kind: [Bitboard; 6],
    pub by_color: [Bitboard; 2],
    kinds: [Option<PieceKind>; 64],
}

impl Board {
    pub const EMPTY: Self =
        Self { by_kind: [Bitboard::EMPTY; _], by_color: [Bitboard::EMPTY; _], kinds: [None; _] };

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        Self { by_kind: position.by_kind(), by_color: position.by_color(), kinds: position.mailbox() }
    }

    #[inline(always)]
    pub fn all(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind.index()]
    }

    #[inline(always)]
    pub fn side(&self, color: Color) -> Bitboard {
        self.by_color[color.index()]
    }

    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    /// White's perspective and Black's.
    #[inline(always)]
    pub fn perspectives(&self, king_buckets: &KingBuckets) -> [Perspective; 2] {
        let kings = self.all(PieceKind::King);
        [
            king_buckets.perspective(Color::White, (kings & self.side(Color::White)).first()),
            king_buckets.perspective(Color::Black, (kings & self.side(Color::Black)).first()),
        ]
    }

    /// The piece on an occupied square.
    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> PieceSquare {
        // An empty square would be the kind after the king, which is how the mailbox stores it. So this costs no test.
        let kind = self.kinds[square.index()].map_or(PieceKind::ALL.len(), PieceKind::index);
        PieceSquare::from_indices(kind, self.side(Color::Black).contains(square).into(), square)
    }

    /// The squares on which the two boards have different contents.
    #[inline(always)]
    pub fn changed_squares(&self, other: &Self) -> Bitboard {
        let mut changed = self.by_color[0] ^ other.by_color[0];
        for kind in PieceKind::ALL {
            changed |= self.all(kind) ^ other.all(kind);
        }
        changed
    }
}
