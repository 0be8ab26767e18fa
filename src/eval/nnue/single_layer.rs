//! The head of format version 1: SCReLU on the accumulators, then one linear output.

use super::ACCUMULATOR_ONE;
use super::features::{OUTPUT_BUCKETS, output_bucket};
use super::kernels::screlu_dot;
use crate::platform::{Block, Simd};

/// The quantised value of 1.0 in an output weight (QB). A weight below 2.0 times a clipped accumulator value fits 16
/// bits.
pub const OUTPUT_ONE: i16 = 64;

#[derive(Clone)]
pub struct SingleLayerHead {
    /// The evaluation for an output of one.
    pub scale: u16,
    /// For each output bucket, a row for the side to move and one for the other side.
    pub weights: Vec<Block>,
    /// The biases are in units of `ACCUMULATOR_ONE` times `OUTPUT_ONE`.
    pub biases: [i32; OUTPUT_BUCKETS],
}

impl SingleLayerHead {
    #[inline(always)]
    pub(super) fn evaluate(&self, simd: impl Simd, pieces: usize, accumulators: [&[Block]; 2]) -> i64 {
        let (bucket, blocks) = (output_bucket(pieces), accumulators[0].len());
        let weights = self.weights[2 * bucket * blocks..].split_at(blocks);
        let sum = screlu_dot(simd, accumulators, weights.into(), ACCUMULATOR_ONE);
        let [accumulator_one, output_one] = [ACCUMULATOR_ONE, OUTPUT_ONE].map(i64::from);
        let output = i64::from(sum) + i64::from(self.biases[bucket]) * accumulator_one;
        output * i64::from(self.scale) / (accumulator_one * accumulator_one * output_one)
    }
}
