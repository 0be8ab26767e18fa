//! Sixty-four hidden neurons, with all the weights that lead to and from them.
//!
//! A thread takes a whole batch through one tile at a time. A tile's weights fit the cache where the whole
//! network's would not, and no two threads ever add to the same gradient.

use bytemuck::{Pod, Zeroable};
use rookery::eval::nnue::features::{FEATURES_PER_BUCKET, OUTPUT_BUCKETS};
use rookery::platform::{Backend, Block, vectorised};

use crate::adam::Adam;
use crate::sample::Sample;

pub const LANES: usize = Block::LANES;
/// No weight goes beyond this, so that neither a product nor the sum of 32 merged rows passes 16 bits in the engine.
const MAX_WEIGHT: f32 = 1.98;
/// Weight decay: the share of each weight that a step at a rate of one takes away.
const DECAY: f32 = 0.02;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Row(pub [f32; LANES]);

impl Row {
    #[inline(always)]
    pub fn add(&mut self, other: &Self) {
        for lane in 0..LANES {
            self.0[lane] += other.0[lane];
        }
    }
}

/// A tile's rows, in this order. A feature's weight is its king bucket's plus the factoriser's, which learns from
/// all king buckets.
pub struct Parts<'a> {
    pub bucketed: &'a mut [Row],
    pub factoriser: &'a mut [Row],
    pub bias: &'a mut [Row],
    /// For each output bucket, a row for the side to move and one for the other.
    pub outputs: &'a mut [Row],
}

/// The rows of a tile that belong to no king bucket.
const OTHER_ROWS: usize = FEATURES_PER_BUCKET + 1 + 2 * OUTPUT_BUCKETS;

impl<'a> Parts<'a> {
    #[inline(always)]
    pub fn of(rows: &'a mut [Row]) -> Self {
        let (bucketed, rest) = rows.split_at_mut(rows.len() - OTHER_ROWS);
        let (factoriser, rest) = rest.split_at_mut(FEATURES_PER_BUCKET);
        let (bias, outputs) = rest.split_at_mut(1);
        Self { bucketed, factoriser, bias, outputs }
    }
}

pub struct Tile {
    pub parameters: Vec<Row>,
    pub gradient: Vec<Row>,
    pub adam: Adam,
    /// The feature weights with the factoriser merged in, as the engine will have them.
    pub merged: Vec<Row>,
    /// For each sample of the batch, both clipped accumulators.
    hidden: Vec<[[Fraction; LANES]; 2]>,
    /// For each sample of the batch, this tile's part of the output.
    pub outputs: Vec<f32>,
}

/// A number from 0 to 1 in 16-bit fixed point, which halves the memory that a batch's activations take.
#[derive(Clone, Copy, Zeroable)]
struct Fraction(u16);

impl Fraction {
    /// From 2 to 3, floats differ only in their mantissas, so shifts do the work of slower conversions.
    #[inline(always)]
    fn new(value: f32) -> Self {
        Self(((value + 2.0).to_bits() >> 7) as u16)
    }

    #[inline(always)]
    fn value(self) -> f32 {
        f32::from_bits(2_f32.to_bits() | u32::from(self.0) << 7) - 2.0
    }
}

/// What a tile can be asked to do, with the fastest instructions that the processor has.
#[derive(Clone, Copy)]
pub enum Work<'a> {
    Forward(&'a [Sample]),
    /// Adds to the gradient, given the loss's derivative with respect to each output of the last forward pass.
    Backward(&'a [Sample], &'a [f32]),
    Step {
        rate: f32,
        steps_taken: u64,
    },
    /// Recomputes `merged` after the parameters were set from outside.
    Merge,
}

impl Tile {
    pub fn zeroed(king_buckets: usize) -> Self {
        let rows = king_buckets * FEATURES_PER_BUCKET + OTHER_ROWS;
        Self {
            parameters: bytemuck::zeroed_vec(rows),
            gradient: bytemuck::zeroed_vec(rows),
            adam: Adam::new(rows * LANES),
            merged: bytemuck::zeroed_vec(king_buckets * FEATURES_PER_BUCKET),
            hidden: Vec::new(),
            outputs: Vec::new(),
        }
    }

    pub fn perform(&mut self, work: Work) {
        vectorised!(Backend::fastest(), |_| match work {
            Work::Forward(samples) => self.forward(samples),
            Work::Backward(samples, derivatives) => self.backward(samples, derivatives),
            Work::Step { rate, steps_taken } => self.step(rate, steps_taken),
            Work::Merge => self.merge(),
        });
    }

    #[inline(always)]
    fn forward(&mut self, samples: &[Sample]) {
        self.hidden.resize(samples.len(), Zeroable::zeroed());
        self.outputs.resize(samples.len(), 0.0);
        let Parts { bias, outputs: weights, .. } = Parts::of(&mut self.parameters);
        for ((sample, hidden), output) in samples.iter().zip(&mut self.hidden).zip(&mut self.outputs) {
            // A sum for each lane of a register, since floats cannot be added up in another order.
            let mut totals = [0.0_f32; 16];
            for (side, hidden) in hidden.iter_mut().enumerate() {
                let mut accumulator = bias[0];
                for &row in sample.features(side) {
                    accumulator.add(&self.merged[usize::from(row)]);
                }
                let weights = &weights[2 * sample.output_bucket() + side];
                for (lane, hidden) in hidden.iter_mut().enumerate() {
                    let clipped = accumulator.0[lane].clamp(0.0, 1.0);
                    *hidden = Fraction::new(clipped);
                    accumulator.0[lane] = clipped * clipped * weights.0[lane];
                }
                for register in accumulator.0.as_chunks::<16>().0 {
                    totals = std::array::from_fn(|lane| totals[lane] + register[lane]);
                }
            }
            let halves: [f32; 8] = std::array::from_fn(|lane| totals[lane] + totals[lane + 8]);
            *output = (0..4).map(|lane| halves[lane] + halves[lane + 4]).sum();
        }
    }

    #[inline(always)]
    fn backward(&mut self, samples: &[Sample], derivatives: &[f32]) {
        let (weights, gradient) = (Parts::of(&mut self.parameters).outputs, Parts::of(&mut self.gradient));
        for ((sample, hidden), &derivative) in samples.iter().zip(&self.hidden).zip(derivatives) {
            for (side, hidden) in hidden.iter().enumerate() {
                let output = 2 * sample.output_bucket() + side;
                let (weights, by_weight) = (weights[output], &mut gradient.outputs[output]);
                let mut by_accumulator = Row::zeroed();
                for (lane, hidden) in hidden.iter().enumerate() {
                    let clipped = hidden.value();
                    by_weight.0[lane] += derivative * clipped * clipped;
                    by_accumulator.0[lane] =
                        if clipped < 1.0 { 2.0 * derivative * clipped } else { 0.0 } * weights.0[lane];
                }
                gradient.bias[0].add(&by_accumulator);
                for &row in sample.features(side) {
                    gradient.bucketed[usize::from(row)].add(&by_accumulator);
                }
            }
        }
        gradient.factoriser.fill(Row::zeroed());
        for bucket in gradient.bucketed.chunks(FEATURES_PER_BUCKET) {
            for (factoriser, bucketed) in gradient.factoriser.iter_mut().zip(bucket) {
                factoriser.add(bucketed);
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, rate: f32, steps_taken: u64) {
        let parameters = bytemuck::cast_slice_mut(&mut self.parameters);
        let constrain = |parameter: f32| (parameter * (1.0 - rate * DECAY)).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        self.adam.step(parameters, bytemuck::cast_slice(&self.gradient), rate, steps_taken, constrain);
        bytemuck::fill_zeroes(&mut self.gradient);
        self.merge();
    }

    #[inline(always)]
    fn merge(&mut self) {
        let Parts { bucketed, factoriser, .. } = Parts::of(&mut self.parameters);
        for (index, merged) in self.merged.iter_mut().enumerate() {
            *merged = bucketed[index];
            merged.add(&factoriser[index % FEATURES_PER_BUCKET]);
        }
    }
}
