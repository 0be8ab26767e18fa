//! Scores as the file stores them, and their order in the minimax.
//!
//! A score is in centipawns for the side to move, not in the search's own units, which change with the
//! network. Mates and tablebase wins count down from a constant by their plies.

use std::cmp::Ordering;

use crate::eval::score::{self, MATE, MAX_EVAL, MAX_PLY, Score};
use crate::eval::wdl::WdlModel;

/// The tree can join searches into a mate that is longer than any one of them could see.
const LONGEST_MATE: i32 = MATE - 2000;

pub fn is_mate(score: i32) -> bool {
    score.abs() >= LONGEST_MATE
}

/// Whether the score is a mate or a tablebase result, for either side.
pub fn is_decisive(score: i32) -> bool {
    score.abs() > MAX_EVAL
}

pub fn is_tablebase_result(score: i32) -> bool {
    is_decisive(score) && !is_mate(score)
}

/// The greatest halfmove clock at which a search's line still reaches the tablebases in time. `None` unless the score is a
/// tablebase win or loss from outside the tables.
pub fn clock_limit(score: i32) -> Option<u8> {
    let plies = score::tablebase_win_in(0) - score.abs();
    (is_tablebase_result(score) && plies > 0).then(|| (100 - plies).max(0) as u8)
}

/// `None` for a mate that is too long for the search's scale.
pub fn to_search_value(score: i32, model: WdlModel) -> Option<i32> {
    if is_decisive(score) {
        (score::is_mate(score) == is_mate(score)).then_some(score)
    } else {
        // The value is rounded away from zero, so that the search reports the same centipawns.
        Some(score.signum() * (model.value_of(score.abs().into()).ceil() as i32).min(MAX_EVAL))
    }
}

pub fn to_public(score: i32) -> Score {
    if is_mate(score) {
        Score::Mate(score.signum() * ((MATE - score.abs() + 1) / 2))
    } else {
        Score::Centipawns(score)
    }
}

pub fn from_public(score: Score) -> i32 {
    match score {
        Score::Centipawns(lead) => lead.clamp(-MAX_EVAL, MAX_EVAL),
        Score::Mate(moves @ 1..) => MATE + 1 - 2 * moves.min(1000),
        Score::Mate(moves) => -MATE - 2 * moves.max(-1000),
    }
}

/// A child's score as its parent sees it: negated, and one ply further from a decisive result.
pub fn for_parent(score: i32) -> i32 {
    let floor = if is_mate(score) { LONGEST_MATE } else { score::tablebase_win_in(MAX_PLY) };
    if score.abs() > floor { score.signum() - score } else { -score }
}

/// A parent's score as the child on its line sees it.
pub fn for_child(score: i32) -> i32 {
    if is_mate(score) { -score - score.signum() } else { -score }
}

/// A score, with the plies to the search or the game's end that it comes from.
///
/// Of equal scores the side that is ahead prefers the nearer and the other side the further. A cycle can
/// therefore never support a score other than zero, and the minimax equations have exactly one solution.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub score: i32,
    /// The distance is zero if the score is.
    pub distance: u32,
}

impl Value {
    pub fn at_leaf(score: i32) -> Self {
        Self { score, distance: 0 }
    }

    pub fn for_parent(self) -> Self {
        let distance = if self.score == 0 { 0 } else { self.distance.saturating_add(1) };
        Self { score: for_parent(self.score), distance }
    }

    /// The value as the side that is ahead sees it.
    pub fn magnitude(self) -> Self {
        Self { score: self.score.abs(), ..self }
    }
}

impl Ord for Value {
    fn cmp(&self, other: &Self) -> Ordering {
        let rank = |value: &Self| (value.score, -i64::from(value.score.signum()) * i64::from(value.distance));
        rank(self).cmp(&rank(other))
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::Evaluation;

    #[test]
    fn a_mate_keeps_its_distance_beyond_the_horizon_of_a_search() {
        let score = (0..399).fold(-MATE, |score, _| for_parent(score));
        assert_eq!((to_public(score), to_search_value(score, WdlModel::CLASSICAL)), (Score::Mate(200), None));
        assert_eq!(to_public(for_child(score)), Score::Mate(-199));
        for moves in [-7, 0, 1, 12] {
            assert_eq!(to_public(from_public(Score::Mate(moves))), Score::Mate(moves));
        }
    }

    #[test]
    fn centipawns_come_back_from_the_search_unchanged() {
        for score in -3000..3000 {
            for model in [WdlModel::CLASSICAL, Evaluation::default().wdl_model()] {
                assert_eq!(to_search_value(score, model).map(|value| model.centipawns(value)), Some(score));
            }
        }
    }
}
