//! A PGN, EPD or FEN file as a stream of studies.

use std::io;
use std::path::Path;

use shakmaty::Position as _;

use super::Study;
use crate::chess::Variant;
use crate::notation::buffer::Buffer;
use crate::notation::pgn_reader::{PgnReader, RecordKind};
use crate::notation::source::{self, Source};
use crate::notation::{self, epd};

pub enum Item {
    Study(Box<Study>),
    /// A game or line that cannot be analysed: which, why, and the game as it was written.
    Broken {
        number: u64,
        message: String,
        bytes: Vec<u8>,
    },
    /// A title or comment between games.
    Text(Vec<u8>),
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
    buffer: Buffer<Source>,
    pgn: PgnReader,
    pub is_pgn: bool,
    /// For what does not say which it is.
    variant: Variant,
    items: u64,
    lines: u64,
}

impl Input {
    /// The extension decides the kind of file or, failing that, whether a line near the top starts with a board.
    pub fn open(path: &Path, variant: Variant) -> io::Result<Self> {
        let mut buffer = Buffer::new(source::open(path, None)?);
        let is_board =
            |line: &str| line.split_whitespace().next().is_some_and(|word| word.matches('/').count() == 7);
        let is_pgn =
            match path.extension().map(|extension| extension.to_string_lossy().to_lowercase()).as_deref() {
                Some("pgn") => true,
                Some("epd" | "fen") => false,
                _ => !String::from_utf8_lossy(buffer.peek(1 << 14)?)
                    .lines()
                    .take_while(|line| !line.contains("[Event"))
                    .any(is_board),
            };
        Ok(Self { buffer, pgn: PgnReader::default(), is_pgn, variant, items: 0, lines: 0 })
    }

    pub fn next_item(&mut self) -> io::Result<Option<Item>> {
        let item = if self.is_pgn { self.next_game() } else { self.next_position() };
        let place = || {
            if self.is_pgn { format!("game {}", self.items + 1) } else { format!("line {}", self.lines + 1) }
        };
        item.map_err(|error| io::Error::new(error.kind(), format!("{}: {error}", place())))
    }

    fn next_game(&mut self) -> io::Result<Option<Item>> {
        let Some(record) = self.pgn.next_record(&mut self.buffer)? else { return Ok(None) };
        if record.kind == RecordKind::Text {
            return Ok(Some(Item::Text(record.bytes)));
        }
        self.items += 1;
        let number = self.items;
        Ok(Some(match Study::of_game(number, record, self.variant) {
            Ok(study) => Item::Study(study.into()),
            Err((bytes, message)) => Item::Broken { number, message, bytes },
        }))
    }

    fn next_position(&mut self) -> io::Result<Option<Item>> {
        while let Some(line) = self.buffer.read_line(epd::MAX_LINE_BYTES + 1)? {
            self.lines += 1;
            let line = source::decode(&line);
            let Some(entry) = epd::content(&line, self.items == 0).map(str::parse::<epd::Entry>) else {
                continue;
            };
            self.items += 1;
            let number = self.items;
            return Ok(Some(
                match entry.map_err(|error| error.to_string()).and_then(|entry| self.study_of(entry)) {
                    Ok(study) => Item::Study(study.into()),
                    Err(cause) => Item::Broken {
                        number,
                        message: format!("line {}: {cause}", self.lines),
                        bytes: Vec::new(),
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
