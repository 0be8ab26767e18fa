//! Validation of a parsed FEN, which turns it into a `Position`.

use thiserror::Error;

use super::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Color, Piece, Position, Square, Variant, castling, zobrist};

/// A position that has not been checked yet.
#[derive(Clone, Debug)]
pub struct Setup {
    pub board: [Option<Piece>; 64],
    pub turn: Color,
    /// FEN letters: `KQkq` or the rooks' files.
    pub castling: Vec<char>,
    pub en_passant: Option<Square>,
    pub halfmove_clock: u16,
    pub fullmove_number: u16,
}

/// Why a board cannot be played from.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum ImpossiblePosition {
    #[error("{0} has {1} kings")]
    KingCount(Color, usize),
    #[error("there is a pawn on {0}")]
    PawnOnBackRank(Square),
    #[error("the side not to move is in check")]
    OpponentInCheck,
    #[error("more than two pieces give check")]
    TooManyCheckers,
}

/// A castling or en-passant right that was dropped from a FEN because the board contradicts it.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum Repair {
    #[error("castling right {0} dropped: king and rook are not in place")]
    CastlingRight(char),
    #[error("en-passant square {0} dropped: no pawn has just passed it")]
    EnPassant(Square),
}

impl Setup {
    /// Refuses an impossible position, and drops the rights that the board contradicts.
    pub fn into_position(self, variant: Variant) -> Result<(Position, Vec<Repair>), ImpossiblePosition> {
        let mut position = self.placement();
        position.check_placement()?;
        let mut repairs = Vec::new();
        for letter in self.castling {
            match position.rook_for_right(letter, variant) {
                Some(rook) if position.castling_rooks.contains(rook) => {}
                Some(rook) => position.toggle_castling_right(rook),
                None => repairs.push(Repair::CastlingRight(letter)),
            }
        }
        match self.en_passant {
            Some(square) if position.is_plausible_en_passant_square(square) => {
                position.set_en_passant_square(square)
            }
            Some(square) => repairs.push(Repair::EnPassant(square)),
            None => {}
        }
        position.find_checks_and_pins();
        if position.checkers.count() > 2 {
            return Err(ImpossiblePosition::TooManyCheckers);
        }
        Ok((position, repairs))
    }

    fn placement(&self) -> Position {
        let mut position = Position::empty(self.turn);
        (position.halfmove_clock, position.fullmove_number) =
            (self.halfmove_clock, self.fullmove_number.max(1));
        for square in Bitboard::FULL {
            if let Some(piece) = self.board[square.index()] {
                position.put(piece, square);
            }
        }
        position
    }
}

/// The starting position.
impl Default for Position {
    fn default() -> Self {
        let mut position = Self::empty(Color::White);
        for color in Color::ALL {
            for (file, kind) in (0..).zip([Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook]) {
                position.put(Piece::new(color, kind), Square::new(file, 0).relative_to(color));
                position.put(Piece::new(color, Pawn), Square::new(file, 1).relative_to(color));
            }
        }
        for rook in position.all(Rook) {
            position.toggle_castling_right(rook);
        }
        position
    }
}

impl Position {
    fn empty(turn: Color) -> Self {
        Self {
            by_kind: Default::default(),
            by_color: Default::default(),
            board: [None; 64],
            castling_rooks: Bitboard::EMPTY,
            checkers: Bitboard::EMPTY,
            pinned: Bitboard::EMPTY,
            key: if turn == Color::Black { zobrist::BLACK_TO_MOVE } else { 0 },
            pawn_key: 0,
            non_pawn_keys: [0; 2],
            turn,
            en_passant_square: None,
            can_take_en_passant: false,
            halfmove_clock: 0,
            fullmove_number: 1,
        }
    }

    fn check_placement(&self) -> Result<(), ImpossiblePosition> {
        for color in Color::ALL {
            let kings = self.pieces(color, King).count();
            if kings != 1 {
                return Err(ImpossiblePosition::KingCount(color, kings as usize));
            }
        }
        if let Some(square) = (self.all(Pawn) & Bitboard::BACK_RANKS).into_iter().next() {
            return Err(ImpossiblePosition::PawnOnBackRank(square));
        }
        if self.is_attacked(self.king(!self.turn), self.turn, self.occupied()) {
            return Err(ImpossiblePosition::OpponentInCheck);
        }
        Ok(())
    }

    /// The rook that a castling letter names, if it can have that right.
    fn rook_for_right(&self, letter: char, variant: Variant) -> Option<Square> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        let (king, home) = (self.king(color), Bitboard::relative_rank(color, 0));
        let fits =
            |&rook: &Square| variant == Variant::Chess960 || castling::has_standard_squares(king, rook);
        let mut rooks = (self.pieces(color, Rook) & home).into_iter();
        let rook = match letter.to_ascii_lowercase() {
            'k' => rooks.last().filter(|&rook| rook > king).filter(fits),
            'q' => rooks.next().filter(|&rook| rook < king).filter(fits),
            file => rooks.find(|rook| rook.file_letter() == file),
        }?;
        let mut granted = (self.castling_rooks & home).into_iter();
        let wing_taken = granted.any(|other| other != rook && (other > king) == (rook > king));
        (home.contains(king) && !wing_taken).then_some(rook)
    }

    fn is_plausible_en_passant_square(&self, square: Square) -> bool {
        Bitboard::relative_rank(self.turn, 5).contains(square)
            && self.pieces(!self.turn, Pawn).contains(square.ahead(!self.turn))
            && !self.occupied().intersects(Bitboard::of(square) | Bitboard::of(square.ahead(self.turn)))
    }
}
