//! Forward pruning of single moves in a node's move loop.

use super::move_picker::MovePicker;
use super::node::{Node, material_gain_value};
use super::searcher::Searcher;
use super::{Counter, params};
use crate::chess::Move;
use crate::eval::score;
use crate::platform::Cpu;

impl<C: Cpu> Searcher<'_, C> {
    /// The node's next move. Late-move pruning and futility pruning skip the remaining quiet moves, if possible
    /// before they are scored. Direct checks are spared if no quiet move has been generated yet.
    #[inline(always)]
    pub fn next_move(&mut self, node: &mut Node, picker: &mut MovePicker) -> Option<Move> {
        if picker.wants_all_quiet_moves()
            && node.may_prune_moves()
            && (self.counters.note(Counter::LateMoves, node.late_move_pruning())
                || self.counters.note(Counter::Futility, node.futility(self.lmr_depth(node, 0))))
        {
            picker.skip_quiet_moves_but_checks();
        }
        self.pick(picker, node.position)
    }

    /// Whether futility pruning, history pruning or SEE pruning skips the move.
    #[inline(always)]
    pub fn prune_move(&mut self, node: &mut Node, mv: Move, history: i32) -> bool {
        if !node.may_prune_moves() {
            return false;
        }
        let acceptable_loss = if mv.is_noisy() {
            if self.counters.note(Counter::Futility, node.capture_futility(mv, self.lmr_depth(node, 0))) {
                return true;
            }
            params::noisy_see_margin() * node.depth
        } else {
            let depth = self.lmr_depth(node, history);
            if self.counters.note(Counter::History, node.history_pruning(history, depth)) {
                return true;
            }
            params::quiet_see_margin() * depth * depth
        };
        self.counters.note(Counter::See, !node.position.see_ge(mv, -acceptable_loss))
    }
}

impl Node<'_> {
    /// No move is pruned until one has avoided a loss, or a mate would be claimed falsely. Nor with pawns alone,
    /// where zugzwang makes every move matter.
    #[inline(always)]
    fn may_prune_moves(&self) -> bool {
        !score::is_loss(self.best_value) && self.position.non_pawn_pieces(self.position.turn()).any()
    }

    /// Late-move pruning (LMP): after this many moves, a quiet one is seldom the best.
    #[inline(always)]
    fn late_move_pruning(&self) -> bool {
        let enough = (params::late_move_base() + self.depth * self.depth) >> i32::from(!self.improving);
        self.selectivity.accepts(self.move_count, enough)
    }

    /// Futility pruning: a quiet move searched to `depth` will not make up the distance to alpha.
    #[inline(always)]
    fn futility(&mut self, depth: i32) -> bool {
        let margin = params::futility_margin() + params::futility_margin_per_depth() * depth;
        depth <= params::futility_depth() && self.is_futile(margin)
    }

    /// Futility pruning of a capture, which adds its victim's value to the margin.
    #[inline(always)]
    fn capture_futility(&mut self, mv: Move, depth: i32) -> bool {
        let margin = params::noisy_futility_margin() * (depth + 1) + material_gain_value(self.position, mv);
        let is_far_below =
            self.static_eval.is_some_and(|eval| self.selectivity.accepts(self.alpha - eval, margin));
        depth < params::noisy_futility_depth()
            && is_far_below
            && !self.position.may_give_check(mv)
            && self.is_futile(margin)
    }

    /// A futile move is only assumed to stay below the evaluation plus `margin`. So the node's upper bound
    /// rises to that, or it would claim more than is known.
    #[inline(always)]
    fn is_futile(&mut self, margin: i32) -> bool {
        let Some(eval) = self.static_eval.filter(|eval| self.selectivity.accepts(self.alpha - eval, margin))
        else {
            return false;
        };
        self.best_value = self.best_value.max((eval + margin).min(self.alpha).min(score::MAX_EVAL));
        true
    }

    /// History pruning: the move has failed too often elsewhere.
    #[inline(always)]
    fn history_pruning(&self, history: i32, depth: i32) -> bool {
        depth <= params::history_pruning_depth()
            && self.selectivity.accepts(-history, params::history_pruning_per_depth() * self.depth + 1)
    }
}
