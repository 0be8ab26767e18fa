//! Weights in floating point, so that a series of changes is rounded only once.

use crate::eval::classical::terms::{self, Group};

use crate::eval::wdl;

/// A middlegame and an endgame weight for each place.
#[derive(Clone)]
pub struct Draft(pub Vec<[f64; 2]>);

impl Draft {
    /// Adds centipawns as users see them.
    pub fn add(&mut self, place: usize, centipawns: [f64; 2]) {
        self.0[place] = [0, 1].map(|half| self.0[place][half] + wdl::value_of(centipawns[half]));
    }

    pub fn scale(&mut self, group: Group, factor: f64) {
        for term in terms::ALL.iter().filter(|term| term.group == group) {
            self.0[term.places.clone()].as_flattened_mut().iter_mut().for_each(|weight| *weight *= factor);
        }
    }
}
