//! The experience file. `docs/learning.md` has its layout.

use std::collections::HashMap;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::Path;
use std::thread;
use std::time::{Duration, Instant};

use crate::platform::{self, Envelope};

const ENVELOPE: Envelope = Envelope { magic: *b"ROOKEXPE", version: 1, name: "experience file" };
const LESSON_BYTES: usize = 10;
/// A megabyte, and some ten thousand lost games. The oldest give way.
const MOST_LESSONS: usize = 100_000;

/// A position has turned out to be worth at least `value` to the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ExperienceEntry {
    pub key: u64,
    pub value: i16,
}

/// Oldest first. A file that is not there has none.
pub fn read(path: &Path) -> io::Result<Vec<ExperienceEntry>> {
    match fs::metadata(path) {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Ok(Vec::new()),
        Ok(file) if !file.is_file() || file.len() > (2 * MOST_LESSONS * LESSON_BYTES) as u64 => {
            Err(ENVELOPE.foreign())
        }
        _ => decode(&fs::read(path)?),
    }
}

/// Adds to whatever the file holds by now, and returns it all. A file that cannot be read is left alone.
pub fn add(path: &Path, lessons: &[ExperienceEntry], patience: Duration) -> io::Result<Vec<ExperienceEntry>> {
    let _lock = lock(path, patience)?;
    let all = merged(read(path)?, lessons);
    platform::replace_file(path, |file| file.write_all(&encode(&all)))?;
    Ok(all)
}

/// A position that is learnt again becomes the newest, and keeps the higher value.
pub fn merged(mut known: Vec<ExperienceEntry>, fresh: &[ExperienceEntry]) -> Vec<ExperienceEntry> {
    known.extend(fresh);
    let mut highest = HashMap::new();
    for lesson in &known {
        highest
            .entry(lesson.key)
            .and_modify(|value| *value = lesson.value.max(*value))
            .or_insert(lesson.value);
    }
    let newest_first = known.iter().rev().filter_map(|&ExperienceEntry { key, .. }| {
        Some(ExperienceEntry { key, value: highest.remove(&key)? })
    });
    let mut kept: Vec<_> = newest_first.take(MOST_LESSONS).collect();
    kept.reverse();
    kept
}

/// The lock is on a file of its own, since the experience file is replaced while it is held.
fn lock(path: &Path, patience: Duration) -> io::Result<File> {
    let path = path.canonicalize().unwrap_or(path.into()).with_added_extension("lock");
    let (file, start) = (File::options().create(true).append(true).open(path)?, Instant::now());
    loop {
        match file.try_lock() {
            Err(TryLockError::WouldBlock) if start.elapsed() < patience => {
                thread::sleep(Duration::from_millis(2))
            }
            Err(TryLockError::WouldBlock) => return Err(io::Error::other("another engine is holding it")),
            locked => return Ok(locked.map(|()| file)?),
        }
    }
}

fn encode(lessons: &[ExperienceEntry]) -> Vec<u8> {
    let bytes =
        |lesson: &ExperienceEntry| lesson.key.to_le_bytes().into_iter().chain(lesson.value.to_le_bytes());
    ENVELOPE.seal(&[&lessons.iter().flat_map(bytes).collect::<Vec<_>>()])
}

fn decode(bytes: &[u8]) -> io::Result<Vec<ExperienceEntry>> {
    // A GUI's file dialogue may have created it.
    if bytes.is_empty() {
        return Ok(Vec::new());
    }
    let lesson = |&[key @ .., low, high]: &[u8; LESSON_BYTES]| ExperienceEntry {
        key: u64::from_le_bytes(key),
        value: i16::from_le_bytes([low, high]),
    };
    Ok(ENVELOPE.open(bytes)?.as_chunks().0.iter().map(lesson).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lessons(pairs: impl IntoIterator<Item = (u64, i16)>) -> Vec<ExperienceEntry> {
        pairs.into_iter().map(|(key, value)| ExperienceEntry { key, value }).collect()
    }

    #[test]
    fn the_oldest_give_way_and_the_worse_news_stays() {
        let full = lessons((0..MOST_LESSONS as u64).map(|key| (key, 50)));
        let all = merged(full, &lessons([(0, 20), (u64::MAX, -7), (2, 90)]));
        assert_eq!((all.len(), all[0].key), (MOST_LESSONS, 3));
        assert!(all.ends_with(&lessons([(0, 50), (u64::MAX, -7), (2, 90)])));
    }

    #[test]
    fn any_changed_byte_or_lost_tail_is_noticed() {
        let bytes = encode(&lessons([(1, -2), (3, 4)]));
        assert_eq!(decode(&bytes).unwrap(), lessons([(1, -2), (3, 4)]));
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
            (first..first + 20).for_each(|key| _ = add(path, &lessons([(key, 1)]), Duration::MAX).unwrap())
        };
        thread::scope(|scope| [0, 20, 40].map(|first| _ = scope.spawn(move || write(first))));
        assert_eq!(read(path).unwrap().len(), 60);
    }

    #[test]
    fn format_version_1_loads() {
        assert_eq!(
            decode(include_bytes!("../../tests/fixtures/version-1.experience")).unwrap(),
            lessons([(0x0123_4567_89AB_CDEF, 312), (7, -40)])
        );
    }
}
