//! Moves as people type them in an argument, in SAN or in UCI notation.

use thiserror::Error;

use super::token::{Kind, Token};
use super::{from_shakmaty_move, lexer, san, to_shakmaty};
use crate::chess::{Move, Position};

#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{text:?} {refusal} in {fen}")]
pub struct UnknownMove {
    text: String,
    refusal: String,
    fen: String,
}

pub fn parse_move(position: &Position, text: &str) -> Result<Move, UnknownMove> {
    let by_san = || from_shakmaty_move(position, san::parse(&to_shakmaty(position)?, text)?);
    let unknown = || UnknownMove {
        text: text.chars().take(20).collect(),
        refusal: to_shakmaty(position).map_or(san::ILLEGAL.into(), |theirs| san::refusal(&theirs, text)),
        fen: position.to_string(),
    };
    // SAN goes first, because `parse_move` ignores case and would read `B1a3` as a move from b1.
    by_san().or_else(|| position.parse_move(text).ok()).ok_or_else(unknown)
}

/// A line such as `1. e4 c5` or `e2e4 c7c5`.
pub fn parse_moves(start: &Position, text: &str) -> Result<Vec<Move>, UnknownMove> {
    let mut position = start.clone();
    let play = |word: String| parse_move(&position, &word).inspect(|&mv| position = position.after(mv));
    words(text).map(play).collect()
}

/// Moves of one position, such as `e4 d4` or `e2e4,d2d4`.
pub fn parse_alternatives(position: &Position, text: &str) -> Result<Vec<Move>, UnknownMove> {
    words(text).map(|word| parse_move(position, &word)).collect()
}

/// The words without move numbers, glyphs, comments and results.
fn words(text: &str) -> impl Iterator<Item = String> + use<> {
    let text = text.replace("e.p.", "").replace('.', " ");
    let (mut rest, mut tokens) = (text.as_bytes().trim_ascii(), Vec::new());
    while !rest.is_empty() {
        rest = rest[lexer::read_tokens(rest, &mut tokens)..].trim_ascii();
    }
    let is_ignored =
        |token: &Token| matches!(token.kind, Kind::Number | Kind::Glyph | Kind::Comment | Kind::Result);
    tokens.into_iter().filter(move |token| !is_ignored(token)).map(|token| token.text().into_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn san_and_coordinates_name_the_same_moves() {
        let start = Position::default();
        let [numbered, plain] =
            ["1.e4! c5 2. Nf3 {x} 2...d6 *", "e2e4 c7c5,G1F3 d7d6"].map(|line| parse_moves(&start, line));
        assert_eq!(format!("{numbered:?}"), "Ok([e2e4, c7c5, g1f3, d7d6])");
        assert_eq!(numbered, plain);
        assert_eq!(format!("{:?}", parse_alternatives(&start, "e4, d2d4")), "Ok([e2e4, d2d4])");
        assert!(
            parse_moves(&start, "e4 e4")
                .unwrap_err()
                .to_string()
                .starts_with("\"e4\" is not a legal move in")
        );
    }
}
