//! Reads hash files by the layout in the manual, independently of the engine.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

const HEADER_BYTES: usize = 32;

pub struct HashFile {
    /// The Zobrist key of each position that has kept lines.
    pub positions: HashSet<u64>,
    /// The tag of each entry of the transposition table.
    pub tags: Vec<u16>,
}

impl HashFile {
    pub fn read(path: &Path) -> Self {
        let bytes = fs::read(path).unwrap();
        let (body, checksum) = bytes.split_last_chunk().unwrap();
        assert_eq!(crc32fast::hash(body), u32::from_le_bytes(*checksum), "{path:?}");
        let (mut lines, clusters) = body[HEADER_BYTES..].split_at(number(&body[16..24]) as usize);
        let mut positions = HashSet::new();
        while let Some(key) = lines.split_off(..29) {
            positions.insert(number(&key[..8]));
            for _ in 0..number(&key[26..28]) {
                lines = &lines[6 + 2 * usize::from(lines[4])..];
            }
        }
        let slots =
            clusters.chunks(32).flat_map(|cluster| cluster[..24].chunks(8).zip(cluster[24..].chunks(2)));
        let tags = slots.filter(|(entry, _)| number(entry) != 0).map(|(_, tag)| number(tag) as u16).collect();
        Self { positions, tags }
    }

    /// The files whose names begin with that of `path`: itself and its backups.
    pub fn with_backups(path: &Path) -> Vec<Self> {
        let name = path.file_name().unwrap().to_str().unwrap();
        let entries = fs::read_dir(path.parent().unwrap()).unwrap().map(Result::unwrap);
        entries
            .filter(|entry| entry.file_name().to_str().unwrap().starts_with(name))
            .map(|entry| Self::read(&entry.path()))
            .collect()
    }

    /// Whether it has lines for the position after `mv` from the start.
    pub fn has(&self, mv: &str) -> bool {
        self.positions.contains(&key_after(mv))
    }
}

pub fn key_after(mv: &str) -> u64 {
    let mut game = rookery::Game::default();
    game.play_uci(mv).unwrap();
    game.position().key()
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rev().fold(0, |sum, &byte| sum << 8 | u64::from(byte))
}
