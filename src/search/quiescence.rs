//! The search beyond the horizon: captures and answers to check, until the position is quiet.

use super::node::{answers, best_guess, legal_hash_move, toward_beta, worth_of_gain};
use super::node_args::NodeKind;
use super::picker::Picker;
use super::searcher::{Searched, Searcher};
use super::{Bound, Counter, Entry, params};
use crate::chess::{Position, Threats};
use crate::eval::score;
use crate::platform::Cpu;

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn quiescence<K: NodeKind>(&mut self, position: &Position, alpha: i32, beta: i32) -> Searched {
        self.cpu.with_target_features(
            #[inline(always)]
            move || self.quiescence_node::<K>(position, alpha, beta),
        )
    }

    #[inline(always)]
    fn quiescence_node<K: NodeKind>(&mut self, position: &Position, mut alpha: i32, beta: i32) -> Searched {
        if let Some(value) = self.value_without_search::<K>(position, beta)? {
            return Ok(value);
        }
        let entry = self.probe(position);
        if !K::IS_PV
            && let Some(entry) = entry
            && self.counters.note(Counter::HashCutoff, answers(entry, position, 0, beta))
        {
            return Ok(entry.value);
        }

        // A side that is not in check may decline every capture and stand on its evaluation.
        let in_check = position.in_check();
        let raw_eval = (!in_check).then(|| self.raw_eval(position, entry));
        let stand_pat = match raw_eval {
            Some(eval) => best_guess(self.corrected(position, eval), entry),
            None => score::mated_in(self.ply),
        };
        let stand_pat = stand_pat.max(self.floor(position));
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let result = |best_move, value| {
            // Never exact, since so few moves were tried.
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
        let hash_move = legal_hash_move(position, entry);
        let mut picker =
            if in_check { Picker::all(hash_move, Threats::of(position)) } else { Picker::noisy(hash_move) };
        while let Some(mv) = self.pick(&mut picker, position) {
            if !score::is_loss(best_value) {
                if !mv.is_noisy() {
                    break;
                }
                let hope = stand_pat + params::quiescence_futility_margin();
                let is_ordinary =
                    || !self.frame_before(0).previous_move.ends_on(mv.to()) && !position.may_give_check(mv);
                let most = hope + worth_of_gain(position, mv);
                let is_futile = !in_check && most <= alpha;
                if (is_futile || searched >= params::quiescence_moves()) && is_ordinary() {
                    best_value = if is_futile { best_value.max(most) } else { best_value };
                    continue;
                }
                // Well behind alpha, an even exchange is no help.
                let must_win = !in_check && hope <= alpha;
                if !position.see_ge(mv, if must_win { 1 } else { -params::quiescence_exchange_margin() }) {
                    continue;
                }
            }
            searched += 1;
            let child = self.make_move(position, mv);
            let value = -self.quiescence::<K>(&child, -beta, -alpha)?;
            self.unmake_move();

            best_value = best_value.max(value);
            if value > alpha {
                (alpha, best_move) = (value, Some(mv));
                if K::IS_PV {
                    self.extend_line(mv);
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
