//! Which of a network's weights a position calls on. The engine and the trainer share this.

use crate::chess::{Color, Piece, Square};

/// One for each piece on each square.
pub const ROWS_PER_ZONE: usize = Piece::COUNT * 64;
/// The sets of output weights, of which the number of pieces chooses one.
pub const OUTPUT_BUCKETS: usize = 8;

#[inline(always)]
pub fn stage(pieces: usize) -> usize {
    (pieces.saturating_sub(2) / 4).min(OUTPUT_BUCKETS - 1)
}

/// The zone of each square of the king's half of the board, a1 to d1 first. Each zone has its own weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KingBuckets(pub [u8; 32]);

impl KingBuckets {
    pub fn count(&self) -> usize {
        self.0.iter().max().map_or(0, |&last| usize::from(last) + 1)
    }

    #[inline(always)]
    pub fn view(&self, side: Color, king: Square) -> Perspective {
        let is_mirrored = king.file() > 3;
        let zone = self.0[usize::from(king.seen_by(side).rank() * 4 + king.files_from_edge())];
        let flip = side.index() * 56 + usize::from(is_mirrored) * 7;
        Perspective { zone, mask: (side.index() << 6 | flip) as u8 }
    }
}

/// The board as one side sees it: from its own end, and mirrored so that its king is on the left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Perspective {
    zone: u8,
    /// What to XOR a piece's colour and square with.
    mask: u8,
}

impl Perspective {
    /// Views for each zone: two sides, mirrored or not.
    pub(super) const PER_ZONE: usize = 4;

    #[inline(always)]
    pub fn zone(self) -> usize {
        self.zone.into()
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.zone() * Self::PER_ZONE + usize::from(self.mask >> 6 << 1 | self.mask & 1)
    }

    /// The row of weights for a piece: by zone, then kind, then own or not, then square.
    #[inline(always)]
    pub fn row(self, piece: Piece, square: Square) -> usize {
        let placed = (piece.color.index() << 6 | square.index()) ^ usize::from(self.mask);
        self.zone() * ROWS_PER_ZONE + piece.kind.index() * 128 + placed
    }
}
