//! Weights in floating point, so that a series of changes is rounded only once.

use crate::eval::classical::terms::{self, Group};

use crate::eval::wdl::WdlModel;

/// A middlegame and an endgame weight for each weight index.
#[derive(Clone)]
pub struct FloatWeights(pub Vec<[f64; 2]>);

impl FloatWeights {
    /// Adds a bonus given in UCI centipawns, converting it to internal units.
    pub fn add(&mut self, index: usize, centipawns: [f64; 2]) {
        self.0[index] =
            [0, 1].map(|half| self.0[index][half] + WdlModel::CLASSICAL.value_of(centipawns[half]));
    }

    pub fn scale(&mut self, group: Group, factor: f64) {
        for term in terms::ALL.iter().filter(|term| term.group == group) {
            self.0[term.indices.clone()].as_flattened_mut().iter_mut().for_each(|weight| *weight *= factor);
        }
    }
}
