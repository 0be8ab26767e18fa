//! PGN tokens as games of legal moves.
//!
//! The pgn-reader crate is not used, because it drops any word that it cannot read. After `2. Sf3 Sf6` the
//! rest of the game would go into a book as moves of other positions, and no one could be warned.

mod replay;

use std::io::{self, Read};
use std::ops::ControlFlow;
#[cfg(feature = "cli")]
use std::path::Path;

use shakmaty::{KnownOutcome, Move, Outcome};

use self::replay::Replay;
pub use self::replay::{Step, Variations};
use super::buffer::Buffer;
use super::records::{MAX_GAME_BYTES, Record, RecordKind, RecordReader};
#[cfg(feature = "cli")]
use super::source::{self, Encoding};
use super::token::{Kind, Token, tag};
use super::{nag, san};
use crate::chess::{Position, Repair, Variant};

pub struct Game<'a> {
    tokens: &'a [Token],
    pub outcome: Outcome,
    pub variant: Variant,
    pub start: Position,
    /// In the order in which they are written.
    pub steps: Vec<Step>,
    /// Why variations were cut short, if the game was read by [`Game::with_legal_variations`].
    pub variation_faults: Vec<String>,
    /// The language of the piece letters, unless it is English.
    pub language: Option<&'static str>,
}

impl<'a> Game<'a> {
    /// The game, or what is wrong with it. `variant` is for a game that does not name its own.
    pub fn of(record: &'a Record, variant: Variant, variations: Variations) -> Result<Self, String> {
        let game = Self::replay(record, variant, variations)?;
        match game.variation_faults.first() {
            Some(fault) => Err(fault.clone()),
            None => Ok(game),
        }
    }

    /// Reads each variation as far as it is legal. Only a fault in the main line is an error.
    pub fn with_legal_variations(record: &'a Record, variant: Variant) -> Result<Self, String> {
        Self::replay(record, variant, Variations::Read)
    }

    fn replay(record: &'a Record, variant: Variant, variations: Variations) -> Result<Self, String> {
        let tokens = &record.tokens;
        let (start, variant) = starting_position(record, variant)?;
        let position = super::to_shakmaty(&start).ok_or("FEN: no game can have this position")?;
        let Replay { steps, variation_faults, language, .. } =
            Replay::in_any_language(tokens, &position, variations)?;
        Ok(Self {
            tokens,
            outcome: outcome(tokens),
            variant,
            start,
            steps,
            variation_faults,
            language: language.map(|language| language.name),
        })
    }

    pub fn tag(&self, name: &str) -> Option<String> {
        tag(self.tokens, name)
    }

    /// Empty if the game does not say.
    pub fn player(&self, side: shakmaty::Color) -> String {
        self.tag(side.fold_wb("White", "Black")).unwrap_or_default()
    }

    /// Whether the step's move is marked as a mistake or a blunder.
    pub fn condemns(&self, step: &Step) -> bool {
        self.notes(step).filter_map(Token::nag).any(|mark| [nag::MISTAKE, nag::BLUNDER].contains(&mark))
    }

    /// The first comment on the step's move.
    pub fn comment(&self, step: &Step) -> Option<String> {
        self.notes(step).find_map(|token| Some(token.decode(token.comment()?).into_owned()))
    }

    fn notes(&self, step: &Step) -> impl Iterator<Item = &Token> {
        self.tokens[step.token + 1..]
            .iter()
            .take_while(|token| matches!(token.kind, Kind::Glyph | Kind::Comment))
    }

    /// The main line, as far as its first null move.
    pub fn moves(&self) -> impl Iterator<Item = Move> {
        self.steps.iter().filter(|step| step.is_main_line).map_while(|step| step.chess_move)
    }
}

/// The result by the `Result` tag or, if that gives none, by the end of the moves.
pub fn outcome(tokens: &[Token]) -> Outcome {
    let at_end = tokens
        .iter()
        .rfind(|token| token.comment().is_none())
        .filter(|token| token.kind == Kind::Result)
        .map(|token| token.text().into());
    let mut stated = tag(tokens, "Result").into_iter().chain(at_end);
    stated.find_map(|text| parse_result(&text)).map_or(Outcome::Unknown, Outcome::Known)
}

/// A win or a draw, in any of its spellings.
pub fn parse_result(text: &str) -> Option<KnownOutcome> {
    match text.replace(san::DASHES, "-").replace(':', "-").replace(' ', "").as_str() {
        "½-½" | "0.5-0.5" | "1/2" => Some(KnownOutcome::Draw),
        other => other.parse().ok(),
    }
}

/// Gives `on_game` each game of a file, or a warning that names the game and its fault, until it breaks.
/// A file without any game is an error.
#[cfg(feature = "cli")]
pub fn read_file(
    path: &Path,
    variations: Variations,
    on_game: impl FnMut(Result<&Game, String>) -> ControlFlow<()>,
) -> io::Result<()> {
    read_encoded_file(path, None, variations, on_game)
}

/// [`read_file`] for a file whose encoding may be known.
#[cfg(feature = "cli")]
pub fn read_encoded_file(
    path: &Path,
    encoding: Option<&'static Encoding>,
    variations: Variations,
    mut on_game: impl FnMut(Result<&Game, String>) -> ControlFlow<()>,
) -> io::Result<()> {
    let name = source::name(path);
    let named = |game: Result<&Game, String>| on_game(game.map_err(|fault| format!("{name}: {fault}")));
    let outcome = source::open(path, encoding).and_then(|file| read(file, variations, named));
    outcome.map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))
}

/// [`read_file`] for any stream of PGN.
pub fn read(
    source: impl Read,
    variations: Variations,
    mut on_game: impl FnMut(Result<&Game, String>) -> ControlFlow<()>,
) -> io::Result<()> {
    read_records(source, |number, record| {
        let game = Game::of(record, Variant::Standard, variations);
        on_game(game.as_ref().map_err(|cause| warning(number, &record.tokens, cause)))
    })
}

/// Gives `on_game` each game's number and tokens until it breaks, without replaying the moves.
pub(crate) fn read_records(
    source: impl Read,
    mut on_game: impl FnMut(u64, &Record) -> ControlFlow<()>,
) -> io::Result<()> {
    let (mut buffer, mut reader, mut games) = (Buffer::new(source), RecordReader::default(), 0_u64);
    loop {
        let record = reader
            .next_record(&mut buffer)
            .map_err(|error| io::Error::new(error.kind(), format!("after game {games}: {error}")))?;
        match record {
            None if games == 0 => return Err(io::Error::other("the file holds no games")),
            None => return Ok(()),
            Some(record) if record.kind == RecordKind::Text => {}
            Some(record) => {
                games += 1;
                if on_game(games, &record).is_break() {
                    return Ok(());
                }
            }
        }
    }
}

/// Names a game and its fault.
pub fn warning(number: u64, tokens: &[Token], cause: &str) -> String {
    format!("{}: {cause}", label(number, tokens)).replace(char::is_control, " ")
}

/// Names a game in a message, as in `game 3 (Ann - Bob)`.
pub fn label(number: u64, tokens: &[Token]) -> String {
    let players = tag(tokens, "White")
        .zip(tag(tokens, "Black"))
        .map(|(white, black)| format!(" ({white:.40} - {black:.40})"));
    format!("game {number}{}", players.unwrap_or_default()).replace(char::is_control, " ")
}

/// Reads only the tags. `default` is for a game that does not name its variant.
pub(crate) fn starting_position(record: &Record, default: Variant) -> Result<(Position, Variant), String> {
    if record.kind == RecordKind::OversizedGame {
        return Err(format!("it is longer than {MAX_GAME_BYTES} bytes"));
    }
    let tokens = &record.tokens;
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
    // A game without a `Variant` tag is Chess960 if its castling rights are valid only there.
    Ok(match (read(variant)?, read(Variant::Chess960)?) {
        ((_, false), (start, true)) => (start, Variant::Chess960),
        ((start, _), _) => (start, variant),
    })
}

#[cfg(test)]
mod tests;
