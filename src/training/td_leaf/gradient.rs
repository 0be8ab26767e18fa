//! The TD-Leaf(lambda) gradient of one game: temporal differences times the gradients of the PV leaves.

use crate::chess::{Color, Position};

use crate::eval::classical::{self, FULL_SCALE, Trace, Weights};
use crate::eval::score::FULL_PHASE;

/// Scales centipawns for `tanh`, so that a pawn ahead gives an expected result of 0.25.
const BETA: f64 = 0.255_413 / 100.0;
/// The decay of a temporal difference for each move that it is passed back.
const LAMBDA: f64 = 0.7;

/// The leaf of the principal variation of one of the learner's moves.
pub struct Leaf {
    /// The static evaluation, for the learner.
    value: f64,
    /// The evaluation's derivative by each weight that it depends on.
    gradient: Vec<(usize, f64)>,
    /// Whether the opponent then played the reply in the variation.
    pub was_predicted: bool,
}

impl Leaf {
    /// `None` for a position whose value does not depend on the weights.
    pub fn new(position: &Position, learner: Color, weights: &Weights) -> Option<Self> {
        let trace = Trace::of(position).filter(|_| !position.in_check())?;
        let for_white = classical::evaluate(position, [weights; 2]) * position.turn().sign();
        let scale = trace.drawishness[usize::from(for_white <= 0)].scale(weights);
        let middlegame = f64::from(trace.phase) / f64::from(FULL_PHASE);
        let gradient = trace.coefficients.iter().flat_map(|one| {
            let slope =
                f64::from(one.count * one.side.sign() * learner.sign() * scale) / f64::from(FULL_SCALE);
            [(2 * one.index, slope * middlegame), (2 * one.index + 1, slope * (1.0 - middlegame))]
        });
        (scale > 0).then(|| Self {
            value: f64::from(for_white * learner.sign()),
            gradient: gradient.collect(),
            was_predicted: true,
        })
    }
}

/// The update direction of each of `weights` weights. `result` is 1, 0 or -1 for the learner.
pub fn of_game(leaves: &[Leaf], result: f64, weights: usize) -> Vec<f64> {
    let mut of_game = vec![0.0; weights];
    let (mut next_expected, mut discounted_sum) = (result, 0.0);
    for (from_end, leaf) in leaves.iter().rev().enumerate() {
        let expected = (BETA * leaf.value).tanh();
        let mut difference = next_expected - expected;
        // A gain after an unpredicted reply is probably the opponent's mistake, so it is not learnt from.
        if from_end > 0 && !leaf.was_predicted {
            difference = difference.min(0.0);
        }
        (next_expected, discounted_sum) = (expected, difference + LAMBDA * discounted_sum);
        for &(weight, slope) in &leaf.gradient {
            of_game[weight] += (1.0 - expected * expected) * slope * discounted_sum;
        }
    }
    of_game
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::classical::{PackedScore, terms};

    #[test]
    fn the_sum_has_its_worked_values() {
        for (was_predicted, expected) in [(true, 0.198_730), (false, 0.071_713)] {
            let leaf =
                |value, slope, was_predicted| Leaf { value, gradient: vec![(0, slope)], was_predicted };
            let leaves = [leaf(0.0, 1.0, was_predicted), leaf(50.0, 0.0, true), leaf(-100.0, -1.0, true)];
            assert!((of_game(&leaves, -1.0, 1)[0] - expected).abs() < 1e-6);
        }
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let position = "3r2k1/2pq1pp1/6b1/1p2P3/8/1BP2P1P/6P1/R2Q2K1 b - -".parse().unwrap();
        let (weights, index) = (Weights::material_only(), terms::PIECE_VALUE.at([0]));
        let mut changed = weights.clone();
        changed[index] = PackedScore::new(100, 340);
        for learner in Color::ALL {
            let [before, after] =
                [&weights, &changed].map(|weights| Leaf::new(&position, learner, weights).unwrap());
            let slope: f64 = before
                .gradient
                .iter()
                .filter(|(weight, _)| *weight == 2 * index + 1)
                .map(|(_, slope)| slope)
                .sum();
            assert!(slope != 0.0 && (after.value - before.value - 240.0 * slope).abs() < 1.5);
        }
    }
}
