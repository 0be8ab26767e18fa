//! Colours and pieces.

use std::fmt;
use std::ops::Not;

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Color {
    White,
    Black,
}

impl Color {
    pub(crate) const ALL: [Self; 2] = [Self::White, Self::Black];

    #[doc(hidden)]
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    /// The change in square index of a pawn push.
    #[inline(always)]
    pub(crate) const fn pawn_step(self) -> i8 {
        8 - 16 * self as i8
    }

    /// 1 for White and -1 for Black: converts a score between White's view and this side's.
    #[inline(always)]
    pub(crate) const fn sign(self) -> i32 {
        1 - 2 * self as i32
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(self, out)
    }
}

/// A piece without its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PieceKind {
    Pawn,
    Knight,
    Bishop,
    Rook,
    Queen,
    King,
}

impl PieceKind {
    #[doc(hidden)]
    pub const ALL: [Self; 6] = [Self::Pawn, Self::Knight, Self::Bishop, Self::Rook, Self::Queen, Self::King];

    #[doc(hidden)]
    #[inline(always)]
    pub const fn index(self) -> usize {
        self as usize
    }

    pub(crate) fn letter(self) -> char {
        char::from(b"pnbrqk"[self.index()])
    }
}

/// A piece of one side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    pub color: Color,
    pub kind: PieceKind,
}

impl Piece {
    pub(crate) const COUNT: usize = 12;

    #[inline(always)]
    pub(crate) const fn new(color: Color, kind: PieceKind) -> Self {
        Self { color, kind }
    }

    #[doc(hidden)]
    #[inline(always)]
    pub const fn index(self) -> usize {
        self.kind.index() * 2 + self.color.index()
    }

    /// Reads a FEN letter: upper case for White.
    pub(crate) fn from_letter(letter: char) -> Option<Self> {
        let color = if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
        let kind = PieceKind::ALL.into_iter().find(|kind| kind.letter() == letter.to_ascii_lowercase())?;
        Some(Self { color, kind })
    }

    pub(crate) fn letter(self) -> char {
        match self.color {
            Color::White => self.kind.letter().to_ascii_uppercase(),
            Color::Black => self.kind.letter(),
        }
    }
}
