//! Splits a PGN stream into games and the text between them.

use std::io::{self, Read};

use super::buffer::is_line_end;
use super::decoder::Text;
use super::source::{self, Encoding};
use super::token::{Kind, Token};
use super::{lexer, san};

/// A hundred times a heavily annotated game.
pub const MAX_GAME_BYTES: usize = 4 << 20;
/// How far past a token the lexer looks to see whether the next game begins.
const LOOK_AHEAD: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    Game,
    /// The first part of a game of more than [`MAX_GAME_BYTES`]. Its other parts follow as `Text`.
    OversizedGame,
    /// A title or a comment between games.
    Text,
}

/// A piece of a PGN file. Writing the `bytes` of all records gives back all that the file held.
pub struct Record {
    pub kind: RecordKind,
    pub bytes: Vec<u8>,
    pub tokens: Vec<Token>,
    /// The encoding of `bytes`, unless it is UTF-8. The tokens always are.
    pub guessed_encoding: Option<&'static Encoding>,
}

impl Record {
    /// `decoded` has just been consumed from `text`.
    fn new(kind: RecordKind, decoded: &[u8], tokens: Vec<Token>, text: &mut Text<impl Read>) -> Self {
        Self { kind, bytes: text.original(decoded), tokens, guessed_encoding: text.take_guess() }
    }

    /// Whether the guessed encoding gives each tag and comment its own bytes back.
    pub fn can_be_written_back(&self) -> bool {
        let mut rest = &self.bytes[..];
        let is_next = |token: &Token| {
            let text = token.comment().unwrap_or(&token.bytes);
            let Some(bytes) = source::encode(text, self.guessed_encoding) else { return false };
            let found = rest.windows(bytes.len()).position(|window| window == bytes);
            found.inspect(|index| rest = &rest[index + bytes.len()..]).is_some()
        };
        let is_text = |token: &&Token| token.kind == Kind::Tag || token.comment().is_some();
        self.guessed_encoding.is_none()
            || self.tokens.iter().filter(is_text).filter(|token| !token.bytes.is_ascii()).all(is_next)
    }
}

#[derive(Default)]
pub struct RecordReader {
    is_in_oversized_game: bool,
}

impl RecordReader {
    pub fn next_record(&mut self, buffer: &mut Text<impl Read>) -> io::Result<Option<Record>> {
        loop {
            let text = buffer.peek(MAX_GAME_BYTES + 2 * LOOK_AHEAD)?;
            if text.is_empty() {
                return Ok(None);
            } else if self.is_in_oversized_game {
                return self.skip_to_next_game(buffer).map(Some);
            }
            let (mut tokens, length) = Splitter::default().read(text);
            if length > MAX_GAME_BYTES && !tokens.is_empty() {
                tokens.retain(|token| token.kind == Kind::Tag);
                let bytes = text[..MAX_GAME_BYTES].to_vec();
                buffer.consume(bytes.len());
                self.is_in_oversized_game = true;
                return Ok(Some(Record::new(RecordKind::OversizedGame, &bytes, tokens, buffer)));
            }
            let bytes = text[..length].to_vec();
            buffer.consume(length);
            if !tokens.is_empty() {
                mark_irregular_result(&mut tokens);
                let kind = if is_game(&tokens) { RecordKind::Game } else { RecordKind::Text };
                let mut record = Record::new(kind, &bytes, tokens, buffer);
                record.bytes = [record.bytes.trim_ascii(), b"\n\n"].concat();
                return Ok(Some(record));
            }
        }
    }

    /// The next part of an oversized game, which ends before a line that begins another game.
    fn skip_to_next_game(&mut self, buffer: &mut Text<impl Read>) -> io::Result<Record> {
        let text = buffer.peek(MAX_GAME_BYTES + LOOK_AHEAD)?;
        let searched = text.len().min(MAX_GAME_BYTES);
        let end = (1..=searched).find(|&index| {
            let rest = &text[index..];
            is_line_end(text[index - 1])
                && (lexer::starts_with_header_tag(rest)
                    || (first_move(rest).is_some() && ends_with_empty_line(&text[..index])))
        });
        let bytes = text[..end.unwrap_or(searched)].to_vec();
        buffer.consume(bytes.len());
        self.is_in_oversized_game = end.is_none();
        Ok(Record::new(RecordKind::Text, &bytes, Vec::new(), buffer))
    }
}

/// Finds the end of one record. Not every game has tags, moves or a result.
#[derive(Default)]
struct Splitter {
    tokens: Vec<Token>,
    has_moves: bool,
    main_line_moves: usize,
    variation_depth: usize,
    /// For each of [`UNIQUE_TAGS`], the index of its token.
    unique_tags: [Option<usize>; UNIQUE_TAGS.len()],
    /// The token index and the offset of the last tag that followed an empty line.
    last_paragraph: (usize, usize),
}

/// A second tag of one of these names belongs to another game.
const UNIQUE_TAGS: [&str; 4] = ["Event", "White", "Black", "FEN"];

impl Splitter {
    /// The tokens of the record at the start of `text`, and its length.
    fn read(mut self, text: &[u8]) -> (Vec<Token>, usize) {
        let mut offset = 0;
        loop {
            let spaces = text[offset..].iter().take_while(|&&byte| lexer::is_space(byte)).count();
            let (before, rest) = text.split_at(offset + spaces);
            // Space before a game must not count towards its size.
            let is_leading_space = self.tokens.is_empty() && before.len() > LOOK_AHEAD;
            if rest.is_empty() || is_leading_space || self.is_next_game(rest) {
                return (self.tokens, before.len());
            }
            let first = self.tokens.len();
            offset = before.len() + lexer::read_tokens(rest, &mut self.tokens);
            if starts_with_tag(rest) {
                if let Some((tokens, length)) = self.end_at_repeated_tag(before) {
                    self.tokens.truncate(tokens);
                    return (self.tokens, length);
                }
            } else if self.follow(first) {
                let length = offset + self.read_final_comment(&text[offset..]);
                return (self.tokens, length);
            }
        }
    }

    /// Takes a comment after the result, unless it may introduce the next game. Returns the bytes taken.
    fn read_final_comment(&mut self, text: &[u8]) -> usize {
        let (gap, rest) = text.split_at(text.len() - text.trim_ascii_start().len());
        if !rest.starts_with(b"{") || ends_with_empty_line(gap) {
            return 0;
        }
        let mut comment = Vec::new();
        let after = &rest[lexer::read_tokens(rest, &mut comment)..];
        let next = after.trim_ascii_start();
        let ends_paragraph = next.is_empty() || ends_with_empty_line(&after[..after.len() - next.len()]);
        let is_on_result_line = !gap.iter().copied().any(is_line_end);
        if comment.iter().any(Token::is_unclosed_comment) || !(is_on_result_line || ends_paragraph) {
            return 0;
        }
        self.tokens.append(&mut comment);
        text.len() - after.len()
    }

    fn is_next_game(&self, rest: &[u8]) -> bool {
        if !starts_with_tag(rest) {
            // The lines of a typed repertoire have neither tags nor results.
            let is_in_main_line = self.has_moves && self.variation_depth == 0;
            return is_in_main_line && first_move(rest).is_some_and(|word| !self.is_first_reply(word));
        }
        let is_after_title = self.tokens.first().is_some_and(|token| token.kind != Kind::Tag);
        self.has_moves || is_after_title || self.tokens.last().is_some_and(Token::is_unclosed_comment)
    }

    /// Whether a move with the number `1.` is Black's, as in `1. e4 1. e5`. From the usual start, only Black's first
    /// move reaches the fifth or the sixth rank.
    fn is_first_reply(&self, word: &[u8]) -> bool {
        let rank = word.iter().rfind(|byte| byte.is_ascii_digit());
        self.main_line_moves == 1
            && (matches!(rank, Some(b'5' | b'6')) || self.tokens.iter().any(|token| token.is_tag("FEN")))
    }

    /// Where a game without moves ends, if the tag just read repeats one of its own.
    fn end_at_repeated_tag(&mut self, before: &[u8]) -> Option<(usize, usize)> {
        let index = self.tokens.len() - 1;
        if ends_with_empty_line(before) {
            self.last_paragraph = (index, before.len());
        }
        let name = UNIQUE_TAGS.iter().position(|name| self.tokens[index].is_tag(name))?;
        let earlier = self.unique_tags[name].replace(index)?;
        Some(if self.last_paragraph.0 > earlier { self.last_paragraph } else { (index, before.len()) })
    }

    /// Takes note of the tokens from index `first` on, and returns whether they end the game.
    fn follow(&mut self, first: usize) -> bool {
        for token in &self.tokens[first..] {
            match token.kind {
                Kind::Move => {
                    self.has_moves = true;
                    self.main_line_moves += usize::from(self.variation_depth == 0);
                }
                Kind::StartOfVariation => self.variation_depth += 1,
                Kind::EndOfVariation => self.variation_depth = self.variation_depth.saturating_sub(1),
                Kind::Result if self.variation_depth == 0 => return true,
                _ => {}
            }
        }
        false
    }
}

fn starts_with_tag(text: &[u8]) -> bool {
    text.starts_with(b"[") && !lexer::starts_with_command(text)
}

/// The move that `text` begins with, if its number is `1.`
fn first_move(text: &[u8]) -> Option<&[u8]> {
    let rest = text[..text.len().min(LOOK_AHEAD)].strip_prefix(b"1.")?.trim_ascii_start();
    let word = rest.split(|&byte| lexer::is_space(byte) || b"{($;".contains(&byte)).next()?;
    let first = String::from_utf8_lossy(word).chars().next()?;
    (first.is_alphabetic() || ('♔'..='♟').contains(&first)).then_some(word)
}

fn ends_with_empty_line(text: &[u8]) -> bool {
    let spaces = &text[text.trim_ascii_end().len()..];
    [b'\n', b'\r'].iter().any(|end| spaces.iter().filter(|&byte| byte == end).count() > 1)
}

/// Forfeits are written `0-0`, `+/-` or `--`, which only the `Result` tag tells from a move or a glyph.
fn mark_irregular_result(tokens: &mut [Token]) {
    let Some(last) = tokens.iter().rposition(|token| token.comment().is_none()) else { return };
    if matches!(tokens[last].kind, Kind::Move | Kind::Glyph)
        && super::token::tag(tokens, "Result")
            .is_some_and(|result| result.replace(san::DASHES, "-") == tokens[last].text())
    {
        tokens[last].kind = Kind::Result;
    }
}

/// Whether the tokens are more than a title or a comment between games.
fn is_game(tokens: &[Token]) -> bool {
    let has_words = tokens.iter().any(|token| token.kind == Kind::Move);
    tokens.iter().any(|token| match token.kind {
        Kind::Tag => token.text().contains(['"', '“', '”']),
        Kind::Result => !has_words,
        Kind::Move => san::looks_like_move(&token.text()),
        _ => false,
    })
}
