//! SAN and PGN for programs that embed the engine. Unlike the rest of this module, this is stable, and uses
//! our own types only.

use std::io::{self, Read};

use thiserror::Error;

use super::UnknownMove;
use super::decoder::Text;
use super::games::{self, Variations};
use super::records::{Record, RecordKind, RecordReader};
use super::token::{Kind, Token};
use crate::chess::{Game, Move, Position, Variant};

impl Position {
    /// Finds the legal move that `text` names in SAN, however loosely written, or in UCI notation.
    ///
    /// ```
    /// let position = rookery::Position::default();
    /// let knight = position.parse_san("Nf3!")?;
    /// assert_eq!(knight, position.parse_move("g1f3")?);
    /// assert_eq!(position.san(knight).as_deref(), Some("Nf3"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse_san(&self, text: &str) -> Result<Move, UnknownMove> {
        super::parse_move(self, text)
    }

    /// The move in SAN, with its check or mate sign. `None` if it is not legal here.
    pub fn san(&self, mv: Move) -> Option<String> {
        self.is_legal(mv).then(|| super::move_name(self, mv))
    }
}

/// Reads the games of a PGN stream one at a time. After a game with a fault it goes on with the next.
///
/// ```
/// let pgn = "[White \"Anderssen\"]\n\n1. e4 e5 (1... c5 {Sicilian}) 2. f4 *\n\n1. e4 e4 *";
/// let mut games = rookery::PgnReader::new(pgn.as_bytes());
///
/// let first = games.next().expect("there is a game")?;
/// assert_eq!(first.tag("White"), Some("Anderssen"));
/// assert_eq!(first.main_line().moves().len(), 3);
/// assert_eq!(first.moves[2].comments, ["Sicilian"]);
///
/// let fault = games.next().expect("there is another").unwrap_err();
/// assert!(fault.to_string().starts_with("game 2"));
/// # Ok::<(), rookery::PgnError>(())
/// ```
pub struct PgnReader<R> {
    /// `None` once reading has failed.
    buffer: Option<Text<R>>,
    records: RecordReader,
    games: u64,
}

/// Why a game could not be read.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum PgnError {
    /// The stream has failed, and no more games follow.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Names the game and its fault, such as an illegal move.
    #[error("{0}")]
    Game(String),
}

/// A game from a [`PgnReader`], all of whose moves are legal.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PgnGame {
    /// Names and values.
    pub tags: Vec<(String, String)>,
    pub variant: Variant,
    pub start: Position,
    /// The moves of the main line and of all variations, in the order in which they are written.
    pub moves: Vec<PgnMove>,
}

/// A move of a [`PgnGame`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PgnMove {
    /// The position in which it is played.
    pub position: Position,
    /// `None` for a null move.
    pub mv: Option<Move>,
    /// The index of the move before it.
    pub parent: Option<usize>,
    pub is_main_line: bool,
    /// The comments that follow it, without their delimiters.
    pub comments: Vec<String>,
    /// Its numeric annotation glyphs: 1 for `!`, 2 for `?`, and so on.
    pub nags: Vec<u8>,
}

impl<R: Read> PgnReader<R> {
    /// The text may be in UTF-8 or in a legacy encoding, which is detected.
    pub fn new(source: R) -> Self {
        Self { buffer: Some(Text::decoding(source)), records: RecordReader::default(), games: 0 }
    }
}

impl<R: Read> Iterator for PgnReader<R> {
    type Item = Result<PgnGame, PgnError>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.records.next_record(self.buffer.as_mut()?).transpose()? {
                Ok(record) if record.kind == RecordKind::Text => {}
                Ok(record) => {
                    self.games += 1;
                    let named =
                        |fault: String| PgnError::Game(games::warning(self.games, &record.tokens, &fault));
                    return Some(PgnGame::of(&record).map_err(named));
                }
                Err(error) => {
                    self.buffer = None;
                    return Some(Err(error.into()));
                }
            }
        }
    }
}

impl PgnGame {
    fn of(record: &Record) -> Result<Self, String> {
        let game = games::ReplayedGame::of(record, Variant::Standard, Variations::Read)?;
        let moves = game.steps.iter().map(|step| {
            let position = super::from_shakmaty(&step.before).map_err(|error| error.to_string())?;
            let is_note =
                |token: &&Token| matches!(token.kind, Kind::Glyph | Kind::Comment | Kind::LineComment);
            let notes = record.tokens[step.token + 1..].iter().take_while(is_note);
            Ok(PgnMove {
                mv: step.chess_move.and_then(|mv| super::from_shakmaty_move(&position, mv)),
                position,
                parent: step.parent,
                is_main_line: step.is_main_line,
                comments: notes.clone().filter_map(|token| Some(token.comment_text()?.into())).collect(),
                nags: notes.filter_map(Token::nag).collect(),
            })
        });
        let (moves, tags) =
            (moves.collect::<Result<_, String>>()?, record.tokens.iter().filter_map(Token::as_tag));
        Ok(Self { tags: tags.collect(), variant: game.variant, start: game.start, moves })
    }

    /// The value of the first tag of that name, in any letter case.
    pub fn tag(&self, name: &str) -> Option<&str> {
        self.tags.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    /// The main line played out, as far as its first null move.
    pub fn main_line(&self) -> Game {
        let mut game = Game::new(self.start.clone());
        let moves = self.moves.iter().filter(|step| step.is_main_line).map_while(|step| step.mv);
        moves.map_while(|mv| game.play(mv).ok()).for_each(drop);
        game
    }
}
