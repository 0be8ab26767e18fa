//! The experience file. `docs/formats.md` has its layout.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use crate::platform::{self, FileFormat, Lock};

const FORMAT: FileFormat = FileFormat { magic: *b"ROOKEXPE", version: 1, name: "experience file" };
const ENTRY_BYTES: usize = 10;
/// This many entries take about 1 MB, and come from some ten thousand lost games. The oldest entries are dropped first.
const MAX_ENTRIES: usize = 100_000;

/// A lower bound learnt from a game: the position is worth at least `value` to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExperienceEntry {
    pub key: u64,
    pub value: i16,
}

/// The entries, oldest first. A missing file has none.
pub fn read(path: &Path) -> io::Result<Vec<ExperienceEntry>> {
    match fs::metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Ok(file) if !file.is_file() || file.len() > (2 * MAX_ENTRIES * ENTRY_BYTES) as u64 => {
            Err(FORMAT.wrong_format())
        }
        _ => decode(&fs::read(path)?),
    }
}

/// Merges new entries into the file under a lock, and returns all its entries. A file that cannot be read is
/// left unchanged.
pub fn add(path: &Path, entries: &[ExperienceEntry], patience: Duration) -> io::Result<Vec<ExperienceEntry>> {
    let _lock = Lock::wait(path, patience)?;
    let all = merged(read(path)?, entries);
    platform::replace_file(path, |file| file.write_all(&encode(&all)))?;
    Ok(all)
}

/// Merges two lists. A position that is in both becomes the newest entry, and keeps the higher bound.
pub fn merged(mut known: Vec<ExperienceEntry>, fresh: &[ExperienceEntry]) -> Vec<ExperienceEntry> {
    known.extend(fresh);
    let mut highest = HashMap::new();
    for entry in &known {
        highest.entry(entry.key).and_modify(|value| *value = entry.value.max(*value)).or_insert(entry.value);
    }
    let newest_first = known.iter().rev().filter_map(|&ExperienceEntry { key, .. }| {
        Some(ExperienceEntry { key, value: highest.remove(&key)? })
    });
    let mut kept: Vec<_> = newest_first.take(MAX_ENTRIES).collect();
    kept.reverse();
    kept
}

fn encode(entries: &[ExperienceEntry]) -> Vec<u8> {
    let bytes =
        |entry: &ExperienceEntry| entry.key.to_le_bytes().into_iter().chain(entry.value.to_le_bytes());
    FORMAT.encode(&[&entries.iter().flat_map(bytes).collect::<Vec<_>>()])
}

fn decode(bytes: &[u8]) -> io::Result<Vec<ExperienceEntry>> {
    // An empty file is valid: a GUI's file dialogue may have created it.
    if bytes.is_empty() {
        return Ok(Vec::new());
    }
    let entry = |&[key @ .., low, high]: &[u8; ENTRY_BYTES]| ExperienceEntry {
        key: u64::from_le_bytes(key),
        value: i16::from_le_bytes([low, high]),
    };
    Ok(FORMAT.decode(bytes)?.as_chunks().0.iter().map(entry).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entries(pairs: impl IntoIterator<Item = (u64, i16)>) -> Vec<ExperienceEntry> {
        pairs.into_iter().map(|(key, value)| ExperienceEntry { key, value }).collect()
    }

    #[test]
    fn merging_drops_the_oldest_entries_and_keeps_the_higher_bound() {
        let full = entries((0..MAX_ENTRIES as u64).map(|key| (key, 50)));
        let all = merged(full, &entries([(0, 20), (u64::MAX, -7), (2, 90)]));
        assert_eq!((all.len(), all[0].key), (MAX_ENTRIES, 3));
        assert!(all.ends_with(&entries([(0, 50), (u64::MAX, -7), (2, 90)])));
    }

    #[test]
    fn any_changed_byte_or_lost_tail_is_noticed() {
        let bytes = encode(&entries([(1, -2), (3, 4)]));
        assert_eq!(decode(&bytes).unwrap(), entries([(1, -2), (3, 4)]));
        for index in 0..bytes.len() {
            let mut damaged = bytes.clone();
            damaged[index] ^= 1;
            assert!(decode(&damaged).is_err() && decode(&bytes[..index.max(1)]).is_err(), "{index}");
        }
    }

    #[test]
    fn writers_that_share_a_file_lose_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("shared");
        let write = |first: u64| {
            (first..first + 20).for_each(|key| _ = add(path, &entries([(key, 1)]), Duration::MAX).unwrap())
        };
        std::thread::scope(|scope| [0, 20, 40].map(|first| _ = scope.spawn(move || write(first))));
        assert_eq!(read(path).unwrap().len(), 60);
    }

    #[test]
    fn format_version_1_loads() {
        assert_eq!(
            decode(include_bytes!("../../tests/fixtures/version-1.experience")).unwrap(),
            entries([(0x0123_4567_89AB_CDEF, 312), (7, -40)])
        );
    }
}
