//! Single moves in standard algebraic notation.

use shakmaty::san::SanPlus;
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position};

/// The legal move that `text` names, in SAN (`Nf3+!`, `0-0`, `Ng1-f3`) or in coordinates (`g1f3`).
pub fn parse(position: &Chess, text: &str) -> Option<Move> {
    let text = text.trim_end_matches(['!', '?']);
    // Coordinates go first: read as SAN, `g1f3` would be a pawn's move.
    if let Ok(coordinates) = text.parse::<UciMove>() {
        return coordinates.to_move(position).ok();
    }
    let read = |text: &str| text.parse::<SanPlus>().ok()?.san.to_move(position).ok();
    read(text).or_else(|| read(&respelled(text)))
}

/// The standard form of `0-0`, `o-o`, `Ng1-f3`, `nf3` and `a8Q`.
fn respelled(text: &str) -> String {
    if text.starts_with(['0', 'o', 'O']) {
        return text.replace(['0', 'o'], "O");
    }
    let mut text = text.replace(['-', '=', '+', '#'], "");
    // A small b stays a file: a slip in a pawn's move must not turn it into a bishop's.
    if text.starts_with(['n', 'r', 'q', 'k']) {
        text[..1].make_ascii_uppercase();
    }
    let promotion = text.chars().last().filter(char::is_ascii_alphabetic);
    promotion
        .map_or(text.clone(), |piece| format!("{}={}", &text[..text.len() - 1], piece.to_ascii_uppercase()))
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
        for text in ["O-O", "o-o", "0-0+", "O-O+!!", "e1g1", "e1h1"] {
            assert_eq!(format(&position, parse(&position, text).unwrap()), "O-O+", "{text}");
        }
        assert_eq!(parse(&position, "O-O-O"), None);
        let position = "7k/P7/8/8/8/8/8/K5N1 w - -".parse::<Entry>().unwrap().position;
        for (text, name) in
            [("a8Q+", "a8=Q+"), ("a8=n", "a8=N"), ("a7-a8R", "a8=R+"), ("nf3", "Nf3"), ("Ng1-f3", "Nf3")]
        {
            assert_eq!(format(&position, parse(&position, text).unwrap()), name);
        }
    }
}
