//! What a node's result updates: the histories, the correction history and the transposition table.

use arrayvec::ArrayVec;

use super::history::{Capture, Quiet};
use super::node_args::NodeKind;
use super::node_state::{Node, when};
use super::searcher::Searcher;
use super::tt_access::legal_tt_move;
use super::{Bound, Entry, params};
use crate::chess::{Move, Position, Threats};
use crate::eval::score;
use crate::platform::Cpu;

/// A node's first moves, which move ordering expected to be good.
const EARLY_MOVES: i32 = 3;
const EASY_CUTOFF_DEPTH: i32 = 2;

/// The moves that a node searched without raising alpha.
pub type SearchedMoves = ArrayVec<Move, 48>;

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn history_score(&self, node: &Node, mv: Move) -> i32 {
        if mv.is_noisy() {
            self.histories.capture_score(node.position, mv)
        } else {
            self.histories.quiet_score(Quiet::new(node.position, &node.threats, mv), node.previous_moves)
        }
    }

    /// Gives a node's best move a bonus, and the other searched moves a malus.
    #[inline(always)]
    pub fn update_histories(&mut self, node: &Node, best: Move, tried: &SearchedMoves) {
        let bonus = bonus(node.depth)
            + when(Some(best) == node.tt_move, params::history_bonus_if_tt_move())
            + when(
                node.static_eval.is_some_and(|eval| eval < node.alpha),
                params::history_bonus_if_unexpected(),
            );
        // A shallow cutoff by the first quiet move is too easy to say anything about it.
        if node.depth > EASY_CUTOFF_DEPTH || !tried.is_empty() || best.is_noisy() {
            self.update_history(node, best, bonus);
        }
        let mut malus = malus(node.depth);
        for &mv in tried {
            // That a capture was best says nothing against the quiet moves.
            if mv.is_noisy() || !best.is_noisy() {
                self.update_history(node, mv, -malus);
                // Later moves were searched less deeply, so their failure says less.
                malus = malus * params::malus_decay_percent() / 100;
            }
        }
    }

    /// On a TT cutoff that fails high, a quiet TT move gets a bonus, and the opponent's last move a malus if it was
    /// among the first in its node.
    #[inline(always)]
    pub fn update_history_on_tt_cutoff(&mut self, position: &Position, entry: Entry, depth: i32) {
        let share = |amount: i32| amount * params::tt_cutoff_bonus_percent() / 100;
        if let Some(mv) = legal_tt_move(position, Some(entry)).filter(|mv| !mv.is_noisy()) {
            let quiet = Quiet::new(position, &Threats::of(position), mv);
            self.histories.update_quiet(quiet, self.previous_moves(), share(bonus(depth)));
        }
        let top = *self.stack_top();
        if let Some(quiet) = top.previous_quiet.filter(|_| top.previous_move_count <= EARLY_MOVES) {
            self.histories.update_continuations(
                quiet,
                self.previous_moves_before(1),
                -share(malus(depth + 1)),
            );
        }
    }

    /// A fail low earns the opponent's last move a bonus, which is larger if the fail low was unexpected.
    #[inline(always)]
    pub fn reward_previous_move<K: NodeKind>(&mut self, node: &Node) {
        let entry = *self.stack_top();
        if let Some(capture) = entry.previous_capture {
            self.histories.update_capture(capture, params::previous_capture_bonus());
        }
        let Some(quiet) = entry.previous_quiet else { return };
        let surprises = i32::from(K::IS_PV || node.cut_node)
            + i32::from(entry.previous_move_count > params::late_previous_move_count())
            + i32::from(node.static_eval > Some(node.best_value + params::unexpected_fail_low_margin()));
        let bonus = bonus(node.depth) * surprises * params::previous_move_bonus_percent() / 100;
        self.histories.update_quiet(quiet, self.previous_moves_before(1), bonus);
    }

    /// A quiet move that raised its side's static evaluation gets a bonus, since it is likely to do so elsewhere.
    #[inline(always)]
    pub fn update_history_by_eval(&mut self) {
        if let (Some(quiet), Some(swing)) = (self.stack_top().previous_quiet, self.eval_swing()) {
            let gain = (params::usual_swing() - swing).clamp(-params::swing_limit(), params::swing_limit());
            self.histories.update_butterfly(quiet, gain * params::swing_history_weight());
        }
    }

    /// Updates the continuation history of the move just made by the `value` of its LMR re-search.
    #[inline(always)]
    pub fn update_history_after_research(&mut self, node: &Node, value: i32) {
        if let Some(quiet) = self.stack_top().previous_quiet {
            let bonus = if value > node.alpha { bonus(node.depth) } else { -malus(node.depth) };
            self.histories.update_continuations(
                quiet,
                node.previous_moves,
                bonus * params::research_bonus_percent() / 100,
            );
        }
    }

    #[inline(always)]
    fn update_history(&mut self, node: &Node, mv: Move, bonus: i32) {
        if mv.is_noisy() {
            self.histories.update_capture(Capture::new(node.position, mv), bonus);
        } else {
            self.histories.update_quiet(
                Quiet::new(node.position, &node.threats, mv),
                node.previous_moves,
                bonus,
            );
        }
    }

    #[inline(always)]
    pub fn store_result(&mut self, node: &Node, bound: Bound) {
        let (value, best_move) = (node.best_value, node.best_move);
        self.store(node.position, node.entry_for(best_move, value, bound));
        // A capture's gain is no error of the static evaluation, so it does not go into the correction history.
        if let Some(static_eval) = node.static_eval
            && bound.settles(value, static_eval)
            && !best_move.is_some_and(Move::is_noisy)
            && !score::is_decisive(value)
        {
            self.corrections.learn(node.position, node.previous_moves, value - static_eval, node.depth);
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
