//! The evaluation that a search is told to use, and one thread's means of computing it.

use std::sync::Arc;

use super::classical::{self, PawnCache, Weights};
use super::score::MAX_EVAL;
use crate::chess::Position;

/// All that decides what a position is worth.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Evaluation {
    /// For White's terms, and for Black's.
    pub weights: [Arc<Weights>; 2],
    /// The width of the noise that each position gets.
    pub blur: i32,
}

impl Default for Evaluation {
    fn default() -> Self {
        Self::with_weights(Weights::built_in())
    }
}

impl Evaluation {
    /// The same weights for both sides.
    pub fn with_weights(weights: Arc<Weights>) -> Self {
        Self { weights: [weights.clone(), weights], blur: 0 }
    }

    /// Tells evaluations apart. Zero for the default.
    pub fn signature(&self) -> u32 {
        if *self == Self::default() {
            return 0;
        }
        let parts = [self.weights[0].checksum(), self.weights[1].checksum(), self.blur as u32];
        crc32fast::hash(parts.map(u32::to_le_bytes).as_flattened())
    }

    /// The value for the side to move, without a cache.
    pub fn of(&self, position: &Position) -> i32 {
        self.blurred(position, classical::evaluate(position, self.by_side()))
    }

    #[inline(always)]
    fn by_side(&self) -> [&Weights; 2] {
        [&self.weights[0], &self.weights[1]]
    }

    /// The noise comes from the key, so a position has the same each time that it is met.
    #[inline(always)]
    fn blurred(&self, position: &Position, value: i32) -> i32 {
        if self.blur == 0 {
            return value;
        }
        let noise = ((position.key() >> 16) % (self.blur as u64 + 1)) as i32 - self.blur / 2;
        (value + noise).clamp(-MAX_EVAL, MAX_EVAL)
    }
}

/// Evaluates positions for one thread, with caches of its own.
#[derive(Default)]
pub struct Evaluator {
    evaluation: Evaluation,
    pawn_cache: PawnCache,
}

impl Evaluator {
    pub fn adopt(&mut self, evaluation: &Evaluation) {
        if self.evaluation.weights != evaluation.weights {
            self.pawn_cache = PawnCache::default();
        }
        self.evaluation = evaluation.clone();
    }

    /// Starts loading what `evaluate` will need.
    #[inline(always)]
    pub fn prefetch(&mut self, position: &Position) {
        self.pawn_cache.prefetch(position);
    }

    /// The value for the side to move.
    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position) -> i32 {
        let value = classical::evaluate_cached(position, self.evaluation.by_side(), &mut self.pawn_cache);
        self.evaluation.blurred(position, value)
    }
}
