//! Forward pruning of single moves in a node's move loop.

use super::move_picker::MovePicker;
use super::node::material_gain_value;
use super::node_state::Node;
use super::searcher::Searcher;
use super::stalemate::has_desperado;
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
    pub fn prune_move(&mut self, node: &mut Node, picker: &MovePicker, mv: Move, history: i32) -> bool {
        node.may_prune_moves()
            && if mv.is_noisy() {
                self.prune_noisy_move(node, mv, history, picker.is_at_bad_noisy_moves())
            } else {
                self.prune_quiet_move(node, mv, history)
            }
    }

    #[inline(always)]
    fn prune_noisy_move(&mut self, node: &mut Node, mv: Move, history: i32, is_bad: bool) -> bool {
        let is_futile =
            node.capture_futility(mv, self.lmr_depth(node, 0)) || (is_bad && node.bad_capture_futility(mv));
        let acceptable_loss =
            (params::noisy_see_margin() * node.depth + history * params::noisy_see_history() / 1024).max(0);
        self.counters.note(Counter::Futility, is_futile)
            || self.counters.note(Counter::See, !node.position.see_ge(mv, -acceptable_loss))
    }

    #[inline(always)]
    fn prune_quiet_move(&mut self, node: &mut Node, mv: Move, history: i32) -> bool {
        let depth = self.lmr_depth(node, history);
        let acceptable_loss =
            (params::quiet_see_margin() * depth + params::quiet_see_margin_per_depth()) * depth;
        self.counters.note(Counter::History, node.history_pruning(history, depth))
            || self.counters.note(
                Counter::Futility,
                depth <= params::futility_depth() && node.move_futility(mv, futility_margin(depth, history)),
            )
            || self.counters.note(
                Counter::See,
                node.threats.may_lose_material(mv) && !node.position.see_ge(mv, -acceptable_loss),
            )
    }
}

impl Node<'_> {
    /// No move is pruned until one has avoided a loss, or a mate would be claimed falsely. Nor with pawns alone,
    /// where zugzwang makes every move matter, or with a desperado, whose saving checks all lose it by SEE.
    #[inline(always)]
    fn may_prune_moves(&self) -> bool {
        !score::is_loss(self.best_value)
            && self.position.non_pawn_pieces(self.position.turn()).any()
            && !has_desperado(self.position)
    }

    /// Late-move pruning (LMP): after this many moves, a quiet one is seldom the best.
    #[inline(always)]
    fn late_move_pruning(&self) -> bool {
        let enough = (params::late_move_base() + self.depth * self.depth) >> i32::from(!self.improving);
        self.selectivity.accepts(self.move_count, enough)
    }

    /// Futility pruning: no quiet move that is searched to `depth` will make up the distance to alpha.
    #[inline(always)]
    fn futility(&mut self, depth: i32) -> bool {
        depth <= params::futility_depth() && self.is_futile(futility_margin(depth, 0))
    }

    /// Futility pruning of a capture, which adds its victim's value to the margin.
    #[inline(always)]
    fn capture_futility(&mut self, mv: Move, depth: i32) -> bool {
        let margin = params::noisy_futility_margin() * (depth + 1) + material_gain_value(self.position, mv);
        depth < params::noisy_futility_depth() && self.move_futility(mv, margin)
    }

    /// Futility pruning of a capture that fails SEE. It loses material, so its victim is not added to the margin.
    #[inline(always)]
    fn bad_capture_futility(&mut self, mv: Move) -> bool {
        self.depth < params::noisy_futility_depth()
            && self.move_futility(mv, params::bad_noisy_futility_margin() * self.depth)
    }

    /// Futility pruning of one move. Checks are spared; that test is the slower one, so it comes second.
    #[inline(always)]
    fn move_futility(&mut self, mv: Move, margin: i32) -> bool {
        self.static_eval.is_some_and(|eval| self.selectivity.accepts(self.alpha - eval, margin))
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

#[inline(always)]
fn futility_margin(depth: i32, history: i32) -> i32 {
    params::futility_margin()
        + params::futility_margin_per_depth() * depth
        + history * params::futility_history() / 1024
}

#[cfg(test)]
mod tests {
    use crate::chess::Position;
    use crate::search::Entry;
    use crate::search::node_args::{NodeArgs, NonPv};
    use crate::search::searcher::with_test_searcher;

    #[test]
    fn futility_pruning_does_not_pass_off_a_blunder_as_the_upper_bound() {
        let position: Position = "rnbqkbnr/ppp2ppp/8/3pp3/8/3PP3/PPP2PPP/RNBQKBNR w - - 0 1".parse().unwrap();
        with_test_searcher(&position, |searcher| {
            // As the TT move, the blunder is searched first, and then all the other moves are futile.
            let best_move = position.parse_move("d1g4").ok();
            searcher.store(
                &position,
                Entry { best_move, value: 0, bound: None, raw_eval: None, depth: 0, was_pv: false },
            );
            let eval = searcher.evaluate(&position);
            let Ok(bound) = searcher.search::<NonPv>(&position, NodeArgs::zero_window(eval + 600, 1, false))
            else {
                panic!("nothing stops the search");
            };
            assert!((eval..eval + 600).contains(&bound), "{bound} for {eval}");
        });
    }
}
