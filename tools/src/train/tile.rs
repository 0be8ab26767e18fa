//! Sixty-four hidden neurons, with all the weights that lead to and from them.
//!
//! A thread takes a whole batch through one tile at a time. A tile's weights fit the cache where the whole
//! network's would not, and no two threads ever add to the same gradient.

use bytemuck::{Pod, Zeroable};
use rookery::eval::nnue::inputs::{OUTPUT_BUCKETS, ROWS_PER_ZONE};
use rookery::platform::{Backend, Block, Cpu, CpuTask};

use super::sample::Sample;
use crate::adam::Adam;

pub const LANES: usize = Block::LANES;
/// No weight goes beyond this, so that neither a product nor the sum of 32 merged rows passes 16 bits in the engine.
const LARGEST_WEIGHT: f32 = 1.98;
/// The share of each weight that a step at a rate of one takes away.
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

/// A tile's rows, in this order. An input's weight is its zone's plus a shared one, which learns from all zones.
pub struct Parts<'a> {
    pub zoned: &'a mut [Row],
    pub shared: &'a mut [Row],
    pub bias: &'a mut [Row],
    /// For each stage, a row for the side to move and one for the other.
    pub outputs: &'a mut [Row],
}

/// The rows of a tile that belong to no zone.
const OTHER_ROWS: usize = ROWS_PER_ZONE + 1 + 2 * OUTPUT_BUCKETS;

impl<'a> Parts<'a> {
    #[inline(always)]
    pub fn of(rows: &'a mut [Row]) -> Self {
        let (zoned, rest) = rows.split_at_mut(rows.len() - OTHER_ROWS);
        let (shared, rest) = rest.split_at_mut(ROWS_PER_ZONE);
        let (bias, outputs) = rest.split_at_mut(1);
        Self { zoned, shared, bias, outputs }
    }
}

pub struct Tile {
    pub parameters: Vec<Row>,
    pub gradient: Vec<Row>,
    pub adam: Adam,
    /// The inputs' weights, as the engine will have them.
    pub merged: Vec<Row>,
    /// For each sample of the batch, both sides' clipped sums.
    hidden: Vec<[[Fraction; LANES]; 2]>,
    /// For each sample of the batch, this tile's part of the output.
    pub outputs: Vec<f32>,
}

/// A number from 0 to 1 in 16 bits, because a batch's are too many for any cache.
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
    /// Adds to the gradient, given the loss's slope by each output of the last forward pass.
    Backward(&'a [Sample], &'a [f32]),
    Step {
        rate: f32,
        steps_taken: u64,
    },
    /// Takes up parameters that were set from outside.
    Merge,
}

struct Task<'a>(&'a mut Tile, Work<'a>);

impl CpuTask for Task<'_> {
    type Output = ();

    fn run<C: Cpu>(self, cpu: C) {
        let Self(tile, work) = self;
        cpu.vectorised(
            #[inline(always)]
            |_| match work {
                Work::Forward(samples) => tile.forward(samples),
                Work::Backward(samples, slopes) => tile.backward(samples, slopes),
                Work::Step { rate, steps_taken } => tile.step(rate, steps_taken),
                Work::Merge => tile.merge(),
            },
        );
    }
}

impl Tile {
    pub fn zeroed(zones: usize) -> Self {
        let rows = zones * ROWS_PER_ZONE + OTHER_ROWS;
        Self {
            parameters: bytemuck::zeroed_vec(rows),
            gradient: bytemuck::zeroed_vec(rows),
            adam: Adam::new(rows * LANES),
            merged: bytemuck::zeroed_vec(zones * ROWS_PER_ZONE),
            hidden: Vec::new(),
            outputs: Vec::new(),
        }
    }

    pub fn perform(&mut self, work: Work) {
        Backend::fastest().run(Task(self, work));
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
                let mut sums = bias[0];
                for &row in sample.rows(side) {
                    sums.add(&self.merged[usize::from(row)]);
                }
                let weights = &weights[2 * sample.stage() + side];
                for (lane, hidden) in hidden.iter_mut().enumerate() {
                    let clipped = sums.0[lane].clamp(0.0, 1.0);
                    *hidden = Fraction::new(clipped);
                    sums.0[lane] = clipped * clipped * weights.0[lane];
                }
                for register in sums.0.as_chunks::<16>().0 {
                    totals = std::array::from_fn(|lane| totals[lane] + register[lane]);
                }
            }
            let halves: [f32; 8] = std::array::from_fn(|lane| totals[lane] + totals[lane + 8]);
            *output = (0..4).map(|lane| halves[lane] + halves[lane + 4]).sum();
        }
    }

    #[inline(always)]
    fn backward(&mut self, samples: &[Sample], slopes: &[f32]) {
        let (weights, gradient) = (Parts::of(&mut self.parameters).outputs, Parts::of(&mut self.gradient));
        for ((sample, hidden), &slope) in samples.iter().zip(&self.hidden).zip(slopes) {
            for (side, hidden) in hidden.iter().enumerate() {
                let output = 2 * sample.stage() + side;
                let (weights, by_weight) = (weights[output], &mut gradient.outputs[output]);
                let mut by_sum = Row::zeroed();
                for (lane, hidden) in hidden.iter().enumerate() {
                    let clipped = hidden.value();
                    by_weight.0[lane] += slope * clipped * clipped;
                    by_sum.0[lane] =
                        if clipped < 1.0 { 2.0 * slope * clipped } else { 0.0 } * weights.0[lane];
                }
                gradient.bias[0].add(&by_sum);
                for &row in sample.rows(side) {
                    gradient.zoned[usize::from(row)].add(&by_sum);
                }
            }
        }
        gradient.shared.fill(Row::zeroed());
        for zone in gradient.zoned.chunks(ROWS_PER_ZONE) {
            for (shared, zoned) in gradient.shared.iter_mut().zip(zone) {
                shared.add(zoned);
            }
        }
    }

    #[inline(always)]
    fn step(&mut self, rate: f32, steps_taken: u64) {
        let parameters = bytemuck::cast_slice_mut(&mut self.parameters);
        self.adam.step(parameters, bytemuck::cast_slice(&self.gradient), rate, steps_taken);
        for parameter in parameters {
            *parameter = (*parameter * (1.0 - rate * DECAY)).clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
        }
        bytemuck::fill_zeroes(&mut self.gradient);
        self.merge();
    }

    #[inline(always)]
    fn merge(&mut self) {
        let Parts { zoned, shared, .. } = Parts::of(&mut self.parameters);
        for (index, merged) in self.merged.iter_mut().enumerate() {
            *merged = zoned[index];
            merged.add(&shared[index % ROWS_PER_ZONE]);
        }
    }
}
