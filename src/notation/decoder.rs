//! Turns a stream of games or positions into UTF-8, before it is split into tokens.
//!
//! A collection is often joined from the files of several programs, so each game's encoding is guessed by itself.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{self, Cursor, Read};
use std::ops::Range;

use encoding_rs::{UTF_8, WINDOWS_1252};

use super::buffer::{Buffer, is_line_end};
use super::source::{self, Encoding};
use super::token::split_tag;

/// Text without tags is decoded in pieces of this size.
const MAX_PIECE_BYTES: usize = 1 << 20;
const MAX_LETTER_BYTES: usize = 4;

/// A window on a stream's text, which is UTF-8.
pub type Text<R> = Buffer<Decoder<R>>;

pub struct Decoder<R> {
    bytes: Buffer<R>,
    piece: Cursor<Vec<u8>>,
    /// The length of all pieces so far.
    decoded: u64,
    /// The parts of the text that rest on a guess, unless they have been consumed.
    guesses: VecDeque<Guess>,
}

/// Neighbouring letters that are not UTF-8 in the stream.
struct Guess {
    part: Range<u64>,
    encoding: &'static Encoding,
    original: Vec<u8>,
}

impl<R: Read> Text<R> {
    pub fn decoding(source: R) -> Self {
        let bytes = Buffer::new(source);
        Self::new(Decoder { bytes, piece: Cursor::default(), decoded: 0, guesses: VecDeque::new() })
    }

    /// The stream's own bytes for `text`, which has just been consumed. [`Self::take_guess`] forgets them.
    pub fn original(&mut self, text: &[u8]) -> Vec<u8> {
        let (start, end) = (self.consumed() - text.len() as u64, self.consumed());
        let index = |offset: u64| (offset.clamp(start, end) - start) as usize;
        let (mut bytes, mut copied) = (Vec::new(), 0);
        for guess in self.source_mut().guesses.iter().take_while(|guess| guess.part.start < end) {
            if guess.part.start >= start {
                bytes.extend(text[copied..index(guess.part.start)].iter().chain(&guess.original));
            }
            copied = index(guess.part.end);
        }
        bytes.extend(&text[copied..]);
        bytes
    }

    /// The encoding that was guessed for the text that has been consumed since the last call. `None` for UTF-8.
    pub fn take_guess(&mut self) -> Option<&'static Encoding> {
        let (consumed, guesses) = (self.consumed(), &mut self.source_mut().guesses);
        let guess = guesses.front().filter(|guess| guess.part.start < consumed).map(|guess| guess.encoding);
        while guesses.pop_front_if(|guess| guess.part.end <= consumed).is_some() {}
        guess
    }
}

impl<R: Read> Read for Decoder<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.piece.position() == self.piece.get_ref().len() as u64 {
            self.decode_piece()?;
        }
        self.piece.read(into)
    }
}

impl<R: Read> Decoder<R> {
    fn decode_piece(&mut self) -> io::Result<()> {
        let ahead = self.bytes.peek(MAX_PIECE_BYTES)?;
        let piece = &ahead[..piece_length(ahead)];
        let text = match str::from_utf8(piece) {
            Ok(_) => piece.to_vec(),
            Err(_) => decode_by_guess(piece, self.decoded, &mut self.guesses),
        };
        let length = piece.len();
        self.bytes.consume(length);
        self.decoded += text.len() as u64;
        self.piece = Cursor::new(text);
        Ok(())
    }
}

/// Decodes a piece whose text begins at `offset`, and adds the parts that are not UTF-8 to `guesses`.
fn decode_by_guess(piece: &[u8], offset: u64, guesses: &mut VecDeque<Guess>) -> Vec<u8> {
    let likeliest = if is_mostly_utf8(piece) { UTF_8 } else { source::detect(piece) };
    let (mut text, mut rest) = (Vec::new(), piece);
    while !rest.is_empty() {
        let (letter, original, encoding) = first_letter(rest, likeliest);
        let start = offset + text.len() as u64;
        let part = start..start + letter.len() as u64;
        match guesses.back_mut() {
            _ if letter.as_bytes() == original => {}
            Some(last) if last.part.end == start => {
                last.part.end = part.end;
                last.original.extend(original);
            }
            _ => guesses.push_back(Guess { part, encoding, original: original.into() }),
        }
        text.extend(letter.as_bytes());
        rest = &rest[original.len()..];
    }
    text
}

/// The first letter, with its bytes and their encoding. A stray byte is read as Windows-1252, which has them all.
fn first_letter<'a>(
    bytes: &'a [u8],
    encoding: &'static Encoding,
) -> (Cow<'a, str>, &'a [u8], &'static Encoding) {
    let mut starts = (1..=bytes.len().min(MAX_LETTER_BYTES)).map(|length| &bytes[..length]);
    let letter = starts.find_map(|start| {
        Some((encoding.decode_without_bom_handling_and_without_replacement(start)?, start, encoding))
    });
    letter.unwrap_or_else(|| {
        (WINDOWS_1252.decode_without_bom_handling(&bytes[..1]).0, &bytes[..1], WINDOWS_1252)
    })
}

/// Whether text is UTF-8 with stray bytes. Other encodings hardly ever form a figurine, a dash or an ellipsis by chance.
fn is_mostly_utf8(piece: &[u8]) -> bool {
    let mut letters =
        piece.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|letter| !letter.is_ascii());
    let stray_bytes: usize = piece.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
    letters.clone().count() > stray_bytes || letters.any(|letter| matches!(letter, '♔'..='♟' | '‐'..='…'))
}

/// The offset of the next game, whose first tag follows something other than tags.
fn start_of_next_game(ahead: &[u8]) -> Option<usize> {
    let (mut offset, mut is_past_tags) = (0, false);
    for line in ahead.split_inclusive(|&byte| is_line_end(byte)) {
        let text = line.trim_ascii();
        let begins_with_tag = text.starts_with(b"[") && split_tag(text).1.starts_with(b"\"");
        if (begins_with_tag && is_past_tags) || (offset > 0 && line.starts_with(source::BYTE_ORDER_MARK)) {
            return Some(offset);
        }
        is_past_tags |= !text.is_empty() && !text.ends_with(b"]");
        offset += line.len();
    }
    None
}

/// A piece ends before the next game or, if it is too long for that, after a space, which is inside no letter.
fn piece_length(ahead: &[u8]) -> usize {
    let after_last_space = || {
        let space =
            ahead.iter().rposition(u8::is_ascii_whitespace).filter(|_| ahead.len() == MAX_PIECE_BYTES);
        space.map_or(ahead.len(), |index| index + 1)
    };
    start_of_next_game(ahead).unwrap_or_else(after_last_space)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, GBK, SHIFT_JIS, WINDOWS_1251};

    use super::*;
    use crate::notation::records::RecordReader;

    #[test]
    fn each_game_of_a_joined_file_is_read_in_its_own_encoding_and_given_back_in_it() {
        // In the East Asian comments, some letter's second byte is that of a brace or a bracket.
        let comments = [
            (SHIFT_JIS, "これは良い手です。マグヌスの定跡です。ボーナス"),
            (UTF_8, "♘ Dvořák"),
            (BIG5, "這是開局的好棋，白方成功地控制了中心。"),
            (WINDOWS_1251, "Лучший ход в этой позиции"),
            (GBK, "這是開局的好棋，白方成功地控制了中心，黑方沒有問題。"),
            (WINDOWS_1252, "Peña, Müller"),
            (UTF_8, "é"),
        ];
        let games = comments.map(|(encoding, comment)| {
            encoding.encode(&format!("[Event \"?\"]\n\n1. e4 {{{comment}}} e5 *\n\n")).0.into_owned()
        });
        let (file, mut reader) = (games.concat(), RecordReader::default());
        let mut text = Text::decoding(&file[..]);
        for ((encoding, comment), game) in comments.into_iter().zip(games) {
            let record = reader.next_record(&mut text).unwrap().unwrap();
            assert_eq!(record.tokens[3].text(), format!("{{{comment}}}"));
            assert_eq!((record.guessed_encoding.unwrap_or(UTF_8), record.bytes), (encoding, game));
        }
    }

    #[test]
    fn records_have_the_files_own_bytes_whatever_is_guessed() {
        let japanese = SHIFT_JIS.encode("これは良い手です。").0;
        // Shift JIS has this sign twice, and an encoder writes the other one.
        let twice_encoded = [&japanese[..], b"\x87\x90"].concat();
        let mixed = ["♘ é".as_bytes(), b"\xe9"].concat();
        for comment in
            (128..=255).map(|byte| [&japanese[..], &[byte, b' ']].concat()).chain([twice_encoded, mixed])
        {
            let game = [b"1. e4 {", &comment[..], b"} *\n\n"].concat();
            let (file, mut reader) = (game.repeat(2), RecordReader::default());
            let mut text = Text::decoding(&file[..]);
            let records = std::iter::from_fn(|| reader.next_record(&mut text).unwrap());
            assert_eq!(records.flat_map(|record| record.bytes).collect::<Vec<_>>(), file);
        }
    }

    #[test]
    fn no_letter_is_cut_in_two_between_pieces() {
        let file = "x ♘♘♘♘".repeat(MAX_PIECE_BYTES / 5);
        let mut text = Text::decoding(file.as_bytes());
        assert!(text.peek(file.len() + 1).unwrap() == file.as_bytes());
    }
}
