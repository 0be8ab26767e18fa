//! The scale that evaluation and search share: centipawns for the side to move, with mates at both ends.

/// The deepest ply that a search reaches.
pub const MAX_PLY: usize = 246;

pub const DRAW: i32 = 0;
pub const MATE: i32 = 32_000;
pub const INFINITE: i32 = MATE + 1;
/// No evaluation is further from zero, so that none is taken for a mate.
pub const MAX_EVAL: i32 = 19_000;

const LONGEST_MATE: i32 = MATE - MAX_PLY as i32;

#[inline(always)]
pub const fn mate_in(ply: usize) -> i32 {
    MATE - ply as i32
}

#[inline(always)]
pub const fn mated_in(ply: usize) -> i32 {
    -mate_in(ply)
}

#[inline(always)]
pub const fn is_win(value: i32) -> bool {
    value >= LONGEST_MATE
}

#[inline(always)]
pub const fn is_loss(value: i32) -> bool {
    value <= -LONGEST_MATE
}

#[inline(always)]
pub const fn is_decisive(value: i32) -> bool {
    value.abs() >= LONGEST_MATE
}

/// The plies to mate of a decisive value, whoever gives it.
#[inline(always)]
pub const fn plies_to_mate(value: i32) -> i32 {
    MATE - value.abs()
}

/// A search result for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    Centipawns(i32),
    /// Mate in this many moves: positive if the side to move gives it, zero if it is mated already.
    Mate(i32),
}

impl Score {
    pub(crate) fn from_value(value: i32) -> Self {
        if is_decisive(value) {
            Self::Mate(value.signum() * ((plies_to_mate(value) + 1) / 2))
        } else {
            Self::Centipawns(value)
        }
    }
}
