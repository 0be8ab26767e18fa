//! Moves in UCI notation.

use thiserror::Error;

use super::{Move, Position, Square, Variant, castling};

/// A move that cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("illegal move {text} in {fen}")]
pub struct MoveError {
    text: String,
    fen: String,
}

impl MoveError {
    pub(super) fn new(text: &str, position: &Position) -> Self {
        Self { text: text.chars().take(20).collect(), fen: position.to_string() }
    }
}

impl Move {
    /// The move as `e2e4` or `e7e8q`.
    pub fn to_uci(self, variant: Variant) -> String {
        // With king or rook on other squares, the king's destination could be read as an ordinary king move.
        if self.is_castling()
            && variant == Variant::Standard
            && castling::has_standard_squares(self.from(), self.to())
        {
            return self.as_king_move();
        }
        let mut text = format!("{}{}", self.from(), self.to());
        text.extend(self.promotion().map(|kind| kind.letter()));
        text
    }

    fn as_king_move(self) -> String {
        format!("{}{}", self.from(), castling::destinations(self.from(), self.to()).0)
    }
}

impl Position {
    /// Parses a legal move in UCI notation, in upper or lower case. Castling may be written as the king
    /// taking its rook (`e1h1`), or as the king's move (`e1g1`) unless that is also an ordinary move.
    pub fn parse_move(&self, text: &str) -> Result<Move, MoveError> {
        let lower = text.to_ascii_lowercase();
        let mut moves = self.legal_move_list();
        let origin = lower.get(..2).and_then(Square::from_name);
        moves.retain(|mv| Some(mv.from()) == origin);
        let exact = moves.iter().find(|mv| mv.to_uci(Variant::Chess960) == lower);
        let castling = || moves.iter().find(|mv| mv.is_castling() && mv.as_king_move() == lower);
        exact.or_else(castling).copied().ok_or_else(|| MoveError::new(text, self))
    }
}
