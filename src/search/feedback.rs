//! What a finished node teaches the histories, the corrections and the hash table.

use arrayvec::ArrayVec;

use super::history::Quiet;
use super::node::Node;
use super::node_args::NodeKind;
use super::searcher::Searcher;
use super::{Bound, Entry, params};
use crate::chess::Move;
use crate::eval::score;
use crate::platform::Cpu;

/// The moves that a node searched without raising alpha.
pub type Tried = ArrayVec<Move, 48>;

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn history_score(&self, node: &Node, mv: Move) -> i32 {
        if mv.is_noisy() {
            self.histories.noisy_score(node.position, mv)
        } else {
            self.histories.quiet_score(Quiet::new(node.position, &node.threats, mv), node.predecessors)
        }
    }

    /// Rewards a node's best move, and marks down those that were tried in vain.
    #[inline(always)]
    pub fn reward_best_move(&mut self, node: &Node, best: Move, tried: &Tried) {
        self.update_history(node, best, bonus(node.depth));
        for &mv in tried {
            // That a capture was best says nothing against the quiet moves.
            if mv.is_noisy() || !best.is_noisy() {
                self.update_history(node, mv, -malus(node.depth));
            }
        }
    }

    /// A node that fails low speaks for the move that led to it, and more so if that comes as a surprise.
    #[inline(always)]
    pub fn reward_arrival<K: NodeKind>(&mut self, node: &Node) {
        let frame = *self.frame();
        let Some(quiet) = frame.quiet_arrival else { return };
        let surprises = i32::from(K::IS_PV || node.cut_node)
            + i32::from(frame.arrival_rank > params::late_arrival_rank())
            + i32::from(node.static_eval > Some(node.best_value + params::arrival_surprise_margin()));
        let bonus = bonus(node.depth) * surprises * params::arrival_bonus_percent() / 100;
        self.histories.update_quiet(quiet, self.predecessors_before(1), bonus);
    }

    /// A quiet move that raised its side's evaluation is likely to do so elsewhere.
    #[inline(always)]
    pub fn learn_from_swing(&mut self) {
        if let (Some(quiet), Some(swing)) = (self.frame().quiet_arrival, self.swing()) {
            let gain = (params::usual_swing() - swing).clamp(-params::swing_limit(), params::swing_limit());
            self.histories.update_route(quiet, gain * params::swing_history_weight());
        }
    }

    /// Called below a reduced move that had to be searched again, and then had `value`.
    #[inline(always)]
    pub fn learn_from_research(&mut self, node: &Node, value: i32) {
        if let Some(quiet) = self.frame().quiet_arrival {
            let bonus = if value > node.alpha { bonus(node.depth) } else { -malus(node.depth) };
            self.histories.update_continuations(
                quiet,
                node.predecessors,
                bonus * params::research_bonus_percent() / 100,
            );
        }
    }

    #[inline(always)]
    fn update_history(&mut self, node: &Node, mv: Move, bonus: i32) {
        if mv.is_noisy() {
            self.histories.update_noisy(node.position, mv, bonus);
        } else {
            self.histories.update_quiet(
                Quiet::new(node.position, &node.threats, mv),
                node.predecessors,
                bonus,
            );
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

#[inline(always)]
fn bonus(depth: i32) -> i32 {
    (params::history_bonus_per_depth() * (2 * depth - 1) / 2).min(params::history_bonus_limit())
}

#[inline(always)]
fn malus(depth: i32) -> i32 {
    (params::history_malus_per_depth() * (2 * depth - 1) / 2).min(params::history_malus_limit())
}
