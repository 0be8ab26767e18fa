//! Opens users' files of games and positions: standard input, compression and encodings.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub type Source = Box<dyn Read + Send>;

/// Enough for any magic number.
const SIGNATURE_BYTES: u64 = 8;
/// A Western European domain makes chardetng prefer Windows-1252, which extends the PGN standard's Latin-1.
const WESTERN_DOMAIN: &[u8] = b"fr";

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

/// Opens a file, or standard input for `-`, and unpacks gzip and Zstandard.
///
/// With a byte order mark or an `encoding`, the text is converted to UTF-8. Otherwise its bytes pass
/// unchanged, so that an annotator can give them back, and [`decode`] turns them into text.
pub fn open(path: &Path, encoding: Option<&'static Encoding>) -> io::Result<Source> {
    let file: Source =
        if is_standard_input(path) { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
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
        Some(Compression::Zstandard) => Ok(Box::new(zstd::Decoder::new(file)?)),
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

/// Refuses text that has a zero near its start.
pub fn check_is_text(text: &[u8]) -> io::Result<()> {
    if text.iter().take(SIGNATURE_BYTES as usize).any(|&byte| byte == 0) {
        return Err(io::Error::other("not text, or in an encoding such as UTF-16 without a byte order mark"));
    }
    Ok(())
}

/// Bytes as text, in the encoding that chardetng finds.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow).decode(bytes).0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_in_windows_1252_and_utf_8_are_read() {
        let names = "Peña|Šachista|Sørby, André|Grün, Ute|Hübner|Ólafsson, Friðrik|Åström|Lékó, Péter|João|\
                     Domínguez Pérez|Bacrot, Étienne|Þórsson|Weiß|Çelik|Zürich|Bjørn Ødegård|Kærgaard|Niccolò|\
                     “Natural” – and good.|½-½|1…e5|0–0|±|1.\u{a0}e4|Ståhlberg|São Paulo|Öz|à l'aveugle|é";
        for name in names.split('|') {
            for text in [name.to_owned(), format!("[White \"{name}\"]")] {
                assert_eq!(decode(&encoding_rs::WINDOWS_1252.encode(&text).0), text);
                assert_eq!(decode(text.as_bytes()), text);
            }
        }
    }
}
