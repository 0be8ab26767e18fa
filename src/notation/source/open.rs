//! Opens a file or standard input, unpacks it and converts it to UTF-8.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytesBuilder;

use super::{Encoding, SIGNATURE_BYTES, check_is_text};

/// The largest window that `zstd --long` makes: 2 GB, which only a file that large fills.
const MAX_ZSTD_WINDOW_LOG: u32 = 31;

pub type Source = Box<dyn Read + Send>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Compression {
    Gzip,
    Zstandard,
    Unsupported(&'static str),
}

impl Compression {
    fn of(signature: &[u8]) -> Option<Self> {
        match signature {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // The second pattern is a skippable frame, with which pzstd begins.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstandard),
            [b'P', b'K', 3, 4, ..] => Some(Self::Unsupported("zip")),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Some(Self::Unsupported("bzip2")),
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Self::Unsupported("xz")),
            [b'7', b'z', 0xbc, 0xaf, ..] => Some(Self::Unsupported("7-Zip")),
            _ => None,
        }
    }
}

pub fn is_standard_input(path: &Path) -> bool {
    path == Path::new("-")
}

/// The file's name in messages.
pub fn name(path: &Path) -> String {
    if is_standard_input(path) { "standard input".into() } else { path.display().to_string() }
}

pub fn is_compressed(path: &Path) -> io::Result<bool> {
    Ok(Compression::of(&peek(Box::new(File::open(path)?))?.0).is_some())
}

/// Opens a file, or standard input for `-`, as [`text_of`] does.
pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<Source> {
    let file: Source =
        if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    text_of(file, encoding)
}

/// Unpacks gzip and Zstandard.
///
/// With a byte order mark or an `encoding`, the text is converted to UTF-8. Otherwise its bytes pass
/// unchanged, and a [`Decoder`](crate::notation::decoder::Decoder) guesses their encoding.
pub fn text_of(file: Source, encoding: Option<&'static Encoding>) -> io::Result<Source> {
    let mut decoder = DecodeReaderBytesBuilder::new();
    decoder.encoding(encoding).bom_override(true).utf8_passthru(true).strip_bom(true);
    let (start, text) = peek(Box::new(decoder.build(unpack(file)?)))?;
    check_is_text(&start).map(|()| text)
}

fn unpack(file: Source) -> io::Result<Source> {
    let (signature, file) = peek(file)?;
    match Compression::of(&signature) {
        None => Ok(file),
        Some(Compression::Gzip) => Ok(Box::new(flate2::read::MultiGzDecoder::new(file))),
        Some(Compression::Zstandard) => {
            let mut decoder = zstd::Decoder::new(file)?;
            decoder.window_log_max(MAX_ZSTD_WINDOW_LOG)?;
            Ok(Box::new(decoder))
        }
        Some(Compression::Unsupported(name)) => {
            Err(io::Error::other(format!("it is compressed with {name}; unpack it, or use gzip or zstd")))
        }
    }
}

/// The first bytes, and a source that still begins with them.
fn peek(mut source: Source) -> io::Result<(Vec<u8>, Source)> {
    let mut start = Vec::new();
    source.by_ref().take(SIGNATURE_BYTES).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(source))))
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn zstd_s_longest_window_is_read() {
        let mut encoder = zstd::Encoder::new(Vec::new(), 1).unwrap();
        encoder.write_all(b"1. e4 *").unwrap();
        let mut packed = encoder.finish().unwrap();
        // The frame's window descriptor, as `--long=31` writes it for a pipe.
        packed[5] = (31 - 10) << 3;
        assert_eq!(io::read_to_string(unpack(Box::new(Cursor::new(packed))).unwrap()).unwrap(), "1. e4 *");
    }
}
