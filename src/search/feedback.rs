//! What a finished node teaches the histories, the corrections and the hash table.

use arrayvec::ArrayVec;

use super::node::Node;
use super::searcher::Searcher;
use super::{Bound, Entry, params};
use crate::chess::Move;
use crate::eval::score;
use crate::platform::Cpu;

/// The moves that a node searched without getting a cutoff.
pub type Tried = ArrayVec<Move, 48>;

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn history_score(&self, node: &Node, mv: Move) -> i32 {
        if mv.is_noisy() {
            self.histories.noisy_score(node.position, mv)
        } else {
            self.histories.quiet_score(node.position, node.predecessors, mv)
        }
    }

    /// Rewards the move that cut, and marks down those that were wrongly put before it.
    #[inline(always)]
    pub fn reward_cutoff(&mut self, node: &Node, best: Move, tried: &Tried) {
        let grown = |per_depth: i32, limit: i32| (per_depth * node.depth - per_depth / 2).min(limit);
        let bonus = grown(params::history_bonus_per_depth(), params::history_bonus_limit());
        let malus = grown(params::history_malus_per_depth(), params::history_malus_limit());
        self.histories.update(node.position, node.predecessors, best, bonus);
        for &mv in tried {
            // That a capture cut says nothing against the quiet moves.
            if mv.is_noisy() || !best.is_noisy() {
                self.histories.update(node.position, node.predecessors, mv, -malus);
            }
        }
    }

    #[inline(always)]
    pub fn record_result(&mut self, node: &Node, best_move: Option<Move>, bound: Bound) {
        let value = node.best_value;
        self.store(node.position, node.entry_for(best_move, value, bound));
        // Winning material is no fault of the evaluation, which is not meant to see it.
        if let Some(static_eval) = node.static_eval
            && bound.settles(value, static_eval)
            && !best_move.is_some_and(Move::is_noisy)
            && !score::is_decisive(value)
        {
            self.corrections.learn(node.position, node.predecessors, value - static_eval, node.depth);
        }
    }
}

impl Node<'_> {
    #[inline(always)]
    pub fn entry_for(&self, best_move: Option<Move>, value: i32, bound: Bound) -> Entry {
        Entry {
            best_move,
            value,
            bound: Some(bound),
            raw_eval: self.raw_eval,
            depth: self.depth,
            was_pv: self.was_pv,
        }
    }
}
