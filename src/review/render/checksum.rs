//! Proof that a file is our own output, unchanged, so that overwriting it loses nothing of the user's.
//!
//! Text, PGN and HTML carry a CRC-32 of all their other bytes. JSON Lines has no place for one, and is
//! recognised by the form of every line. Annotated PGN may have become the only copy of its games, so its
//! CRC starts from another value, which a run without input files does not accept.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};

use crate::platform::crc32;
use crate::review::own_annotations::CHECKSUM_TAG;

/// Stands where the hexadecimal digits will.
pub const PLACEHOLDER: &str = "00000000";
const TEXT_PREFIX: &str = "Written by Rookery, checksum ";
const HTML_PREFIX: &str = "<meta name=\"rookery-checksum\" content=\"";
/// The checksum is this near to the start of a file, or on its last line.
const HEAD_BYTES: u64 = 1 << 20;

/// The value that the CRC starts from.
#[derive(Clone, Copy)]
pub enum Contents {
    Analysis = 0,
    Games = 1,
}

pub fn text_line() -> String {
    format!("{TEXT_PREFIX}{PLACEHOLDER}\n")
}

pub fn html_element() -> String {
    format!("{HTML_PREFIX}{PLACEHOLDER}\">")
}

/// Replaces the placeholder of a finished file, if it has one.
pub fn fill_in(file: &mut File, contents: Contents) -> io::Result<()> {
    let Some(offset) = find(file)? else { return Ok(()) };
    let (_, computed) = stated_and_computed(file, offset, contents)?;
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(computed.as_bytes())
}

pub fn is_unchanged_output(file: &mut File, contents: Contents) -> io::Result<bool> {
    match find(file)? {
        Some(offset) => stated_and_computed(file, offset, contents)
            .map(|(stated, computed)| stated == computed.as_bytes()),
        None => file.rewind().and_then(|()| super::json::is_own_output(BufReader::new(file))),
    }
}

/// The offset of the digits.
fn find(file: &mut File) -> io::Result<Option<u64>> {
    let last_line = file.metadata()?.len().saturating_sub(text_line().len() as u64);
    let places = [(last_line, TEXT_PREFIX), (0, HTML_PREFIX), (0, &format!("[{CHECKSUM_TAG} \""))];
    for (start, prefix) in places {
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(start))?;
        Read::by_ref(file).take(HEAD_BYTES).read_to_end(&mut bytes)?;
        // Only at the start of a line, where text that a user's comment holds cannot be taken for it.
        let is_here = |&index: &usize| {
            bytes[index..].starts_with(prefix.as_bytes()) && (index == 0 || bytes[index - 1] == b'\n')
        };
        if let Some(index) = (0..bytes.len().saturating_sub(prefix.len() + PLACEHOLDER.len())).find(is_here) {
            return Ok(Some(start + (index + prefix.len()) as u64));
        }
    }
    Ok(None)
}

fn stated_and_computed(
    file: &mut File,
    offset: u64,
    contents: Contents,
) -> io::Result<([u8; PLACEHOLDER.len()], String)> {
    let mut stated = [0; PLACEHOLDER.len()];
    file.rewind()?;
    let before = crc32(contents as u32, Read::by_ref(file).take(offset))?;
    file.read_exact(&mut stated)?;
    Ok((stated, format!("{:08x}", crc32(before, file)?)))
}
