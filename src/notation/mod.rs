//! Chess as people write it, through shakmaty: EPD and FEN files, SAN and PGN. Unstable.

pub mod epd;
pub mod pgn;
pub mod san;

use shakmaty::fen::Fen;
use shakmaty::{Chess, EnPassantMode};

/// The position in FEN, with X-FEN castling rights.
pub fn fen(position: &Chess) -> String {
    Fen::from_position(position, EnPassantMode::Legal).to_string()
}
