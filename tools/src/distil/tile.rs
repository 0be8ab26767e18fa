//! Sixty-four pairs of accumulator neurons, with the weights that lead to and from them.
//!
//! A thread takes a whole batch through one tile at a time: a tile's weights fit the cache where the
//! network's would not, and no two threads add to the same gradient. The forward pass uses the quantised
//! weights and the engine's integer arithmetic, and the gradient passes straight through the rounding.

use bytemuck::{Pod, Zeroable};
use rookery::internal::eval::nnue::ACCUMULATOR_ONE;
use rookery::internal::eval::nnue::features::{FEATURES_PER_BUCKET, OUTPUT_BUCKETS};
use rookery::internal::eval::nnue::multi_layer::{ACTIVATION_UNIT, L1, L1_WEIGHT_ONE};
use rookery::internal::eval::nnue::packed::{PackedBlock, PackedSum};
use rookery::internal::platform::{Block, HugeSlice, Simd, prefetch_whole};

use super::batch::{Batch, RUN_LENGTH, Run};
use super::inputs::THREAT_ROWS;
use super::parameters::{Parameters, Step, add_scaled, rounded};
use super::selection::{SEGMENT_LENGTH, Segment, Transpose};

pub const PAIRS: usize = Block::LANES;
const HALF: usize = PAIRS / 2;
/// The sparse layer has weights for each output bucket and each perspective.
pub const WEIGHT_SETS: usize = 2 * OUTPUT_BUCKETS;
/// Backpropagation skips about in the batch, so it prefetches this many accumulators ahead.
const PREFETCH_DISTANCE: usize = 8;
/// The threats' gradients do not fit the cache, so they are prefetched this many rows ahead.
const ROW_PREFETCH_DISTANCE: usize = 3;
const ONE: f32 = ACCUMULATOR_ONE as f32;

/// A number for each pair, aligned for the vector loads.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Lanes(pub [f32; PAIRS]);

/// A feature's weights to the first neuron of each pair, and to the second.
pub type Row = [Lanes; 2];
/// For each neuron of the sparse layer, its weights from the pairs.
pub type WeightSet = [Lanes; L1];

/// The gradients of each pair's two neurons as bfloat16, which halves the memory that backpropagation reads.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct PackedGradient([u32; PAIRS]);

/// An accumulator's first neuron of each pair, and its second, clipped.
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
struct Clipped([[u8; PAIRS]; 2]);

pub struct Tile {
    /// A feature's weight is its king bucket's plus the factoriser's, which learns from all buckets.
    pub bucketed: Vec<Parameters<Row>>,
    pub factoriser: Parameters<Row>,
    /// Not trained: the own king's features, of which one is always active, can stand in for it.
    pub bias: Parameters<Row>,
    /// Limited to what a byte holds.
    pub threats: Parameters<Row>,
    pub sparse: Parameters<WeightSet>,
    /// The weights as the engine will have them. Those of the sparse layer are by groups of four inputs.
    pub quantised_rows: Vec<[Block; 2]>,
    pub quantised_threats: HugeSlice<PackedBlock>,
    pub quantised_bias: [Block; 2],
    pub quantised_sparse: Vec<[[[i8; 4]; L1]; PAIRS / 4]>,
    /// The forward pass leaves these for each accumulator of the batch.
    clipped: Vec<Clipped>,
}

/// One thread's working memory for backpropagation.
#[derive(Zeroable)]
pub struct Gradients {
    pub bucketed: [Row; FEATURES_PER_BUCKET],
    pub factoriser: [Row; FEATURES_PER_BUCKET],
    pub threats: [Row; THREAT_ROWS],
    pub sparse: [WeightSet; WEIGHT_SETS],
    accumulators: [PackedGradient; SEGMENT_LENGTH],
    activations: [Lanes; RUN_LENGTH],
}

/// The gradient that backpropagation brings from the layers after the tiles.
#[derive(Clone, Copy)]
pub struct Upstream<'a> {
    pub segments: &'a [Segment<'a>],
    /// An L1 penalty on each activation. Fewer active neurons make the engine's sparse layer faster.
    pub sparsity_penalty: f32,
}

impl Tile {
    pub fn zeroed(king_buckets: usize) -> Self {
        Self {
            bucketed: (0..king_buckets).map(|_| Parameters::zeroed(FEATURES_PER_BUCKET)).collect(),
            factoriser: Parameters::zeroed(FEATURES_PER_BUCKET),
            bias: Parameters::zeroed(1),
            threats: Parameters::zeroed(THREAT_ROWS).limited_to(127.0 / ONE),
            quantised_threats: HugeSlice::zeroed(THREAT_ROWS).expect("there is memory for a tile"),
            sparse: Parameters::zeroed(WEIGHT_SETS),
            quantised_rows: bytemuck::zeroed_vec(king_buckets * FEATURES_PER_BUCKET),
            quantised_bias: Zeroable::zeroed(),
            quantised_sparse: bytemuck::zeroed_vec(WEIGHT_SETS),
            clipped: Vec::new(),
        }
    }

    /// Adds this tile's part of the sparse layer's sums to `sums`, which has an entry for each accumulator.
    #[inline(always)]
    pub fn forward<S: Simd>(&mut self, simd: S, batch: &Batch, sums: &mut [[i32; L1]]) {
        self.clipped.resize(batch.accumulators(), Clipped::zeroed());
        let mut products = [[0_i32; PAIRS / 4]; RUN_LENGTH];
        let threat_rows = &self.quantised_threats[..];
        for run in &batch.runs {
            let rows = &self.quantised_rows.as_chunks::<FEATURES_PER_BUCKET>().0
                [usize::from(run.weights.king_bucket)];
            for (accumulator, products) in run.places.clone().zip(&mut products) {
                let ([pieces, threats], mut threat_sum) =
                    (batch.features(accumulator), PackedSum::<S, 2>::new(simd, [[simd.splat_i16(0); 2]; 2]));
                for &feature in threats {
                    threat_sum.add(bytemuck::cast_ref(&threat_rows[usize::from(feature)]));
                }
                let [front, back] = threat_sum.total();
                let mut first = self.quantised_bias[0] + bytemuck::cast([front[0], back[0]]);
                let mut second = self.quantised_bias[1] + bytemuck::cast([front[1], back[1]]);
                for &feature in pieces {
                    let row = &rows[usize::from(feature)];
                    (first, second) = (first + row[0], second + row[1]);
                }
                let (clipped, bytes) = (&mut self.clipped[accumulator].0, bytemuck::bytes_of_mut(products));
                for pair in 0..PAIRS {
                    let a = first.0[pair].clamp(0, ACCUMULATOR_ONE) as u16;
                    let b = second.0[pair].clamp(0, ACCUMULATOR_ONE) as u16;
                    (clipped[0][pair], clipped[1][pair], bytes[pair]) =
                        (a as u8, b as u8, ((a * b) >> 9) as u8);
                }
            }
            let weights = &self.quantised_sparse[usize::from(run.weights.set)];
            for (sums, products) in sums[run.places.clone()].iter_mut().zip(&products) {
                let mut halves = [bytemuck::cast(*sums), simd.splat_i32(0)];
                for group in 0..PAIRS / 4 {
                    let (inputs, weights) = (simd.splat_i32(products[group]), bytemuck::cast(weights[group]));
                    halves[group % 2] = simd.dot_u8_i8(halves[group % 2], inputs, weights);
                }
                *sums = bytemuck::cast(simd.add_i32(halves[0], halves[1]));
            }
        }
    }

    /// Backpropagates the last forward pass, and takes the optimiser's step. Each king bucket steps as soon
    /// as its gradient is complete and still in the cache.
    #[inline(always)]
    pub fn learn(&mut self, upstream: Upstream, gradients: &mut Gradients, step: Step) {
        bytemuck::fill_zeroes(&mut gradients.factoriser);
        bytemuck::fill_zeroes(&mut gradients.sparse);
        for segments in upstream.segments.chunk_by(|a, b| a.king_bucket == b.king_bucket) {
            bytemuck::fill_zeroes(&mut gradients.bucketed);
            for segment in segments {
                for run in &segment.runs {
                    self.backward_through_activation(segment, run, upstream.sparsity_penalty, gradients);
                }
                backward_through_features(&segment.pieces, &gradients.accumulators, &mut gradients.bucketed);
                backward_through_features(&segment.threats, &gradients.accumulators, &mut gradients.threats);
            }
            for (shared, own) in
                gradients.factoriser.as_flattened_mut().iter_mut().zip(gradients.bucketed.as_flattened())
            {
                add_scaled(&mut shared.0, 1.0, &own.0);
            }
            self.bucketed[segments[0].king_bucket].descend(&gradients.bucketed, step);
        }
        self.factoriser.descend(&gradients.factoriser, step);
        self.threats.descend(&gradients.threats, step);
        bytemuck::fill_zeroes(&mut gradients.threats);
        self.sparse.descend(&gradients.sparse, step);
        self.quantise();
    }

    /// Adds to the sparse layer's gradient, and leaves the gradients of the run's accumulators.
    #[inline(always)]
    fn backward_through_activation(
        &self,
        segment: &Segment,
        run: &Run,
        sparsity_penalty: f32,
        gradients: &mut Gradients,
    ) {
        let (set, selected) = (usize::from(run.weights.set), &segment.selected[run.places.clone()]);
        for (place, activations) in run.places.clone().zip(&mut gradients.activations) {
            if let Some(later) = segment.selected.get(place + PREFETCH_DISTANCE) {
                prefetch_whole(&self.clipped[later.accumulator as usize]);
            }
            let (own, packed) = (&segment.selected[place], &mut gradients.accumulators[place]);
            let Clipped(clipped) = self.clipped[own.accumulator as usize];
            let by_activation =
                weighted_sum(own.derivatives.iter().copied().zip(&self.sparse.values[set]), sparsity_penalty);
            for (pair, by_activation) in by_activation.as_flattened().iter().enumerate() {
                let (a, b) = (i32::from(clipped[0][pair]), i32::from(clipped[1][pair]));
                activations.0[pair] = ((a * b) >> 9) as f32 * ACTIVATION_UNIT;
                let derivative = |own: i32, partner: i32| {
                    let factor = if own > 0 && own < ACCUMULATOR_ONE.into() { partner } else { 0 };
                    (by_activation * (1.0 / ONE) * factor as f32).to_bits()
                };
                packed.0[pair] = derivative(a, b) & 0xFFFF_0000 | derivative(b, a) >> 16;
            }
        }
        for (neuron, gradient) in gradients.sparse[set].iter_mut().enumerate() {
            let sum = weighted_sum(
                selected.iter().map(|selected| selected.derivatives[neuron]).zip(&gradients.activations),
                0.0,
            );
            add_scaled(&mut gradient.0, 1.0, &bytemuck::cast(sum));
        }
    }

    /// Makes the quantised weights those of the parameters.
    #[inline(always)]
    pub fn quantise(&mut self) {
        for (bucket, quantised) in
            self.bucketed.iter().zip(self.quantised_rows.chunks_mut(FEATURES_PER_BUCKET))
        {
            let rows = bucket.values.as_flattened().iter().zip(self.factoriser.values.as_flattened());
            for ((own, shared), quantised) in rows.zip(quantised.as_flattened_mut()) {
                for pair in 0..PAIRS {
                    quantised.0[pair] = rounded((own.0[pair] + shared.0[pair]) * ONE);
                }
            }
        }
        for (row, quantised) in self.threats.values.iter().zip(&mut *self.quantised_threats) {
            let mut blocks = [Block([0; _]); 2];
            for (block, lanes) in blocks.iter_mut().zip(row) {
                for pair in 0..PAIRS {
                    block.0[pair] = rounded(lanes.0[pair] * ONE);
                }
            }
            *quantised = PackedBlock::new(blocks);
        }
        self.quantised_bias = self.bias.values[0].map(|lanes| Block(lanes.0.map(|bias| rounded(bias * ONE))));
        for (weights, quantised) in self.sparse.values.iter().zip(&mut self.quantised_sparse) {
            for (neuron, weights) in weights.iter().enumerate() {
                for (pair, weight) in weights.0.iter().enumerate() {
                    quantised[pair / 4][neuron][pair % 4] = rounded(weight * L1_WEIGHT_ONE) as i8;
                }
            }
        }
    }

    /// The share of the last batch's groups of four activations that were not all zero.
    pub fn density(&self) -> f64 {
        let is_active = |Clipped([a, b]): &Clipped, group: usize| {
            (4 * group..4 * group + 4).any(|pair| u16::from(a[pair]) * u16::from(b[pair]) >= 512)
        };
        let count = |clipped| (0..PAIRS / 4).filter(|&group| is_active(clipped, group)).count();
        self.clipped.iter().map(count).sum::<usize>() as f64 / (self.clipped.len() * PAIRS / 4) as f64
    }
}

/// `start` plus each row times its factor. Spelled as four vectors, which the compiler then keeps in registers.
#[inline(always)]
fn weighted_sum<'a>(terms: impl Iterator<Item = (f32, &'a Lanes)>, start: f32) -> [[f32; PAIRS / 4]; 4] {
    let [mut a, mut b, mut c, mut d] = [[start; PAIRS / 4]; 4];
    for (factor, row) in terms {
        let row: &[[f32; PAIRS / 4]; 4] = bytemuck::cast_ref(row);
        add_scaled(&mut a, factor, &row[0]);
        add_scaled(&mut b, factor, &row[1]);
        add_scaled(&mut c, factor, &row[2]);
        add_scaled(&mut d, factor, &row[3]);
    }
    [a, b, c, d]
}

/// Adds each accumulator's gradient to the rows of its features.
#[inline(always)]
fn backward_through_features(
    Transpose { features, places }: &Transpose,
    accumulators: &[PackedGradient; SEGMENT_LENGTH],
    rows: &mut [Row],
) {
    for (index, (feature, range)) in features.iter().enumerate() {
        if let Some(&(later, _)) = features.get(index + ROW_PREFETCH_DISTANCE) {
            prefetch_whole(&rows[usize::from(later)]);
        }
        let [firsts, seconds]: &mut [[[f32; HALF]; 2]; 2] =
            bytemuck::cast_mut(&mut rows[usize::from(*feature)]);
        // Half of the pairs at a time, which is what AVX2's registers hold.
        for (half, (first_total, second_total)) in firsts.iter_mut().zip(seconds).enumerate() {
            let (mut first, mut second) = ([0.0; HALF], [0.0; HALF]);
            for &place in &places[range.start as usize..range.end as usize] {
                let packed = &accumulators[usize::from(place) % SEGMENT_LENGTH].0.as_chunks::<HALF>().0[half];
                for pair in 0..HALF {
                    // The second gradient's bits lie below the first's precision, so they need no mask.
                    first[pair] += f32::from_bits(packed[pair]);
                    second[pair] += f32::from_bits(packed[pair] << 16);
                }
            }
            add_scaled(first_total, 1.0, &first);
            add_scaled(second_total, 1.0, &second);
        }
    }
}
