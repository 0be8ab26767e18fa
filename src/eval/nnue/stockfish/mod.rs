//! The head of Stockfish 17.1's large network, which `EvalFile` can load and which teaches ours.
//!
//! Its feature transformer is converted to our layout on loading, so the accumulators serve it unchanged.

mod file;

pub(super) use file::{decode, is_stockfish_file};

use super::features::OUTPUT_BUCKETS;
use super::kernels::{Activations, GroupWeights, SPARSE_OUTPUTS, SparseLayer};
use crate::chess::{PieceKind, Position};
use crate::platform::{Block, Simd};

const WIDTH: usize = 3072;
/// The first layer's last output skips the others, and goes straight to the result.
const L1_HIDDEN: usize = SPARSE_OUTPUTS - 1;
const L2: usize = 32;
/// The file clips at 127 and divides a product by 128. Doubled weights give the same under our shift of 9.
const CEILING: i16 = 2 * 127;
/// The layers' output for one unit of Stockfish's evaluation.
const OUTPUT_UNIT: i64 = 16;
/// Our units for a hundred of Stockfish's, which makes the search's margins fit both networks.
const SCALE_PERCENT: i64 = 31;

#[derive(Clone)]
pub struct StockfishHead {
    /// One for each output bucket.
    stacks: Vec<LayerStack>,
}

#[derive(Clone)]
struct LayerStack {
    l1: SparseLayer,
    l1_biases: [i32; SPARSE_OUTPUTS],
    /// For each four inputs, the weights to the first 16 outputs and to the rest.
    l2_weights: [[GroupWeights; 2]; L2 / 4],
    l2_biases: [i32; L2],
    output_weights: [i32; L2],
    output_bias: i32,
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
        accumulators: [&[Block]; 2],
        activations: &mut Activations,
    ) -> i64 {
        let Terms { psqt, positional } = self.terms(simd, position, accumulators, activations);
        let blended = (125 * psqt + 131 * positional) / 128;
        let damped = blended - blended * (psqt - positional).abs().min(18_000) / 18_000;
        damped * (77_777 + material(position)) * SCALE_PERCENT / (77_777 * 100)
    }

    #[inline(always)]
    pub(super) fn terms(
        &self,
        simd: impl Simd,
        position: &Position,
        [own, other]: [&[Block]; 2],
        activations: &mut Activations,
    ) -> Terms {
        const BLOCKS: usize = WIDTH / Block::LANES;
        let bucket = ((position.occupied().count() as usize - 1) / 4).min(OUTPUT_BUCKETS - 1);
        activations.compute(simd, [&own[..BLOCKS], &other[..BLOCKS]], CEILING);
        let psqt = (psqt_sum(&own[BLOCKS], bucket) - psqt_sum(&other[BLOCKS], bucket)) / 2;
        let positional = self.stacks[bucket].forward(simd, activations);
        Terms { psqt: psqt / OUTPUT_UNIT, positional: positional / OUTPUT_UNIT }
    }
}

impl LayerStack {
    #[inline(always)]
    fn forward<S: Simd>(&self, simd: S, activations: &Activations) -> i64 {
        let mut l1 = self.l1.apply(simd, activations);
        let (mut squared, mut clipped) = ([0_u8; SPARSE_OUTPUTS], [0_u8; SPARSE_OUTPUTS]);
        for neuron in 0..SPARSE_OUTPUTS {
            l1[neuron] = l1[neuron].wrapping_add(self.l1_biases[neuron]);
            // From 8,192 on the square is clipped anyway, and below that it fits 32 bits.
            squared[neuron] = (l1[neuron].clamp(-8192, 8192).pow(2) >> 19).min(127) as u8;
            clipped[neuron] = (l1[neuron] >> 6).clamp(0, 127) as u8;
        }
        let inputs: [i32; L2 / 4] = bytemuck::cast([squared, clipped]);
        let mut l2: [S::Vector; 2] = bytemuck::cast(self.l2_biases);
        for (&group, weights) in inputs.iter().zip(&self.l2_weights) {
            for half in 0..2 {
                l2[half] = simd.dot_u8_i8(l2[half], simd.splat_i32(group), bytemuck::cast(weights[half]));
            }
        }
        let (l2, mut output) = (bytemuck::cast::<_, [i32; L2]>(l2), 0);
        for (sum, weight) in l2.into_iter().zip(self.output_weights) {
            output += (sum >> 6).clamp(0, 127) * weight;
        }
        // Rescales the skip connection, where 1.0 is 127 × 64, to the output, where it is 600 × 16.
        i64::from(output) + i64::from(self.output_bias) + i64::from(l1[L1_HIDDEN]) * 9600 / 8128
    }
}

/// A feature's PSQT weights, as one more block of its row, so that the accumulators sum them too. Each is
/// split into its low byte and the rest, whose sums both fit 16 bits.
fn psqt_block(weights: &[i32]) -> Block {
    let mut block = Block([0; _]);
    for (lanes, &weight) in block.0.chunks_mut(2).zip(weights) {
        lanes.copy_from_slice(&[(weight & 255) as i16, (weight >> 8) as i16]);
    }
    block
}

#[inline(always)]
fn psqt_sum(block: &Block, bucket: usize) -> i64 {
    i64::from(block.0[2 * bucket]) + (i64::from(block.0[2 * bucket + 1]) << 8)
}

/// Both sides' material, in Stockfish's units.
#[inline(always)]
fn material(position: &Position) -> i64 {
    let mut total = 0;
    for (kind, value) in PieceKind::ALL.into_iter().zip([535, 781, 825, 1276, 2538]) {
        total += position.all(kind).count() * value;
    }
    total.into()
}

#[cfg(test)]
mod tests;
