//! A network in floating point, and its passes over a batch.

use rand::prelude::*;
use rayon::prelude::*;
use rookery::eval::nnue::features::{KingBuckets, OUTPUT_BUCKETS};

use super::tile::{LANES, Parts, Row, Tile, Work};
use crate::adam::Adam;
use crate::sample::{Sample, logistic};

/// Initial weights that put a typical position's accumulator well between the clipping points.
const INITIAL_FEATURE_WEIGHT: f32 = 0.06;
const INITIAL_BIAS: f32 = 0.15;

pub struct Model {
    pub king_buckets: KingBuckets,
    pub tiles: Vec<Tile>,
    pub output_biases: [f32; OUTPUT_BUCKETS],
    pub output_bias_gradient: [f32; OUTPUT_BUCKETS],
    pub output_bias_adam: Adam,
}

impl Model {
    pub fn zeroed(width: usize, king_buckets: KingBuckets) -> Self {
        Self {
            king_buckets,
            tiles: (0..width / LANES).map(|_| Tile::zeroed(king_buckets.count())).collect(),
            output_biases: [0.0; OUTPUT_BUCKETS],
            output_bias_gradient: [0.0; OUTPUT_BUCKETS],
            output_bias_adam: Adam::new(OUTPUT_BUCKETS),
        }
    }

    /// All output buckets start alike, so that neurons come to mean the same in each.
    pub fn random(width: usize, king_buckets: KingBuckets, rng: &mut impl Rng) -> Self {
        let mut model = Self::zeroed(width, king_buckets);
        let mut within = |largest: f32| Row(std::array::from_fn(|_| rng.random_range(-largest..largest)));
        for tile in &mut model.tiles {
            let Parts { factoriser, bias, outputs, .. } = Parts::of(&mut tile.parameters);
            factoriser.fill_with(|| within(INITIAL_FEATURE_WEIGHT));
            bias.fill(Row([INITIAL_BIAS; LANES]));
            outputs.as_chunks_mut().0.fill([(); 2].map(|()| within(4.0 / (width as f32).sqrt())));
        }
        model.perform(Work::Merge);
        model
    }

    pub fn width(&self) -> usize {
        self.tiles.len() * LANES
    }

    pub fn perform(&mut self, work: Work) {
        self.tiles.par_iter_mut().for_each(|tile| tile.perform(work));
    }

    pub fn outputs(&mut self, samples: &[Sample]) -> Vec<f32> {
        self.perform(Work::Forward(samples));
        let output = |(index, sample): (usize, &Sample)| {
            self.output_biases[sample.output_bucket()]
                + self.tiles.iter().map(|tile| tile.outputs[index]).sum::<f32>()
        };
        samples.iter().enumerate().map(output).collect()
    }

    /// The mean squared error in expected points.
    pub fn loss(&mut self, samples: &[Sample]) -> f64 {
        let errors = self
            .outputs(samples)
            .into_iter()
            .zip(samples)
            .map(|(output, sample)| logistic(output) - sample.target);
        errors.map(|error| f64::from(error).powi(2)).sum::<f64>() / samples.len() as f64
    }

    /// Adds the loss's gradient to the one that the next step will follow, and returns the loss.
    pub fn learn(&mut self, samples: &[Sample]) -> f64 {
        let (mut derivatives, mut loss) = (self.outputs(samples), 0.0);
        for (derivative, sample) in derivatives.iter_mut().zip(samples) {
            let points = logistic(*derivative);
            loss += f64::from(points - sample.target).powi(2);
            *derivative = 2.0 * (points - sample.target) * points * (1.0 - points) / samples.len() as f32;
            self.output_bias_gradient[sample.output_bucket()] += *derivative;
        }
        self.perform(Work::Backward(samples, &derivatives));
        loss / samples.len() as f64
    }

    pub fn step(&mut self, rate: f32, steps_taken: u64) {
        self.perform(Work::Step { rate, steps_taken });
        let gradient = std::mem::take(&mut self.output_bias_gradient);
        self.output_bias_adam.step(
            &mut self.output_biases,
            &gradient,
            rate,
            steps_taken,
            std::convert::identity,
        );
    }

    /// Moves each weight a `share` of the way to the other model's, whose neurons must mean the same.
    pub fn blend(&mut self, other: &Self, share: f32) {
        let blend = |own: &mut [f32], others: &[f32]| {
            own.iter_mut().zip(others).for_each(|(own, other)| *own += share * (other - *own));
        };
        for (tile, other) in self.tiles.iter_mut().zip(&other.tiles) {
            blend(bytemuck::cast_slice_mut(&mut tile.parameters), bytemuck::cast_slice(&other.parameters));
        }
        blend(&mut self.output_biases, &other.output_biases);
        self.perform(Work::Merge);
    }

    /// The weights and Adam's moments, which a checkpoint saves.
    pub fn state(&mut self) -> Vec<&mut [f32]> {
        let tiles = self
            .tiles
            .iter_mut()
            .map(|tile| (bytemuck::cast_slice_mut(&mut tile.parameters), &mut tile.adam));
        let parts = tiles.chain([(&mut self.output_biases[..], &mut self.output_bias_adam)]);
        parts
            .flat_map(|(parameters, adam)| [parameters, &mut adam.means[..], &mut adam.squares[..]])
            .collect()
    }
}
