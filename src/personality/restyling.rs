//! What each style option does to the weights.

use super::StyleOption::*;
use super::draft::Draft;
use super::{Style, StyleOption, tables};
use crate::eval::classical::Weights;
use crate::eval::classical::terms::*;

const MIDDLEGAME: [f64; 2] = [1.0, 0.0];
const ENDGAME: [f64; 2] = [0.0, 1.0];
const THROUGHOUT: [f64; 2] = [1.0, 1.0];
/// Centipawns a step for each officer, from a hundred points of `KingTropism`.
const TROPISM: [f64; 4] = [3.0, 1.0, 2.0, 4.0];

/// The weights for the own side and for the opponent. Centipawns are added before percentages apply.
pub fn apply(style: &Style, mut draft: Draft) -> [Weights; 2] {
    tables::restyle_squares(&mut draft, style[PstStyle]);
    if style[MobilityStyle] != MobilityStyle.neutral() {
        tables::straighten_mobility(&mut draft);
    }
    add_centipawns(style, &mut draft);
    for (knob, group) in [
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
        draft.scale(group, style.factor(knob));
    }

    let for_side = |attack: StyleOption, mobility: StyleOption| {
        let mut draft = draft.clone();
        draft.scale(Group::KingAttack, style.factor(attack));
        draft.scale(Group::Mobility, style.factor(mobility));
        draft
    };
    let (mut own, opponent) = (for_side(OwnAttack, OwnMobility), for_side(OppAttack, OppMobility));
    for (kind, knob) in [KeepPawn, KeepKnight, KeepBishop, KeepRook, KeepQueen].into_iter().enumerate() {
        own.add(PIECE_VALUE.at([kind]), [style.offset(knob), 0.0]);
    }
    [own.0, opponent.0].map(Weights::from_floats)
}

fn add_centipawns(style: &Style, draft: &mut Draft) {
    for (knob, place, phases) in [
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
        draft.add(place, phases.map(|share| share * style.offset(knob)));
    }
    for (officer, per_step) in TROPISM.into_iter().enumerate() {
        draft.add(KING_TROPISM.at([officer]), [per_step * style.offset(KingTropism) / 100.0; 2]);
    }
    // Two minor pieces and a rook are four units, and get 40.
    for units in 1..=12 {
        let bonus = (6 * units + units * units) as f64;
        draft.add(FORWARDNESS.at([units]), [bonus * style.offset(Forwardness) / 100.0; 2]);
    }
}
