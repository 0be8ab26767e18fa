//! Splits PGN into tokens, and accepts the spellings that people and their programs really use.

use super::buffer::{is_line_end, line_length};
use super::token::{Kind, Token, split_tag};
use super::{nag, san};

const RESULTS: [&str; 7] = ["1/2-1/2", "1-0", "0-1", "½-½", "0.5-0.5", "1/2", "*"];
const NULL_MOVES: [&str; 5] = ["--", "Z0", "0000", "<>", "@@@@"];
/// Remarks that an en passant capture needs in print, and not in PGN.
const EN_PASSANT: [&str; 4] = ["e.p.", "e.p", "ep.", "ep"];
/// Longer than any move with its number and glyphs, and short enough to keep the splitting linear.
const LONGEST_WORD: usize = 64;

/// Adds the tokens at the start of `text` to `tokens`, and returns how many bytes they took.
pub fn read_tokens(text: &[u8], tokens: &mut Vec<Token>) -> usize {
    let (kind, length) = match text {
        _ if starts_with_command(text) => {
            let length = bracket_length(text);
            tokens.push(Token::new(Kind::Comment, [b"{", &text[..length], b"}"].concat()));
            return length;
        }
        [b'[', ..] => (Kind::Tag, tag_length(text)),
        [b'{', ..] => (Kind::Comment, comment_length(text)),
        [b';' | b'%', ..] => (Kind::LineComment, line_length(text)),
        [b'(', ..] => (Kind::StartOfVariation, 1),
        [b')', ..] => (Kind::EndOfVariation, 1),
        _ => {
            let is_inside = |&&byte: &&u8| !is_space(byte) && !b"[{;()$".contains(&byte);
            let length = 1 + text[1..].iter().take_while(is_inside).count();
            read_word(&text[..length], tokens);
            return length;
        }
    };
    tokens.push(Token::new(kind, &text[..length]));
    length
}

pub fn is_space(byte: u8) -> bool {
    byte == b' ' || byte.is_ascii_control()
}

pub fn is_null_move(text: &str) -> bool {
    NULL_MOVES.contains(&text)
}

/// Whether `text` begins with one of the tags that only a game's header has.
pub fn starts_with_header_tag(text: &[u8]) -> bool {
    text.starts_with(b"[") && {
        let (name, rest) = split_tag(&text[..text.len().min(LONGEST_WORD)]);
        let is_known = |known: &&str| name.eq_ignore_ascii_case(known.as_bytes());
        rest.starts_with(b"\"") && ["Event", "Site", "Date", "White", "Black", "FEN"].iter().any(is_known)
    }
}

/// Whether `text` begins with a command such as `[%clk 0:05:00]` or `[#]`, which belongs in a comment.
pub fn starts_with_command(text: &[u8]) -> bool {
    matches!(text, [b'[', b'%' | b'#', ..])
}

/// The length up to and including the first `]` or, if the line has none, to the end of the line.
fn bracket_length(text: &[u8]) -> usize {
    let end = text.iter().position(|&byte| byte == b']' || is_line_end(byte));
    end.map_or(text.len(), |end| end + usize::from(text[end] == b']'))
}

/// A tag whose value is never closed ends with its line.
fn tag_length(text: &[u8]) -> usize {
    let Some(value) = split_tag(text).1.strip_prefix(b"\"") else { return bracket_length(text) };
    let length = escaped_value_length(value).or_else(|| unescaped_value_length(value));
    text.len() - value.len() + length.unwrap_or_else(|| line_length(value))
}

/// By the standard: the first quotation mark without a backslash ends the value.
fn escaped_value_length(value: &[u8]) -> Option<usize> {
    let mut index = 0;
    loop {
        match value[index..] {
            [b'\\', b'\\' | b'"', ..] => index += 2,
            [b'"', ..] => return closing_length(&value[index..]).map(|length| index + length),
            // A value may have been wrapped, but does not run into the next tag or the moves.
            [] | [b'\n' | b'\r', b'[', ..] | [b'\n', b'\n' | b'\r', ..] | [b'\r', b'\r', ..] => return None,
            _ => index += 1,
        }
    }
}

/// Many programs write no escapes, so that the first `"]` of the line ends the value.
fn unescaped_value_length(value: &[u8]) -> Option<usize> {
    (0..value.len())
        .take_while(|&index| !is_line_end(value[index]))
        .find_map(|index| Some(index + closing_length(&value[index..])?))
}

/// The length of the `"]` that `text` begins with, with any space between the two.
fn closing_length(text: &[u8]) -> Option<usize> {
    let rest = text.strip_prefix(b"\"")?.trim_ascii_start().strip_prefix(b"]")?;
    Some(text.len() - rest.len())
}

/// A comment that is never closed ends where the next game begins, so that it spoils only its own game.
fn comment_length(text: &[u8]) -> usize {
    let mut next_game = None;
    for (index, &byte) in text.iter().enumerate().skip(1) {
        match (byte, next_game) {
            (b'}', _) => return index + 1,
            // The next `}` belongs to this other comment.
            (b'{', Some(start)) => return start,
            (b'[', None) if is_line_end(text[index - 1]) && starts_with_header_tag(&text[index..]) => {
                next_game = Some(index);
            }
            _ => {}
        }
    }
    next_game.unwrap_or(text.len())
}

fn read_word(word: &[u8], tokens: &mut Vec<Token>) {
    let is_number = |start: &[u8]| start.iter().all(|&byte| byte.is_ascii_digit() || byte == b'.');
    match word.strip_suffix(b"+").unwrap_or(word) {
        // Nearly every word is a plain number or move, which needs no respelling.
        [start @ .., b'.'] if is_number(start) => tokens.push(Token::new(Kind::Number, word)),
        b"O-O" | b"O-O-O" => tokens.push(Token::new(Kind::Move, word)),
        [b'A'..=b'Z' | b'a'..=b'z', middle @ .., b'1'..=b'8']
            if middle.iter().all(u8::is_ascii_alphanumeric) =>
        {
            tokens.push(Token::new(Kind::Move, word));
        }
        _ => {
            // Each part of a joined file may have a byte order mark.
            let separates = |letter: char| letter.is_whitespace() || "\u{feff}\u{200b},".contains(letter);
            let text = String::from_utf8_lossy(word).replace(san::DASHES, "-").replace('…', "...");
            text.split(separates).for_each(|part| split_word(part, tokens));
        }
    }
}

/// Splits a word such as `12...exd6e.p.!+/-` into its number, move, glyphs and result.
fn split_word(word: &str, tokens: &mut Vec<Token>) {
    if word.is_empty()
        || EN_PASSANT.contains(&word.trim_end_matches(['+', '#']))
        || ["+", "#"].contains(&word)
    {
        return;
    }
    if word.len() > LONGEST_WORD || is_null_move(word) {
        return tokens.push(Token::new(Kind::Move, word));
    } else if RESULTS.contains(&word.replace(':', "-").as_str()) {
        return tokens.push(Token::new(Kind::Result, word));
    } else if word.starts_with('$') || nag::parse(word).is_some() {
        return tokens.push(Token::new(Kind::Glyph, word));
    }
    let is_move =
        |start: &str| start.contains(char::is_alphabetic) || start.contains("0-0") || is_null_move(start);
    let result = RESULTS.iter().find_map(|result| Some((word.strip_suffix(result)?, *result)));
    let suffix = result.or_else(|| nag::split_suffix(word)).filter(|(start, _)| is_move(start));
    if let Some((number, rest)) = split_number(word) {
        tokens.push(Token::new(Kind::Number, number));
        split_word(rest, tokens);
    } else if let Some((start, end)) = suffix {
        split_word(start, tokens);
        split_word(end, tokens);
    } else {
        let kind = if word.contains(char::is_alphanumeric) { Kind::Move } else { Kind::Glyph };
        tokens.push(Token::new(kind, word));
    }
}

/// Splits off `12.`, `12...`, `...` or a bare `12`.
fn split_number(word: &str) -> Option<(&str, &str)> {
    let after_digits = word.trim_start_matches(|letter: char| letter.is_ascii_digit());
    let rest = after_digits.trim_start_matches('.');
    let is_number = rest.len() < after_digits.len() || !rest.starts_with(['-', ':', '/']);
    (is_number && rest.len() < word.len()).then(|| word.split_at(word.len() - rest.len()))
}
