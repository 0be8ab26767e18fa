//! Weights in floating point, so that a series of changes is rounded only once.

use crate::eval::classical::terms::{self, Group, WEIGHT_COUNT};
use crate::eval::classical::{Pair, Weights};
use crate::eval::outlook;

/// A middlegame and an endgame weight for each place.
#[derive(Clone)]
pub struct Draft(pub Vec<[f64; 2]>);

impl Draft {
    pub fn of(weights: &Weights) -> Self {
        let halves = |place| [weights[place].middlegame(), weights[place].endgame()].map(f64::from);
        Self((0..WEIGHT_COUNT).map(halves).collect())
    }

    pub fn rounded(&self) -> Weights {
        let mut weights = Weights::ZERO;
        for (place, [middlegame, endgame]) in self.0.iter().enumerate() {
            weights[place] = Pair::new(middlegame.round() as i32, endgame.round() as i32);
        }
        weights
    }

    /// Adds centipawns as users see them.
    pub fn add(&mut self, place: usize, centipawns: [f64; 2]) {
        self.0[place] = [0, 1].map(|half| self.0[place][half] + outlook::value_of(centipawns[half]));
    }

    pub fn scale(&mut self, group: Group, factor: f64) {
        for term in terms::ALL.iter().filter(|term| term.group == group) {
            self.0[term.places.clone()].as_flattened_mut().iter_mut().for_each(|weight| *weight *= factor);
        }
    }
}
