//! The rules of chess and Chess960.
//!
//! Every function that the search calls is `#[inline(always)]`, so that it is compiled with the target
//! features of the search's back end.

pub mod attacks;
mod bitboard;
mod castling;
mod fen;
mod game;
mod legality;
mod move_text;
mod movegen;
mod moves;
mod perft;
mod piece;
mod play;
mod position;
mod see;
mod setup;
mod square;
mod threats;
mod variant;
mod zobrist;

pub use bitboard::Bitboard;
pub use fen::FenError;
pub use game::Game;
pub use move_text::MoveError;
pub use movegen::{MAX_MOVES, MoveList, stage};
pub use moves::Move;
pub use perft::{MAX_PERFT_DEPTH, PerftCounts, perft};
pub use piece::{Color, Piece, PieceKind};
pub use position::Position;
pub use see::see_value;
pub use setup::{ImpossiblePosition, Repair};
pub use square::Square;
pub use threats::Threats;
pub use variant::Variant;

#[cfg(test)]
pub(crate) mod random_games;
#[cfg(test)]
mod tests;
