//! A PGN, EPD or FEN file as a stream of studies.

use std::fs::File;
use std::io;
use std::path::Path;

use shakmaty::Position as _;

use super::Study;
use crate::chess::Variant;
use crate::notation::pgn_tokens::{self, MAX_GAME_BYTES, Token};
use crate::notation::scanner::{Scanner, ends_line};
use crate::notation::{self, epd, games};

pub enum Item {
    Study(Box<Study>),
    /// A game or line that cannot be analysed: which, why, and the game as it was written.
    Broken {
        number: u64,
        message: String,
        tokens: Vec<Token>,
    },
    /// A title or comment between games.
    Text(Vec<Token>),
}

impl Item {
    pub fn positions(&self) -> u64 {
        if let Self::Study(study) = self { study.moves.len() as u64 + 1 } else { 0 }
    }

    /// Text belongs with the first shard.
    pub fn number(&self) -> u64 {
        match self {
            Self::Study(study) => study.number,
            Self::Broken { number, .. } => *number,
            Self::Text(_) => 1,
        }
    }
}

pub struct Input {
    scanner: Scanner<File>,
    pub is_pgn: bool,
    /// For what does not say which it is.
    variant: Variant,
    items: u64,
    lines: u64,
}

impl Input {
    /// The extension decides the kind of file or, failing that, whether a line near the top starts with a board.
    pub fn open(path: &Path, variant: Variant) -> io::Result<Self> {
        let mut scanner = Scanner::new(File::open(path)?)?;
        let is_board =
            |line: &str| line.split_whitespace().next().is_some_and(|word| word.matches('/').count() == 7);
        let is_pgn =
            match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
                Some("pgn") => true,
                Some("epd" | "fen") => false,
                _ => !String::from_utf8_lossy(scanner.ahead()?)
                    .lines()
                    .take_while(|line| !line.contains("[Event"))
                    .any(is_board),
            };
        Ok(Self { scanner, is_pgn, variant, items: 0, lines: 0 })
    }

    pub fn next_item(&mut self) -> io::Result<Option<Item>> {
        let item = if self.is_pgn { self.next_game() } else { self.next_position() };
        let place = || {
            if self.is_pgn { format!("game {}", self.items + 1) } else { format!("line {}", self.lines + 1) }
        };
        item.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", place())))
    }

    fn next_game(&mut self) -> io::Result<Option<Item>> {
        let tokens = pgn_tokens::read_game(&mut self.scanner)?;
        if !games::is_game(&tokens) {
            return Ok((!tokens.is_empty()).then_some(Item::Text(tokens)));
        }
        self.items += 1;
        let number = self.items;
        Ok(Some(match Study::of_game(number, tokens, self.variant) {
            Ok(study) => Item::Study(study.into()),
            Err((tokens, message)) => Item::Broken { number, message, tokens },
        }))
    }

    fn next_position(&mut self) -> io::Result<Option<Item>> {
        while self.scanner.peek()?.is_some() {
            let line = self.scanner.take_while(MAX_GAME_BYTES, |line, next| match line.last() {
                Some(b'\r') => next == b'\n',
                last => !last.copied().is_some_and(ends_line),
            })?;
            self.lines += 1;
            let Some(entry) = epd::parse_line(&String::from_utf8_lossy(&line)) else { continue };
            self.items += 1;
            let number = self.items;
            return Ok(Some(
                match entry.map_err(|error| error.to_string()).and_then(|entry| self.study_of(entry)) {
                    Ok(study) => Item::Study(study.into()),
                    Err(cause) => Item::Broken {
                        number,
                        message: format!("line {}: {cause}", self.lines),
                        tokens: Vec::new(),
                    },
                },
            ));
        }
        Ok(None)
    }

    fn study_of(&self, entry: epd::Entry) -> Result<Study, String> {
        let variant =
            if entry.position.castles().mode().is_chess960() { Variant::Chess960 } else { self.variant };
        let position = notation::from_shakmaty(&entry.position).map_err(|error| error.to_string())?;
        Ok(Study::of_position(self.items, position, variant, entry.id))
    }
}
