//! A transposition-table entry, and its packing into 64 bits.

use serde::{Deserialize, Serialize};

use crate::chess::{Color, Move};
use crate::eval::score;

/// How a score relates to the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bound {
    /// The true value is at most this.
    Upper,
    /// The true value is at least this.
    Lower,
    Exact,
}

impl Bound {
    /// The kind of result that `value` is for a search with this window.
    #[inline(always)]
    pub(super) fn of(value: i32, alpha: i32, beta: i32) -> Self {
        if value >= beta {
            Self::Lower
        } else if value > alpha {
            Self::Exact
        } else {
            Self::Upper
        }
    }

    /// The bound of the negated score.
    pub(crate) fn for_opponent(self) -> Self {
        match self {
            Self::Upper => Self::Lower,
            Self::Lower => Self::Upper,
            Self::Exact => Self::Exact,
        }
    }

    /// The bound as White sees it, of a score for `turn`.
    pub(crate) fn for_white(self, turn: Color) -> Self {
        if turn == Color::White { self } else { self.for_opponent() }
    }

    /// Whether `value` under this bound shows on which side of `threshold` the true value lies.
    #[inline(always)]
    pub(super) fn settles(self, value: i32, threshold: i32) -> bool {
        self != if value >= threshold { Self::Upper } else { Self::Lower }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// May be illegal, since another position can share the tag.
    pub best_move: Option<Move>,
    pub value: i32,
    /// `None` if `value` says nothing.
    pub bound: Option<Bound>,
    /// The evaluation before any correction, if there is one.
    pub raw_eval: Option<i32>,
    /// The depth runs from 0, for quiescence, to 254.
    pub depth: i32,
    pub was_pv: bool,
}

/// The number of searches after which the ages in the table wrap around.
pub const GENERATIONS: u8 = 32;
/// When a slot is needed, each search since an entry was written counts as this many plies less.
const DEPTH_PER_AGE: i32 = 4;
const NO_EVAL: i32 = i16::MIN as i32;

/// From the lowest bit: move 16, value 16, evaluation 16, depth plus one 8, bound 2, was-PV 1,
/// generation 5. Saved tables have this layout too. An empty slot is all zeros, which no entry is.
#[derive(Clone, Copy)]
pub struct Packed(pub u64);

impl Packed {
    #[inline(always)]
    pub fn new(entry: Entry, generation: u8) -> Self {
        let bits = u64::from(entry.best_move.map_or(0, Move::bits))
            | u64::from(entry.value as u16) << 16
            | u64::from(entry.raw_eval.unwrap_or(NO_EVAL) as u16) << 32
            | u64::from(entry.depth as u8 + 1) << 48
            | entry.bound.map_or(0, |bound| bound as u64 + 1) << 56
            | u64::from(entry.was_pv) << 58;
        Self(bits).with_generation(generation)
    }

    #[inline(always)]
    pub fn unpack(self) -> Entry {
        Entry {
            best_move: Move::from_bits(self.0 as u16),
            value: i32::from((self.0 >> 16) as i16),
            raw_eval: Some(i32::from((self.0 >> 32) as i16)).filter(|&eval| eval != NO_EVAL),
            depth: i32::from((self.0 >> 48) as u8) - 1,
            bound: [None, Some(Bound::Upper), Some(Bound::Lower), Some(Bound::Exact)]
                [(self.0 >> 56 & 3) as usize],
            was_pv: self.0 >> 58 & 1 != 0,
        }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The searches since the entry was written.
    #[inline(always)]
    pub fn age(self, generation: u8) -> u8 {
        generation.wrapping_sub(self.generation()) % GENERATIONS
    }

    #[inline(always)]
    pub fn generation(self) -> u8 {
        (self.0 >> 59) as u8
    }

    /// The replacement priority: the entry with the lowest is replaced first.
    #[inline(always)]
    pub fn worth(self, generation: u8) -> i32 {
        self.unpack().depth - DEPTH_PER_AGE * i32::from(self.age(generation))
    }

    #[inline(always)]
    pub fn with_generation(self, generation: u8) -> Self {
        Self(self.0 & !(u64::MAX << 59) | u64::from(generation) << 59)
    }

    /// A 16-bit hash of the entry, which is XORed into its tag to detect torn writes.
    #[inline(always)]
    pub fn fold(self) -> u16 {
        (self.0.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48) as u16
    }
}

impl Entry {
    /// Mate-score adjustment. The table counts a mate from the position itself, and the search from the root. `plies` is the
    /// position's distance from the root to store an entry, and its negative to use one.
    #[inline(always)]
    pub(super) fn with_mate_nearer_by(self, plies: i32) -> Self {
        Self { value: score::nearer_by(self.value, plies), ..self }
    }

    /// Whether the entry shows on which side of `threshold` the position's value lies.
    #[inline(always)]
    pub(super) fn settles(&self, threshold: i32) -> bool {
        self.bound.is_some_and(|bound| bound.settles(self.value, threshold))
    }

    /// Whether the position is worth at least `value`.
    #[inline(always)]
    pub(super) fn is_lower_bound(&self) -> bool {
        matches!(self.bound, Some(Bound::Lower | Bound::Exact))
    }
}
