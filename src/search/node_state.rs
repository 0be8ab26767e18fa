//! The state of a node, from which pruning, extensions and reductions decide.

use super::history::PreviousMoves;
use super::{Entry, Selectivity};
use crate::chess::{Move, Position, Threats};

/// What pruning, extensions and reductions know about the node that they decide for.
pub struct Node<'p> {
    pub position: &'p Position,
    pub alpha: i32,
    pub beta: i32,
    pub depth: i32,
    pub cut_node: bool,
    pub excluded: Option<Move>,
    pub entry: Option<Entry>,
    /// The transposition table's move, if it is legal.
    pub tt_move: Option<Move>,
    /// Whether the position is on the PV, or the transposition table says that it once was (ttPv).
    pub was_pv: bool,
    pub raw_eval: Option<i32>,
    /// The evaluation with its correction history; `None` in check.
    pub static_eval: Option<i32>,
    /// How far the correction history has moved the evaluation. A large correction marks a position that the evaluation judges badly.
    pub correction: i32,
    /// Whether the static evaluation is better than on this side's previous turn.
    pub improving: bool,
    pub previous_moves: PreviousMoves,
    /// Computed only once the move loop is reached.
    pub threats: Threats,
    pub selectivity: Selectivity,
    pub best_value: i32,
    /// The moves picked so far, the current one and pruned ones included.
    pub move_count: i32,
    /// The last move that raised alpha.
    pub best_move: Option<Move>,
}

impl Node<'_> {
    /// Whether no search has found a good move here. A singular search only hides the TT move.
    #[inline(always)]
    pub fn lacks_tt_move(&self) -> bool {
        self.tt_move.is_none() && self.excluded.is_none()
    }
}

/// A term of a margin or a reduction that only counts under a condition.
#[inline(always)]
pub fn when(condition: bool, amount: i32) -> i32 {
    i32::from(condition) * amount
}
