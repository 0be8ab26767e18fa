//! Castling. The rights are stored as a bitboard of the rooks that may still castle, which also covers
//! Chess960 and double Chess960 (DFRC).

use super::{Bitboard, Position, Square, attacks};

/// The destination squares of the king and the rook.
#[inline(always)]
pub fn destinations(king: Square, rook: Square) -> (Square, Square) {
    let (king_file, rook_file) = if rook > king { (6, 5) } else { (2, 3) };
    (Square::new(king_file, king.rank()), Square::new(rook_file, king.rank()))
}

/// Whether king and rook stand where they start in ordinary chess.
pub fn has_standard_squares(king: Square, rook: Square) -> bool {
    king.file() == 4 && rook.files_from_edge() == 0
}

impl Position {
    /// Whether castling with `rook` is legal now. The caller has checked the castling right.
    #[inline(always)]
    pub(super) fn can_castle_with(&self, rook: Square) -> bool {
        let king = self.king(self.turn);
        let (king_to, rook_to) = destinations(king, rook);
        let king_path = attacks::between(king, king_to) | Bitboard::of(king_to);
        let rook_path = attacks::between(rook, rook_to) | Bitboard::of(rook_to);
        // The rook is taken off too: in Chess960 it may be the only piece that shields the king's
        // destination.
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
