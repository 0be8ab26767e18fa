//! Turns a stream of games or positions into UTF-8, before it is split into tokens.
//!
//! A collection is often joined from the files of several programs, so each game's encoding is guessed by itself.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};
use std::ops::Range;

use super::buffer::{Buffer, is_line_end};
use super::source::{self, Encoding};

/// Text without `Event` tags is decoded in pieces of this size.
const MAX_PIECE_BYTES: usize = 1 << 20;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A window on a stream's text, which is UTF-8.
pub type Text<R> = Buffer<Decoder<R>>;

pub struct Decoder<R> {
    bytes: Buffer<R>,
    piece: Cursor<Vec<u8>>,
    /// The length of all pieces so far.
    decoded: u64,
    /// The parts of the text that rest on a guess, unless they have been consumed.
    guesses: VecDeque<(Range<u64>, &'static Encoding)>,
}

impl<R: Read> Text<R> {
    pub fn decoding(source: R) -> Self {
        let bytes = Buffer::new(source);
        Self::new(Decoder { bytes, piece: Cursor::default(), decoded: 0, guesses: VecDeque::new() })
    }

    /// The encoding that was guessed for the text that has been consumed since the last call. `None` for UTF-8.
    pub fn take_guess(&mut self) -> Option<&'static Encoding> {
        let (consumed, guesses) = (self.consumed(), &mut self.source_mut().guesses);
        let guess = guesses.front().filter(|(part, _)| part.start < consumed).map(|&(_, encoding)| encoding);
        while guesses.pop_front_if(|(part, _)| part.end <= consumed).is_some() {}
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
        let encoding = source::detect(piece);
        let text = encoding.decode_without_bom_handling(piece).0.into_owned().into_bytes();
        if encoding != encoding_rs::UTF_8 {
            let first = text.iter().position(|byte| !byte.is_ascii()).unwrap_or_default() as u64;
            let last = text.iter().rposition(|byte| !byte.is_ascii()).unwrap_or_default() as u64;
            self.guesses.push_back((self.decoded + first..self.decoded + last + 1, encoding));
        }
        let length = piece.len();
        self.bytes.consume(length);
        self.decoded += text.len() as u64;
        self.piece = Cursor::new(text);
        Ok(())
    }
}

/// A piece ends before the next game or, if it is too long for that, after a space, which is inside no letter.
fn piece_length(ahead: &[u8]) -> usize {
    let begins_game = |&index: &usize| {
        is_line_end(ahead[index - 1])
            && [b"[Event ", BYTE_ORDER_MARK].iter().any(|start| ahead[index..].starts_with(start))
    };
    let after_last_space = || {
        let space =
            ahead.iter().rposition(u8::is_ascii_whitespace).filter(|_| ahead.len() == MAX_PIECE_BYTES);
        space.map_or(ahead.len(), |index| index + 1)
    };
    (1..ahead.len()).find(begins_game).unwrap_or_else(after_last_space)
}

#[cfg(test)]
mod tests {
    use encoding_rs::{BIG5, GBK, SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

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
    fn no_letter_is_cut_in_two_between_pieces() {
        let file = "x ♘♘♘♘".repeat(MAX_PIECE_BYTES / 5);
        let mut text = Text::decoding(file.as_bytes());
        assert!(text.peek(file.len() + 1).unwrap() == file.as_bytes());
    }
}
