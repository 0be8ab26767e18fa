//! The evaluation in floating point, with its loss and gradient.

use rookery::internal::eval::classical::terms::{self, Group, WEIGHT_COUNT};
use rookery::internal::eval::classical::{FULL_SCALE, Weights};

use super::sample::{LOGISTIC_SCALE, Sample, expected_points};

pub struct Model {
    /// A middlegame and an endgame weight for each weight index.
    pub parameters: Vec<[f32; 2]>,
}

/// An evaluation for White, in its factors.
struct Factors {
    unscaled: f32,
    scale: f32,
    scale_index: Option<u16>,
}

impl Model {
    pub fn new(weights: &Weights) -> Self {
        Self {
            parameters: weights.to_floats().into_iter().map(|pair| pair.map(|half| half as f32)).collect(),
        }
    }

    pub fn weights(&self) -> Weights {
        Weights::from_floats(self.parameters.iter().map(|pair| pair.map(f64::from)))
    }

    /// Moves the mean of each piece-square and mobility table into the piece's value, where readers and
    /// styles expect it. Every piece uses exactly one weight of each such table, so no evaluation changes.
    pub fn centre_tables(&mut self, samples: &[Sample]) {
        let mut uses = vec![[0.0_f64; 2]; WEIGHT_COUNT];
        for sample in samples {
            for &(index, count) in &sample.counts {
                let sum = &mut uses[usize::from(index)];
                *sum = [0, 1].map(|half| sum[half] + f64::from(sample.blend[half] * f32::from(count.abs())));
            }
        }
        for (kind, indices) in tables_by_piece() {
            for half in [0, 1] {
                let total: f64 = indices.iter().map(|&index| uses[index][half]).sum();
                let weighted =
                    indices.iter().map(|&index| uses[index][half] * f64::from(self.parameters[index][half]));
                let mean = (weighted.sum::<f64>() / total.max(1.0)) as f32;
                indices.iter().for_each(|&index| self.parameters[index][half] -= mean);
                self.parameters[terms::PIECE_VALUE.at([kind])][half] += mean;
            }
        }
    }

    fn factors(&self, sample: &Sample) -> Factors {
        let mut sums = [0.0; 2];
        for &(index, count) in &sample.counts {
            let weight = self.parameters[usize::from(index)];
            sums = [0, 1].map(|half| sums[half] + weight[half] * f32::from(count));
        }
        let unscaled = sums[0] * sample.blend[0] + sums[1] * sample.blend[1];
        let scale_index = sample.scales[usize::from(unscaled <= 0.0)];
        let scale =
            scale_index.map_or(0.0, |index| 1.0 + self.parameters[usize::from(index)][1] / FULL_SCALE as f32);
        Factors { unscaled, scale, scale_index }
    }

    fn evaluate(&self, sample: &Sample) -> f32 {
        let Factors { unscaled, scale, .. } = self.factors(sample);
        unscaled * scale.max(0.0)
    }

    /// The mean squared error in expected points.
    pub fn loss(&self, samples: &[Sample]) -> f64 {
        let error = |sample| f64::from(expected_points(self.evaluate(sample)) - sample.target);
        samples.iter().map(|sample| error(sample).powi(2)).sum::<f64>() / samples.len() as f64
    }

    /// The gradient of the loss with L2 regularisation: `shrinkage` times the squared weights.
    pub fn gradient(&self, samples: &[Sample], shrinkage: f32) -> Vec<[f32; 2]> {
        let mut gradient = vec![[0.0; 2]; WEIGHT_COUNT];
        for sample in samples {
            let Factors { unscaled, scale, scale_index } = self.factors(sample);
            let Some(scale_index) = scale_index else { continue };
            let points = expected_points(unscaled * scale);
            let slope = 2.0 * (points - sample.target) * points * (1.0 - points)
                / LOGISTIC_SCALE
                / samples.len() as f32;
            gradient[usize::from(scale_index)][1] += slope * unscaled / FULL_SCALE as f32;
            let per_count = sample.blend.map(|share| slope * scale * share);
            for &(index, count) in &sample.counts {
                let sum = &mut gradient[usize::from(index)];
                *sum = [0, 1].map(|half| sum[half] + per_count[half] * f32::from(count));
            }
        }
        for term in terms::ALL {
            for index in term.indices.clone() {
                gradient[index] = match term.group {
                    // Only a style sets these.
                    Group::Forwardness => [0.0; 2],
                    // Piece values are large by nature, so they are not regularised.
                    Group::Material if term.is(terms::PIECE_VALUE) => gradient[index],
                    _ => [0, 1]
                        .map(|half| gradient[index][half] + 2.0 * shrinkage * self.parameters[index][half]),
                };
            }
        }
        gradient
    }
}

/// Each kind of piece with the indices of its piece-square weights, and with those of its mobility weights.
fn tables_by_piece() -> impl Iterator<Item = (usize, Vec<usize>)> {
    let squares = |kind| {
        let firsts = [0, 1].map(|wings| terms::PIECE_SQUARE.at([wings, kind, 0, 0]));
        (kind, firsts.into_iter().flat_map(|first| first..first + 64).collect())
    };
    let mobility = terms::mobility();
    (0..5).map(squares).chain((1..).zip(mobility.map(|term| term.indices.clone().collect())))
}

#[cfg(test)]
mod tests {

    use rookery::Color;
    use rookery::internal::engine::bench;
    use rookery::internal::eval::Evaluation;

    use super::*;

    #[test]
    fn the_model_evaluates_as_the_engine_does() {
        let (model, evaluation) =
            (Model::new(&Weights::default()), Evaluation::classical(Weights::built_in()));
        for position in bench::positions() {
            let sign = if position.turn() == Color::White { 1 } else { -1 };
            let (exact, rounded) =
                (model.evaluate(&Sample::new(&position, 0.5).unwrap()), evaluation.of(&position));
            assert!((exact - (rounded * sign) as f32).abs() < 3.0, "{position}: {exact} and {rounded}");
        }
    }

    #[test]
    fn centring_the_tables_changes_no_evaluation() {
        let samples: Vec<_> = bench::positions().filter_map(|position| Sample::new(&position, 0.5)).collect();
        let (before, mut after) = (Model::new(&Weights::default()), Model::new(&Weights::default()));
        after.centre_tables(&samples);
        assert_ne!(before.parameters, after.parameters);
        assert!(samples.iter().all(|sample| (before.evaluate(sample) - after.evaluate(sample)).abs() < 0.01));
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let mut samples: Vec<_> =
            bench::positions().filter_map(|position| Sample::new(&position, 0.9)).collect();
        let mut model = Model::new(&Weights::default());
        // The loss has a kink where the lead changes sides.
        samples.retain(|sample| model.evaluate(sample).abs() > 5.0);
        let gradient = model.gradient(&samples, 0.0);
        let scale = usize::from(samples[1].scales[usize::from(model.evaluate(&samples[1]) <= 0.0)].unwrap());
        for (index, half) in [(terms::PIECE_VALUE.at([0]), 0), (terms::TEMPO.only(), 1), (scale, 1)] {
            let mut loss_after = |change: f32| {
                model.parameters[index][half] += change;
                model.loss(&samples)
            };
            let (above, below) = (loss_after(2.0), loss_after(-4.0));
            loss_after(2.0);
            let ratio = f64::from(gradient[index][half]) / ((above - below) / 4.0);
            assert!((ratio - 1.0).abs() < 0.03, "place {index}: {ratio}");
        }
    }
}
