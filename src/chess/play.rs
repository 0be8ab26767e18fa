//! Making moves (copy-make), with incremental updates of the Zobrist keys.

use super::PieceKind::{King, Knight, Pawn, Rook};
use super::{Bitboard, Move, Piece, Position, Square, attacks, castling, zobrist};

impl Position {
    /// The position after a legal move.
    #[doc(hidden)]
    #[inline(always)]
    pub fn after(&self, mv: Move) -> Self {
        let mut next = self.clone();
        next.apply(mv);
        next
    }

    /// The position after a null move. The side to move must not be in check.
    #[inline(always)]
    pub(crate) fn after_null_move(&self) -> Self {
        let mut next = self.clone();
        next.end_turn();
        next.find_checks_and_pins();
        next
    }

    #[doc(hidden)]
    pub fn with_halfmove_clock_reset(&self) -> Self {
        Self { halfmove_clock: 0, ..self.clone() }
    }

    /// The Zobrist key after `mv`, for prefetching the transposition table before the move is made. Wrong for
    /// castling, en passant, promotions and moves that change a castling or en-passant right.
    #[inline(always)]
    pub(crate) fn approximate_key_after(&self, mv: Move) -> u64 {
        let piece = self.moved_piece(mv);
        let taken =
            self.captured_kind(mv).map_or(0, |kind| zobrist::piece(Piece::new(!self.turn, kind), mv.to()));
        self.key
            ^ zobrist::BLACK_TO_MOVE
            ^ zobrist::piece(piece, mv.from())
            ^ zobrist::piece(piece, mv.to())
            ^ taken
    }

    /// The exact Zobrist key after a legal move. Only the rare moves that need it are made on a copy.
    #[inline(always)]
    pub(crate) fn key_after(&self, mv: Move) -> u64 {
        let is_double_step = self.moved_piece(mv).kind == Pawn && mv.from().index() ^ mv.to().index() == 16;
        let touches_rights = self.castling_rooks.any() || self.en_passant_square.is_some() || is_double_step;
        if touches_rights || mv.promotion().is_some() {
            self.after(mv).key
        } else {
            self.approximate_key_after(mv)
        }
    }

    /// Whether one reversible move leads to the position with this occupancy and key. The search uses this to
    /// detect upcoming repetitions.
    #[inline(always)]
    pub(crate) fn has_reversible_move_to(&self, occupied: Bitboard, key: u64) -> bool {
        let changed = self.occupied() ^ occupied;
        let (left, reached) = (changed & self.side(self.turn), changed & occupied);
        if changed.count() != 2 || left.is_empty() || reached.is_empty() {
            return false;
        }
        let (from, to) = (left.first(), reached.first());
        let piece = Piece::new(self.turn, self.kind_on(from).unwrap_or(Pawn));
        self.key ^ zobrist::BLACK_TO_MOVE ^ zobrist::piece(piece, from) ^ zobrist::piece(piece, to) == key
            && attacks::of(piece, from, occupied).contains(to)
    }

    #[inline(always)]
    pub(crate) fn halfmove_clock_after(&self, mv: Move) -> u16 {
        if mv.is_capture() || self.moved_piece(mv).kind == Pawn {
            0
        } else {
            self.halfmove_clock.saturating_add(1)
        }
    }

    #[inline(always)]
    fn apply(&mut self, mv: Move) {
        let (us, from, to) = (self.turn, mv.from(), mv.to());
        let piece = self.moved_piece(mv);
        let (victim, halfmove_clock) = (self.captured_kind(mv), self.halfmove_clock_after(mv));
        self.end_turn();
        self.halfmove_clock = halfmove_clock;

        self.remove(piece, from);
        if let Some(kind) = victim {
            self.remove(Piece::new(!us, kind), if mv.is_en_passant() { to.ahead(!us) } else { to });
        }
        if mv.is_castling() {
            let (king_to, rook_to) = castling::destinations(from, to);
            self.remove(Piece::new(us, Rook), to);
            self.put(Piece::new(us, Rook), rook_to);
            self.put(piece, king_to);
        } else {
            self.put(Piece::new(us, mv.promotion().unwrap_or(piece.kind)), to);
        }

        let vacated = if piece.kind == King { Bitboard::relative_rank(us, 0) } else { Bitboard::of(from) };
        for rook in self.castling_rooks & (vacated | Bitboard::of(to)) {
            self.toggle_castling_right(rook);
        }
        if piece.kind == Pawn && from.index() ^ to.index() == 16 {
            self.set_en_passant_square(from.ahead(us));
        }
        self.find_checks_and_pins();
    }

    #[inline(always)]
    fn end_turn(&mut self) {
        if let Some(square) = self.en_passant() {
            self.key ^= zobrist::en_passant(square);
        }
        (self.en_passant_square, self.can_take_en_passant) = (None, false);
        self.halfmove_clock = self.halfmove_clock.saturating_add(1);
        self.fullmove_number = self.fullmove_number.saturating_add(self.turn.index() as u16);
        self.turn = !self.turn;
        self.key ^= zobrist::BLACK_TO_MOVE;
    }

    #[inline(always)]
    pub(super) fn put(&mut self, piece: Piece, square: Square) {
        self.board[square.index()] = Some(piece.kind);
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn remove(&mut self, piece: Piece, square: Square) {
        self.board[square.index()] = None;
        self.toggle(piece, square);
    }

    #[inline(always)]
    fn toggle(&mut self, piece: Piece, square: Square) {
        self.by_kind[piece.kind.index()] ^= Bitboard::of(square);
        self.by_color[piece.color.index()] ^= Bitboard::of(square);
        let key = zobrist::piece(piece, square);
        let pawn_key = if piece.kind == Pawn { key } else { 0 };
        self.key ^= key;
        self.pawn_key ^= pawn_key;
        self.non_pawn_keys[piece.color.index()] ^= key ^ pawn_key;
    }

    #[inline(always)]
    pub(super) fn toggle_castling_right(&mut self, rook: Square) {
        self.castling_rooks ^= Bitboard::of(rook);
        self.key ^= zobrist::castling_rook(rook);
    }

    /// Sets the en-passant square after the opponent's double push over `skipped`, if a pawn attacks it.
    #[inline(always)]
    pub(super) fn set_en_passant_square(&mut self, skipped: Square) {
        for taker in attacks::pawn(!self.turn, skipped) & self.pieces(self.turn, Pawn) {
            self.en_passant_square = Some(skipped);
            self.can_take_en_passant |= self.is_en_passant_safe(taker, skipped);
        }
        if self.can_take_en_passant {
            self.key ^= zobrist::en_passant(skipped);
        }
    }

    #[inline(always)]
    pub(super) fn find_checks_and_pins(&mut self) {
        let (us, king) = (self.turn, self.king(self.turn));
        let leapers = (attacks::pawn(us, king) & self.all(Pawn)) | (attacks::knight(king) & self.all(Knight));
        let sliders = (attacks::diagonals(king) & self.diagonal_sliders())
            | (attacks::orthogonals(king) & self.orthogonal_sliders());
        let (mut checkers, mut pinned) = (leapers & self.side(!us), Bitboard::EMPTY);
        for slider in sliders & self.side(!us) {
            let blockers = attacks::between(king, slider) & self.occupied();
            if blockers.is_empty() {
                checkers |= Bitboard::of(slider);
            } else if !blockers.more_than_one() {
                pinned |= blockers;
            }
        }
        (self.checkers, self.pinned) = (checkers, pinned & self.side(us));
    }
}
