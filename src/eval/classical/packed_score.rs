//! A middlegame and an endgame score packed into one integer, so that one operation adds or multiplies both.

use bytemuck::Zeroable;

use crate::eval::score::FULL_PHASE;

/// Each half has 32 bits, so that neither composed positions nor extreme weights overflow it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Zeroable)]
pub struct PackedScore(i64);

impl PackedScore {
    pub const ZERO: Self = Self(0);

    pub const fn new(middlegame: i32, endgame: i32) -> Self {
        Self(((endgame as i64) << 32) + middlegame as i64)
    }

    #[inline(always)]
    pub const fn middlegame(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub const fn endgame(self) -> i32 {
        // A negative lower half has borrowed one from the upper half.
        ((self.0 + (1 << 31)) >> 32) as i32
    }

    #[inline(always)]
    pub(super) const fn plus(self, weight: Self, count: i32) -> Self {
        Self(self.0 + weight.0 * count as i64)
    }

    /// Tapered evaluation: interpolates by `phase`, which falls from `FULL_PHASE` to zero as pieces leave the
    /// board.
    #[inline(always)]
    pub(super) const fn taper(self, phase: i32) -> i32 {
        (self.middlegame() * phase + self.endgame() * (FULL_PHASE - phase)) / FULL_PHASE
    }
}
