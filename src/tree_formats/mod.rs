//! The analysis tree in other formats, a file for each.

pub mod epd;
pub mod hash_file;
pub mod html;
pub mod json;
pub mod pgn;
pub mod polyglot;
pub mod words;

use crate::tree::ImportedLine;

/// The lines of one game or of one line of a file, or what is wrong with it.
pub type Item = anyhow::Result<Vec<ImportedLine>>;

fn numbered_lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines().flat_map(|line| line.split('\r')))
}
