//! Whether a single move is legal, without generating the others.

use super::PieceKind::{King, Pawn};
use super::{Bitboard, Move, Position, Square, attacks};

impl Position {
    /// Whether `mv` is legal here. Any move is safe to test, even one from another position or from a
    /// transposition-table collision.
    #[inline(always)]
    pub fn is_legal(&self, mv: Move) -> bool {
        let (us, from, to) = (self.turn, mv.from(), mv.to());
        if !self.side(us).contains(from) {
            return false;
        }
        let piece = self.moved_piece(mv);
        if mv.is_castling() {
            return piece.kind == King
                && (self.castling_rooks & self.side(us)).contains(to)
                && self.can_castle_with(to);
        }
        if mv.is_en_passant() {
            return piece.kind == Pawn
                && self.en_passant() == Some(to)
                && attacks::pawn(us, from).contains(to)
                && self.is_en_passant_safe(from, to);
        }

        let captures = self.side(!us).contains(to);
        let promotes = piece.kind == Pawn && Bitboard::BACK_RANKS.contains(to);
        let flags_fit = match mv.promotion() {
            Some(kind) => promotes && mv == Move::promoting(from, to, captures, kind),
            None => !promotes && mv == Move::plain(from, to, captures),
        };
        let reach = if piece.kind == Pawn && !captures {
            let (single, double) = self.pawn_pushes(Bitboard::of(from));
            single | double
        } else {
            attacks::of(piece, from, self.occupied()) & !self.side(us)
        };
        if !flags_fit || !reach.contains(to) {
            false
        } else if piece.kind == King {
            self.is_safe_for_king(to)
        } else {
            (self.check_mask() & self.pin_ray(from)).contains(to)
        }
    }

    /// The targets of the single pushes and of the double pushes of `pawns`.
    #[inline(always)]
    pub(super) fn pawn_pushes(&self, pawns: Bitboard) -> (Bitboard, Bitboard) {
        let single = pawns.ahead(self.turn) & !self.occupied();
        let double = (single & Bitboard::relative_rank(self.turn, 2)).ahead(self.turn) & !self.occupied();
        (single, double)
    }

    /// The squares on which a piece other than the king captures the checker or blocks the check. All squares
    /// if there is no check, and none in a double check.
    #[inline(always)]
    pub(super) fn check_mask(&self) -> Bitboard {
        if self.checkers.is_empty() {
            Bitboard::FULL
        } else if self.checkers.more_than_one() {
            Bitboard::EMPTY
        } else {
            attacks::between(self.king(self.turn), self.checkers.first()) | self.checkers
        }
    }

    /// Where the piece on `from` can go without exposing its king.
    #[inline(always)]
    pub(super) fn pin_ray(&self, from: Square) -> Bitboard {
        if self.pinned.contains(from) { attacks::through(self.king(self.turn), from) } else { Bitboard::FULL }
    }

    #[inline(always)]
    pub(super) fn is_safe_for_king(&self, to: Square) -> bool {
        // The king is taken off, so that a slider's attack extends through the king's square.
        !self.is_attacked(to, !self.turn, self.occupied() ^ self.pieces(self.turn, King))
    }

    /// En passant removes two pawns from one rank, which the pin masks do not cover. So the capture is made
    /// on a copy of the occupancy and tested for check.
    #[inline(always)]
    pub(super) fn is_en_passant_safe(&self, from: Square, to: Square) -> bool {
        let victim = Bitboard::of(to.ahead(!self.turn));
        let occupied = self.occupied() ^ Bitboard::of(from) ^ Bitboard::of(to) ^ victim;
        !self.attackers(self.king(self.turn), occupied).intersects(self.side(!self.turn) ^ victim)
    }
}
