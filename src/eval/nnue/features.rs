//! The input features, and the buckets that choose among sets of weights. The trainers share this.

use super::threats::ThreatFeature;
use crate::chess::{Color, Piece, Square};

/// One for each piece on each square.
pub const FEATURES_PER_BUCKET: usize = Piece::COUNT * 64;
/// The sets of weights after the accumulator, of which the number of pieces chooses one.
pub const OUTPUT_BUCKETS: usize = 8;

#[inline(always)]
pub fn output_bucket(pieces: usize) -> usize {
    (pieces.saturating_sub(2) / 4).min(OUTPUT_BUCKETS - 1)
}

/// The king bucket of each square of the left half of the board, a1 to d1 first. Each has its own feature weights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct KingBuckets(pub [u8; 32]);

impl KingBuckets {
    pub fn count(&self) -> usize {
        self.0.iter().max().map_or(0, |&last| usize::from(last) + 1)
    }

    #[inline(always)]
    pub fn perspective(&self, side: Color, king: Square) -> Perspective {
        let is_mirrored = king.file() > 3;
        let king_bucket = self.0[usize::from(king.relative_to(side).rank() * 4 + king.files_from_edge())];
        let flip = side.index() * 56 + usize::from(is_mirrored) * 7;
        Perspective { king_bucket, mask: (side.index() << 6 | flip) as u8 }
    }
}

/// A piece on a square, as one number: its kind, then its colour, then the square.
#[derive(Clone, Copy)]
pub struct PieceSquare(usize);

impl PieceSquare {
    #[inline(always)]
    pub fn new(piece: Piece, square: Square) -> Self {
        Self::from_indices(piece.kind.index(), piece.color.index(), square)
    }

    #[inline(always)]
    pub(super) fn from_indices(kind: usize, color: usize, square: Square) -> Self {
        Self(kind << 7 | color << 6 | square.index())
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.0
    }

    #[inline(always)]
    pub(super) fn kind_index(self) -> usize {
        self.0 >> 7
    }

    /// The same number as [`Piece::index`].
    #[inline(always)]
    pub(super) fn piece_index(self) -> usize {
        self.0 >> 6
    }

    #[inline(always)]
    pub(super) fn square_index(self) -> usize {
        self.0 % 64
    }
}

/// The board as one side sees it: from its own end, and mirrored so that its king is on the left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Perspective {
    king_bucket: u8,
    /// What to XOR a piece's colour and square with.
    mask: u8,
}

impl Perspective {
    /// Two sides, mirrored or not.
    pub(super) const PER_KING_BUCKET: usize = 4;

    #[inline(always)]
    pub fn king_bucket(self) -> usize {
        self.king_bucket.into()
    }

    #[inline(always)]
    pub(super) fn index(self) -> usize {
        self.king_bucket() * Self::PER_KING_BUCKET + self.side_and_wing()
    }

    /// Tells apart the perspectives of one king bucket. Threat features depend on nothing else.
    #[inline(always)]
    pub(super) fn side_and_wing(self) -> usize {
        usize::from(self.mask >> 6 << 1 | self.mask & 1)
    }

    /// The same piece as this side sees it, with White standing for its own colour.
    #[inline(always)]
    pub(super) fn orient(self, piece: PieceSquare) -> PieceSquare {
        PieceSquare(piece.0 ^ usize::from(self.mask))
    }

    /// The index of a piece's feature: by king bucket, then kind, then own before enemy, then square.
    #[inline(always)]
    pub fn feature(self, piece: PieceSquare) -> usize {
        self.king_bucket() * FEATURES_PER_BUCKET + self.orient(piece).0
    }

    /// The index of a threat feature, which has no king bucket.
    #[inline(always)]
    pub fn threat_feature(self, threat: ThreatFeature) -> usize {
        usize::from(threat.0) ^ usize::from(self.mask)
    }
}
