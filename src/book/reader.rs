//! Probes a memory-mapped book by binary search on its sorted keys.

use std::cmp::Reverse;
use std::io;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use thiserror::Error;

use super::entry::{ENTRY_BYTES, Entry};
use super::{built_in, polyglot_key};
use crate::chess::{Move, Position};
use crate::platform;

/// How many entries are checked for order on opening. Checking all would make a large book slow to open.
const SPOT_CHECKS: usize = 16;
/// Bounds the time of a probe in a damaged book. Far more than a position has moves.
const MAX_ENTRIES_PER_POSITION: usize = 4096;

#[derive(Debug, Error)]
pub enum BookError {
    #[error("cannot read the book {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{} is damaged or not a Polyglot book: {symptom}", path.display())]
    Damaged { path: PathBuf, symptom: &'static str },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BookMove {
    pub mv: Move,
    pub weight: u32,
}

/// An open book. Opening is cheap, so open it for each lookup: then the file can be rewritten between
/// moves, which would crash a process that still had it mapped.
pub enum Book {
    Mapped(Mmap),
    BuiltIn(&'static [u8]),
}

impl Book {
    /// The built-in book of that name, or else the file.
    pub fn open(name: &Path) -> Result<Self, BookError> {
        name.to_str()
            .and_then(built_in::named)
            .map_or_else(|| Self::of_file(name), |bytes| Ok(Self::BuiltIn(bytes)))
    }

    pub(super) fn of_file(path: &Path) -> Result<Self, BookError> {
        let map =
            platform::map_file(path).map_err(|cause| BookError::Unreadable { path: path.into(), cause })?;
        let book = Self::Mapped(map);
        match book.find_damage() {
            Some(symptom) => Err(BookError::Damaged { path: path.into(), symptom }),
            None => Ok(book),
        }
    }

    fn find_damage(&self) -> Option<&'static str> {
        let records = self.records();
        let sample = records.iter().step_by(records.len().div_ceil(SPOT_CHECKS).max(1));
        if records.is_empty() && !self.bytes().is_empty() {
            Some("it is shorter than one entry")
        } else if !sample.is_sorted_by_key(|record| Entry::read(record).key) {
            Some("its entries are not in order")
        } else {
            None
        }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::BuiltIn(bytes) => bytes,
        }
    }

    /// Some real books end in a stray newline, so a partial last entry is ignored.
    fn records(&self) -> &[[u8; ENTRY_BYTES]] {
        self.bytes().as_chunks().0
    }

    /// Every entry, except a text header (key 0) and an end marker (move 0).
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        self.records().iter().map(Entry::read).filter(|entry| entry.key != 0 && entry.move_bits != 0)
    }

    /// The book's legal moves with a weight above zero, highest weight first.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let (key, records) = (polyglot_key(position), self.records());
        let from_first = records[records.partition_point(|record| Entry::read(record).key < key)..]
            .iter()
            .map(Entry::read);
        let mut moves: Vec<BookMove> = Vec::new();
        for entry in from_first.take(MAX_ENTRIES_PER_POSITION).take_while(|entry| entry.key == key) {
            let (Some(mv), weight) = (entry.move_in(position), entry.weight as u32) else { continue };
            match moves.iter_mut().find(|known| known.mv == mv) {
                Some(known) => known.weight += weight,
                None if weight > 0 => moves.push(BookMove { mv, weight }),
                None => {}
            }
        }
        moves.sort_by_key(|entry| Reverse(entry.weight));
        moves
    }
}
