//! Probes a book by binary search on its sorted keys.
//!
//! A write-protected file is memory-mapped. Any other is read entry by entry: if another program rewrote a
//! mapped file, as `cp` does, the engine would die of SIGBUS.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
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

/// An open book. Opening is cheap, so open it for each probe: then the file can be replaced between moves.
pub enum Book {
    Mapped(Mmap),
    File { file: File, bytes: usize },
    Memory(Cow<'static, [u8]>),
}

impl Book {
    /// The built-in book of that name, or else the file.
    pub fn open(name: &Path) -> Result<Self, BookError> {
        match name.to_str().and_then(built_in::named) {
            Some(bytes) => Ok(Self::Memory(bytes.into())),
            None => Self::of_file(name),
        }
    }

    /// The built-in book of mainstream openings.
    pub fn main() -> Self {
        Self::Memory(built_in::named(built_in::MAIN).unwrap_or_default().into())
    }

    /// Like [`Self::open`], but reads and checks the whole file, for work that makes another book from it.
    pub fn load(name: &Path) -> Result<Self, BookError> {
        let unreadable = |cause| BookError::Unreadable { path: name.into(), cause };
        let bytes = match Self::open(name)? {
            Self::Memory(bytes) => bytes,
            Self::Mapped(_) | Self::File { .. } => fs::read(name).map_err(unreadable)?.into(),
        };
        let (records, rest) = bytes.as_chunks::<ENTRY_BYTES>();
        let symptom = if !rest.trim_ascii().is_empty() {
            "it ends in the middle of an entry"
        } else if !records.iter().is_sorted_by_key(|record| Entry::read(record).key) {
            "its entries are not in order"
        } else {
            return Ok(Self::Memory(bytes));
        };
        Err(BookError::Damaged { path: name.into(), symptom })
    }

    fn of_file(path: &Path) -> Result<Self, BookError> {
        let opened = platform::open_regular(path).and_then(|file| {
            let metadata = file.metadata()?;
            Ok(if metadata.permissions().readonly() {
                Self::Mapped(platform::map_file(&file)?)
            } else {
                Self::File { bytes: metadata.len() as usize, file }
            })
        });
        opened.map_err(|cause| BookError::Unreadable { path: path.into(), cause })?.checked(path)
    }

    fn checked(self, path: &Path) -> Result<Self, BookError> {
        let sample = (0..self.record_count()).step_by(self.record_count().div_ceil(SPOT_CHECKS).max(1));
        let symptom = if (1..ENTRY_BYTES).contains(&self.byte_count()) {
            "it is shorter than one entry"
        } else if !sample.filter_map(|index| self.entry(index)).is_sorted_by_key(|entry| entry.key) {
            "its entries are not in order"
        } else {
            return Ok(self);
        };
        Err(BookError::Damaged { path: path.into(), symptom })
    }

    fn byte_count(&self) -> usize {
        match self {
            Self::Mapped(map) => map.len(),
            Self::File { bytes, .. } => *bytes,
            Self::Memory(bytes) => bytes.len(),
        }
    }

    /// Some real books end in a stray newline, so a partial last entry is ignored.
    fn record_count(&self) -> usize {
        self.byte_count() / ENTRY_BYTES
    }

    /// `None` past the end, which may have come nearer since the file was opened.
    fn record(&self, index: usize) -> Option<[u8; ENTRY_BYTES]> {
        match self {
            Self::File { file, .. } => {
                let (mut file, mut record) = (file, [0; ENTRY_BYTES]);
                file.seek(SeekFrom::Start((index * ENTRY_BYTES) as u64)).ok()?;
                file.read_exact(&mut record).ok().map(|()| record)
            }
            Self::Mapped(map) => map.as_chunks().0.get(index).copied(),
            Self::Memory(bytes) => bytes.as_chunks().0.get(index).copied(),
        }
    }

    fn entry(&self, index: usize) -> Option<Entry> {
        self.record(index).as_ref().map(Entry::read)
    }

    /// Every entry, except a text header (key 0) and an end marker (move 0).
    pub fn entries(&self) -> impl Iterator<Item = Entry> {
        (0..).map_while(|index| self.entry(index)).filter(|entry| entry.key != 0 && entry.move_bits != 0)
    }

    /// The index of the first entry whose key is not below `key`.
    fn lower_bound(&self, key: u64) -> usize {
        let (mut low, mut high) = (0, self.record_count());
        while low < high {
            let middle = low.midpoint(high);
            if self.entry(middle).is_some_and(|entry| entry.key < key) {
                low = middle + 1
            } else {
                high = middle
            }
        }
        low
    }

    /// The book's legal moves with a weight above zero, highest weight first.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let key = polyglot_key(position);
        let from_first = (self.lower_bound(key)..).map_while(|index| self.entry(index));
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_protected_file_is_mapped_and_gives_the_same_moves() {
        let (file, start) = (tempfile::NamedTempFile::new().unwrap(), Position::default());
        std::fs::write(&file, built_in::named("flank").unwrap()).unwrap();
        let moves = Book::open(file.path()).unwrap().moves(&start);
        let mut permissions = file.as_file().metadata().unwrap().permissions();
        permissions.set_readonly(true);
        file.as_file().set_permissions(permissions).unwrap();
        let book = Book::open(file.path()).unwrap();
        assert!(matches!(book, Book::Mapped(_)) && !moves.is_empty() && book.moves(&start) == moves);
    }

    #[test]
    fn a_file_that_is_emptied_while_open_does_no_harm() {
        let (file, start) = (tempfile::NamedTempFile::new().unwrap(), Position::default());
        std::fs::write(&file, built_in::named("flank").unwrap()).unwrap();
        let (opened, loaded) = (Book::open(file.path()).unwrap(), Book::load(file.path()).unwrap());
        let moves = opened.moves(&start);
        std::fs::write(&file, "").unwrap();
        assert!(!moves.is_empty() && loaded.moves(&start) == moves && opened.moves(&start).is_empty());
    }
}
