//! The alpha-beta search of one node below the root. Each technique is a named function in a file nearby.

use super::history_updates::SearchedMoves;
use super::move_picker::MovePicker;
use super::node_args::{NodeArgs, NodeKind};
use super::node_state::Node;
use super::searcher::{Searched, Searcher};
use super::singular::Extension;
use super::stack::StackEntry;
use super::tt_access::legal_tt_move;
use super::{Bound, Entry, params};
use crate::chess::{Move, Position, Threats};
use crate::eval::score::{self, INFINITE, MAX_PLY};
use crate::platform::{Cpu, with_target_features};

/// Limits the effect of the correction on pruning margins and reductions.
const MAX_CORRECTION: i32 = 140;

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn search<K: NodeKind>(&mut self, position: &Position, args: NodeArgs) -> Searched {
        if args.depth <= 0 {
            return self.quiescence::<K>(position, args.alpha, args.beta);
        }
        with_target_features!(self.cpu, move || self.search_node::<K>(position, args))
    }

    #[inline(always)]
    fn search_node<K: NodeKind>(&mut self, position: &Position, mut args: NodeArgs) -> Searched {
        if let Some(value) = self.value_without_search::<K>(position, args.alpha, args.beta)? {
            return Ok(value);
        }

        // Mate-distance pruning: no line from here can beat a shorter mate that is already known.
        args.alpha = args.alpha.max(score::mated_in(self.ply));
        args.beta = args.beta.min(score::mate_in(self.ply + 1));
        if args.alpha >= args.beta {
            return Ok(args.alpha);
        }

        let mut known = self.known::<K>(position, args);
        if let Some(value) = known.answer(args) {
            return Ok(value);
        }

        let entry = if args.excluded.is_none() { self.probe(position) } else { None };
        if let Some(bound) = self.probe_fortress(position, args, entry, known) {
            known = bound;
            if let Some(value) = known.answer(args) {
                return Ok(value);
            }
        }

        // Transposition-table cutoff. PV nodes never take one, so that their lines are whole and their mates proven.
        if !K::IS_PV
            && let Some(value) = self.tt_cutoff(position, entry, args)
        {
            return Ok(value);
        }

        if let Some(result) = self.probe_tablebase::<K>(position, args, known) {
            known = result;
            if let Some(value) = known.answer(args) {
                return Ok(value);
            }
        }

        let mut node = self.new_node::<K>(position, args, entry);
        if node.excluded.is_none() {
            self.update_history_by_eval();
            node.depth += self.hindsight_adjustment(node.depth);
        }
        // ProbCut would try the excluded moves.
        let is_steered = self.is_steered(position);
        if !K::IS_PV
            && !is_steered
            && let Some(value) = self.prune_node(&node)?
        {
            return Ok(value);
        }

        // Internal iterative reduction (IIR): without a TT move the ordering is poor, and a cheaper search
        // leaves one for the next visit.
        if (K::IS_PV || node.cut_node) && node.lacks_tt_move() && node.depth >= params::iir_depth() {
            node.depth -= 1;
        }

        // A side that is well above beta counts as improving, so that its moves are pruned and reduced less.
        node.improving |= node.static_eval >= Some(node.beta + params::improving_margin());
        node.threats = Threats::of(position);
        let mut picker = MovePicker::all(node.tt_move, node.threats);
        let mut tried = SearchedMoves::new();
        while let Some(mv) = self.next_move(&mut node, &mut picker) {
            if Some(mv) == node.excluded || (is_steered && self.is_excluded_by_user(position, mv)) {
                continue;
            }
            node.move_count += 1;
            let history = self.history_score(&node, mv);
            if self.prune_move(&mut node, &picker, mv, history) {
                continue;
            }
            let extension = match self.singular_extension::<K>(&node, mv)? {
                Extension::Plies(plies) => plies,
                Extension::MultiCut(value) => return Ok(value),
            };

            let value = self.search_move::<K>(&node, mv, extension, history)?;

            node.best_value = node.best_value.max(value);
            if value > node.alpha {
                node.best_move = Some(mv);
                if K::IS_PV {
                    self.update_pv(mv);
                }
                if value >= node.beta {
                    self.cutoff_counts[self.ply] += 1;
                    node.best_value = toward_beta(value, node.beta, node.depth);
                    break;
                }
                node.alpha = value;
                // Alpha reduction: with one good move found, the remaining moves are searched a ply shallower.
                node.depth -= i32::from(
                    (3..params::alpha_reduction_depth()).contains(&node.depth) && !score::is_decisive(value),
                );
            } else {
                // Moves beyond the list's capacity get no history malus.
                let _ = tried.try_push(mv);
            }
        }

        if let Some(best) = node.best_move {
            self.update_histories(&node, best, &tried);
        }
        if node.excluded.is_some() {
            return Ok(if node.move_count == 0 { node.alpha } else { node.best_value });
        }
        if node.move_count == 0 {
            return Ok(if position.in_check() { score::mated_in(self.ply) } else { self.draw_value() });
        }
        if node.best_move.is_none() {
            self.reward_previous_move::<K>(&node);
            // The move that led here looks good, so this position may soon be on the PV too.
            node.was_pv |= self.stack_before(1).was_pv && node.depth >= params::inherited_pv_depth();
        }
        node.best_value = self.clamp_to_known::<K>(position, node.best_value, known);
        self.store_result(&node, Bound::of(node.best_value, args.alpha, args.beta));
        Ok(node.best_value)
    }

    /// What every node does first: checks the limits, and ends the line at a draw or at the maximum ply.
    #[inline(always)]
    pub fn value_without_search<K: NodeKind>(
        &mut self,
        position: &Position,
        alpha: i32,
        beta: i32,
    ) -> Searched<Option<i32>> {
        debug_assert!(
            -INFINITE <= alpha && alpha < beta && beta <= INFINITE,
            "the window is {alpha} to {beta}"
        );
        debug_assert!(K::IS_PV || beta == alpha + 1, "a zero window is {alpha} to {beta}");
        debug_assert!(self.ply <= MAX_PLY, "the ply is {}", self.ply);
        self.check_limits()?;
        if K::IS_PV {
            self.clear_pv();
        }
        let draw_suffices = !K::IS_PV && self.draw_value() >= beta;
        Ok(if self.is_draw(position) || (draw_suffices && self.has_upcoming_repetition(position)) {
            Some(self.draw_value())
        } else {
            (self.ply >= MAX_PLY).then(|| self.evaluate(position))
        })
    }

    /// Evaluates the position, and gathers what is known before any move is tried.
    #[inline(always)]
    pub fn new_node<'p, K: NodeKind>(
        &mut self,
        position: &'p Position,
        args: NodeArgs,
        entry: Option<Entry>,
    ) -> Node<'p> {
        self.cutoff_counts[self.ply + 2] = 0;
        // A singular search revisits its node, whose stack entry is filled already.
        if args.excluded.is_none() {
            self.stack_top().was_pv = K::IS_PV || entry.is_some_and(|entry| entry.was_pv);
        }
        if !position.in_check() && args.excluded.is_none() {
            let eval = self.raw_eval(position, entry);
            let (raw_eval, static_eval) = (Some(eval), Some(self.corrected(position, eval)));
            (self.stack_top().raw_eval, self.stack_top().static_eval) = (raw_eval, static_eval);
            // Cache the evaluation now: a node that is pruned stores nothing later.
            if entry.is_none() {
                self.store(
                    position,
                    Entry { best_move: None, value: 0, bound: None, raw_eval, depth: 0, was_pv: K::IS_PV },
                );
            }
        }
        let StackEntry { raw_eval, static_eval, was_pv, .. } = *self.stack_top();
        let earlier_eval = self.stack_before(2).static_eval.or(self.stack_before(4).static_eval);
        Node {
            position,
            alpha: args.alpha,
            beta: args.beta,
            depth: args.depth.min(MAX_PLY as i32),
            cut_node: args.cut_node,
            excluded: args.excluded,
            entry,
            tt_move: legal_tt_move(position, entry),
            was_pv,
            raw_eval,
            static_eval,
            correction: static_eval.zip(raw_eval).map_or(0, |(eval, raw)| {
                (eval - self.fifty_move_damped(position, raw)).abs().min(MAX_CORRECTION)
            }),
            // `None` orders below any value, so a side in check is never improving.
            improving: static_eval > earlier_eval,
            previous_moves: self.previous_moves(),
            threats: Threats::NONE,
            selectivity: self.job.parameters.style.selectivity,
            best_value: -INFINITE,
            move_count: 0,
            best_move: None,
        }
    }
}

/// Pulls a fail-high value towards beta, more at low depth, because its excess is partly noise.
#[inline(always)]
pub fn toward_beta(value: i32, beta: i32, depth: i32) -> i32 {
    if score::is_decisive(value) || score::is_decisive(beta) {
        value
    } else {
        value - (value - beta) / (depth + 2)
    }
}

/// What a move takes or promotes to, in the evaluation's units.
#[inline(always)]
pub fn material_gain_value(position: &Position, mv: Move) -> i32 {
    position.material_gain(mv) * params::material_worth_percent() / 100
}
