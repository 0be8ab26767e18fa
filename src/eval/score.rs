//! The scale that evaluation and search share: about a hundred to a pawn for the side to move, with mates at both ends.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The deepest ply that a search reaches.
pub const MAX_PLY: usize = 246;

/// The game phase of the starting position, for the tapered evaluation and the WDL model.
pub const FULL_PHASE: i32 = 24;

pub const DRAW: i32 = 0;
pub const MATE: i32 = 32_000;
pub const INFINITE: i32 = MATE + 1;
/// No evaluation is further from zero, so that none is taken for a mate.
pub const MAX_EVAL: i32 = 19_000;

/// A win by the tablebases, less the plies to reach them. Between evaluations and mates.
const TABLEBASE_WIN: i32 = 20_000;

const LONGEST_MATE: i32 = MATE - MAX_PLY as i32;
const MIN_WIN: i32 = TABLEBASE_WIN - MAX_PLY as i32;
/// The most that can be added to an evaluation without making it decisive.
pub const HEADROOM: i32 = MIN_WIN - MAX_EVAL - 1;

#[inline(always)]
pub const fn tablebase_win_in(ply: usize) -> i32 {
    TABLEBASE_WIN - ply as i32
}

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
    value >= MIN_WIN
}

#[inline(always)]
pub const fn is_loss(value: i32) -> bool {
    value <= -MIN_WIN
}

#[inline(always)]
pub const fn is_decisive(value: i32) -> bool {
    value.abs() >= MIN_WIN
}

/// Whether either side mates.
#[inline(always)]
pub const fn is_mate(value: i32) -> bool {
    value.abs() >= LONGEST_MATE
}

/// The plies to the mate or to the tablebases; zero if the value is not decisive.
#[inline(always)]
pub const fn plies_to_result(value: i32) -> usize {
    let end = if is_mate(value) { MATE } else { TABLEBASE_WIN };
    if is_decisive(value) { end.abs_diff(value.abs()) as usize } else { 0 }
}

/// The value as it is seen `plies` further down the line, where its result is that much nearer.
#[inline(always)]
pub const fn nearer_by(value: i32, plies: i32) -> i32 {
    if is_decisive(value) { value + value.signum() * plies } else { value }
}

/// The value plus `amount`, unless it is decisive.
pub const fn shifted(value: i32, amount: i32) -> i32 {
    if is_decisive(value) { value } else { value + amount }
}

/// The plies to mate of a mate value, whoever gives it.
#[inline(always)]
pub const fn plies_to_mate(value: i32) -> i32 {
    MATE - value.abs()
}

/// A search result for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Score {
    /// +100 wins half of the games. From 19,754 to 20,000 it is a win by the tablebases, and likewise a loss.
    #[serde(rename = "cp")]
    Centipawns(i32),
    /// Mate in this many moves: positive if the side to move gives it, zero if it is mated already.
    #[serde(rename = "mate")]
    Mate(i32),
}

impl Score {
    /// The score on one scale, on which a mate is beyond any evaluation.
    pub fn centipawns(self) -> i32 {
        const MATE_IN_CENTIPAWNS: i32 = 100_000;
        match self {
            Self::Centipawns(score) => score.clamp(-MATE_IN_CENTIPAWNS, MATE_IN_CENTIPAWNS),
            Self::Mate(1..) => MATE_IN_CENTIPAWNS,
            Self::Mate(_) => -MATE_IN_CENTIPAWNS,
        }
    }
}

/// A score displays as in the comments of engine games: `+0.25`, `-M3`.
impl fmt::Display for Score {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Centipawns(score) => write!(out, "{:+.2}", f64::from(score) / 100.0),
            Self::Mate(moves @ 1..) => write!(out, "+M{moves}"),
            Self::Mate(moves) => write!(out, "-M{}", moves.unsigned_abs()),
        }
    }
}

/// How far an estimate may move from one depth to the next without saying anything new. Large scores drift more.
pub fn drift(value: i32) -> i32 {
    15 + value.abs() / 8
}

/// Whether `high` is above `low` by more than scores drift.
pub fn clearly_exceeds(high: i32, low: i32) -> bool {
    high - low > drift(high.abs().min(low.abs()))
}
