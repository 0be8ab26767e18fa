//! Files of positions, one a line: FEN, or EPD with operations such as `bm Qg6; id "first";`.

use std::io;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use shakmaty::fen::{Fen, ParseFenError};
use shakmaty::{CastlingMode, Chess, Move, PositionError};
use thiserror::Error;

use super::decoder::Text;
use super::token::unescape;
use super::{MAX_PIECES, is_crowded, san, source};

pub const MAX_LINE_BYTES: usize = 4096;
const COMMENT_MARKS: [&str; 4] = ["#", ";", "%", "//"];

#[derive(Debug, Error)]
pub enum FileError {
    #[error("{}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{}: line {line}: {cause}", path.display())]
    BadLine { path: PathBuf, line: usize, cause: LineError },
    #[error("{}: the file holds no positions", path.display())]
    Empty { path: PathBuf },
}

#[derive(Clone, Debug, Error)]
pub enum LineError {
    #[error("longer than {MAX_LINE_BYTES} bytes")]
    TooLong,
    #[error("expected board, side to move, castling and en passant fields (comments start with #)")]
    MissingFields,
    #[error("{0} (comments start with #)")]
    Fen(ParseFenError),
    #[error("{0}")]
    Impossible(Box<PositionError<Chess>>),
    #[error("a side has more than {MAX_PIECES} men")]
    Crowded,
    #[error("a quotation mark is not closed")]
    OpenQuote,
    #[error("`{text}` {refusal}")]
    BadMove { text: String, refusal: String },
    #[error("`{0}` is not a mate distance such as #3 or #-2")]
    BadMate(String),
}

/// One line of a file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Entry {
    /// The line number, from 1.
    pub line: usize,
    /// The position is in Chess960 mode only if its castling rights need that.
    pub position: Chess,
    pub id: Option<String>,
    /// The moves of `bm`.
    pub best_moves: Vec<Move>,
    /// The moves of `am`.
    pub avoid_moves: Vec<Move>,
    /// From `bm #N` or `dm N`: moves to mate, negative if the side to move is mated.
    pub mate: Option<i32>,
    /// Every opcode with its operands, as text.
    pub operations: Vec<(String, String)>,
}

/// Reads a whole file, which must hold at least one position.
pub fn read(path: &Path) -> Result<Vec<Entry>, FileError> {
    let unreadable = |cause| FileError::Unreadable { path: path.into(), cause };
    let mut buffer = Text::decoding(source::open(path, None).map_err(unreadable)?);
    let (mut entries, mut line) = (Vec::new(), 0);
    while let Some(bytes) = buffer.read_line(MAX_LINE_BYTES + 1).map_err(unreadable)? {
        line += 1;
        if let Some(content) = content(&String::from_utf8_lossy(&bytes), entries.is_empty()) {
            let entry =
                content.parse().map_err(|cause| FileError::BadLine { path: path.into(), line, cause })?;
            entries.push(Entry { line, ..entry });
        }
    }
    if entries.is_empty() { Err(FileError::Empty { path: path.into() }) } else { Ok(entries) }
}

/// The line without surrounding space. `None` for an empty line, a comment or, at the top of a file, a title.
pub fn content(line: &str, is_at_top: bool) -> Option<&str> {
    let content = line.trim_matches(is_space);
    let is_comment = COMMENT_MARKS.iter().any(|mark| content.starts_with(mark));
    // A date has two slashes, and a board seven.
    let is_title = is_at_top && content.matches('/').count() < 3;
    (!content.is_empty() && !is_comment && !is_title).then_some(content)
}

/// Old programs end a line with a NUL and a file with Ctrl-Z, and each part of a joined file may have a byte order mark.
fn is_space(letter: char) -> bool {
    letter.is_whitespace() || ['\0', '\x1a', '\u{feff}'].contains(&letter)
}

impl FromStr for Entry {
    type Err = LineError;

    fn from_str(line: &str) -> Result<Self, LineError> {
        let (entry, bad_operation) = Self::parse_leniently(line)?;
        bad_operation.map_or(Ok(entry), Err)
    }
}

impl Entry {
    /// For a caller that needs only the position: the first fault in `bm`, `am` or `dm` comes with the entry.
    pub fn parse_leniently(line: &str) -> Result<(Self, Option<LineError>), LineError> {
        if line.len() > MAX_LINE_BYTES {
            return Err(LineError::TooLong);
        }
        let mut clauses = split_clauses(line)?;
        let fen_fields = take_fen_fields(&mut clauses[0])?;
        let mut entry = Entry { position: parse_position(&fen_fields, &clauses)?, ..Entry::default() };
        let mut bad_operation = None;
        for (opcode, operands) in clauses.iter().filter_map(|clause| clause.split_first()) {
            bad_operation = bad_operation.or(entry.apply(&opcode.to_ascii_lowercase(), operands).err());
        }
        Ok((entry, bad_operation))
    }

    fn apply(&mut self, opcode: &str, operands: &[&str]) -> Result<(), LineError> {
        let text = unescape(&operands.join(" "));
        if opcode == "id" {
            self.id = Some(text.clone());
        }
        self.operations.push((opcode.into(), text));
        for operand in operands.iter().flat_map(|operand| operand.split_terminator(',')) {
            let legal_move = || {
                san::parse(&self.position, operand).ok_or_else(|| LineError::BadMove {
                    text: operand.into(),
                    refusal: san::refusal(&self.position, operand),
                })
            };
            match opcode {
                "dm" => self.mate = Some(parse_mate(operand)?),
                "bm" if operand.starts_with('#') => self.mate = Some(parse_mate(operand)?),
                "bm" => self.best_moves.push(legal_move()?),
                "am" => self.avoid_moves.push(legal_move()?),
                _ => {}
            }
        }
        Ok(())
    }
}

/// The words between semicolons, in at least one clause. A quoted string is one word.
fn split_clauses(line: &str) -> Result<Vec<Vec<&str>>, LineError> {
    let mut clauses = Vec::new();
    let mut words = Vec::new();
    let mut rest = line.trim_start_matches(is_space);
    while !rest.is_empty() {
        if let Some(after) = rest.strip_prefix(';') {
            clauses.push(std::mem::take(&mut words));
            rest = after.trim_start_matches(is_space);
            continue;
        }
        let (word, after) = match rest.strip_prefix('"') {
            Some(quoted) => split_string(quoted).ok_or(LineError::OpenQuote)?,
            None => rest.split_at(rest.find(|c: char| c == ';' || is_space(c)).unwrap_or(rest.len())),
        };
        words.push(word);
        rest = after.trim_start_matches(is_space);
    }
    clauses.push(words);
    Ok(clauses)
}

/// Splits at the quotation mark that closes a string. If all are escaped, the first one ends a path such as `C:\`.
fn split_string(text: &str) -> Option<(&str, &str)> {
    let is_escaped =
        |index: usize| text[..index].bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1;
    let end = text.match_indices('"').map(|(index, _)| index).find(|&index| !is_escaped(index));
    end.map(|end| (&text[..end], &text[end + 1..])).or_else(|| text.split_once('"'))
}

/// Takes the four fields of an EPD position, and the two counters of a FEN if they follow. Some collections have a
/// spare dash before the counters, or in their place.
fn take_fen_fields<'a>(words: &mut Vec<&'a str>) -> Result<Vec<&'a str>, LineError> {
    let after_position = words.get(4..).ok_or(LineError::MissingFields)?;
    let is_counter = |word: &&&str| word.starts_with(|c: char| c.is_ascii_digit() || c == '-');
    let counters = after_position.iter().take_while(is_counter).count();
    let mut fields: Vec<_> = words.drain(..4 + counters).collect();
    while fields.len() > 6 && fields[4] == "-" {
        fields.remove(4);
    }
    Ok(fields)
}

fn parse_position(fields: &[&str], clauses: &[Vec<&str>]) -> Result<Chess, LineError> {
    let counter = |field: usize, opcode: &str, default| {
        let operation =
            clauses.iter().find(|words| words.len() == 2 && words[0].eq_ignore_ascii_case(opcode));
        operation
            .map(|words| words[1])
            .or(fields.get(field).copied())
            .filter(|&text| text != "-")
            .unwrap_or(default)
    };
    let (board, castling) = (fields[0], fields[2]);
    let (turn, en_passant) = (fields[1].to_ascii_lowercase(), fields[3].to_ascii_lowercase());
    let (halfmoves, fullmoves) = (counter(4, "hmvc", "0"), counter(5, "fmvn", "1"));
    let fen: Fen = format!("{board} {turn} {castling} {en_passant} {halfmoves} {fullmoves}")
        .parse()
        .map_err(LineError::Fen)?;
    let mode = CastlingMode::detect(fen.as_setup());
    if is_crowded(&fen.as_setup().board) {
        return Err(LineError::Crowded);
    }
    // Composed problems need not be reachable from the initial position.
    fen.into_position(mode)
        .or_else(PositionError::ignore_too_much_material)
        .or_else(PositionError::ignore_impossible_check)
        .map_err(|error| LineError::Impossible(Box::new(error)))
}

fn parse_mate(operand: &str) -> Result<i32, LineError> {
    let moves = operand.trim_start_matches('#').parse::<i16>().ok().filter(|&moves| moves != 0);
    moves.map(i32::from).ok_or_else(|| LineError::BadMate(operand.into()))
}

#[cfg(test)]
mod tests;
