//! Single moves in standard algebraic notation.

use shakmaty::san::{San, SanPlus};
use shakmaty::uci::UciMove;
use shakmaty::{Chess, Move, Position, Role};

/// What word processors and typesetters put in the place of a hyphen.
pub const DASHES: [char; 5] = ['–', '—', '‐', '‑', '−'];
pub const ILLEGAL: &str = "is not a legal move";

/// The legal move that `text` names, in SAN (`Nf3+!`, `0-0`, `Ng1-f3`, `♘f3`) or in coordinates (`g1f3`).
pub fn parse(position: &Chess, text: &str) -> Option<Move> {
    let text = text.trim_end_matches(['!', '?']);
    // Coordinates go first: read as SAN, `g1f3` would be a pawn's move.
    if let Ok(coordinates) = text.parse::<UciMove>() {
        return coordinates.to_move(position).ok();
    }
    let standard = text.parse::<SanPlus>().ok().and_then(|read| read.san.to_move(position).ok());
    standard.or_else(|| parse_loosely(position, &respelled(text)))
}

/// Why [`parse`] refuses `text`: it "is not a legal move", or "is ambiguous (Nbd2 or Nfd2)".
pub fn refusal(position: &Chess, text: &str) -> String {
    if text.strip_prefix('b').is_some_and(|rest| parse(position, &format!("B{rest}")).is_some()) {
        return format!("{ILLEGAL} (a bishop's letter is a capital B)");
    }
    let mut meanings = Vec::new();
    if let Ok(San::Normal { role, file, rank, to, promotion, .. }) =
        respelled(text.trim_end_matches(['!', '?'])).parse()
    {
        // A bare square is a pawn's advance.
        let file = file.or((role == Role::Pawn).then_some(to.file()));
        let fits = |candidate: &Move| {
            let from = candidate.from().unwrap_or(to);
            file.is_none_or(|file| file == from.file())
                && rank.is_none_or(|rank| rank == from.rank())
                && promotion.is_none_or(|role| candidate.promotion() == Some(role))
        };
        meanings.extend(
            position.san_candidates(role, to).into_iter().filter(fits).map(|mv| format(position, mv)),
        );
        meanings.sort();
    }
    if meanings.len() > 1 { format!("is ambiguous ({})", meanings.join(" or ")) } else { ILLEGAL.into() }
}

/// Whether `text` has the form of a move, legal or not.
pub fn looks_like_move(text: &str) -> bool {
    text.parse::<SanPlus>().is_ok() || respelled(text).parse::<San>().is_ok_and(|read| read != San::Null)
}

/// Also accepts `g1-f3`, and a capture without its `x`.
fn parse_loosely(position: &Chess, text: &str) -> Option<Move> {
    let mut read = text.parse::<San>().ok()?;
    if let Ok(chess_move) = read.to_move(position) {
        return Some(chess_move);
    }
    let San::Normal { role, file, rank, capture, to, promotion } = &mut read else { return None };
    if let (Role::Pawn, Some(from)) = (*role, file.zip(*rank)) {
        let from = shakmaty::Square::from_coords(from.0, from.1);
        return UciMove::Normal { from, to: *to, promotion: *promotion }.to_move(position).ok();
    }
    // A bare square is a pawn's advance, and never a capture.
    *capture |= *role != Role::Pawn || file.is_some();
    read.to_move(position).ok()
}

/// The standard form of `0-0`, `o-o`, `Ng1-f3`, `nf3`, `♘f3`, `N:f3`, `exd6e.p.` and `a8Q`.
fn respelled(text: &str) -> String {
    let text = text.replace(DASHES, "-").replace(['+', '#'], "");
    if text.starts_with(['0', 'o', 'O']) {
        return vec!["O"; text.matches(['0', 'o', 'O']).count()].join("-")
            + text.trim_start_matches(['0', 'o', 'O', '-']);
    }
    let text = text.replace('.', "");
    let mut text: String =
        text.trim_end_matches("ep").trim_end_matches(':').chars().filter_map(plain_sign).collect();
    // A small b stays a file: a slip in a pawn's move must not turn it into a bishop's.
    if text.starts_with(['n', 'r', 'q', 'k']) {
        text[..1].make_ascii_uppercase();
    }
    match text.chars().last().filter(char::is_ascii_alphabetic) {
        Some(promotion) => format!("{}={}", &text[..text.len() - 1], promotion.to_ascii_uppercase()),
        None => text,
    }
}

/// The letter for a figurine or a capture sign, and `None` for a sign that adds nothing.
fn plain_sign(sign: char) -> Option<char> {
    match sign {
        '♔' | '♚' => Some('K'),
        '♕' | '♛' => Some('Q'),
        '♖' | '♜' => Some('R'),
        '♗' | '♝' => Some('B'),
        '♘' | '♞' => Some('N'),
        ':' | '×' | 'X' => Some('x'),
        // The last two are variation selectors, which keep a figurine from being drawn as an emoji or not.
        '♙' | '♟' | '-' | '=' | '/' | '\u{fe0e}' | '\u{fe0f}' => None,
        _ => Some(sign),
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
    fn an_ambiguous_move_is_told_from_an_illegal_one() {
        let position = "4r2k/1P6/8/8/8/2N3N1/4R3/R3K3 w - -".parse::<Entry>().unwrap().position;
        for (text, cause) in [
            ("Ne4", "is ambiguous (Nce4 or Nge4)"),
            ("♘3e4!?", "is ambiguous (Nce4 or Nge4)"),
            ("b8", "is ambiguous (b8=B or b8=N or b8=Q or b8=R)"),
            ("Nde4", ILLEGAL),
            ("Rb2", ILLEGAL),
            ("hello", ILLEGAL),
        ] {
            assert_eq!((parse(&position, text), refusal(&position, text)), (None, cause.into()), "{text}");
        }
    }

    #[test]
    fn every_spelling_names_the_same_move() {
        let position = "5k2/8/8/8/8/8/8/4K2R w K -".parse::<Entry>().unwrap().position;
        for text in ["O-O", "o-o", "0-0+", "0–0", "OO", "O-O+!!", "e1g1", "e1h1"] {
            assert_eq!(format(&position, parse(&position, text).unwrap()), "O-O+", "{text}");
        }
        assert_eq!(parse(&position, "O-O-O"), None);
        let position = "7k/P7/8/8/8/8/8/K5N1 w - -".parse::<Entry>().unwrap().position;
        for (text, name) in [
            ("a8Q+", "a8=Q+"),
            ("a8=n", "a8=N"),
            ("a7-a8R", "a8=R+"),
            ("nf3", "Nf3"),
            ("Ng1-f3", "Nf3"),
            ("♘f3", "Nf3"),
            ("g1-f3", "Nf3"),
            ("♙a8♕", "a8=Q+"),
        ] {
            assert_eq!(format(&position, parse(&position, text).unwrap()), name);
        }
    }
}
