//! Reasons not to search a node, or one of its moves. None of them claims a mate that is not proven.

use super::history::PieceTo;
use super::lmr::PLY;
use super::node::{Node, best_guess, worth_of_gain};
use super::node_args::{NodeArgs, NonPv};
use super::picker::Picker;
use super::searcher::{Searched, Searcher};
use super::{Bound, Counter, Entry, params};
use crate::chess::Move;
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
        let eval = best_guess(static_eval, node.entry);
        if self.counters.note(Counter::ReverseFutility, node.reverse_futility(eval)) {
            return Ok(Some((eval + node.beta) / 2));
        }
        if let Some(value) = self.razor(node, eval)? {
            return Ok(Some(value));
        }
        if let Some(value) = self.try_null_move(node, static_eval, eval)? {
            return Ok(Some(value));
        }
        self.try_probcut(node, static_eval)
    }

    /// Razoring: so far below alpha that only winning material could help, which quiescence can tell.
    #[inline(always)]
    fn razor(&mut self, node: &Node, eval: i32) -> Searched<Option<i32>> {
        if node.depth > params::razoring_depth() || eval + params::razoring_margin() * node.depth > node.alpha
        {
            return Ok(None);
        }
        let value = self.quiescence::<NonPv>(node.position, node.alpha, node.beta)?;
        Ok(self.counters.note(Counter::Razoring, value <= node.alpha).then_some(value))
    }

    /// Null move: a side that stays above beta even after passing has no need to try its moves.
    #[inline(always)]
    fn try_null_move(&mut self, node: &Node, static_eval: i32, eval: i32) -> Searched<Option<i32>> {
        let position = node.position;
        let margin = params::null_move_margin() - params::null_move_margin_per_depth() * node.depth;
        let worth_trying = node.depth >= params::null_move_depth()
            && eval >= node.beta
            && static_eval >= node.beta + margin
            && node.predecessors[0] != PieceTo::NONE
            && self.ply >= self.first_null_move_ply
            // With pawns alone, passing is often better than any move.
            && position.non_pawn_pieces(position.turn()).any();
        if !worth_trying {
            return Ok(None);
        }
        let reduction =
            (params::null_move_reduction() + params::null_move_reduction_per_depth() * node.depth) / PLY;
        let depth = node.depth - reduction - ((eval - node.beta) / params::null_move_lead_per_ply()).min(3);
        let child = self.make_null_move(position);
        let value = -self.search::<NonPv>(&child, NodeArgs::reaches(-node.alpha, depth, !node.cut_node))?;
        self.unmake_move();
        if value < node.beta {
            return Ok(None);
        }

        // Deep down a zugzwang would cost too much, so a search without null moves has to agree.
        if node.depth >= params::null_move_verification_depth() && self.first_null_move_ply == 0 {
            self.first_null_move_ply = self.ply + 1 + (3 * depth.max(0) / 4) as usize;
            let verified = self.search::<NonPv>(position, NodeArgs::reaches(node.beta, depth, false))?;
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
    fn try_probcut(&mut self, node: &Node, static_eval: i32) -> Searched<Option<i32>> {
        let position = node.position;
        let target =
            node.beta + params::probcut_margin() - params::probcut_improving() * i32::from(node.improving);
        let depth = node.depth - params::probcut_reduction();
        let refuted = |entry: Entry| entry.bound.is_some() && entry.depth > depth && entry.value < target;
        if node.depth < params::probcut_depth() || node.entry.is_some_and(refuted) {
            return Ok(None);
        }
        let mut picker = Picker::noisy(node.hash_move);
        while let Some(mv) = self.pick(&mut picker, position) {
            if !position.see_ge(mv, target - static_eval) {
                continue;
            }
            let child = self.make_move(position, mv);
            let mut value = -self.quiescence::<NonPv>(&child, -target, 1 - target)?;
            if value >= target && depth > 0 {
                value =
                    -self.search::<NonPv>(&child, NodeArgs::reaches(1 - target, depth, !node.cut_node))?;
            }
            self.unmake_move();
            if self.counters.note(Counter::ProbCut, value >= target) {
                self.store(
                    position,
                    Entry { depth: depth.max(0) + 1, ..node.entry_for(Some(mv), value, Bound::Lower) },
                );
                return Ok(Some(value));
            }
        }
        Ok(None)
    }

    /// The next move of a node. Quiet moves are given up as a whole, if possible before they are generated.
    #[inline(always)]
    pub fn next_move(&mut self, node: &Node, picker: &mut Picker) -> Option<Move> {
        if picker.wants_quiet_moves()
            && node.may_prune_moves()
            && (self.counters.note(Counter::LateMoves, node.late_move_pruning())
                || self.counters.note(Counter::Futility, node.is_futile(self.likely_depth(node, 0))))
        {
            picker.skip_quiet_moves();
        }
        self.pick(picker, node.position)
    }

    /// Whether a move's record, which is `history`, or the material that it loses rules it out.
    #[inline(always)]
    pub fn is_hopeless(&mut self, node: &Node, mv: Move, history: i32) -> bool {
        if !node.may_prune_moves() {
            return false;
        }
        let acceptable_loss = if mv.is_noisy() {
            if self.counters.note(Counter::Futility, node.wins_too_little(mv, self.likely_depth(node, 0))) {
                return true;
            }
            params::noisy_exchange_margin() * node.depth
        } else {
            let depth = self.likely_depth(node, history);
            if self.counters.note(Counter::History, node.has_bad_record(history, depth)) {
                return true;
            }
            params::quiet_exchange_margin() * depth * depth
        };
        self.counters.note(Counter::Exchange, !node.position.see_ge(mv, -acceptable_loss))
    }
}

impl Node<'_> {
    /// While every move so far is mated any move may be the defence, and in pawn endings each one counts.
    #[inline(always)]
    fn may_prune_moves(&self) -> bool {
        !score::is_loss(self.best_value) && self.position.non_pawn_pieces(self.position.turn()).any()
    }

    /// Reverse futility: the opponent will not win back this much in the plies that are left.
    #[inline(always)]
    fn reverse_futility(&self, eval: i32) -> bool {
        let margin = params::reverse_futility_margin() * self.depth
            - params::reverse_futility_improving() * i32::from(self.improving)
            + params::reverse_futility_if_was_pv() * i32::from(self.was_pv);
        self.depth <= params::reverse_futility_depth()
            && self.selectivity.accepts(eval - self.beta, margin.max(0))
    }

    /// Late-move pruning: after this many moves, a quiet one is seldom the best.
    #[inline(always)]
    fn late_move_pruning(&self) -> bool {
        let enough = (params::late_move_base() + self.depth * self.depth) >> i32::from(!self.improving);
        self.selectivity.accepts(self.move_count, enough)
    }

    /// Futility: a quiet move searched to `depth` will not make up the distance to alpha.
    #[inline(always)]
    fn is_futile(&self, depth: i32) -> bool {
        let margin = params::futility_margin() + params::futility_margin_per_depth() * depth;
        depth <= params::futility_depth()
            && self.static_eval.is_some_and(|eval| self.selectivity.accepts(self.alpha - eval, margin))
    }

    /// The same for a capture, with what it takes.
    #[inline(always)]
    fn wins_too_little(&self, mv: Move, depth: i32) -> bool {
        let margin = params::noisy_futility_margin() * (depth + 1) + worth_of_gain(self.position, mv);
        depth < params::noisy_futility_depth()
            && self.static_eval.is_some_and(|eval| self.selectivity.accepts(self.alpha - eval, margin))
            && !self.position.may_give_check(mv)
    }

    /// History pruning: the move has failed too often elsewhere.
    #[inline(always)]
    fn has_bad_record(&self, history: i32, depth: i32) -> bool {
        depth <= params::history_pruning_depth()
            && self.selectivity.accepts(-history, params::history_pruning_per_depth() * self.depth + 1)
    }
}
