//! The encodings of users' files of games and positions, and opening such files.

#[cfg(feature = "cli")]
mod open;

use std::borrow::Cow;
use std::io;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
pub use encoding_rs::Encoding;

#[cfg(feature = "cli")]
pub use self::open::{Source, is_compressed, is_standard_input, name, open, text_of};

pub const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// This many bytes hold any magic number.
const SIGNATURE_BYTES: u64 = 8;
/// A Western European domain makes chardetng prefer Windows-1252, which extends the PGN standard's Latin-1.
const WESTERN_DOMAIN: &[u8] = b"fr";

/// Refuses text that has zeros near its start. A single one may only end a line.
pub fn check_is_text(text: &[u8]) -> io::Result<()> {
    if text.iter().take(SIGNATURE_BYTES as usize).filter(|&&byte| byte == 0).count() > 1 {
        return Err(io::Error::other("not text, or in an encoding such as UTF-16 without a byte order mark"));
    }
    Ok(())
}

/// How much of a file's start is enough for [`holds_positions`].
pub const SAMPLE_BYTES: usize = 1 << 14;

/// Whether a file is EPD or FEN, and not PGN. Its extension decides or, failing that, the first line of its `sample` that
/// begins with a board, or has a tag or a comment in braces. A title may come first in both kinds.
pub fn holds_positions(name: &str, sample: &[u8]) -> bool {
    match name.to_lowercase().trim_end_matches(".gz").trim_end_matches(".zst").rsplit_once('.') {
        Some((_, "pgn")) => return false,
        Some((_, "epd" | "fen")) => return true,
        _ => {}
    }
    let is_board =
        |line: &str| line.split_whitespace().next().is_some_and(|word| word.matches('/').count() == 7);
    let is_pgn = |line: &str| line.starts_with('{') || line.contains("[Event") || line.contains("[FEN");
    let text = String::from_utf8_lossy(&sample[..sample.len().min(SAMPLE_BYTES)]);
    text.split(['\n', '\r']).find(|line| is_board(line) || is_pgn(line)).is_some_and(is_board)
}

/// Bytes as text, in the encoding that [`detect`] finds.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    detect(bytes).decode(bytes).0
}

pub fn detect(bytes: &[u8]) -> &'static Encoding {
    // The detector would say the same, but it is slow.
    if str::from_utf8(bytes).is_ok() {
        return encoding_rs::UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(Some(WESTERN_DOMAIN), Utf8Detection::Allow)
}

/// Gives text back in the encoding that was guessed for it, so that a wrong guess changes none of a user's bytes.
/// `None` if the encoding cannot hold the text.
pub fn encode(text: &[u8], guess: Option<&'static Encoding>) -> Option<Vec<u8>> {
    let Some(encoding) = guess else { return Some(text.into()) };
    let (bytes, _, is_lossy) = encoding.encode(str::from_utf8(text).ok()?);
    (!is_lossy).then(|| bytes.into_owned())
}

/// What a command says, once for each file, if it had to guess an encoding.
pub fn guess_warning(encoding: &'static Encoding) -> String {
    format!("{}; if names or comments look wrong, give --encoding", guess_notice(encoding))
}

pub fn guess_notice(encoding: &'static Encoding) -> String {
    format!("the text is not UTF-8, and {} is a guess", encoding.name())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_extension_tells_positions_from_games_or_else_the_first_telling_line() {
        let board = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
        let holds = |name, text: &str| holds_positions(name, text.replace("BOARD", board).as_bytes());
        assert!(holds("a.txt", "Mates of 1/2/2020\r\n\r\nBOARD") && holds("a.EPD.gz", "[Event]\nBOARD"));
        assert!(!holds("a.txt", "{ see\nBOARD\n}\n1. e4 *") && !holds("-", "[Event \"?\"]\n{\nBOARD}"));
        assert!(!holds("a.pgn", "BOARD\n1. e4 *") && !holds("-", "1. e4 *"));
    }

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
