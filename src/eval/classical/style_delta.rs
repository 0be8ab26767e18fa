//! Playing styles on top of NNUE: the classical evaluation with the style's weights, less that with the
//! built-in weights, is added to the network's value.
//!
//! The terms are linear, so one pass with the differences of the weights replaces two evaluations, and the
//! groups of terms that the style leaves alone are skipped.

use std::sync::Arc;

use super::sink::Sum;
use super::terms::Groups;
use super::{Drawishness, FULL_SCALE, PawnCache, Weights, endgames, material, terms};
use crate::chess::Position;

pub struct StyleDelta {
    /// White's and Black's weights, less the built-in ones.
    weights: [Weights; 2],
    groups: Groups,
    built_in: Arc<Weights>,
}

impl StyleDelta {
    /// `None` if White's and Black's weights are both the built-in ones.
    pub fn new(weights: [&Weights; 2]) -> Option<Self> {
        let built_in = Weights::built_in();
        let differs = |index| weights.iter().any(|weights| weights[index] != built_in[index]);
        let changed = terms::ALL.iter().filter(|term| term.indices.clone().any(differs));
        let groups = changed.fold(Groups::NONE, |groups, term| groups.with(term.group));
        (groups != Groups::NONE).then(|| Self {
            weights: weights.map(|own| own - &built_in),
            groups,
            built_in,
        })
    }

    /// The amount to add to `value`, the network's output for the side to move. `cache` must hold no entries
    /// made with other weights.
    #[inline(always)]
    pub fn value(&self, position: &Position, value: i32, cache: Option<&mut PawnCache>) -> i32 {
        let weights = self.weights.each_ref();
        let pawns = match cache {
            Some(cache) => *super::cached_pawn_entry(position, weights, cache),
            None => super::pawn_entry(position, weights, 0),
        };
        let mut sum = Sum { weights, total: pawns.total };
        super::count_other_terms(position, pawns.passers, self.groups, &mut sum);

        let leader = if value > 0 { position.turn() } else { !position.turn() };
        // The scale factor is that of the side with more material. In a drawn ending the sign of the
        // network's value is noise, and the factor would jump with it.
        let scale = Drawishness::of(position, material::side_with_more_material(position).unwrap_or(leader))
            .scale(&self.built_in);
        let gain = sum.total.taper(material::phase(position)) * leader.sign() * scale / FULL_SCALE;
        let compressed = |lead| endgames::compress_pawn_lead(position, leader, lead);
        (compressed(value.abs() + gain) - compressed(value.abs())) * leader.sign() * position.turn().sign()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::random_games;
    use crate::eval::classical::{self, PackedScore};

    /// The built-in weights, with each weight of one term changed by a different amount.
    fn with_changed(term: &terms::Description) -> Weights {
        let mut weights = Weights::default();
        for index in term.indices.clone() {
            weights[index] = weights[index].plus(PackedScore::new(15, 10), 1 + index as i32 % 3);
        }
        weights
    }

    #[test]
    fn the_delta_of_every_term_is_the_difference_of_two_evaluations() {
        let (built_in, mut positions) = (Weights::default(), Vec::new());
        random_games::for_each_position(4, |position, _| positions.push(position.clone()));
        positions.push("7k/7p/P7/8/8/8/8/KN6 w - -".parse().unwrap());
        positions.retain(|position| !classical::is_known_ending(position));
        for term in terms::ALL.iter().filter(|term| !term.is(terms::SCALE)) {
            let (own, mut largest) = (with_changed(term), 0);
            for weights in [[&own, &built_in], [&built_in, &own]] {
                let delta = StyleDelta::new(weights).unwrap();
                for position in &positions {
                    let [styled, neutral] =
                        [weights, [&built_in; 2]].map(|weights| classical::evaluate(position, weights));
                    // The two evaluations are comparable only if the same side leads in both and neither is
                    // compressed.
                    let leader = if neutral > 0 { position.turn() } else { !position.turn() };
                    let is_alike =
                        styled * neutral > 0 && material::side_with_more_material(position) != Some(!leader);
                    if is_alike && (position.non_pawn_pieces(leader).any() || neutral.abs() < 500) {
                        let change = delta.value(position, neutral, None);
                        assert!((change - (styled - neutral)).abs() <= 3, "{} in {position}", term.name);
                        largest = largest.max(change.abs());
                    }
                }
            }
            assert!(largest > 6, "no position shows {}", term.name);
        }
    }

    #[test]
    fn a_drawn_ending_stays_drawn_whichever_side_the_network_favours() {
        let delta = StyleDelta::new([&Weights::material_only(); 2]).unwrap();
        let knight_against_pawn = "8/8/4k3/2n5/5P2/4K3/8/8 w - -".parse().unwrap();
        assert_eq!([-20, 20].map(|value| delta.value(&knight_against_pawn, value, None)), [0, 0]);
    }

    #[test]
    fn the_built_in_weights_make_no_difference() {
        assert!(StyleDelta::new([&Weights::default(); 2]).is_none());
    }
}
