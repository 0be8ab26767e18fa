//! The settings behind a transposition table's scores that its keys do not record. A hash file stores them as a stamp.
//!
//! Each evaluation salts its keys, so that evaluations do not see each other's entries. Only the default
//! evaluation of the build that began the table has no salt. A build with another network can thus take
//! over those entries for their moves and mates, while an unchanged evaluation finds its own entries whole.

use crate::search::{EvaluationId, FIRST_RELEASE_STAMP};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableEvaluation {
    /// The table stamp of the evaluation that has no salt.
    pub unsalted_stamp: u32,
    /// The rule under which tablebase results were stored.
    fifty_move_rule: bool,
}

impl Default for TableEvaluation {
    fn default() -> Self {
        Self::built_in(true)
    }
}

impl TableEvaluation {
    pub fn built_in(fifty_move_rule: bool) -> Self {
        Self { unsalted_stamp: EvaluationId::built_in().table_stamp(), fifty_move_rule }
    }

    pub fn from_stamp(stamp: u32) -> Self {
        let bits = stamp ^ FIRST_RELEASE_STAMP;
        Self { unsalted_stamp: bits >> 1, fifty_move_rule: bits & 1 == 0 }
    }

    pub fn stamp(self) -> u32 {
        FIRST_RELEASE_STAMP ^ self.unsalted_stamp << 1 ^ u32::from(!self.fifty_move_rule)
    }

    /// What the table must become for a search under `evaluation`. If that differs from `self`, the stored
    /// scores have to go. `has_own_entries` says whether the table was searched under `evaluation` before,
    /// as when today's built-in network was once an `EvalFile`.
    pub fn adapted_to(mut self, evaluation: EvaluationId, has_own_entries: impl FnOnce() -> bool) -> Self {
        if evaluation.has_tablebases() {
            self.fifty_move_rule = evaluation.fifty_move_rule();
        }
        let built_in = Self::built_in(self.fifty_move_rule);
        let is_default = evaluation.table_stamp() == built_in.unsalted_stamp;
        if is_default && self != built_in && !has_own_entries() { built_in } else { self }
    }
}
