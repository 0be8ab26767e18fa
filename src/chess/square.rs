//! Squares, numbered from a1 = 0 along the ranks to h8 = 63.

use std::fmt;

use super::Color;

/// A square of the board. It prints as `e4`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    /// Reads a name such as `e4`, in either case.
    pub fn from_name(name: &str) -> Option<Self> {
        match *name.to_ascii_lowercase().as_bytes() {
            [file @ b'a'..=b'h', rank @ b'1'..=b'8'] => Some(Self::new(file - b'a', rank - b'1')),
            _ => None,
        }
    }

    #[inline(always)]
    pub(crate) const fn new(file: u8, rank: u8) -> Self {
        Self(rank * 8 + file)
    }

    #[inline(always)]
    #[doc(hidden)]
    pub const fn from_index(index: usize) -> Self {
        Self(index as u8)
    }

    /// The index runs from 0 for a1 and 1 for b1 to 63 for h8.
    #[inline(always)]
    pub const fn index(self) -> usize {
        // The mask lets the compiler drop the bounds check of every table indexed by square.
        (self.0 & 63) as usize
    }

    /// Files count from 0 for the a-file to 7 for the h-file.
    #[inline(always)]
    pub const fn file(self) -> u8 {
        self.0 & 7
    }

    /// Ranks count from 0 for White's back rank to 7 for Black's.
    #[inline(always)]
    pub const fn rank(self) -> u8 {
        (self.0 >> 3) & 7
    }

    /// The square from `color`'s side: flipped vertically for Black.
    #[inline(always)]
    pub(crate) const fn relative_to(self, color: Color) -> Self {
        Self(self.0 ^ (color as u8 * 56))
    }

    /// The square mirrored horizontally, so that the a-file becomes the h-file.
    #[inline(always)]
    pub(crate) const fn mirrored(self) -> Self {
        Self(self.0 ^ 7)
    }

    #[inline(always)]
    pub(crate) const fn offset(self, squares: i8) -> Self {
        Self(self.0.wrapping_add_signed(squares))
    }

    /// The next square in the direction of `color`'s pawns.
    #[inline(always)]
    pub(crate) const fn ahead(self, color: Color) -> Self {
        self.offset(color.pawn_step())
    }

    /// The Chebyshev distance: the number of king moves between two squares.
    #[inline(always)]
    pub(crate) fn distance(self, other: Self) -> u8 {
        DISTANCES[other.index()][self.index()]
    }

    /// The number of files to the nearer side of the board.
    #[inline(always)]
    pub(crate) fn files_from_edge(self) -> u8 {
        self.file().min(7 - self.file())
    }

    pub(crate) fn file_letter(self) -> char {
        char::from(b'a' + self.file())
    }
}

static DISTANCES: [[u8; 64]; 64] = {
    let mut table = [[0; 64]; 64];
    let mut pair = 0;
    while pair < 64 * 64 {
        let (from, to) = (Square::from_index(pair / 64), Square::from_index(pair % 64));
        let (files, ranks) = (from.file().abs_diff(to.file()), from.rank().abs_diff(to.rank()));
        table[from.index()][to.index()] = if files > ranks { files } else { ranks };
        pair += 1;
    }
    table
};

impl fmt::Display for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{}", self.file_letter(), self.rank() + 1)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}
