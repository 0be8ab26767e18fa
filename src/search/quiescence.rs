//! Quiescence search: captures and check evasions, until the position is quiet.

use super::move_picker::MovePicker;
use super::node::{material_gain_value, toward_beta};
use super::node_args::NodeKind;
use super::searcher::{Searched, Searcher};
use super::stalemate::is_plain_stalemate;
use super::tt_access::{legal_tt_move, tt_adjusted_eval};
use super::{Bound, Counter, Entry, params};
use crate::chess::{Position, Threats};
use crate::eval::score;
use crate::platform::{Cpu, with_target_features};

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn quiescence<K: NodeKind>(&mut self, position: &Position, alpha: i32, beta: i32) -> Searched {
        with_target_features!(self.cpu, move || self.quiescence_node::<K>(position, alpha, beta))
    }

    #[inline(always)]
    fn quiescence_node<K: NodeKind>(&mut self, position: &Position, mut alpha: i32, beta: i32) -> Searched {
        if let Some(value) = self.value_without_search::<K>(position, alpha, beta)? {
            return Ok(value);
        }
        let in_check = position.in_check();
        if !in_check && is_plain_stalemate(position) {
            return Ok(self.draw_value());
        }
        // Few of these probes find an evaluation, so the wait for the entry is spent on preparing one.
        if !in_check {
            self.prepare_evaluation(position);
        }
        let entry = self.probe(position);
        if !K::IS_PV
            && let Some(entry) = entry
            && self.counters.note(Counter::TtCutoff, entry.settles(beta))
        {
            return Ok(entry.value);
        }

        // Stand pat: a side that is not in check may decline every capture.
        let raw_eval = (!in_check).then(|| self.raw_eval(position, entry));
        let stand_pat = match raw_eval {
            Some(eval) => tt_adjusted_eval(self.corrected(position, eval), entry),
            None => score::mated_in(self.ply),
        };
        let stand_pat = stand_pat.max(self.experience_bound(position));
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let result = |best_move, value| {
            // The value is never exact, since so few moves were tried.
            let bound = Some(if value >= beta { Bound::Lower } else { Bound::Upper });
            Entry { best_move, value, bound, raw_eval, depth: 0, was_pv }
        };
        if stand_pat >= beta {
            let stand_pat = toward_beta(stand_pat, beta, 0);
            if entry.is_none() {
                self.store(position, result(None, stand_pat));
            }
            return Ok(stand_pat);
        }
        alpha = alpha.max(stand_pat);

        let (mut best_value, mut best_move, mut searched) = (stand_pat, None, 0);
        let tt_move = legal_tt_move(position, entry);
        let mut picker = if in_check {
            MovePicker::all(tt_move, Threats::of(position))
        } else {
            MovePicker::noisy(tt_move)
        };
        while let Some(mv) = self.pick(&mut picker, position) {
            if !score::is_loss(best_value) {
                if !mv.is_noisy() {
                    break;
                }
                // Delta pruning and a move-count limit, but for recaptures and checks.
                let futility_base = stand_pat + params::quiescence_futility_margin();
                let is_recapture = self.stack_before(0).previous_move.ends_on(mv.to());
                let futility_value = futility_base + material_gain_value(position, mv);
                let is_futile = !in_check && futility_value <= alpha;
                if (is_futile || searched >= params::quiescence_moves())
                    && !is_recapture
                    && !position.may_give_check(mv)
                {
                    best_value = if is_futile { best_value.max(futility_value) } else { best_value };
                    continue;
                }
                // SEE pruning. Far below alpha, even an equal exchange is no help.
                let must_win = !in_check && futility_base <= alpha;
                if !position.see_ge(mv, if must_win { 1 } else { -params::quiescence_see_margin() }) {
                    continue;
                }
            }
            searched += 1;
            let child = self.make_move(position, mv);
            let value = -self.quiescence::<K>(&child, -beta, -alpha)?;
            self.unmake_move();
            debug_assert!(value.abs() < score::INFINITE, "the value is {value}");

            best_value = best_value.max(value);
            if value > alpha {
                (alpha, best_move) = (value, Some(mv));
                if K::IS_PV {
                    self.update_pv(mv);
                }
                if value >= beta {
                    best_value = toward_beta(value, beta, 0);
                    break;
                }
            }
        }
        self.store(position, result(best_move, best_value));
        Ok(best_value)
    }
}
