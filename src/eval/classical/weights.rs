//! The evaluation's weights, which are data at run time.

use std::ops::{Index, IndexMut, Sub};
use std::sync::{Arc, LazyLock};

use super::terms::{self, WEIGHT_COUNT};
use super::{Pair, tuned};

/// One weight for each place that the terms define.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights([Pair; WEIGHT_COUNT]);

impl Weights {
    pub const ZERO: Self = Self([Pair::ZERO; WEIGHT_COUNT]);

    /// The tuned weights, shared.
    pub fn built_in() -> Arc<Self> {
        static TUNED: LazyLock<Arc<Weights>> = LazyLock::new(Arc::default);
        TUNED.clone()
    }

    /// The textbook's piece values, and no other knowledge.
    pub fn material_only() -> Self {
        let mut weights = Self::ZERO;
        for (kind, value) in [100, 325, 335, 500, 1000].into_iter().enumerate() {
            weights[terms::PIECE_VALUE.at([kind])] = Pair::new(value, value);
        }
        weights
    }

    /// For each place the middlegame and the endgame weight, to be worked on without rounding.
    pub fn to_floats(&self) -> Vec<[f64; 2]> {
        self.0.iter().map(|pair| [pair.middlegame(), pair.endgame()].map(f64::from)).collect()
    }

    pub fn from_floats(pairs: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let mut weights = Self::ZERO;
        for (weight, [middlegame, endgame]) in weights.0.iter_mut().zip(pairs) {
            *weight = Pair::new(middlegame.round() as i32, endgame.round() as i32);
        }
        weights
    }

    /// Tells one set of weights from another.
    pub fn checksum(&self) -> u32 {
        let halves = self.0.iter().flat_map(|pair| [pair.middlegame(), pair.endgame()]);
        crc32fast::hash(&halves.flat_map(i32::to_le_bytes).collect::<Vec<_>>())
    }
}

/// The tuned weights. Terms are matched by name, so a new term is zero until the tuner has run.
impl Default for Weights {
    fn default() -> Self {
        let mut weights = Self::ZERO;
        for term in terms::ALL {
            let values =
                tuned::WEIGHTS.iter().filter(|(name, _)| *name == term.name).flat_map(|(_, values)| *values);
            for (place, &(middlegame, endgame)) in term.places.clone().zip(values) {
                weights[place] = Pair::new(middlegame, endgame);
            }
        }
        weights
    }
}

impl Sub for &Weights {
    type Output = Weights;

    fn sub(self, other: Self) -> Weights {
        Weights(std::array::from_fn(|place| self[place].plus(other[place], -1)))
    }
}

impl Index<usize> for Weights {
    type Output = Pair;

    #[inline(always)]
    fn index(&self, place: usize) -> &Pair {
        &self.0[place]
    }
}

impl IndexMut<usize> for Weights {
    fn index_mut(&mut self, place: usize) -> &mut Pair {
        &mut self.0[place]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tuned_weights_cover_exactly_the_terms() {
        let tuned: Vec<_> = tuned::WEIGHTS.iter().map(|(name, values)| (*name, values.len())).collect();
        let defined: Vec<_> = terms::ALL.iter().map(|term| (term.name, term.places.len())).collect();
        assert_eq!(tuned, defined);
    }
}
