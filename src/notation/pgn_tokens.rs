//! PGN as the tokens that it was written in.
//!
//! An annotator has to give back every byte of every tag and comment, and to point at a word that is no
//! move. A parser drops both, so this only splits the text and leaves its meaning to the caller.

use std::borrow::Cow;
use std::io::{self, Read, Write};

use super::scanner::{Scanner, ends_line};

/// A hundred times a heavily annotated game. Variations may nest to any depth within it.
pub const MAX_GAME_BYTES: usize = 4 << 20;

/// A no-break space, and the byte order mark that each part of a joined file has.
const WIDE_SPACES: [&str; 2] = ["\u{a0}", "\u{feff}"];
const LINE_WIDTH: usize = 79;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tag,
    /// In braces.
    Comment,
    /// From `;` or `%` to the end of the line.
    LineComment,
    StartOfVariation,
    EndOfVariation,
    Number,
    /// `$2`, `!?`, `+-` and the like.
    Glyph,
    Result,
    /// Any other word.
    Move,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub bytes: Vec<u8>,
}

impl Token {
    pub fn new(kind: Kind, text: impl Into<Vec<u8>>) -> Self {
        Self { kind, bytes: text.into() }
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    /// A comment that has run into the next game's tags was closed by another's brace.
    pub fn is_open_comment(&self) -> bool {
        let is_tag = |line: &str| line.starts_with('[') && line.trim_end().ends_with("\"]");
        self.kind == Kind::Comment
            && (!self.bytes.ends_with(b"}") || self.text().split(['\n', '\r']).any(is_tag))
    }

    pub fn is_tag(&self, name: &str) -> bool {
        let written = || self.bytes[1..].split(|&byte| byte == b'"').next().unwrap_or_default().trim_ascii();
        self.kind == Kind::Tag && written().eq_ignore_ascii_case(name.as_bytes())
    }

    /// A tag's name and value.
    pub fn as_tag(&self) -> Option<(String, String)> {
        let text = (self.kind == Kind::Tag).then(|| self.text())?;
        let (name, rest) = text[1..].split_once('"')?;
        let value = rest.rsplit_once('"').map_or(rest, |(value, _)| value);
        Some((name.trim().into(), value.replace("\\\"", "\"").replace("\\\\", "\\")))
    }
}

/// The tokens of the next game, or of the text between two games. None are left at the end of the file.
pub fn read_game(scanner: &mut Scanner<impl Read>) -> io::Result<Vec<Token>> {
    let (mut tokens, mut start, mut has_moves, mut depth) = (Vec::<Token>::new(), None, false, 0_usize);
    while let Some(first) = scanner.peek()? {
        if first.is_ascii_whitespace() || first.is_ascii_control() {
            scanner.skip(1);
            continue;
        }
        let ahead = scanner.ahead()?;
        if let Some(space) = WIDE_SPACES.iter().find(|space| ahead.starts_with(space.as_bytes())) {
            scanner.skip(space.len());
            continue;
        }
        // The lines of a typed repertoire have neither tags nor results.
        let is_first_move = ahead
            .strip_prefix(b"1.")
            .is_some_and(|rest| rest.trim_ascii_start().first().is_some_and(u8::is_ascii_alphabetic));
        if is_first_move && has_moves && depth == 0 {
            break;
        }
        let has_tags = tokens.first().is_some_and(|token| token.kind == Kind::Tag);
        if first == b'[' && (has_moves || (!tokens.is_empty() && !has_tags)) {
            break;
        } else if scanner.offset - *start.get_or_insert(scanner.offset) > MAX_GAME_BYTES as u64 {
            return Err(io::Error::other(format!("a game is longer than {MAX_GAME_BYTES} bytes")));
        }
        let token = read_token(scanner, first)?;
        let kind = token.kind;
        tokens.push(token);
        match kind {
            Kind::Move => has_moves = true,
            Kind::StartOfVariation => depth += 1,
            Kind::EndOfVariation => depth = depth.saturating_sub(1),
            Kind::Result if depth == 0 => break,
            _ => {}
        }
    }
    Ok(tokens)
}

fn read_token(scanner: &mut Scanner<impl Read>, first: u8) -> io::Result<Token> {
    let mut take = |wanted: &dyn Fn(&[u8], u8) -> bool| scanner.take_while(MAX_GAME_BYTES, wanted);
    let is_closed_tag = |tag: &[u8]| {
        let value = tag.strip_suffix(b"]").and_then(|inner| inner.trim_ascii_end().strip_suffix(b"\""));
        value.is_some_and(|value| value.contains(&b'"'))
    };
    Ok(match first {
        b'[' => Token::new(Kind::Tag, take(&|tag, next| !ends_line(next) && !is_closed_tag(tag))?),
        b'{' => Token::new(Kind::Comment, read_comment(scanner)?),
        b';' | b'%' => Token::new(Kind::LineComment, take(&|_, next| !ends_line(next))?),
        b'(' => Token::new(Kind::StartOfVariation, take(&|taken, _| taken.is_empty())?),
        b')' => Token::new(Kind::EndOfVariation, take(&|taken, _| taken.is_empty())?),
        _ => {
            // A move may follow its number without a space.
            let is_whole_number = |word: &[u8]| word.ends_with(b".") && !first.is_ascii_alphabetic();
            let word = scanner.take_while(MAX_GAME_BYTES, |word, next| {
                // 0xC2 begins a no-break space, but also the half in a result.
                let separates = next.is_ascii_whitespace()
                    || (next == 0xC2 && first != 0xC2)
                    || b"[{;()$".contains(&next);
                word.is_empty() || !(separates || (is_whole_number(word) && next != b'.'))
            })?;
            Token::new(classify(&word), word)
        }
    })
}

/// One that is never closed ends where the next game begins, so that it spoils only its own.
fn read_comment(scanner: &mut Scanner<impl Read>) -> io::Result<Vec<u8>> {
    let mut comment = Vec::new();
    loop {
        let goes_on = |part: &[u8], next| {
            !(part.ends_with(b"}") || (next == b'[' && part.last().is_some_and(|&last| ends_line(last))))
        };
        let part = scanner.take_while(MAX_GAME_BYTES, goes_on)?;
        comment.extend(&part);
        let is_over = part.is_empty() || part.ends_with(b"}") || comment.len() > MAX_GAME_BYTES;
        if is_over || scanner.ahead()?.starts_with(b"[Event ") {
            return Ok(comment);
        }
    }
}

fn classify(word: &[u8]) -> Kind {
    // Nearly every word is one of these, and needs no decoding.
    match word {
        [b'0'..=b'9', b'.'] | [b'0'..=b'9', b'0'..=b'9', b'.'] => return Kind::Number,
        [b'A'..=b'Z' | b'a'..=b'z', b'1'..=b'8' | b'a'..=b'z', ..] => return Kind::Move,
        _ => {}
    }
    let word = &*String::from_utf8_lossy(word);
    match word {
        "1-0" | "0-1" | "1–0" | "0–1" | "½–½" | "1/2–1/2" | "1/2-1/2" | "½-½" | "1/2" | "*" => {
            Kind::Result
        }
        "--" | "0000" => Kind::Move,
        "e.p." | "N" => Kind::Glyph,
        _ if word.chars().all(|letter| letter.is_ascii_digit() || ".…".contains(letter)) => Kind::Number,
        _ if word.starts_with('$') || !word.chars().any(char::is_alphanumeric) => Kind::Glyph,
        _ => Kind::Move,
    }
}

/// Writes a game and the empty line after it. Only the space between tokens is chosen anew.
pub fn write_game(tokens: &[Token], output: &mut dyn Write) -> io::Result<()> {
    let mut column = 0;
    for (index, token) in tokens.iter().enumerate() {
        let gap = match (index.checked_sub(1).map(|before| tokens[before].kind), token.kind) {
            (None, _) => "",
            (Some(Kind::Tag | Kind::LineComment), Kind::Tag) | (Some(Kind::LineComment), _) => "\n",
            (Some(Kind::Tag), _) => "\n\n",
            (Some(Kind::StartOfVariation), _) | (_, Kind::EndOfVariation) if column < LINE_WIDTH => "",
            _ if token.bytes.starts_with(b"%") || column + 1 + token.bytes.len() > LINE_WIDTH => "\n",
            _ => " ",
        };
        column = token.bytes.len() + if gap.contains('\n') { 0 } else { column + gap.len() };
        output.write_all(gap.as_bytes())?;
        output.write_all(&token.bytes)?;
    }
    output.write_all(b"\n\n")
}
