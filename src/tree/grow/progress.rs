//! What a run tells its caller.

use std::time::Duration;

use crate::chess::{Move, Position};
use crate::eval::score::Score;

/// How far a run has got.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GrowthProgress {
    /// The positions in the whole file.
    pub positions: u64,
    /// The searches of this run that are safely in the file.
    pub searches: u64,
    pub nodes: u64,
    pub time: Duration,
    /// The part of `time` that was spent searching.
    pub search_time: Duration,
    /// The best move and its score.
    pub best: Option<(Move, Score)>,
    /// Whether the run has ended because nothing is left to search.
    pub is_complete: bool,
    /// Why the transposition table could not be saved beside the tree, which is whole without it.
    pub cache_failure: Option<String>,
    /// The effort spent on the root and below it, in all runs.
    pub(crate) root_nodes: u64,
    pub(crate) in_hand: Option<InHand>,
}

/// The latest finished iteration of the running search.
#[derive(Clone, Debug)]
pub struct InHand {
    /// The moves from the root. `None` for a position that was not reached from there, such as a threat's.
    pub path: Option<Vec<Move>>,
    pub position: Position,
    pub depth: u32,
    pub score: Score,
    pub line: Vec<Move>,
}
