//! Castling. Rights are the set of rooks that may still castle, which covers Chess960 and its double form.

use super::{Bitboard, Position, Square, attacks};

/// How castling is read and written. The rules of play are the same for both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Variant {
    /// `KQkq` needs king and rook at home, and castling is written `e1g1`.
    #[default]
    Standard,
    /// `KQkq` means the outermost rooks, and castling is written as the king taking its rook.
    Chess960,
}

/// Where the king and the rook end up.
#[inline(always)]
pub fn destinations(king: Square, rook: Square) -> (Square, Square) {
    let (king_file, rook_file) = if rook > king { (6, 5) } else { (2, 3) };
    (Square::new(king_file, king.rank()), Square::new(rook_file, king.rank()))
}

/// Whether king and rook stand where they start in ordinary chess.
pub fn is_orthodox(king: Square, rook: Square) -> bool {
    king.file() == 4 && rook.files_from_edge() == 0
}

impl Position {
    /// Whether the side to move, which has the right to, can castle with `rook` now.
    #[inline(always)]
    pub(super) fn can_castle_with(&self, rook: Square) -> bool {
        let king = self.king(self.turn);
        let (king_to, rook_to) = destinations(king, rook);
        let king_path = attacks::between(king, king_to) | Bitboard::of(king_to);
        let rook_path = attacks::between(rook, rook_to) | Bitboard::of(rook_to);
        // Without the rook, because in Chess960 it may be all that shields the king's new square.
        let others = self.occupied() ^ Bitboard::of(king) ^ Bitboard::of(rook);
        if self.in_check() || others.intersects(king_path | rook_path) {
            return false;
        }
        for square in king_path {
            if self.is_attacked(square, !self.turn, others) {
                return false;
            }
        }
        true
    }
}
