//! The classical evaluation's weights. They are run-time data, so that styles and learning can change them.

use std::ops::{Index, IndexMut, Sub};
use std::sync::{Arc, LazyLock};

use super::terms::{self, WEIGHT_COUNT};
use super::{PackedScore, tuned};

/// The weights of all terms, in one flat list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Weights([PackedScore; WEIGHT_COUNT]);

impl Weights {
    pub const ZERO: Self = Self([PackedScore::ZERO; WEIGHT_COUNT]);

    /// The tuned weights, shared.
    pub fn built_in() -> Arc<Self> {
        static TUNED: LazyLock<Arc<Weights>> = LazyLock::new(Arc::default);
        TUNED.clone()
    }

    /// The textbook piece values, with every other weight zero.
    pub fn material_only() -> Self {
        let mut weights = Self::ZERO;
        for (kind, value) in [100, 325, 335, 500, 1000].into_iter().enumerate() {
            weights[terms::PIECE_VALUE.at([kind])] = PackedScore::new(value, value);
        }
        weights
    }

    /// The middlegame and endgame weights as floats, to be changed without rounding.
    pub fn to_floats(&self) -> Vec<[f64; 2]> {
        self.0.iter().map(|pair| [pair.middlegame(), pair.endgame()].map(f64::from)).collect()
    }

    pub fn from_floats(pairs: impl IntoIterator<Item = [f64; 2]>) -> Self {
        let mut weights = Self::ZERO;
        for (weight, [middlegame, endgame]) in weights.0.iter_mut().zip(pairs) {
            *weight = PackedScore::new(middlegame.round() as i32, endgame.round() as i32);
        }
        weights
    }

    /// A CRC-32 that identifies this set of weights.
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
            for (index, &(middlegame, endgame)) in term.indices.clone().zip(values) {
                weights[index] = PackedScore::new(middlegame, endgame);
            }
        }
        weights
    }
}

impl Sub for &Weights {
    type Output = Weights;

    fn sub(self, other: Self) -> Weights {
        Weights(std::array::from_fn(|index| self[index].plus(other[index], -1)))
    }
}

impl Index<usize> for Weights {
    type Output = PackedScore;

    #[inline(always)]
    fn index(&self, index: usize) -> &PackedScore {
        &self.0[index]
    }
}

impl IndexMut<usize> for Weights {
    fn index_mut(&mut self, index: usize) -> &mut PackedScore {
        &mut self.0[index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tuned_weights_cover_exactly_the_terms() {
        let tuned: Vec<_> = tuned::WEIGHTS.iter().map(|(name, values)| (*name, values.len())).collect();
        let defined: Vec<_> = terms::ALL.iter().map(|term| (term.name, term.indices.len())).collect();
        assert_eq!(tuned, defined);
    }
}
