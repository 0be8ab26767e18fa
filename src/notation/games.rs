//! PGN tokens as games of legal moves.
//!
//! The pgn-reader crate is not used, because it drops any word that it cannot read. After `2. Sf3 Sf6` the
//! rest of the game would go into a book as moves of other positions, and no one could be warned.

mod replay;
mod start;

use std::io::{self, Read};
use std::ops::ControlFlow;
#[cfg(feature = "cli")]
use std::path::Path;

use shakmaty::{KnownOutcome, Move, Outcome};

pub use self::replay::{Fault, Step, Variations};
use self::replay::{MAX_PLIES, Replay};
pub(crate) use self::start::starting_position;
use super::decoder::Text;
use super::languages::Language;
use super::records::{Record, RecordKind, RecordReader};
#[cfg(feature = "cli")]
use super::source;
use super::source::Encoding;
use super::token::{Kind, Token, tag};
use super::{nag, san};
use crate::chess::{Position, Variant};

/// A game of a PGN file, with its moves played through.
pub struct ReplayedGame<'a> {
    tokens: &'a [Token],
    pub outcome: Outcome,
    pub variant: Variant,
    pub start: Position,
    /// In the order in which they are written.
    pub steps: Vec<Step>,
    /// Why the main line was cut short.
    pub fault: Option<Fault>,
    /// Why variations were cut short.
    pub variation_faults: Vec<String>,
    /// The language of the piece letters, unless it is English.
    pub language: Option<&'static Language>,
    pub guessed_encoding: Option<&'static Encoding>,
}

impl<'a> ReplayedGame<'a> {
    /// The whole game, or what is wrong with it. `variant` is for a game that does not name its own.
    pub fn of(record: &'a Record, variant: Variant, variations: Variations) -> Result<Self, String> {
        let game = Self::replay(record, variant, variations)?;
        let fault = game.fault.as_ref().filter(|fault| !fault.is_after_game).map(|fault| &fault.message);
        match fault.or(game.variation_faults.first()) {
            Some(fault) => Err(fault.clone()),
            None => Ok(game),
        }
    }

    /// Reads each line as far as it is legal. A fault in the first move, or a game past the limits, is an error.
    pub fn as_far_as_legal(record: &'a Record, variant: Variant) -> Result<Self, String> {
        let game = Self::replay(record, variant, Variations::Read)?;
        let plies = game.steps.iter().filter(|step| step.is_main_line).count();
        match game.fault {
            Some(fault) if plies == 0 || plies == MAX_PLIES => Err(fault.message),
            _ => Ok(game),
        }
    }

    fn replay(record: &'a Record, variant: Variant, variations: Variations) -> Result<Self, String> {
        let Record { tokens, guessed_encoding, .. } = record;
        let (start, variant) = starting_position(record, variant)?;
        let position = super::to_shakmaty(&start).ok_or("FEN: no game can have this position")?;
        let Replay { steps, fault, variation_faults, language, .. } =
            Replay::in_any_language(tokens, &position, variations);
        let (outcome, guessed_encoding) = (outcome(tokens), *guessed_encoding);
        Ok(Self {
            tokens,
            outcome,
            variant,
            start,
            steps,
            fault,
            variation_faults,
            language,
            guessed_encoding,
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
        self.notes(step).find_map(|token| Some(token.comment_text()?.into_owned()))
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
    on_game: impl FnMut(Result<&ReplayedGame, String>) -> ControlFlow<()>,
) -> io::Result<()> {
    read_encoded_file(path, None, variations, on_game)
}

/// [`read_file`] for a file whose encoding may be known.
#[cfg(feature = "cli")]
pub fn read_encoded_file(
    path: &Path,
    encoding: Option<&'static Encoding>,
    variations: Variations,
    mut on_game: impl FnMut(Result<&ReplayedGame, String>) -> ControlFlow<()>,
) -> io::Result<()> {
    let name = source::name(path);
    let named =
        |game: Result<&ReplayedGame, String>| on_game(game.map_err(|fault| format!("{name}: {fault}")));
    let outcome = source::open(path, encoding).and_then(|file| read(file, variations, named));
    outcome.map_err(|error| io::Error::new(error.kind(), format!("{name}: {error}")))
}

/// [`read_file`] for any stream of PGN.
pub fn read(
    source: impl Read,
    variations: Variations,
    mut on_game: impl FnMut(Result<&ReplayedGame, String>) -> ControlFlow<()>,
) -> io::Result<()> {
    read_records(source, |number, record| {
        let game = ReplayedGame::of(record, Variant::Standard, variations);
        on_game(game.as_ref().map_err(|cause| warning(number, &record.tokens, cause)))
    })
}

/// Gives `on_game` each game's number and tokens until it breaks, without replaying the moves.
pub(crate) fn read_records(
    source: impl Read,
    mut on_game: impl FnMut(u64, &Record) -> ControlFlow<()>,
) -> io::Result<()> {
    let (mut buffer, mut reader, mut games) = (Text::decoding(source), RecordReader::default(), 0_u64);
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

#[cfg(test)]
mod tests;
