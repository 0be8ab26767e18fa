//! The tokens of PGN. Tags and comments keep their spelling, so that an annotator can give them back unchanged.

use std::borrow::Cow;

use super::nag;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Tag,
    /// A comment in braces.
    Comment,
    /// A comment from `;` or `%` to the end of the line.
    LineComment,
    StartOfVariation,
    EndOfVariation,
    Number,
    /// An annotation glyph: `$2`, `!?`, `+-` and the like.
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

    /// The number of a glyph's NAG.
    pub fn nag(&self) -> Option<u8> {
        (self.kind == Kind::Glyph).then(|| nag::parse(&self.text()))?
    }

    /// A comment's bytes without its delimiters.
    pub fn comment(&self) -> Option<&[u8]> {
        match self.kind {
            Kind::Comment => Some(self.bytes[1..].strip_suffix(b"}").unwrap_or(&self.bytes[1..])),
            Kind::LineComment => Some(&self.bytes[1..]),
            _ => None,
        }
    }

    pub fn comment_text(&self) -> Option<Cow<'_, str>> {
        self.comment().map(String::from_utf8_lossy)
    }

    pub fn is_unclosed_comment(&self) -> bool {
        self.kind == Kind::Comment && !self.bytes.ends_with(b"}")
    }

    /// Whether this is a tag of that name, in any letter case.
    pub fn is_tag(&self, name: &str) -> bool {
        self.kind == Kind::Tag && split_tag(&self.bytes).0.eq_ignore_ascii_case(name.as_bytes())
    }

    /// A tag's name and value.
    pub fn as_tag(&self) -> Option<(String, String)> {
        let text = (self.kind == Kind::Tag).then(|| self.text())?;
        let (name, rest) = split_tag(text.as_bytes());
        let rest = String::from_utf8_lossy(rest);
        let value = rest.strip_suffix(']').unwrap_or(&rest).trim_end();
        // Word processors turn straight quotation marks into curly ones.
        let value = value.strip_prefix(['"', '“', '„']).unwrap_or(value);
        let value = value.strip_suffix(['"', '”', '“']).unwrap_or(value);
        let value = unescape(value).replace("\r\n", " ").replace(['\r', '\n'], " ");
        (!name.is_empty()).then(|| (String::from_utf8_lossy(name).into_owned(), value))
    }
}

/// Splits text that begins with `[` into the tag's name and what follows the name.
pub fn split_tag(tag: &[u8]) -> (&[u8], &[u8]) {
    let inner = tag[1..].trim_ascii_start();
    let length =
        inner.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte)).count();
    (&inner[..length], inner[length..].trim_ascii_start())
}

/// Undoes the two escapes of PGN and EPD strings. Any other backslash stays.
pub fn unescape(value: &str) -> String {
    value.split(r"\\").map(|part| part.replace("\\\"", "\"")).collect::<Vec<_>>().join("\\")
}

/// The value of the first tag of that name.
pub fn tag(tokens: &[Token], name: &str) -> Option<String> {
    let mut header = tokens.iter().take_while(|token| token.kind != Kind::Move);
    header.find(|token| token.is_tag(name))?.as_tag().map(|(_, value)| value)
}
