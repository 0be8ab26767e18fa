//! PGN tokens as games of legal moves.
//!
//! pgn-reader would be quicker, but it drops any word that it cannot read. After `2. Sf3 Sf6` the rest of
//! such a game goes into a book as moves of other positions, and no one can be warned.

use std::fs::File;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use shakmaty::san::SanPlus;
use shakmaty::{Chess, Move, Outcome, Position as _};

use super::pgn_tokens::{self, Kind, Token};
use super::san;
use super::scanner::Scanner;
use crate::chess::{Position, Repair, Variant};

/// The longest game that the rules allow has fewer plies.
const MOST_PLIES: usize = 20_000;
const DEEPEST_VARIATION: usize = 1000;

/// A move, and the position that it is made in.
pub struct Step {
    pub before: Chess,
    /// `None` for a null move.
    pub chess_move: Option<Move>,
    /// The plies from the start of the game.
    pub ply: usize,
    pub is_main_line: bool,
    /// Its place among the game's tokens.
    pub token: usize,
}

pub struct Game<'a> {
    tokens: &'a [Token],
    pub outcome: Outcome,
    pub variant: Variant,
    pub start: Position,
    /// As they are written.
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Variations {
    Skip,
    Read,
}

/// Where a line has got to.
struct Line {
    position: Chess,
    ply: usize,
    /// The step to which a variation would be the alternative.
    last_step: Option<usize>,
}

impl<'a> Game<'a> {
    /// The game, or what is wrong with it. `variant` is for a game that does not say.
    pub fn of(tokens: &'a [Token], variant: Variant, variations: Variations) -> Result<Self, String> {
        let (start, variant) = starting_position(tokens, variant)?;
        let stated =
            tag(tokens, "Result").into_iter().chain(tokens.last().map(|token| token.text().into_owned()));
        let outcome = stated
            .filter_map(|text| text.replace('–', "-").parse().ok())
            .find(|&outcome| outcome != Outcome::Unknown);
        let position = super::to_shakmaty(&start).ok_or("FEN: no game can have this position")?;
        let steps = steps(tokens, Line { position, ply: 0, last_step: None }, variations)?;
        Ok(Self { tokens, outcome: outcome.unwrap_or(Outcome::Unknown), variant, start, steps })
    }

    /// Empty if the game does not say.
    pub fn player(&self, side: shakmaty::Color) -> String {
        tag(self.tokens, side.fold_wb("White", "Black")).unwrap_or_default()
    }

    /// Whether the step's move is marked as a mistake or a blunder.
    pub fn condemns(&self, step: &Step) -> bool {
        let notes = self.tokens[step.token + 1..]
            .iter()
            .take_while(|token| matches!(token.kind, Kind::Glyph | Kind::Comment));
        std::iter::once(&self.tokens[step.token]).chain(notes).any(|token| {
            let mark = &token.bytes[..];
            matches!(mark, b"$2" | b"$4") || (mark.ends_with(b"?") && !mark.ends_with(b"!?"))
        })
    }

    /// The main line, as far as its first null move.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.steps.iter().filter(|step| step.is_main_line).map_while(|step| step.chess_move)
    }
}

/// Whether the tokens are more than a title or a comment between games.
pub fn is_game(tokens: &[Token]) -> bool {
    tokens.iter().any(|token| match token.kind {
        Kind::Tag | Kind::Result => true,
        Kind::Move => token.text().trim_end_matches(['!', '?']).parse::<SanPlus>().is_ok(),
        _ => false,
    })
}

pub fn tag(tokens: &[Token], name: &str) -> Option<String> {
    tokens
        .iter()
        .take_while(|token| token.kind != Kind::Move)
        .find(|token| token.is_tag(name))?
        .as_tag()
        .map(|(_, value)| value)
}

/// Gives `on_game` each game of a file, or a warning that names it and its fault, until it breaks.
/// A file without any game is an error.
pub fn read_file(
    path: &Path,
    variations: Variations,
    mut on_game: impl FnMut(Result<&Game, String>) -> ControlFlow<()>,
) -> io::Result<()> {
    let named =
        |game: Result<&Game, String>| on_game(game.map_err(|fault| format!("{}: {fault}", path.display())));
    let outcome = File::open(path).and_then(|file| read(file, variations, named));
    outcome.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", path.display())))
}

fn read(
    source: impl Read,
    variations: Variations,
    mut on_game: impl FnMut(Result<&Game, String>) -> ControlFlow<()>,
) -> io::Result<()> {
    let (mut scanner, mut number) = (Scanner::new(source)?, 1_u64);
    loop {
        let tokens = pgn_tokens::read_game(&mut scanner)
            .map_err(|error| io::Error::new(error.kind(), format!("game {number}: {error}")))?;
        if tokens.is_empty() {
            return if number > 1 { Ok(()) } else { Err(io::Error::other("the file holds no games")) };
        } else if is_game(&tokens) {
            let game = Game::of(&tokens, Variant::Standard, variations);
            if on_game(game.as_ref().map_err(|cause| warning(number, &tokens, cause))).is_break() {
                return Ok(());
            }
            number += 1;
        }
    }
}

/// Names a broken game and its fault.
pub fn warning(number: u64, tokens: &[Token], cause: &str) -> String {
    let players = tag(tokens, "White")
        .zip(tag(tokens, "Black"))
        .map(|(white, black)| format!(" ({white:.40} - {black:.40})"));
    format!("game {number}{}: {cause}", players.unwrap_or_default()).replace(char::is_control, " ")
}

fn starting_position(tokens: &[Token], default: Variant) -> Result<(Position, Variant), String> {
    let name = tag(tokens, "Variant").unwrap_or_default();
    let variant = match name.to_lowercase().replace([' ', '-'], "").as_str() {
        "" | "?" | "standard" | "chess" | "normal" | "fromposition" => default,
        other if other.contains("960") || other.starts_with("fischer") || other.starts_with("freestyle") => {
            Variant::Chess960
        }
        _ => return Err(format!("the variant {name:?} is not chess")),
    };
    let Some(fen) = tag(tokens, "FEN").filter(|fen| !fen.is_empty()) else {
        return Ok((Position::default(), variant));
    };
    let read = |variant| {
        let (start, repairs) = Position::from_fen(&fen, variant).map_err(|error| format!("FEN: {error}"))?;
        Ok::<_, String>((start, !repairs.iter().any(|repair| matches!(repair, Repair::CastlingRight(_)))))
    };
    // Castling rights that only Chess960 has say so as well as a tag does.
    Ok(match (read(variant)?, read(Variant::Chess960)?) {
        ((_, false), (start, true)) => (start, Variant::Chess960),
        ((start, _), _) => (start, variant),
    })
}

fn steps(tokens: &[Token], mut line: Line, variations: Variations) -> Result<Vec<Step>, String> {
    let (mut steps, mut outer_lines, mut skipped_depth) = (Vec::<Step>::new(), Vec::new(), 0_usize);
    let fault = |line: &Line, what: &str| format!("move {} {what}", san::move_number(&line.position));
    for (place, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::StartOfVariation => match line
                .last_step
                .filter(|_| variations == Variations::Read && skipped_depth == 0)
            {
                None => skipped_depth += 1,
                Some(_) if outer_lines.len() == DEEPEST_VARIATION => {
                    return Err(format!("variations nest more than {DEEPEST_VARIATION} deep"));
                }
                Some(step) => {
                    let variation =
                        Line { position: steps[step].before.clone(), ply: steps[step].ply, last_step: None };
                    outer_lines.push(std::mem::replace(&mut line, variation));
                }
            },
            Kind::EndOfVariation if skipped_depth > 0 => skipped_depth -= 1,
            Kind::EndOfVariation => {
                line = outer_lines.pop().ok_or_else(|| fault(&line, "has a ) without a ("))?
            }
            Kind::Comment if token.is_open_comment() => {
                return Err(fault(&line, "has a comment that is not closed"));
            }
            Kind::Move if line.ply == MOST_PLIES => return Err(format!("more than {MOST_PLIES} plies")),
            Kind::Move if skipped_depth == 0 => {
                let (text, before) = (token.text(), line.position.clone());
                let illegal = || fault(&line, &format!("\"{text:.20}\" is not a legal move"));
                let chess_move = san::parse(&before, &text);
                match chess_move {
                    Some(chess_move) => line.position.play_unchecked(chess_move),
                    None if is_null_move(&text) => {
                        line.position = before.clone().swap_turn().map_err(|_| illegal())?
                    }
                    None => return Err(illegal()),
                }
                steps.push(Step {
                    before,
                    chess_move,
                    ply: line.ply,
                    is_main_line: outer_lines.is_empty(),
                    token: place,
                });
                (line.ply, line.last_step) = (line.ply + 1, Some(steps.len() - 1));
            }
            _ => {}
        }
    }
    if skipped_depth == 0 && outer_lines.is_empty() {
        Ok(steps)
    } else {
        Err(fault(&line, "has a ( that is not closed"))
    }
}

fn is_null_move(text: &str) -> bool {
    ["--", "Z0", "0000"].contains(&text.trim_end_matches(['!', '?']))
}

#[cfg(test)]
mod tests;
