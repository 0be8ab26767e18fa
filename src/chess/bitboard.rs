//! Sets of squares.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use bytemuck::Zeroable;

use super::{Color, Square};

/// A set of squares, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Zeroable)]
pub struct Bitboard(pub u64);

impl Bitboard {
    pub const EMPTY: Self = Self(0);
    pub const FULL: Self = Self(!0);
    pub const DARK_SQUARES: Self = Self(0xAA55_AA55_AA55_AA55);
    pub const BACK_RANKS: Self = Self(Self::rank(0).0 | Self::rank(7).0);

    #[inline(always)]
    pub const fn of(square: Square) -> Self {
        Self(1 << square.index())
    }

    #[inline(always)]
    pub const fn file(file: u8) -> Self {
        Self(0x0101_0101_0101_0101 << file)
    }

    #[inline(always)]
    pub const fn rank(rank: u8) -> Self {
        Self(0xFF << (8 * rank))
    }

    /// The ranks from `first` to `last`, counted from `color`'s side.
    #[inline(always)]
    pub const fn relative_ranks(color: Color, first: u8, last: u8) -> Self {
        let for_white = (!0 << (8 * first)) & (!0_u64 >> (8 * (7 - last)));
        match color {
            Color::White => Self(for_white),
            Color::Black => Self(for_white.swap_bytes()),
        }
    }

    /// One rank, counted from `color`'s side.
    #[inline(always)]
    pub const fn relative_rank(color: Color, rank: u8) -> Self {
        Self::relative_ranks(color, rank, rank)
    }

    /// All light squares or all dark squares, whichever `square` is one of.
    #[inline(always)]
    pub fn color_complex(square: Square) -> Self {
        if Self::DARK_SQUARES.contains(square) { Self::DARK_SQUARES } else { !Self::DARK_SQUARES }
    }

    #[inline(always)]
    pub const fn any(self) -> bool {
        self.0 != 0
    }

    #[inline(always)]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline(always)]
    pub const fn more_than_one(self) -> bool {
        self.0 & self.0.wrapping_sub(1) != 0
    }

    #[inline(always)]
    pub const fn contains(self, square: Square) -> bool {
        self.0 & Self::of(square).0 != 0
    }

    #[inline(always)]
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    #[inline(always)]
    pub const fn count(self) -> i32 {
        self.0.count_ones() as i32
    }

    /// The lowest square of a set that is not empty.
    #[inline(always)]
    pub const fn first(self) -> Square {
        debug_assert!(self.any());
        Square::from_index(self.0.trailing_zeros() as usize)
    }

    /// The square nearest to `color`'s back rank in a set that is not empty.
    #[inline(always)]
    pub const fn rearmost(self, color: Color) -> Square {
        match color {
            Color::White => self.first(),
            Color::Black => Self(self.0.swap_bytes()).first().relative_to(Color::Black),
        }
    }

    /// The set shifted one rank forward, in the direction of `color`'s pawns.
    #[inline(always)]
    pub const fn ahead(self, color: Color) -> Self {
        match color {
            Color::White => Self(self.0 << 8),
            Color::Black => Self(self.0 >> 8),
        }
    }

    #[inline(always)]
    pub const fn east(self) -> Self {
        Self((self.0 & !Self::file(7).0) << 1)
    }

    #[inline(always)]
    pub const fn west(self) -> Self {
        Self((self.0 & !Self::file(0).0) >> 1)
    }

    /// The squares directly to the left and right of the set's squares.
    #[inline(always)]
    pub const fn beside(self) -> Self {
        Self(self.east().0 | self.west().0)
    }

    /// The front span: every square ahead of the set's squares on their files, from `color`'s side.
    #[inline(always)]
    pub const fn front_span(self, color: Color) -> Self {
        let mut span = self.ahead(color).0;
        let mut shift = 8;
        while shift < 64 {
            span |= match color {
                Color::White => span << shift,
                Color::Black => span >> shift,
            };
            shift *= 2;
        }
        Self(span)
    }

    /// The file fill: every square on a file that has a square of the set.
    #[inline(always)]
    pub const fn files(self) -> Self {
        Self(self.0 | self.front_span(Color::White).0 | self.front_span(Color::Black).0)
    }
}

macro_rules! set_operator {
    ($operator:ident::$method:ident, $assigning:ident::$assign:ident) => {
        impl $operator for Bitboard {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl $assigning for Bitboard {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                self.0.$assign(other.0);
            }
        }
    };
}

set_operator!(BitAnd::bitand, BitAndAssign::bitand_assign);
set_operator!(BitOr::bitor, BitOrAssign::bitor_assign);
set_operator!(BitXor::bitxor, BitXorAssign::bitxor_assign);

impl Not for Bitboard {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(!self.0)
    }
}

impl FromIterator<Square> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Square>>(squares: I) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::of(square))
    }
}

impl IntoIterator for Bitboard {
    type Item = Square;
    type IntoIter = Squares;

    #[inline(always)]
    fn into_iter(self) -> Squares {
        Squares(self)
    }
}

/// The squares of a set, lowest first.
pub struct Squares(Bitboard);

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.0.is_empty() {
            return None;
        }
        let square = self.0.first();
        self.0.0 &= self.0.0 - 1;
        Some(square)
    }
}
