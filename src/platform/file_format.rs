//! The container of our binary files: an 8-byte magic, a version, the contents and a CRC-32.

use std::io;

pub struct FileFormat {
    pub magic: [u8; 8],
    /// The version that is written, which is also the newest that can be read.
    pub version: u32,
    /// For errors, as in "it is not a Rookery network".
    pub name: &'static str,
}

impl FileFormat {
    pub fn encode(&self, contents: &[&[u8]]) -> Vec<u8> {
        let mut bytes = [&[&self.magic[..], &self.version.to_le_bytes()], contents].concat().concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Fails for a version that is newer than this one.
    pub fn version_of(&self, bytes: &[u8]) -> io::Result<u32> {
        let mut rest = bytes.strip_prefix(&self.magic).ok_or_else(|| self.wrong_format())?;
        let version = u32::from_le_bytes(take(&mut rest).ok_or_else(Self::damaged)?);
        super::check_version(version, self.version).map(|()| version)
    }

    pub fn decode<'a>(&self, bytes: &'a [u8]) -> io::Result<&'a [u8]> {
        let version = self.version_of(bytes)?;
        let rest = &bytes[self.magic.len() + size_of_val(&version)..];
        let (contents, checksum) = rest.split_last_chunk().ok_or_else(Self::damaged)?;
        let is_whole =
            crc32fast::hash(&bytes[..bytes.len() - checksum.len()]) == u32::from_le_bytes(*checksum);
        if is_whole { Ok(contents) } else { Err(Self::damaged()) }
    }

    pub fn wrong_format(&self) -> io::Error {
        io::Error::other(format!("it is not a Rookery {}", self.name))
    }

    pub fn damaged() -> io::Error {
        io::Error::other("it is damaged or cut short")
    }
}

/// Splits the next fixed-size field off the front of `rest`.
pub fn take<const BYTES: usize>(rest: &mut &[u8]) -> Option<[u8; BYTES]> {
    rest.split_off(..BYTES)?.try_into().ok()
}
