//! The search beyond the horizon: captures and answers to check, until the position is quiet.

use super::node::{NodeKind, answers, best_guess, legal_hash_move};
use super::picker::Picker;
use super::searcher::{Searched, Searcher};
use super::{Bound, Counter, Entry, params};
use crate::chess::{Move, Position};
use crate::eval::score;
use crate::platform::Cpu;

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn quiescence<K: NodeKind>(&mut self, position: &Position, alpha: i32, beta: i32) -> Searched {
        self.cpu.tuned(
            #[inline(always)]
            move || self.quiescence_node::<K>(position, alpha, beta),
        )
    }

    #[inline(always)]
    fn quiescence_node<K: NodeKind>(&mut self, position: &Position, mut alpha: i32, beta: i32) -> Searched {
        if let Some(value) = self.value_without_search::<K>(position)? {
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
        let standing = match raw_eval {
            Some(eval) => best_guess(self.corrected(position, eval), entry),
            None => score::mated_in(self.ply),
        };
        let standing = standing.max(self.floor(position));
        let was_pv = entry.is_some_and(|entry| entry.was_pv);
        let result = |best_move, value| {
            // Never exact, since so few moves were tried.
            let bound = Some(if value >= beta { Bound::Lower } else { Bound::Upper });
            Entry { best_move, value, bound, raw_eval, depth: 0, was_pv }
        };
        if standing >= beta {
            if entry.is_none() {
                self.store(position, result(None, standing));
            }
            return Ok(standing);
        }
        alpha = alpha.max(standing);

        let (mut best_value, mut best_move, mut searched) = (standing, None, 0);
        let mut picker = Picker::new(legal_hash_move(position, entry), in_check);
        while let Some(mv) = self.pick(&mut picker, position) {
            if !score::is_loss(best_value) {
                if searched >= params::quiescence_moves() || !mv.is_noisy() {
                    break;
                }
                if !is_promising(position, mv, (!in_check).then_some(alpha - standing)) {
                    continue;
                }
            }
            searched += 1;
            let child = self.enter(position, mv);
            let value = -self.quiescence::<K>(&child, -beta, -alpha)?;
            self.leave();

            best_value = best_value.max(value);
            if value > alpha {
                (alpha, best_move) = (value, Some(mv));
                if K::IS_PV {
                    self.extend_line(mv);
                }
                if value >= beta {
                    break;
                }
            }
        }
        self.store(position, result(best_move, best_value));
        Ok(best_value)
    }
}

/// Whether a capture does not lose material, and wins some if the side is well `behind` alpha.
#[inline(always)]
fn is_promising(position: &Position, mv: Move, behind: Option<i32>) -> bool {
    let must_win = behind.is_some_and(|behind| behind >= params::quiescence_futility_margin());
    position.exchange_wins(mv, if must_win { 1 } else { -params::quiescence_exchange_margin() })
}
