//! The classical (hand-crafted) evaluation. It is tapered and linear: each term is a count of some feature
//! times a middlegame and an endgame weight.
//!
//! The terms add their counts to a [`TermSink`]. In play the sink is a weighted sum. For Texel tuning it
//! records a [`Trace`], so the tuner fits exactly the evaluation that plays.

mod attack_map;
mod drawishness;
mod endgames;
mod imbalance;
mod king_attack;
mod kpk;
mod material;
mod packed_score;
mod passers;
mod pawn_cache;
mod pawns;
mod pieces;
mod shelter;
mod sink;
mod space;
mod style_delta;
pub mod terms;
mod threats;
mod tuned;
mod weights;
pub mod weights_file;

pub use drawishness::{Drawishness, FULL_SCALE, cannot_win};
pub use material::phase;
pub use packed_score::PackedScore;
pub use pawn_cache::PawnCache;
pub use sink::{Coefficient, Trace};
pub use style_delta::StyleDelta;
pub use weights::Weights;

use self::attack_map::AttackMap;
use self::pawn_cache::PawnEntry;
use self::sink::{Sum, TermSink};
use self::terms::{Group, Groups};
use crate::chess::Color::{Black, White};
use crate::chess::{Bitboard, Color, Position};
use crate::eval::score::{FULL_PHASE, MAX_EVAL};
use crate::eval::wdl::WdlModel;

/// The value for the side to move. `weights` are White's and Black's. `cache` must hold no entries made with
/// other weights.
#[inline(always)]
pub fn evaluate_cached(position: &Position, weights: [&Weights; 2], cache: &mut PawnCache) -> i32 {
    evaluate_with(position, weights, cached_pawn_entry(position, weights, cache))
}

/// Whether a specialised endgame evaluation applies, in which the weights play no part.
#[inline(always)]
pub fn is_known_ending(position: &Position) -> bool {
    endgames::known_value(position).is_some()
}

/// Whether an evaluation of zero may come from a rule about drawn endings, not from terms that happen to cancel.
#[cold]
pub fn may_be_known_draw(position: &Position) -> bool {
    is_known_ending(position) || cannot_win(position, White) || cannot_win(position, Black)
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
    let mut sum = Sum { weights, total: PackedScore::ZERO };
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

/// Tapers the sum of the terms by the phase and applies the scale factor. The result is for White.
#[inline(always)]
fn blend(position: &Position, weights: [&Weights; 2], total: PackedScore) -> i32 {
    let value = total.taper(material::phase(position));
    let leader = if value > 0 { White } else { Black };
    let lead = value.abs() * Drawishness::of(position, leader).scale(weights[leader.index()]) / FULL_SCALE;
    endgames::compress_pawn_lead(position, leader, lead).min(MAX_EVAL) * leader.sign()
}

impl Trace {
    /// The coefficient of every weight in `position`, or `None` for an ending with a specialised evaluation.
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

    /// A side's centipawns from one term, tapered for the phase.
    pub fn share(&self, term: &terms::Description, side: Color, weights: &Weights) -> f64 {
        let middlegame = f64::from(self.phase) / f64::from(FULL_PHASE);
        let counts = self
            .coefficients
            .iter()
            .filter(|count| count.side == side && term.indices.contains(&count.index));
        let value = counts.fold(0.0, |sum, &Coefficient { index, count, .. }| {
            let (early, late) = (f64::from(weights[index].middlegame()), f64::from(weights[index].endgame()));
            sum + (early * middlegame + late * (1.0 - middlegame)) * f64::from(count)
        });
        value / WdlModel::CLASSICAL.value_of(1.0)
    }
}

// Each side has a call of its own, so that its colour is a constant in the inlined code.

/// Counts the terms that depend only on pawns and kings, which the pawn hash table caches. Returns the passed
/// pawns.
#[inline(always)]
fn count_pawn_and_king_terms(position: &Position, sink: &mut impl TermSink) -> Bitboard {
    shelter::count(position, White, sink);
    shelter::count(position, Black, sink);
    pawns::count(position, White, sink) | pawns::count(position, Black, sink)
}

/// The groups whose terms need no attack maps.
const WITHOUT_ATTACKS: Groups = Groups::NONE
    .with(Group::Material)
    .with(Group::PawnStructure)
    .with(Group::PawnShield)
    .with(Group::PawnStorm);

/// Counts the terms that are not cached. Those outside the `wanted` groups may be skipped.
#[inline(always)]
fn count_other_terms(position: &Position, passers: Bitboard, wanted: Groups, sink: &mut impl TermSink) {
    sink.add(position.turn(), terms::TEMPO.only(), 1);
    imbalance::count(position, White, sink);
    imbalance::count(position, Black, sink);
    if wanted.is_within(WITHOUT_ATTACKS) {
        return;
    }

    let mut white = AttackMap::of_pawns_and_king(position, White);
    let mut black = AttackMap::of_pawns_and_king(position, Black);
    pieces::count(position, White, &mut white, &black, sink);
    pieces::count(position, Black, &mut black, &white, sink);

    if wanted.has(Group::KingAttack) {
        king_attack::count(position, White, &white, &black, sink);
        king_attack::count(position, Black, &black, &white, sink);
    }
    if wanted.has(Group::Mobility) {
        space::count(position, White, &white, &black, sink);
        space::count(position, Black, &black, &white, sink);
    }
    if wanted.has(Group::Pressure) {
        threats::count(position, White, &white, &black, sink);
        threats::count(position, Black, &black, &white, sink);
    }
    if wanted.has(Group::PassedPawns) {
        passers::count_piece_terms(position, White, passers, &white, &black, sink);
        passers::count_piece_terms(position, Black, passers, &black, &white, sink);
    }
}

#[cfg(test)]
mod tests;
