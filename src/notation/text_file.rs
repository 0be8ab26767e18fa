//! Small files of settings, as people type them.

use std::io::{self, Read};
use std::path::Path;

/// Many times the largest real file.
const MOST_BYTES: u64 = 1 << 20;
const MOST_WARNINGS: usize = 20;

pub fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if crate::platform::open_regular(path)?.take(MOST_BYTES + 1).read_to_end(&mut bytes)? as u64 > MOST_BYTES
    {
        return Err(io::Error::other(format!("longer than {MOST_BYTES} bytes")));
    }
    check_encoding(&bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Names the cause where a file would otherwise be a riddle of zero bytes.
pub fn check_encoding(start: &[u8]) -> io::Result<()> {
    if start.iter().take(8).any(|&byte| byte == 0) { Err(io::Error::other("not UTF-8 text")) } else { Ok(()) }
}

/// The lines that say something, with their numbers and without their comments.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let contents =
        lines.map(|line| line.split(';').next().unwrap_or_default().trim_start_matches('\u{feff}').trim());
    (1..).zip(contents).filter(|(_, content)| !content.is_empty())
}

/// No more warnings than a GUI can show.
#[derive(Default)]
pub struct Warnings {
    kept: Vec<String>,
    left_out: usize,
}

impl Warnings {
    pub fn add(&mut self, warning: String) {
        if self.kept.len() < MOST_WARNINGS { self.kept.push(warning) } else { self.left_out += 1 }
    }

    pub fn into_list(mut self) -> Vec<String> {
        self.kept.extend((self.left_out > 0).then(|| format!("and {} more warnings", self.left_out)));
        self.kept
    }
}
