//! Proof that a file is one job's unchanged output, so that the same job loses nothing by overwriting it.
//!
//! The file carries a CRC-32 of all its other bytes, which starts from a checksum of the job.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::platform::{Existing, crc32};
use crate::review::own_annotations::CHECKSUM_TAG;

/// Stands where the hexadecimal digits will.
pub const PLACEHOLDER: &str = "00000000";
const TEXT_PREFIX: &str = "Written by Rookery, checksum ";
const HTML_PREFIX: &str = "<meta name=\"rookery-checksum\" content=\"";
const JSON_PREFIX: &str = "{\"checksum\":\"";
/// The checksum is this near to the start of a file, or on its last line.
const HEAD_BYTES: u64 = 1 << 20;

pub fn text_line() -> String {
    format!("{TEXT_PREFIX}{PLACEHOLDER}\n")
}

pub fn html_element() -> String {
    format!("{HTML_PREFIX}{PLACEHOLDER}\">")
}

/// JSON Lines with the checksum as the first field of the first object.
pub fn in_first_object(lines: &str) -> String {
    lines.replacen('{', &format!("{JSON_PREFIX}{PLACEHOLDER}\","), 1)
}

/// Replaces the placeholder of a finished file, if it has one.
pub fn fill_in(file: &mut File, job: u32) -> io::Result<()> {
    let Some(offset) = find(file)? else { return Ok(()) };
    let (_, computed) = stated_and_computed(file, offset, job)?;
    file.seek(SeekFrom::Start(offset))?;
    file.write_all(computed.as_bytes())
}

pub fn judge(file: &mut File, job: u32) -> io::Result<Existing> {
    let Some(offset) = find(file)? else { return Ok(Existing::Foreign) };
    let (stated, computed) = stated_and_computed(file, offset, job)?;
    Ok(Existing::own_if(stated == computed.as_bytes()))
}

/// The offset of the digits.
fn find(file: &mut File) -> io::Result<Option<u64>> {
    let last_line = file.metadata()?.len().saturating_sub(text_line().len() as u64);
    let places =
        [(last_line, TEXT_PREFIX), (0, HTML_PREFIX), (0, JSON_PREFIX), (0, &format!("[{CHECKSUM_TAG} \""))];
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
    job: u32,
) -> io::Result<([u8; PLACEHOLDER.len()], String)> {
    let mut stated = [0; PLACEHOLDER.len()];
    file.rewind()?;
    let before = crc32(job, Read::by_ref(file).take(offset))?;
    file.read_exact(&mut stated)?;
    Ok((stated, format!("{:08x}", crc32(before, file)?)))
}
