//! Single moves in standard algebraic notation.

use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position};

/// The legal move that `text` names, in SAN (`Nf3+!`, `0-0`, `Ng1-f3`) or in coordinates (`g1f3`).
pub fn parse(position: &Chess, text: &str) -> Option<Move> {
    let text = text.trim_end_matches(['!', '?']);
    // Coordinates go first: read as SAN, `g1f3` would be a pawn's move.
    match text.parse::<UciMove>() {
        Ok(coordinates) => coordinates.to_move(position).ok(),
        Err(_) if text.starts_with(['O', '0']) => {
            text.replace('0', "O").parse::<SanPlus>().ok()?.san.to_move(position).ok()
        }
        Err(_) => text.replace('-', "").parse::<SanPlus>().ok()?.san.to_move(position).ok(),
    }
}

/// A legal move in SAN, with its check or mate sign.
pub fn format(position: &Chess, chess_move: Move) -> String {
    SanPlus::from_move(position.clone(), chess_move).to_string()
}

/// `12.` or `12...`
pub fn move_number(position: &Chess) -> String {
    format!("{}{}", position.fullmoves(), position.turn().fold_wb(".", "..."))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::notation::epd::Entry;

    #[test]
    fn every_spelling_names_the_same_move() {
        let position = "5k2/8/8/8/8/8/8/4K2R w K -".parse::<Entry>().unwrap().position;
        for text in ["O-O", "0-0+", "O-O+!!", "e1g1", "e1h1"] {
            assert_eq!(format(&position, parse(&position, text).unwrap()), "O-O+", "{text}");
        }
        assert_eq!(parse(&position, "O-O-O"), None);
    }
}
