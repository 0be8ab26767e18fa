//! Forward pruning of whole nodes. None of it claims a mate that is not proven.

use super::history::PieceTo;
use super::lmr::PLY;
use super::move_picker::MovePicker;
use super::node_args::{NodeArgs, NonPv};
use super::node_state::{Node, when};
use super::searcher::{Searched, Searcher};
use super::tt_access::tt_adjusted_eval;
use super::{Bound, Counter, Entry, params};
use crate::chess::Threats;
use crate::eval::score;
use crate::platform::Cpu;

impl<C: Cpu> Searcher<'_, C> {
    /// A value for a zero-window node, if one can be had without searching its moves in full.
    #[inline(always)]
    pub fn prune_node(&mut self, node: &Node) -> Searched<Option<i32>> {
        let Some(static_eval) = node.static_eval else { return Ok(None) };
        if node.excluded.is_some() || score::is_decisive(node.beta) {
            return Ok(None);
        }
        let eval = tt_adjusted_eval(static_eval, node.entry);
        if self.counters.note(Counter::ReverseFutility, self.reverse_futility(node, eval)) {
            return Ok(Some((eval + node.beta) / 2));
        }
        if let Some(value) = self.razoring(node, eval)? {
            return Ok(Some(value));
        }
        if let Some(value) = self.null_move_pruning(node, static_eval, eval)? {
            return Ok(Some(value));
        }
        if let Some(value) = node.tt_probcut() {
            return Ok(Some(value));
        }
        self.probcut(node, static_eval)
    }

    /// Reverse futility pruning: the opponent will not win back this much in the plies that are left.
    #[inline(always)]
    fn reverse_futility(&self, node: &Node, eval: i32) -> bool {
        let margin = params::reverse_futility_base()
            + params::reverse_futility_margin() * node.depth
            + node.correction * params::reverse_futility_per_64_correction() / 64
            - when(node.improving, params::reverse_futility_improving())
            - when(self.eval_swing() > Some(0), params::reverse_futility_worsening())
            + when(node.was_pv, params::reverse_futility_if_was_pv());
        let leads_by = |margin| node.selectivity.accepts(eval - node.beta, margin);
        // A threatened piece needs a wider margin. The threats are slow to find, so they come last.
        node.depth <= params::reverse_futility_depth()
            && leads_by(margin)
            && (leads_by(margin + params::reverse_futility_if_threatened())
                || !Threats::of(node.position).has_threatened_piece(node.position))
    }

    /// Razoring: so far below alpha that only winning material could help, which quiescence can tell.
    #[inline(always)]
    fn razoring(&mut self, node: &Node, eval: i32) -> Searched<Option<i32>> {
        if node.depth > params::razoring_depth()
            || node.has_quiet_tt_move()
            || eval + params::razoring_base() + params::razoring_margin() * node.depth > node.alpha
        {
            return Ok(None);
        }
        let value = self.quiescence::<NonPv>(node.position, node.alpha, node.beta)?;
        Ok(self.counters.note(Counter::Razoring, value <= node.alpha).then_some(value))
    }

    /// Null-move pruning: a side that stays above beta even after passing has no need to try its moves.
    #[inline(always)]
    fn null_move_pruning(&mut self, node: &Node, static_eval: i32, eval: i32) -> Searched<Option<i32>> {
        let position = node.position;
        let margin = params::null_move_margin() - params::null_move_margin_per_depth() * node.depth
            + when(node.was_pv, params::null_move_margin_if_was_pv());
        let worth_trying = node.cut_node
            && node.depth >= params::null_move_depth()
            && eval >= node.beta
            && static_eval >= node.beta + margin
            && node.previous_moves[0] != PieceTo::NONE
            && self.ply >= self.first_null_move_ply
            // Not if the TT move may be singular: where only one move holds, a pass will not.
            && node.singular_candidate().is_none()
            // With pawns alone, zugzwang is common.
            && position.non_pawn_pieces(position.turn()).any();
        if !worth_trying {
            return Ok(None);
        }
        let reduction =
            (params::null_move_reduction() + params::null_move_reduction_per_depth() * node.depth) / PLY;
        let depth = node.depth - reduction - ((eval - node.beta) / params::null_move_lead_per_ply()).min(3);
        let child = self.make_null_move(position);
        let value = -self.search::<NonPv>(&child, NodeArgs::zero_window(-node.alpha, depth, false))?;
        self.unmake_move();
        if value < node.beta {
            return Ok(None);
        }

        // Verification: at high depth a missed zugzwang costs too much, so a search without null moves has to agree.
        if node.depth >= params::null_move_verification_depth() && self.first_null_move_ply == 0 {
            self.first_null_move_ply = self.ply + 1 + (3 * depth.max(0) / 4) as usize;
            let verified = self.search::<NonPv>(position, NodeArgs::zero_window(node.beta, depth, false))?;
            self.first_null_move_ply = 0;
            if verified < node.beta {
                return Ok(None);
            }
        }
        self.counters.note(Counter::NullMove, true);
        Ok(Some(if score::is_win(value) { node.beta } else { value }))
    }

    /// ProbCut: a capture that is well above beta in a shallow search is above it in a deep one.
    #[inline(always)]
    fn probcut(&mut self, node: &Node, static_eval: i32) -> Searched<Option<i32>> {
        let position = node.position;
        let target =
            node.beta + params::probcut_margin() - params::probcut_improving() * i32::from(node.improving);
        let depth = node.depth - params::probcut_reduction();
        let refuted = |entry: Entry| entry.bound.is_some() && entry.depth > depth && entry.value < target;
        if node.depth < params::probcut_depth() || node.has_quiet_tt_move() || node.entry.is_some_and(refuted)
        {
            return Ok(None);
        }
        let mut picker = MovePicker::noisy(node.tt_move);
        while let Some(mv) = self.pick(&mut picker, position) {
            if !position.see_ge(mv, (target - static_eval) * 100 / params::material_worth_percent()) {
                continue;
            }
            let child = self.make_move(position, mv);
            let mut value = -self.quiescence::<NonPv>(&child, -target, 1 - target)?;
            if value >= target && depth > 0 {
                value = -self
                    .search::<NonPv>(&child, NodeArgs::zero_window(1 - target, depth, !node.cut_node))?;
            }
            self.unmake_move();
            if self.counters.note(Counter::ProbCut, value >= target) {
                self.store(
                    position,
                    Entry { depth: depth.max(0) + 1, ..node.entry_for(Some(mv), value, Bound::Lower) },
                );
                // The margin only makes up for the reduced depth, so it is taken off the returned value.
                return Ok(Some(score::shifted(value, node.beta - target)));
            }
        }
        Ok(None)
    }
}

impl Node<'_> {
    /// Razoring and ProbCut look only at captures, which is no use where a quiet move is known to be best.
    #[inline(always)]
    fn has_quiet_tt_move(&self) -> bool {
        self.tt_move.is_some_and(|mv| !mv.is_noisy())
    }

    /// ProbCut from the transposition table: a shallower lower bound that is far above beta will do.
    #[inline(always)]
    fn tt_probcut(&self) -> Option<i32> {
        let entry = self.entry?;
        let is_far_above = entry.is_lower_bound()
            && self.selectivity.accepts(entry.value - self.beta, params::tt_probcut_margin());
        (is_far_above
            && entry.depth + params::probcut_reduction() >= self.depth
            && !score::is_decisive(entry.value))
        // A high selectivity accepts a lead below the margin.
        .then(|| (entry.value - params::tt_probcut_margin()).max(self.beta))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;
    use crate::search::Selectivity;
    use crate::search::searcher::with_test_searcher;

    #[test]
    fn probcut_from_the_table_fails_high_at_any_selectivity() {
        let position = Position::default();
        with_test_searcher(&position, |searcher| {
            let (value, bound) = (params::tt_probcut_margin() - 1, Some(Bound::Lower));
            let entry = Entry { best_move: None, value, bound, raw_eval: None, depth: 4, was_pv: false };
            let mut node =
                searcher.new_node::<NonPv>(&position, NodeArgs::zero_window(0, 5, true), Some(entry));
            assert_eq!(node.tt_probcut(), None);
            node.selectivity = Selectivity::times(2.0);
            assert_eq!(node.tt_probcut(), Some(node.beta));
        });
    }
}
