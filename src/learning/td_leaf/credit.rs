//! How much of a game's surprises each weight has to answer for.

use crate::chess::{Color, Position};

use crate::eval::classical::{self, FULL_PHASE, FULL_SCALE, Trace, Weights};

/// A pawn ahead is worth a quarter of a win.
const BETA: f64 = 0.255_413 / 100.0;
/// How much of a surprise passes back by each move.
const LAMBDA: f64 = 0.7;

/// The end of the principal variation of one of the learner's moves.
pub struct Leaf {
    /// The static evaluation, for the learner.
    value: f64,
    /// Its derivative by each weight that it depends on.
    gradient: Vec<(usize, f64)>,
    /// Whether the opponent then played the reply in the variation.
    pub was_predicted: bool,
}

impl Leaf {
    /// `None` for a position that the weights have no say in.
    pub fn new(position: &Position, learner: Color, weights: &Weights) -> Option<Self> {
        let trace = Trace::of(position).filter(|_| !position.in_check())?;
        let for_white = classical::evaluate(position, [weights; 2]) * position.turn().sign();
        let scale = trace.drawishness[usize::from(for_white <= 0)].scale(weights);
        let middlegame = f64::from(trace.phase) / f64::from(FULL_PHASE);
        let gradient = trace.coefficients.iter().flat_map(|one| {
            let slope =
                f64::from(one.count * one.side.sign() * learner.sign() * scale) / f64::from(FULL_SCALE);
            [(2 * one.place, slope * middlegame), (2 * one.place + 1, slope * (1.0 - middlegame))]
        });
        (scale > 0).then(|| Self {
            value: f64::from(for_white * learner.sign()),
            gradient: gradient.collect(),
            was_predicted: true,
        })
    }
}

/// For each of `weights`, the direction in which it should move. `result` is 1, 0 or -1.
pub fn sums(leaves: &[Leaf], result: f64, weights: usize) -> Vec<f64> {
    let mut sums = vec![0.0; weights];
    let (mut later_outlook, mut later_surprises) = (result, 0.0);
    for (from_end, leaf) in leaves.iter().rev().enumerate() {
        let wdl = (BETA * leaf.value).tanh();
        let mut surprise = later_outlook - wdl;
        // Good news from a reply that was not foreseen is probably the opponent's mistake.
        if from_end > 0 && !leaf.was_predicted {
            surprise = surprise.min(0.0);
        }
        (later_outlook, later_surprises) = (wdl, surprise + LAMBDA * later_surprises);
        for &(weight, slope) in &leaf.gradient {
            sums[weight] += (1.0 - wdl * wdl) * slope * later_surprises;
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::classical::{Pair, terms};

    #[test]
    fn the_sum_has_its_worked_values() {
        for (was_predicted, expected) in [(true, 0.198_730), (false, 0.071_713)] {
            let leaf =
                |value, slope, was_predicted| Leaf { value, gradient: vec![(0, slope)], was_predicted };
            let leaves = [leaf(0.0, 1.0, was_predicted), leaf(50.0, 0.0, true), leaf(-100.0, -1.0, true)];
            assert!((sums(&leaves, -1.0, 1)[0] - expected).abs() < 1e-6);
        }
    }

    #[test]
    fn the_gradient_matches_finite_differences() {
        let position = "3r2k1/2pq1pp1/6b1/1p2P3/8/1BP2P1P/6P1/R2Q2K1 b - -".parse().unwrap();
        let (weights, place) = (Weights::material_only(), terms::PIECE_VALUE.at([0]));
        let mut changed = weights.clone();
        changed[place] = Pair::new(100, 340);
        for learner in Color::ALL {
            let [before, after] =
                [&weights, &changed].map(|weights| Leaf::new(&position, learner, weights).unwrap());
            let slope: f64 = before
                .gradient
                .iter()
                .filter(|(weight, _)| *weight == 2 * place + 1)
                .map(|(_, slope)| slope)
                .sum();
            assert!(slope != 0.0 && (after.value - before.value - 240.0 * slope).abs() < 1.5);
        }
    }
}
