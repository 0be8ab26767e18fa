//! The board representation (bitboards and a mailbox), and queries on it.

use super::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Color, Move, Piece, PieceKind, Square, attacks};

/// The halfmove clock at which the fifty-move rule draws.
const FIFTY_MOVES: u16 = 100;

/// A position that can be searched. It prints as FEN.
///
/// Moves are made by copy-make: each gives a new position, so there is nothing to unmake.
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    pub(super) by_kind: [Bitboard; 6],
    pub(super) by_color: [Bitboard; 2],
    pub(super) board: [Option<PieceKind>; 64],
    pub(super) castling_rooks: Bitboard,
    pub(super) checkers: Bitboard,
    /// The pieces of the side to move that are pinned to their king.
    pub(super) pinned: Bitboard,
    pub(super) key: u64,
    pub(super) pawn_key: u64,
    /// For each side, the Zobrist key of its king and non-pawn pieces, for correction history.
    pub(super) non_pawn_keys: [u64; 2],
    pub(super) turn: Color,
    /// The square behind a pawn that has just advanced two, if an enemy pawn attacks it.
    pub(super) en_passant_square: Option<Square>,
    /// Whether the en-passant capture is legal. Only then is the square part of the Zobrist key, as the
    /// repetition rule requires.
    pub(super) can_take_en_passant: bool,
    pub(super) halfmove_clock: u16,
    pub(super) fullmove_number: u16,
}

impl Position {
    /// The side to move.
    #[inline(always)]
    pub fn turn(&self) -> Color {
        self.turn
    }

    #[inline(always)]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        let color = if self.side(Color::Black).contains(square) { Color::Black } else { Color::White };
        self.kind_on(square).map(|kind| Piece { color, kind })
    }

    #[inline(always)]
    pub fn in_check(&self) -> bool {
        self.checkers.any()
    }

    /// The plies since the last capture or pawn move.
    #[inline(always)]
    pub fn halfmove_clock(&self) -> u16 {
        self.halfmove_clock
    }

    /// What tells apart the positions whose search results may differ, if their histories are alike.
    pub(crate) fn key_and_clock(&self) -> (u64, u16) {
        (self.key(), self.halfmove_clock())
    }

    /// The FEN's move number, from 1.
    pub fn fullmove_number(&self) -> u16 {
        self.fullmove_number
    }

    #[inline(always)]
    pub(crate) fn kind_on(&self, square: Square) -> Option<PieceKind> {
        self.board[square.index()]
    }

    /// The piece that a legal move moves.
    #[doc(hidden)]
    #[inline(always)]
    pub fn moved_piece(&self, mv: Move) -> Piece {
        Piece::new(self.turn, self.kind_on(mv.from()).unwrap_or(Pawn))
    }

    /// The kind of piece that a legal move captures.
    #[inline(always)]
    pub(crate) fn captured_kind(&self, mv: Move) -> Option<PieceKind> {
        // The destination of an en-passant capture is empty.
        mv.is_capture().then(|| self.kind_on(mv.to()).unwrap_or(Pawn))
    }

    #[inline(always)]
    pub(crate) fn side(&self, color: Color) -> Bitboard {
        self.by_color[color.index()]
    }

    #[inline(always)]
    pub(crate) fn by_kind(&self) -> [Bitboard; 6] {
        self.by_kind
    }

    #[inline(always)]
    pub(crate) fn by_color(&self) -> [Bitboard; 2] {
        self.by_color
    }

    #[inline(always)]
    pub(crate) fn mailbox(&self) -> [Option<PieceKind>; 64] {
        self.board
    }

    #[inline(always)]
    pub(crate) fn all(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind.index()]
    }

    #[inline(always)]
    pub(crate) fn pieces(&self, color: Color, kind: PieceKind) -> Bitboard {
        self.side(color) & self.all(kind)
    }

    /// Knights, bishops, rooks and queens.
    #[inline(always)]
    pub(crate) fn non_pawn_pieces(&self, color: Color) -> Bitboard {
        self.side(color) & !(self.all(Pawn) | self.all(King))
    }

    #[inline(always)]
    pub(crate) fn minors(&self) -> Bitboard {
        self.all(Knight) | self.all(Bishop)
    }

    #[inline(always)]
    pub(crate) fn diagonal_sliders(&self) -> Bitboard {
        self.all(Bishop) | self.all(Queen)
    }

    #[inline(always)]
    pub(crate) fn orthogonal_sliders(&self) -> Bitboard {
        self.all(Rook) | self.all(Queen)
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn occupied(&self) -> Bitboard {
        self.by_color[0] | self.by_color[1]
    }

    #[inline(always)]
    pub(crate) fn king(&self, color: Color) -> Square {
        self.pieces(color, King).first()
    }

    #[doc(hidden)]
    #[inline(always)]
    pub fn castling_rooks(&self) -> Bitboard {
        self.castling_rooks
    }

    /// The target of a legal capture en passant.
    #[doc(hidden)]
    #[inline(always)]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant_square.filter(|_| self.can_take_en_passant)
    }

    /// The target of a capture en passant, even if the pawn that would take is pinned.
    pub(crate) fn pseudo_legal_en_passant(&self) -> Option<Square> {
        self.en_passant_square
    }

    /// The Zobrist key. Equal for positions that are the same under the repetition rule.
    #[doc(hidden)]
    #[inline(always)]
    pub fn key(&self) -> u64 {
        self.key
    }

    #[inline(always)]
    pub(crate) fn pawn_key(&self) -> u64 {
        self.pawn_key
    }

    #[inline(always)]
    pub(crate) fn non_pawn_key(&self, color: Color) -> u64 {
        self.non_pawn_keys[color.index()]
    }

    /// The pieces of both sides that attack `square`, with sliders blocked by `occupied`.
    #[inline(always)]
    pub(crate) fn attackers(&self, square: Square, occupied: Bitboard) -> Bitboard {
        (attacks::pawn(Color::White, square) & self.pieces(Color::Black, Pawn))
            | (attacks::pawn(Color::Black, square) & self.pieces(Color::White, Pawn))
            | (attacks::knight(square) & self.all(Knight))
            | (attacks::king(square) & self.all(King))
            | (attacks::bishop(square, occupied) & self.diagonal_sliders())
            | (attacks::rook(square, occupied) & self.orthogonal_sliders())
    }

    #[inline(always)]
    pub(crate) fn is_attacked(&self, square: Square, by: Color, occupied: Bitboard) -> bool {
        self.attackers(square, occupied).intersects(self.side(by))
    }

    /// For each kind of piece, the squares from which it would check the side that is not to move.
    #[inline(always)]
    pub(crate) fn checking_squares(&self) -> [Bitboard; 6] {
        let king = self.king(!self.turn);
        let (diagonals, orthogonals) =
            (attacks::bishop(king, self.occupied()), attacks::rook(king, self.occupied()));
        [
            attacks::pawn(!self.turn, king),
            attacks::knight(king),
            diagonals,
            orthogonals,
            diagonals | orthogonals,
            Bitboard::EMPTY,
        ]
    }

    /// A cheap test for checks: true for every legal move that gives check, and for a few that do not.
    #[inline(always)]
    pub(crate) fn may_give_check(&self, mv: Move) -> bool {
        let king = self.king(!self.turn);
        let occupied = (self.occupied() ^ Bitboard::of(mv.from())) | Bitboard::of(mv.to());
        let sliders = (attacks::bishop(king, occupied) & self.diagonal_sliders())
            | (attacks::rook(king, occupied) & self.orthogonal_sliders());
        sliders.intersects(self.side(self.turn))
            || attacks::of(self.moved_piece(mv), mv.to(), occupied).contains(king)
            || mv.is_castling()
            || mv.is_en_passant()
            || mv.promotion().is_some()
    }

    /// Whether neither side can ever mate: only a single knight, or only bishops on squares of one colour.
    #[doc(hidden)]
    #[inline(always)]
    pub fn has_insufficient_material(&self) -> bool {
        if (self.all(Pawn) | self.orthogonal_sliders()).any() {
            return false;
        }
        let minors = self.minors();
        !minors.more_than_one() || minors == self.all(Bishop) & Bitboard::color_complex(minors.first())
    }

    /// Whether the fifty-move rule has drawn the game. A mate on the last move takes precedence.
    #[inline(always)]
    pub(crate) fn is_fifty_move_draw(&self) -> bool {
        self.halfmove_clock >= FIFTY_MOVES && !self.is_checkmate()
    }

    /// The plies left before the fifty-move rule draws.
    #[inline(always)]
    pub(crate) fn plies_to_fifty_move_draw(&self) -> i32 {
        i32::from(FIFTY_MOVES.saturating_sub(self.halfmove_clock))
    }

    pub fn is_checkmate(&self) -> bool {
        self.in_check() && self.legal_move_list().is_empty()
    }
}
