//! The network's vector kernels, written once for all back ends.

use bytemuck::{Pod, Zeroable};

use super::MAX_WIDTH;
use crate::platform::{Block, Simd, VECTOR_BYTES};

/// The 32-bit sums that fill one vector.
pub const OUTPUTS_PER_VECTOR: usize = VECTOR_BYTES / 4;
/// A dot product takes four bytes at a time, so inputs are skipped in groups of four.
const MAX_GROUPS: usize = MAX_WIDTH / 4;

/// The weights from one group of four inputs to each of 16 outputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct GroupWeights(pub [[i8; 4]; OUTPUTS_PER_VECTOR]);

/// SCReLU and a dot product: the sum of each value's square times its weight, with the values clipped to
/// `0..=ceiling`. The weight is multiplied in before the second factor, so that the product fits 16 bits.
#[inline(always)]
pub fn screlu_dot<S: Simd>(simd: S, values: [&[Block]; 2], weights: [&[Block]; 2], ceiling: i16) -> i32 {
    let (zero, ceiling) = (simd.splat_i16(0), simd.splat_i16(ceiling));
    // Four independent sums hide the latency of the dot product.
    let mut sums = [[zero; 2]; 2];
    for (side, sums) in sums.iter_mut().enumerate() {
        for (&values, &weights) in values[side].iter().zip(weights[side]) {
            let [values, weights]: [[S::Vector; 2]; 2] = bytemuck::cast([values, weights]);
            for half in 0..2 {
                let clipped = simd.max_i16(simd.min_i16(values[half], ceiling), zero);
                sums[half] = simd.dot_i16(sums[half], simd.mul_low_i16(clipped, weights[half]), clipped);
            }
        }
    }
    let [[a, b], [c, d]] = sums;
    let total: [i32; 16] = bytemuck::cast(simd.add_i32(simd.add_i32(a, b), simd.add_i32(c, d)));
    total.into_iter().fold(0, i32::wrapping_add)
}

/// The pairwise activations of both accumulators as bytes, with a list of the groups that are not all zero.
#[derive(Zeroable)]
#[repr(C, align(64))]
pub struct Activations {
    groups: [i32; MAX_GROUPS],
    /// Written 16 at a time, so it has room past its end.
    nonzero: [u16; MAX_GROUPS + 16],
    nonzero_count: usize,
}

impl Activations {
    /// Pairwise multiplication: each neuron of a block's first half times its partner in the second,
    /// both clipped to `0..=ceiling`, over 512.
    #[inline(always)]
    pub fn compute<S: Simd>(&mut self, simd: S, accumulators: [&[Block]; 2], ceiling: i16) {
        let (ceiling, mut first_group, mut count) = (simd.splat_i16(ceiling), 0, 0);
        for accumulator in accumulators {
            for &blocks in accumulator.as_chunks::<2>().0 {
                let [low, high]: [[S::Vector; 2]; 2] = bytemuck::cast(blocks);
                let bytes = simd.pack_u8(
                    clipped_product(simd, low[0], low[1], ceiling),
                    clipped_product(simd, high[0], high[1], ceiling),
                );
                self.groups[first_group % MAX_GROUPS..][..16].copy_from_slice(bytemuck::cast_slice(&[bytes]));
                let mask = simd.positive_i32(bytes);
                let list = &mut self.nonzero[count % MAX_GROUPS..][..16].as_chunks_mut().0[0];
                simd.list_set_bits(mask, first_group as u16, list);
                (first_group, count) = (first_group + 16, count + mask.count_ones() as usize);
            }
        }
        self.nonzero_count = count;
    }
}

/// A negative `second` makes the product negative, and packing then makes it zero: that saves a clip.
#[inline(always)]
fn clipped_product<S: Simd>(simd: S, first: S::Vector, second: S::Vector, ceiling: S::Vector) -> S::Vector {
    let first = simd.max_i16(simd.min_i16(first, ceiling), simd.splat_i16(0));
    simd.mul_high_i16(simd.mul_low_i16(first, simd.splat_i16(128)), simd.min_i16(second, ceiling))
}

/// An affine layer on [`Activations`], with `VECTORS` times 16 outputs. Most activations are zero, and are skipped.
#[derive(Clone)]
pub struct SparseLayer<const VECTORS: usize = 1>(Box<[[GroupWeights; VECTORS]; MAX_GROUPS]>);

impl<const VECTORS: usize> SparseLayer<VECTORS> {
    /// `weights` has a row of all the inputs for each output.
    pub fn new(weights: &[i8]) -> Self {
        let mut layer = Self(bytemuck::zeroed_box());
        for (output, row) in weights.chunks(weights.len() / (VECTORS * OUTPUTS_PER_VECTOR)).enumerate() {
            for (input, &weight) in row.iter().enumerate() {
                let vector = &mut layer.0[packed_group(input)][output / OUTPUTS_PER_VECTOR];
                vector.0[output % OUTPUTS_PER_VECTOR][input % 4] = weight;
            }
        }
        layer
    }

    pub fn weight(&self, output: usize, input: usize) -> i8 {
        self.0[packed_group(input)][output / OUTPUTS_PER_VECTOR].0[output % OUTPUTS_PER_VECTOR][input % 4]
    }

    #[inline(always)]
    pub fn apply<S: Simd>(
        &self,
        simd: S,
        inputs: &Activations,
        biases: [[i32; OUTPUTS_PER_VECTOR]; VECTORS],
    ) -> [[i32; OUTPUTS_PER_VECTOR]; VECTORS] {
        // Independent sums hide the latency of the dot product, as many as half of the registers hold.
        let chains = (S::REGISTERS / (2 * VECTORS)).clamp(1, 4);
        let mut sums = [[simd.splat_i32(0); VECTORS]; 4];
        let (fours, rest) = inputs.nonzero[..inputs.nonzero_count].as_chunks::<4>();
        for groups in fours {
            for (index, &group) in groups.iter().enumerate() {
                self.add_group(simd, &mut sums[index % chains], inputs, group);
            }
        }
        for &group in rest {
            self.add_group(simd, &mut sums[0], inputs, group);
        }
        let mut totals = biases;
        for chain in &sums[..chains] {
            for (total, &sum) in totals.iter_mut().zip(chain) {
                *total = bytemuck::cast(simd.add_i32(bytemuck::cast(*total), sum));
            }
        }
        totals
    }

    #[inline(always)]
    fn add_group<S: Simd>(&self, simd: S, sums: &mut [S::Vector; VECTORS], inputs: &Activations, group: u16) {
        let group = usize::from(group);
        for (sum, &weights) in sums.iter_mut().zip(&self.0[group]) {
            *sum = simd.dot_u8_i8(*sum, simd.splat_i32(inputs.groups[group]), bytemuck::cast(weights));
        }
    }
}

/// The group in which an input ends up. Packing interleaves two vectors of products, eight inputs at a time.
fn packed_group(input: usize) -> usize {
    let (block, half, eight, four) = (input / 64, input / 32 % 2, input / 8 % 4, input / 4 % 2);
    block * 16 + eight * 4 + half * 2 + four
}
