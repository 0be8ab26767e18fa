//! The network's vector kernels, written once for all back ends.

use bytemuck::{Pod, Zeroable};

use super::MAX_WIDTH;
use crate::platform::{Block, Simd, VECTOR_BYTES};

/// The outputs of the layer after the pairwise activation: as many 32-bit sums as fill one vector.
pub const SPARSE_OUTPUTS: usize = VECTOR_BYTES / 4;
/// A dot product takes four bytes at a time, so inputs are skipped in groups of four.
const MAX_GROUPS: usize = MAX_WIDTH / 4;

/// The weights from one group of four inputs to each of 16 outputs.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct GroupWeights(pub [[i8; 4]; SPARSE_OUTPUTS]);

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
    /// Written eight at a time, so it has room past its end.
    nonzero: [u16; MAX_GROUPS + 8],
    nonzero_count: usize,
}

/// For each byte, the positions of its set bits.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut bits, mut count) = (byte, 0);
        while bits != 0 {
            table[byte][count] = usize::trailing_zeros(bits) as u16;
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        byte += 1;
    }
    table
};

impl Activations {
    /// Pairwise multiplication: each neuron of an accumulator's first half times its partner in the second,
    /// both clipped to `0..=ceiling`, over 512.
    #[inline(always)]
    pub fn compute<S: Simd>(&mut self, simd: S, accumulators: [&[Block]; 2], ceiling: i16) {
        let (ceiling, mut first_group, mut count) = (simd.splat_i16(ceiling), 0, 0);
        for accumulator in accumulators {
            let (firsts, seconds) = accumulator.split_at(accumulator.len() / 2);
            for (&first, &second) in firsts.iter().zip(seconds) {
                let [first, second]: [[S::Vector; 2]; 2] = bytemuck::cast([first, second]);
                let bytes = simd.pack_u8(
                    clipped_product(simd, first[0], second[0], ceiling),
                    clipped_product(simd, first[1], second[1], ceiling),
                );
                self.groups[first_group % MAX_GROUPS..][..16].copy_from_slice(bytemuck::cast_slice(&[bytes]));
                for mask in simd.positive_i32(bytes).to_le_bytes() {
                    // SWAR: one 64-bit addition offsets four 16-bit indices, none of which overflows.
                    let [low, high]: [u64; 2] = bytemuck::cast(SET_BITS[usize::from(mask)]);
                    let offsets = first_group as u64 * 0x0001_0001_0001_0001;
                    let indices: [u16; 8] = bytemuck::cast([low + offsets, high + offsets]);
                    self.nonzero[count % MAX_GROUPS..][..8].copy_from_slice(&indices);
                    count += mask.count_ones() as usize;
                    first_group += 8;
                }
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

/// An affine layer on [`Activations`], without its biases. Most activations are zero, and are skipped.
#[derive(Clone)]
pub struct SparseLayer(Box<[GroupWeights; MAX_GROUPS]>);

impl SparseLayer {
    /// `weights` has a row of all the inputs for each output.
    pub fn new(weights: &[i8]) -> Self {
        let mut layer = Self(bytemuck::zeroed_box());
        for (output, row) in weights.chunks(weights.len() / SPARSE_OUTPUTS).enumerate() {
            for (input, &weight) in row.iter().enumerate() {
                layer.0[packed_group(input)].0[output][input % 4] = weight;
            }
        }
        layer
    }

    pub fn weight(&self, output: usize, input: usize) -> i8 {
        self.0[packed_group(input)].0[output][input % 4]
    }

    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, inputs: &Activations) -> [i32; SPARSE_OUTPUTS] {
        // Four independent sums hide the latency of the dot product.
        let mut sums = [simd.splat_i32(0); 4];
        let (fours, rest) = inputs.nonzero[..inputs.nonzero_count].as_chunks::<4>();
        for groups in fours {
            for index in 0..4 {
                sums[index] = self.add_group(simd, sums[index], inputs, groups[index]);
            }
        }
        for &group in rest {
            sums[0] = self.add_group(simd, sums[0], inputs, group);
        }
        bytemuck::cast(simd.add_i32(simd.add_i32(sums[0], sums[1]), simd.add_i32(sums[2], sums[3])))
    }

    #[inline(always)]
    fn add_group<S: Simd>(&self, simd: S, sums: S::Vector, inputs: &Activations, group: u16) -> S::Vector {
        let group = usize::from(group) % MAX_GROUPS;
        simd.dot_u8_i8(sums, simd.splat_i32(inputs.groups[group]), bytemuck::cast(self.0[group]))
    }
}

/// The group in which an input ends up. Packing interleaves the two halves of a block, eight inputs at a time.
fn packed_group(input: usize) -> usize {
    let (block, half, eight, four) = (input / 64, input / 32 % 2, input / 8 % 4, input / 4 % 2);
    block * 16 + eight * 4 + half * 2 + four
}
