//! What other weights than the built-in ones add to a network's value.
//!
//! The terms are linear, so one sum over the weights' differences stands for two evaluations, and the groups in
//! which nothing differs need no counting.

use std::sync::Arc;

use super::tally::Sum;
use super::terms::Groups;
use super::{Drawishness, FULL_SCALE, PawnCache, Weights, endgames, material, terms};
use crate::chess::Position;

pub struct Difference {
    /// White's and Black's weights, less the built-in ones.
    weights: [Weights; 2],
    groups: Groups,
    built_in: Arc<Weights>,
}

impl Difference {
    /// `None` if White's and Black's weights are both the built-in ones.
    pub fn new(weights: [&Weights; 2]) -> Option<Self> {
        let built_in = Weights::built_in();
        let differs = |place| weights.iter().any(|weights| weights[place] != built_in[place]);
        let changed = terms::ALL.iter().filter(|term| term.places.clone().any(differs));
        let groups = changed.fold(Groups::NONE, |groups, term| groups.with(term.group));
        (groups != Groups::NONE).then(|| Self {
            weights: weights.map(|own| own - &built_in),
            groups,
            built_in,
        })
    }

    /// The change to `value`, which is the network's for the side to move. `cache` has seen no other weights.
    #[inline(always)]
    pub fn share(&self, position: &Position, value: i32, cache: Option<&mut PawnCache>) -> i32 {
        let weights = self.weights.each_ref();
        let pawns = match cache {
            Some(cache) => *super::cached_pawn_entry(position, weights, cache),
            None => super::pawn_entry(position, weights, 0),
        };
        let mut sum = Sum { weights, total: pawns.total };
        super::count_other_terms(position, pawns.passers, self.groups, &mut sum);

        let leader = if value > 0 { position.turn() } else { !position.turn() };
        // In a drawn ending the network's sign is chance, and the scale would jump with it.
        let scale = Drawishness::of(position, material::richer_side(position).unwrap_or(leader))
            .scale(&self.built_in);
        let gain = sum.total.taper(material::phase(position)) * leader.sign() * scale / FULL_SCALE;
        let flattened = |lead| endgames::below_promotion(position, leader, lead);
        (flattened(value.abs() + gain) - flattened(value.abs())) * leader.sign() * position.turn().sign()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::random_games;
    use crate::eval::classical::{self, Pair};

    /// The built-in weights, with each of a term's changed by an amount of its own.
    fn with_changed(term: &terms::Description) -> Weights {
        let mut weights = Weights::default();
        for place in term.places.clone() {
            weights[place] = weights[place].plus(Pair::new(15, 10), 1 + place as i32 % 3);
        }
        weights
    }

    #[test]
    fn every_term_has_the_share_that_two_evaluations_differ_by() {
        let (built_in, mut positions) = (Weights::default(), Vec::new());
        random_games::for_each_position(4, |position, _| positions.push(position.clone()));
        positions.push("7k/7p/P7/8/8/8/8/KN6 w - -".parse().unwrap());
        positions.retain(|position| !classical::is_known_ending(position));
        for term in terms::ALL.iter().filter(|term| !term.is(terms::SCALE)) {
            let (own, mut largest) = (with_changed(term), 0);
            for weights in [[&own, &built_in], [&built_in, &own]] {
                let difference = Difference::new(weights).unwrap();
                for position in &positions {
                    let [styled, neutral] =
                        [weights, [&built_in; 2]].map(|weights| classical::evaluate(position, weights));
                    // Each evaluation is scaled for its own leader, flattened and rounded.
                    let leader = if neutral > 0 { position.turn() } else { !position.turn() };
                    let is_alike = styled * neutral > 0 && material::richer_side(position) != Some(!leader);
                    if is_alike && (position.officers(leader).any() || neutral.abs() < 500) {
                        let share = difference.share(position, neutral, None);
                        assert!((share - (styled - neutral)).abs() <= 3, "{} in {position}", term.name);
                        largest = largest.max(share.abs());
                    }
                }
            }
            assert!(largest > 6, "no position shows {}", term.name);
        }
    }

    #[test]
    fn a_drawn_ending_stays_drawn_whichever_side_the_network_favours() {
        let difference = Difference::new([&Weights::material_only(); 2]).unwrap();
        let knight_against_pawn = "8/8/4k3/2n5/5P2/4K3/8/8 w - -".parse().unwrap();
        assert_eq!([-20, 20].map(|value| difference.share(&knight_against_pawn, value, None)), [0, 0]);
    }

    #[test]
    fn the_built_in_weights_make_no_difference() {
        assert!(Difference::new([&Weights::default(); 2]).is_none());
    }
}
