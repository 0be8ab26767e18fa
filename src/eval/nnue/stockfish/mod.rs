//! The networks of Stockfish 17.1 and 19, which `EvalFile` can load and which teach ours.
//!
//! Their feature transformers are converted to our layout on loading, so the accumulators serve them unchanged.

pub mod layers;
pub mod sections;

use self::layers::{Stack17, Stack19};
use super::features::OUTPUT_BUCKETS;
use super::kernels::Activations;
use super::transformer::Accumulator;
use crate::chess::{PieceKind, Position};
use crate::platform::Simd;

/// The layers' output for one unit of Stockfish's evaluation.
const OUTPUT_UNIT: i64 = 16;
/// Our units for a hundred of Stockfish's, which makes the search's margins fit its networks too.
const SCALE_PERCENT: i64 = 31;

/// A layer stack for each output bucket.
#[derive(Clone)]
pub enum StockfishHead {
    Version17(Vec<Stack17>),
    Version19(Vec<Stack19>),
}

/// The network's two terms, in Stockfish's units. Their sum is the `NNUE evaluation` of its `eval` command.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Terms {
    pub psqt: i64,
    pub positional: i64,
}

impl StockfishHead {
    /// As in Stockfish, the value is damped where the two terms disagree, and grows with the material.
    #[inline(always)]
    pub(super) fn evaluate(
        &self,
        simd: impl Simd,
        position: &Position,
        accumulators: [&Accumulator; 2],
        activations: &mut Activations,
    ) -> i64 {
        let Terms { psqt, positional } = self.terms(simd, position, accumulators, activations);
        let disagreement = (psqt - positional).abs();
        match self {
            Self::Version17(_) => {
                let blended = (125 * psqt + 131 * positional) / 128;
                scaled::<77_777>(damped::<18_000>(blended, disagreement), material(position, 535))
            }
            Self::Version19(_) => {
                scaled::<77_871>(damped::<18_236>(psqt + positional, disagreement), material(position, 534))
            }
        }
    }

    #[inline(always)]
    pub(super) fn terms(
        &self,
        simd: impl Simd,
        position: &Position,
        [own, other]: [&Accumulator; 2],
        activations: &mut Activations,
    ) -> Terms {
        let bucket = ((position.occupied().count() as usize - 1) / 4).min(OUTPUT_BUCKETS - 1);
        let psqt = (i64::from(own.psqt[bucket]) - i64::from(other.psqt[bucket])) / 2;
        let neurons = [&own.neurons[..], &other.neurons[..]];
        let positional = match self {
            Self::Version17(stacks) => stacks[bucket].forward(simd, neurons, activations),
            Self::Version19(stacks) => stacks[bucket].forward(simd, neurons, activations),
        };
        Terms { psqt: psqt / OUTPUT_UNIT, positional: positional / OUTPUT_UNIT }
    }
}

/// Shrinks `value` to nothing as the `disagreement` nears `LIMIT`.
#[inline(always)]
fn damped<const LIMIT: i64>(value: i64, disagreement: i64) -> i64 {
    value - value * disagreement.min(LIMIT) / LIMIT
}

/// Converts `value` to our units. It doubles at a `material` of `DOUBLING`.
#[inline(always)]
fn scaled<const DOUBLING: i64>(value: i64, material: i64) -> i64 {
    value * (DOUBLING + material) * SCALE_PERCENT / (DOUBLING * 100)
}

/// Both sides' material, in Stockfish's units.
#[inline(always)]
fn material(position: &Position, pawn_value: i32) -> i64 {
    let mut total = 0;
    for (kind, value) in PieceKind::ALL.into_iter().zip([pawn_value, 781, 825, 1276, 2538]) {
        total += position.all(kind).count() * value;
    }
    total.into()
}

#[cfg(test)]
mod tests;
