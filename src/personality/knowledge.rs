//! What a player of a given strength knows about positions.

use super::draft::Draft;
use crate::eval::classical::Weights;
use crate::eval::classical::terms::{self, Group};

/// The Elo at which a group of terms is fully known.
fn mastered_at(group: Group) -> i32 {
    match group {
        Group::PassedPawns => 1200,
        Group::KingAttack | Group::KingPlacement | Group::PawnShield | Group::PawnStorm | Group::Tropism => {
            1400
        }
        Group::Placement | Group::Outposts | Group::Lines | Group::Forwardness | Group::Tempo => 1600,
        Group::Mobility => 1800,
        Group::PawnStructure | Group::Drawishness => 2000,
        // The tuned piece values are right only together with all the other terms.
        Group::Pressure | Group::Material => 2200,
    }
}

/// Moves each group towards the textbook's piece values, by as much as is not known of it at `elo`.
pub fn limit(draft: &mut Draft, elo: i32) {
    let textbook = Weights::material_only().to_floats();
    for term in terms::ALL {
        let known = f64::from(elo) / f64::from(mastered_at(term.group));
        for place in term.places.clone() {
            for (weight, naive) in draft.0[place].iter_mut().zip(textbook[place]) {
                *weight = naive + (*weight - naive) * known.clamp(0.0, 1.0);
            }
        }
    }
}
