//! Small files of settings, as people type them.

use std::io::{self, Read};
use std::path::Path;

/// This size is many times that of the largest real file.
const MAX_BYTES: u64 = 1 << 20;
const MAX_WARNINGS: usize = 20;

pub fn read(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    if crate::platform::open_regular(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(io::Error::other(format!("longer than {MAX_BYTES} bytes")));
    }
    let text = super::source::decode(&bytes);
    super::source::check_is_text(text.as_bytes()).map(|()| text.into_owned())
}

/// The lines that are not empty, with their numbers and without their comments.
pub fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let lines = text.lines().flat_map(|line| line.split('\r'));
    let contents =
        lines.map(|line| line.split(';').next().unwrap_or_default().trim_start_matches('\u{feff}').trim());
    (1..).zip(contents).filter(|(_, content)| !content.is_empty())
}

/// A list of warnings that is cut short, so that a wrong file cannot flood a GUI.
#[derive(Default)]
pub struct Warnings {
    kept: Vec<String>,
    left_out: usize,
}

impl Warnings {
    pub fn add(&mut self, warning: String) {
        if self.kept.len() < MAX_WARNINGS { self.kept.push(warning) } else { self.left_out += 1 }
    }

    pub fn into_list(mut self) -> Vec<String> {
        self.kept.extend((self.left_out > 0).then(|| format!("and {} more warnings", self.left_out)));
        self.kept
    }
}
