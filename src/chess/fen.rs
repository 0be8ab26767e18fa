//! Reading and writing FEN, with X-FEN and Shredder castling.

use std::fmt::{self, Write};
use std::str::FromStr;

use thiserror::Error;

use super::setup::Setup;
use super::{Color, ImpossiblePosition, Piece, Position, Repair, Square, Variant, castling};

/// Why a FEN was refused.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[non_exhaustive]
pub enum FenError {
    #[error("a FEN has 4 to 6 fields, not {0}")]
    FieldCount(usize),
    #[error("the board has {0} ranks, not 8")]
    RankCount(usize),
    #[error("rank {0} does not have 8 squares")]
    RankLength(usize),
    #[error("{0:?} is not a piece")]
    UnknownPiece(char),
    #[error("{text:?} is not a valid {field}")]
    Field { field: &'static str, text: String },
    #[error("impossible position: {0}")]
    Impossible(ImpossiblePosition),
}

impl Position {
    /// Reads a FEN of four to six fields. Castling and en-passant rights that the board contradicts are
    /// dropped and returned as repairs. `str::parse` does the same for standard chess and discards the
    /// repairs.
    pub fn from_fen(fen: &str, variant: Variant) -> Result<(Self, Vec<Repair>), FenError> {
        parse_setup(fen)?.into_position(variant).map_err(FenError::Impossible)
    }

    /// `KQkq` where king and rook are on their standard squares, and otherwise the rook's file
    /// (Shredder-FEN).
    fn castling_field(&self) -> String {
        let mut field = String::new();
        for color in Color::ALL {
            let king = self.king(color);
            let rooks: Vec<_> = (self.castling_rooks & self.side(color)).into_iter().collect();
            for &rook in rooks.iter().rev() {
                let wing = if rook > king { 'k' } else { 'q' };
                let letter =
                    if castling::has_standard_squares(king, rook) { wing } else { rook.file_letter() };
                field.push(if color == Color::White { letter.to_ascii_uppercase() } else { letter });
            }
        }
        if field.is_empty() { "-".into() } else { field }
    }

    fn rank_field(&self, rank: u8) -> String {
        let pieces: Vec<_> = (0..8).map(|file| self.piece_on(Square::new(file, rank))).collect();
        let runs = pieces.chunk_by(|left, right| left.is_none() && right.is_none());
        runs.map(|run| run[0].map_or(char::from(b'0' + run.len() as u8), Piece::letter)).collect()
    }
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(fen: &str) -> Result<Self, FenError> {
        Ok(Self::from_fen(fen, Variant::Standard)?.0)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let ranks: Vec<_> = (0..8).rev().map(|rank| self.rank_field(rank)).collect();
        let turn = if self.turn == Color::White { 'w' } else { 'b' };
        write!(out, "{} {turn} {} ", ranks.join("/"), self.castling_field())?;
        match self.en_passant() {
            Some(square) => write!(out, "{square}")?,
            None => out.write_char('-')?,
        }
        write!(out, " {} {}", self.halfmove_clock, self.fullmove_number)
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

fn parse_setup(fen: &str) -> Result<Setup, FenError> {
    let fields: Vec<_> = fen.split_whitespace().collect();
    if !(4..=6).contains(&fields.len()) {
        return Err(FenError::FieldCount(fields.len()));
    }
    let invalid =
        |field, index: usize| FenError::Field { field, text: fields[index].chars().take(20).collect() };
    let counter = |field, index| match fields.get(index) {
        None | Some(&"-") => Ok(0),
        Some(text) => match text.parse::<u64>() {
            Ok(count) => Ok(u16::try_from(count).unwrap_or(u16::MAX)),
            Err(_) => Err(invalid(field, index)),
        },
    };
    Ok(Setup {
        board: parse_board(fields[0])?,
        turn: match fields[1] {
            "w" | "W" => Color::White,
            "b" | "B" => Color::Black,
            _ => return Err(invalid("side to move", 1)),
        },
        castling: parse_castling(fields[2]).ok_or_else(|| invalid("castling field", 2))?,
        en_passant: match fields[3] {
            "-" => None,
            name => Some(Square::from_name(name).ok_or_else(|| invalid("en-passant square", 3))?),
        },
        halfmove_clock: counter("halfmove clock", 4)?,
        fullmove_number: counter("move number", 5)?,
    })
}

fn parse_board(field: &str) -> Result<[Option<Piece>; 64], FenError> {
    let ranks: Vec<_> = field.trim_end_matches('/').rsplit('/').collect();
    if ranks.len() != 8 {
        return Err(FenError::RankCount(ranks.len()));
    }
    let mut board = [None; 64];
    for (rank, (text, squares)) in ranks.into_iter().zip(board.chunks_mut(8)).enumerate() {
        let mut file = 0;
        for letter in text.chars() {
            if let Some(empty @ 1..) = letter.to_digit(10) {
                file += empty as usize;
            } else {
                let piece = Piece::from_letter(letter).ok_or(FenError::UnknownPiece(letter))?;
                *squares.get_mut(file).ok_or(FenError::RankLength(rank + 1))? = Some(piece);
                file += 1;
            }
        }
        if file != 8 {
            return Err(FenError::RankLength(rank + 1));
        }
    }
    Ok(board)
}

fn parse_castling(field: &str) -> Option<Vec<char>> {
    let letters: Vec<_> = field.chars().filter(|&letter| letter != '-').collect();
    let is_right = |letter: &char| matches!(letter.to_ascii_lowercase(), 'k' | 'q' | 'a'..='h');
    (letters.len() <= 8 && letters.iter().all(is_right)).then_some(letters)
}
