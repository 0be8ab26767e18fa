//! Late-move reductions (LMR): the later a move comes and the worse its history, the shallower its first search.

use super::node_args::NodeKind;
use super::node_state::{Node, when};
use super::params;
use super::searcher::Searcher;
use crate::chess::Move;
use crate::platform::Cpu;

/// Reductions are summed in fractions of a ply.
pub const PLY: i32 = 1024;

impl<C: Cpu> Searcher<'_, C> {
    /// Roughly the depth that LMR would leave a quiet move. Pruning margins scale with it.
    #[inline(always)]
    pub fn lmr_depth(&self, node: &Node, history: i32) -> i32 {
        let reduction = self.lmr_table.base(node)
            + when(!node.improving, params::pruning_reduction_if_not_improving())
            - history * params::reduction_quiet_history() / PLY;
        (node.depth - 1 - reduction / PLY).max(0)
    }

    /// Hindsight adjustment: a reduced node gets a ply back if its evaluation shows that the move was good,
    /// and loses another if the move was bad.
    #[inline(always)]
    pub fn hindsight_adjustment(&mut self, depth: i32) -> i32 {
        let (reduction, Some(swing)) = (std::mem::take(&mut self.stack_top().reduction), self.eval_swing())
        else {
            return 0;
        };
        i32::from(reduction >= params::hindsight_reduction() && swing <= 0)
            - i32::from(reduction > 0 && depth > 1 && swing > params::hindsight_swing())
    }

    /// The reduction of the move just made, in fractions of a ply.
    #[inline(always)]
    pub fn reduction<K: NodeKind>(&self, node: &Node, mv: Move, history: i32, gives_check: bool) -> i32 {
        let history_weight =
            if mv.is_noisy() { params::reduction_noisy_history() } else { params::reduction_quiet_history() };
        // The further the evaluation is below alpha, the less likely a late move is to reach it.
        let eval_deficit = node.static_eval.map_or(0, |eval| (node.alpha - eval).clamp(-50, 100));
        let entry = node.entry.filter(|entry| node.was_pv && entry.bound.is_some());
        let reduction = self.lmr_table.base(node)
            + when(
                self.cutoff_counts[self.ply] > params::many_cutoffs(),
                params::reduction_after_many_cutoffs(),
            )
            - node.correction * params::reduction_less_per_correction()
            + when(node.cut_node, params::reduction_at_cut_node())
            + when(!node.improving, params::reduction_if_not_improving())
            + when(node.tt_move.is_some_and(Move::is_noisy), params::reduction_if_tt_move_noisy())
            - when(mv.is_noisy(), params::reduction_less_if_noisy())
            - when(K::IS_PV, params::reduction_less_on_pv())
            - when(node.was_pv, params::reduction_less_if_was_pv())
            - when(
                entry.is_some_and(|entry| entry.depth >= node.depth),
                params::reduction_less_if_entry_deep(),
            )
            + when(
                entry.is_some_and(|entry| entry.value <= node.alpha),
                params::reduction_if_entry_failed_low(),
            )
            - when(gives_check, params::reduction_less_for_check())
            - history * history_weight / PLY
            - node.move_count * params::reduction_less_per_move()
            + when(node.cut_node && node.lacks_tt_move(), params::reduction_at_cut_node_without_tt_move())
            + eval_deficit * params::reduction_per_eval_deficit()
            - when(node.static_eval.is_none(), params::reduction_less_in_check());
        node.selectivity.scale(reduction)
    }
}

impl Node<'_> {
    /// A reduced move that beat the best so far by much is searched again a ply deeper, and one that
    /// barely did a ply shallower.
    #[inline(always)]
    pub fn research_adjustment(&self, value: i32) -> i32 {
        let lead = value - self.best_value;
        i32::from(lead > params::deeper_margin() + 2 * self.depth)
            - i32::from(lead < params::shallower_margin())
    }
}
