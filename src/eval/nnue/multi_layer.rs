//! The head of format versions 2 and 3: pairwise multiplication, a sparse layer of 16, a layer of 32, and the output.
//!
//! After the sparse layer the arithmetic is in floats. Each sum is taken in one fixed order and without
//! fused multiply-add, so every back end gives the same value.

use bytemuck::{Pod, Zeroable};

use super::ACCUMULATOR_ONE;
use super::features::output_bucket;
use super::kernels::Activations;
pub use super::kernels::{OUTPUTS_PER_VECTOR as L1, SparseLayer};
use crate::platform::{Block, Simd};

/// The neurons of the second hidden layer. Its inputs are the first layer's values and their squares.
pub const L2: usize = 2 * L1;
/// The quantised value of 1.0 in a weight of the sparse layer.
pub const L1_WEIGHT_ONE: f32 = 64.0;
/// What one unit of a pairwise activation is worth.
pub const ACTIVATION_UNIT: f32 = 512.0 / (ACCUMULATOR_ONE as f32 * ACCUMULATOR_ONE as f32);

#[derive(Clone)]
pub struct MultiLayerHead {
    /// The evaluation for an output of one.
    pub scale: u16,
    /// One for each output bucket.
    pub stacks: Vec<(SparseLayer, DenseLayers)>,
}

impl MultiLayerHead {
    #[inline(always)]
    pub(super) fn evaluate(
        &self,
        simd: impl Simd,
        pieces: usize,
        accumulators: [&[Block]; 2],
        activations: &mut Activations,
    ) -> i64 {
        let (sparse, dense) = &self.stacks[output_bucket(pieces)];
        activations.compute(simd, accumulators, ACCUMULATOR_ONE);
        let [sums] = sparse.apply(simd, activations, [[0; _]]);
        let pass = dense.forward(sums);
        (pass.output * f32::from(self.scale)) as i64
    }
}

/// The parameters after the sparse layer's weights, in the order of the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct DenseLayers {
    pub l1_biases: [f32; L1],
    /// A row for each input.
    pub l2_weights: [[f32; L2]; L2],
    pub l2_biases: [f32; L2],
    /// The output weighs every hidden value. The unclipped ones keep it growing with a large lead.
    pub l1_output_weights: [f32; L1],
    pub activated_output_weights: [f32; L2],
    pub l2_output_weights: [f32; L2],
    pub output_bias: f32,
}

/// The values of one forward pass. The trainer needs them all for backpropagation.
pub struct ForwardPass {
    pub l1: [f32; L1],
    /// `l1` and then its squares, clipped to `0..=1`.
    pub activated: [f32; L2],
    /// Clipped to `0..=1`.
    pub l2: [f32; L2],
    pub output: f32,
}

impl DenseLayers {
    #[inline(always)]
    pub fn forward(&self, sparse_sums: [i32; L1]) -> ForwardPass {
        let (mut l1, mut activated) = ([0.0; L1], [0.0; L2]);
        for neuron in 0..L1 {
            l1[neuron] =
                sparse_sums[neuron] as f32 * (ACTIVATION_UNIT / L1_WEIGHT_ONE) + self.l1_biases[neuron];
            activated[neuron] = clipped(l1[neuron]);
            activated[L1 + neuron] = clipped(l1[neuron] * l1[neuron]);
        }
        let l2 = self.second_layer(&activated);
        let mut terms = [0.0; L1];
        for (low, term) in terms.iter_mut().enumerate() {
            let both = |values: &[f32; L2], weights: &[f32; L2]| {
                values[low] * weights[low] + values[L1 + low] * weights[L1 + low]
            };
            *term = l1[low] * self.l1_output_weights[low]
                + both(&activated, &self.activated_output_weights)
                + both(&l2, &self.l2_output_weights);
        }
        ForwardPass { l1, activated, l2, output: tree_sum(terms) + self.output_bias }
    }

    #[inline(always)]
    fn second_layer(&self, inputs: &[f32; L2]) -> [f32; L2] {
        // Two independent sums hide the latency of an addition.
        let (mut even, mut odd) = (self.l2_biases, [0.0; L2]);
        for (inputs, weights) in inputs.as_chunks::<2>().0.iter().zip(self.l2_weights.as_chunks::<2>().0) {
            for neuron in 0..L2 {
                even[neuron] += inputs[0] * weights[0][neuron];
                odd[neuron] += inputs[1] * weights[1][neuron];
            }
        }
        for neuron in 0..L2 {
            even[neuron] = clipped(even[neuron] + odd[neuron]);
        }
        even
    }
}

/// Clipped ReLU, as comparisons that compile to one instruction each; `f32::clamp` also has to mind NaN.
#[inline(always)]
fn clipped(value: f32) -> f32 {
    let above_zero = if value > 0.0 { value } else { 0.0 };
    if above_zero < 1.0 { above_zero } else { 1.0 }
}

/// Adds the upper half to the lower until one value is left, an order that vectorises.
#[inline(always)]
fn tree_sum(mut terms: [f32; L1]) -> f32 {
    for half in [8, 4, 2, 1] {
        for low in 0..half {
            terms[low] += terms[half + low];
        }
    }
    terms[0]
}
