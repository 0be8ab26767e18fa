//! A game's moves so far and the rules that end it, on shakmaty's board.

use std::fmt;

use shakmaty::uci::UciMove;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{Chess, Color, EnPassantMode, KnownOutcome, Move, Position};

use crate::notation::fen;

const FIFTY_MOVES_IN_PLIES: u32 = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Checkmate { winner: Color },
    Stalemate,
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
}

impl Ending {
    pub fn outcome(self) -> KnownOutcome {
        match self {
            Self::Checkmate { winner } => KnownOutcome::Decisive { winner },
            _ => KnownOutcome::Draw,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Checkmate { .. } => "checkmate",
            Self::Stalemate => "stalemate",
            Self::Repetition => "threefold repetition",
            Self::FiftyMoves => "the fifty-move rule",
            Self::InsufficientMaterial => "insufficient material",
        })
    }
}

#[derive(Clone, Debug)]
pub struct RefereedGame {
    position: Chess,
    /// The Zobrist keys of the positions since the last capture or pawn move, the current one included.
    keys: Vec<Zobrist64>,
    position_command: String,
    has_moves: bool,
}

impl RefereedGame {
    pub fn new(start: Chess) -> Self {
        let position_command = format!("position fen {}", fen(&start));
        Self { keys: vec![key(&start)], position: start, position_command, has_moves: false }
    }

    pub fn position(&self) -> &Chess {
        &self.position
    }

    /// The UCI command that sets up this game.
    pub fn position_command(&self) -> &str {
        &self.position_command
    }

    /// The move that `text` names in UCI notation, if it is legal.
    pub fn legal_move(&self, text: &str) -> Option<Move> {
        text.parse::<UciMove>().ok()?.to_move(&self.position).ok()
    }

    /// Plays a legal move.
    pub fn play(&mut self, chess_move: Move) {
        self.position_command += if self.has_moves { " " } else { " moves " };
        chess_move.to_uci(self.position.castles().mode()).append_to_string(&mut self.position_command);
        self.has_moves = true;
        self.position.play_unchecked(chess_move);
        if chess_move.is_zeroing() {
            self.keys.clear();
        }
        self.keys.push(key(&self.position));
    }

    /// Why the game is over, if it is. Draws that a player could claim count as claimed.
    pub fn ending(&self) -> Option<Ending> {
        let position = &self.position;
        if position.legal_moves().is_empty() {
            Some(if position.is_check() {
                Ending::Checkmate { winner: !position.turn() }
            } else {
                Ending::Stalemate
            })
        } else if position.halfmoves() >= FIFTY_MOVES_IN_PLIES {
            Some(Ending::FiftyMoves)
        } else if self.keys.iter().filter(|&key| Some(key) == self.keys.last()).count() >= 3 {
            Some(Ending::Repetition)
        } else {
            position.is_insufficient_material().then_some(Ending::InsufficientMaterial)
        }
    }
}

fn key(position: &Chess) -> Zobrist64 {
    position.zobrist_hash(EnPassantMode::Legal)
}

#[cfg(test)]
pub(super) mod tests {
    use super::*;
    use crate::notation::epd::Entry;

    pub fn game(fen: &str, moves: &str) -> RefereedGame {
        let mut game = RefereedGame::new(fen.parse::<Entry>().unwrap().position);
        for text in moves.split_whitespace() {
            game.play(game.legal_move(text).unwrap());
        }
        game
    }

    #[test]
    fn mate_beats_the_fifty_move_rule() {
        let fen = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 99 80";
        assert_eq!(game(fen, "a1a8").ending(), Some(Ending::Checkmate { winner: Color::White }));
        assert_eq!(game(fen, "a1a7").ending(), Some(Ending::FiftyMoves));
    }

    #[test]
    fn an_illegal_en_passant_capture_does_not_tell_positions_apart() {
        let pinned = "4r1k1/3p4/8/4P3/8/8/q7/4K1N1 b - - 0 1";
        let moves = "d7d5 g1f3 g8h8 f3g1 h8g8 g1f3 g8h8 f3g1";
        assert_eq!(game(pinned, moves).ending(), None);
        assert_eq!(game(pinned, &format!("{moves} h8g8")).ending(), Some(Ending::Repetition));
    }

    #[test]
    fn castling_is_written_for_the_variant() {
        assert!(game("4k3/8/8/8/8/8/8/4K2R w K -", "e1h1").position_command().ends_with("moves e1g1"));
        assert!(game("4k3/8/8/8/8/8/8/3K3R w H -", "d1h1").position_command().ends_with("moves d1h1"));
    }
}
