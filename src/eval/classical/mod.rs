//! The classical evaluation: things counted on the board, each times a middlegame and an endgame weight.
//!
//! The counting code reports to a [`Tally`]. The engine's tally multiplies and sums, and a [`Trace`]
//! records, so that the tuner fits the very evaluation that plays.

mod attack_map;
mod difference;
mod drawishness;
mod endgames;
mod king_attack;
mod kpk;
mod material;
mod pair;
mod passers;
mod pawn_cache;
mod pawns;
mod pieces;
mod shelter;
mod space;
mod tally;
pub mod terms;
mod threats;
mod tuned;
mod weights;
pub mod weights_file;

pub use difference::Difference;
pub use drawishness::{Drawishness, FULL_SCALE, cannot_win};
pub use material::{FULL_PHASE, phase};
pub use pair::Pair;
pub use pawn_cache::PawnCache;
pub use tally::{Coefficient, Trace};
pub use weights::Weights;

use self::attack_map::AttackMap;
use self::pawn_cache::PawnEntry;
use self::tally::{Sum, Tally};
use self::terms::{Group, Groups};
use crate::chess::Color::{Black, White};
use crate::chess::{Bitboard, Position};
use crate::eval::score::MAX_EVAL;

/// The value for the side to move. `weights` are White's and Black's, and `cache` has seen no others.
#[inline(always)]
pub fn evaluate_cached(position: &Position, weights: [&Weights; 2], cache: &mut PawnCache) -> i32 {
    evaluate_with(position, weights, cached_pawn_entry(position, weights, cache))
}

/// Whether a rule gives the value, and no weight has a say.
#[inline(always)]
pub fn is_known_ending(position: &Position) -> bool {
    endgames::known_value(position).is_some()
}

#[inline(always)]
fn cached_pawn_entry<'a>(
    position: &Position,
    weights: [&Weights; 2],
    cache: &'a mut PawnCache,
) -> &'a PawnEntry {
    let (key, entry) = cache.slot(position);
    if entry.key != key {
        *entry = pawn_entry(position, weights, key);
    }
    entry
}

/// The value for the side to move, without a cache.
pub fn evaluate(position: &Position, weights: [&Weights; 2]) -> i32 {
    evaluate_with(position, weights, &pawn_entry(position, weights, 0))
}

#[inline(always)]
fn pawn_entry(position: &Position, weights: [&Weights; 2], key: u64) -> PawnEntry {
    let mut sum = Sum { weights, total: Pair::ZERO };
    let passers = count_pawn_and_king_terms(position, &mut sum);
    PawnEntry { key, total: sum.total, passers }
}

#[inline(always)]
fn evaluate_with(position: &Position, weights: [&Weights; 2], pawns: &PawnEntry) -> i32 {
    let for_white = match endgames::known_value(position) {
        Some(value) => value,
        None => {
            let mut sum = Sum { weights, total: pawns.total };
            count_other_terms(position, pawns.passers, Groups::ALL, &mut sum);
            blend(position, weights, sum.total)
        }
    };
    for_white * position.turn().sign()
}

/// Turns the sum of the terms into a value for White.
#[inline(always)]
fn blend(position: &Position, weights: [&Weights; 2], total: Pair) -> i32 {
    let value = total.taper(material::phase(position));
    let leader = if value > 0 { White } else { Black };
    let lead = value.abs() * Drawishness::of(position, leader).scale(weights[leader.index()]) / FULL_SCALE;
    endgames::below_promotion(position, leader, lead).min(MAX_EVAL) * leader.sign()
}

impl Trace {
    /// Everything that the evaluation counts in `position`, or `None` for an ending known without terms.
    pub fn of(position: &Position) -> Option<Self> {
        if is_known_ending(position) {
            return None;
        }
        let mut coefficients = Vec::new();
        let passers = count_pawn_and_king_terms(position, &mut coefficients);
        count_other_terms(position, passers, Groups::ALL, &mut coefficients);
        let drawishness = [White, Black].map(|leader| Drawishness::of(position, leader));
        Some(Self { coefficients, phase: material::phase(position), drawishness })
    }
}

// Each side has a call of its own, so that its colour is a constant in the inlined code.

/// Counts what depends on pawns and kings alone, and so can be cached. Returns the passed pawns.
#[inline(always)]
fn count_pawn_and_king_terms(position: &Position, tally: &mut impl Tally) -> Bitboard {
    shelter::count(position, White, tally);
    shelter::count(position, Black, tally);
    pawns::count(position, White, tally) | pawns::count(position, Black, tally)
}

/// The groups whose terms need no officer's attacks.
const WITHOUT_ATTACKS: Groups = Groups::NONE
    .with(Group::Material)
    .with(Group::PawnStructure)
    .with(Group::PawnShield)
    .with(Group::PawnStorm);

/// Counts the rest, or at least what of it belongs to the `wanted` groups.
#[inline(always)]
fn count_other_terms(position: &Position, passers: Bitboard, wanted: Groups, tally: &mut impl Tally) {
    tally.add(position.turn(), terms::TEMPO.only(), 1);
    material::count(position, White, tally);
    material::count(position, Black, tally);
    if wanted.is_within(WITHOUT_ATTACKS) {
        return;
    }

    let mut white = AttackMap::of_pawns_and_king(position, White);
    let mut black = AttackMap::of_pawns_and_king(position, Black);
    pieces::count(position, White, &mut white, &black, tally);
    pieces::count(position, Black, &mut black, &white, tally);

    if wanted.has(Group::KingAttack) {
        king_attack::count(position, White, &white, &black, tally);
        king_attack::count(position, Black, &black, &white, tally);
    }
    if wanted.has(Group::Mobility) {
        space::count(position, White, &white, &black, tally);
        space::count(position, Black, &black, &white, tally);
    }
    if wanted.has(Group::Pressure) {
        threats::count(position, White, &white, &black, tally);
        threats::count(position, Black, &black, &white, tally);
    }
    if wanted.has(Group::PassedPawns) {
        passers::count_prospects(position, White, passers, &white, &black, tally);
        passers::count_prospects(position, Black, passers, &black, &white, tally);
    }
}

#[cfg(test)]
mod tests;
