//! What each style option does to the weights.

use super::StyleOption::*;
use super::float_weights::FloatWeights;
use super::{Style, StyleOption, tables};
use crate::eval::classical::Weights;
use crate::eval::classical::terms::*;

const MIDDLEGAME: [f64; 2] = [1.0, 0.0];
const ENDGAME: [f64; 2] = [0.0, 1.0];
const THROUGHOUT: [f64; 2] = [1.0, 1.0];
/// For knight, bishop, rook and queen: the centipawns per square nearer to the enemy king that 100 points of
/// `KingTropism` add.
const TROPISM: [f64; 4] = [3.0, 1.0, 2.0, 4.0];

/// The styled weights for the engine's side and for the opponent's. Centipawn offsets are added first, and
/// percentages are applied after.
pub fn apply(style: &Style, mut weights: FloatWeights) -> [Weights; 2] {
    tables::restyle_squares(&mut weights, style[PstStyle]);
    if style[MobilityStyle] != MobilityStyle.neutral() {
        tables::straighten_mobility(&mut weights);
    }
    add_centipawns(style, &mut weights);
    for (option, group) in [
        (Material, Group::Material),
        (PiecePlacement, Group::Placement),
        (PiecePressure, Group::Pressure),
        (PassedPawns, Group::PassedPawns),
        (PawnStructure, Group::PawnStructure),
        (Outposts, Group::Outposts),
        (Lines, Group::Lines),
        (PawnShield, Group::PawnShield),
        (PawnStorm, Group::PawnStorm),
    ] {
        weights.scale(group, style.factor(option));
    }

    let for_side = |attack: StyleOption, mobility: StyleOption| {
        let mut weights = weights.clone();
        weights.scale(Group::KingAttack, style.factor(attack));
        weights.scale(Group::Mobility, style.factor(mobility));
        weights
    };
    let (mut own, opponent) = (for_side(OwnAttack, OwnMobility), for_side(OppAttack, OppMobility));
    for (kind, option) in [KeepPawn, KeepKnight, KeepBishop, KeepRook, KeepQueen].into_iter().enumerate() {
        own.add(PIECE_VALUE.at([kind]), [style.offset(option), 0.0]);
    }
    [own.0, opponent.0].map(Weights::from_floats)
}

fn add_centipawns(style: &Style, weights: &mut FloatWeights) {
    for (option, index, phases) in [
        (PawnValue, PIECE_VALUE.at([0]), THROUGHOUT),
        (KnightValue, PIECE_VALUE.at([1]), THROUGHOUT),
        (BishopValue, PIECE_VALUE.at([2]), THROUGHOUT),
        (RookValue, PIECE_VALUE.at([3]), THROUGHOUT),
        (QueenValue, PIECE_VALUE.at([4]), THROUGHOUT),
        (BishopPair, BISHOP_PAIR.only(), THROUGHOUT),
        (KnightPair, KNIGHT_PAIR.only(), THROUGHOUT),
        (ExchangeImbalance, EXCHANGE.only(), THROUGHOUT),
        (KnightLikesClosed, KNIGHT_LIKES_CLOSED.only(), THROUGHOUT),
        (RookLikesOpen, ROOK_LIKES_OPEN.only(), THROUGHOUT),
        (DoubledPawnMg, DOUBLED.only(), MIDDLEGAME),
        (DoubledPawnEg, DOUBLED.only(), ENDGAME),
        (IsolatedPawnMg, ISOLATED.only(), MIDDLEGAME),
        (IsolatedPawnEg, ISOLATED.only(), ENDGAME),
        (IsolatedOnOpenMg, ISOLATED_ON_OPEN_FILE.only(), MIDDLEGAME),
        (BackwardPawnMg, BACKWARD.only(), MIDDLEGAME),
        (BackwardPawnEg, BACKWARD.only(), ENDGAME),
        (BackwardOnOpenMg, BACKWARD_ON_OPEN_FILE.only(), MIDDLEGAME),
    ] {
        weights.add(index, phases.map(|share| share * style.offset(option)));
    }
    for (piece, per_step) in TROPISM.into_iter().enumerate() {
        weights.add(KING_TROPISM.at([piece]), [per_step * style.offset(KingTropism) / 100.0; 2]);
    }
    // Phase units: two minor pieces and a rook are four, and get 40 centipawns.
    for units in 1..=12 {
        let bonus = (6 * units + units * units) as f64;
        weights.add(FORWARDNESS.at([units]), [bonus * style.offset(Forwardness) / 100.0; 2]);
    }
}
