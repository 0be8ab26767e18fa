//! Looks positions up in a mapped book: 16-byte big-endian entries of key, move and weight, sorted by key.

use std::cmp::Reverse;
use std::io;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use thiserror::Error;

use super::key::polyglot_key;
use crate::chess::{Move, Position, Square};
use crate::platform;

const ENTRY_BYTES: usize = 16;
/// The entries checked for order on opening. Reading them all would make a large book slow to open.
const SPOT_CHECKS: usize = 16;
/// Far more entries than a position has moves.
const MOST_ENTRIES_PER_POSITION: usize = 4096;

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
pub struct Book(Mmap);

impl Book {
    pub fn open(path: &Path) -> Result<Self, BookError> {
        let map =
            platform::map_file(path).map_err(|cause| BookError::Unreadable { path: path.into(), cause })?;
        let book = Self(map);
        match book.symptom_of_damage() {
            Some(symptom) => Err(BookError::Damaged { path: path.into(), symptom }),
            None => Ok(book),
        }
    }

    fn symptom_of_damage(&self) -> Option<&'static str> {
        let entries = self.entries();
        let sample = entries.iter().step_by(entries.len().div_ceil(SPOT_CHECKS).max(1));
        if entries.is_empty() && !self.0.is_empty() {
            Some("it is shorter than one entry")
        } else if !sample.is_sorted_by_key(key_of) {
            Some("its entries are not in order")
        } else {
            None
        }
    }

    /// Some real books end in a stray newline, so a partial last entry is passed over.
    fn entries(&self) -> &[[u8; ENTRY_BYTES]] {
        self.0.as_chunks().0
    }

    /// The legal moves that the book gives any weight, heaviest first.
    pub fn moves(&self, position: &Position) -> Vec<BookMove> {
        let (key, entries) = (polyglot_key(position), self.entries());
        let from_first = &entries[entries.partition_point(|entry| key_of(entry) < key)..];
        let mut moves: Vec<BookMove> = Vec::new();
        for entry in
            from_first.iter().take(MOST_ENTRIES_PER_POSITION).take_while(|entry| key_of(entry) == key)
        {
            let weight = u32::from(u16::from_be_bytes([entry[10], entry[11]]));
            let Some(mv) = decode_move(u16::from_be_bytes([entry[8], entry[9]]), position) else { continue };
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

fn key_of(entry: &[u8; ENTRY_BYTES]) -> u64 {
    (u128::from_be_bytes(*entry) >> 64) as u64
}

/// The bits are destination, origin and promotion. Castling is the king taking its rook, as in UCI.
fn decode_move(bits: u16, position: &Position) -> Option<Move> {
    let [to, from] = [bits, bits >> 6].map(|square| Square::from_index(usize::from(square & 63)));
    let promotion = ["", "n", "b", "r", "q"].get(usize::from(bits >> 12))?;
    position.parse_move(&format!("{from}{to}{promotion}")).ok()
}
