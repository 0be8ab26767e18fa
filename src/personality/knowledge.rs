//! Limited strength: fades out the evaluation terms that a weaker player would not know.

use super::float_weights::FloatWeights;
use crate::eval::classical::Weights;
use crate::eval::classical::terms::{self, Group};

/// The Elo from which a group of terms has its full weight.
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

/// Interpolates each group's weights between material-only and tuned, in proportion to `elo`.
pub fn limit(weights: &mut FloatWeights, elo: i32) {
    let textbook = Weights::material_only().to_floats();
    for term in terms::ALL {
        let known = f64::from(elo) / f64::from(mastered_at(term.group));
        for index in term.indices.clone() {
            for (weight, naive) in weights.0[index].iter_mut().zip(textbook[index]) {
                *weight = naive + (*weight - naive) * known.clamp(0.0, 1.0);
            }
        }
    }
}
