//! A search of two plies, for the thousands of moves a second that the real one could not even be set up for.

use std::cmp::Reverse;

use rand::prelude::*;

use crate::chess::{Move, MoveList, Position, stage};
use crate::eval::Evaluator;
use crate::eval::score::{DRAW, INFINITE, MATE};
use crate::platform::Cpu;

/// The moves that look best after one ply and get a second.
const CANDIDATES: usize = 3;
/// The most that chance adds to a candidate's value.
const NOISE: i32 = 16;
/// Captures and checks end here.
const DEEPEST: i32 = -8;

pub struct Glance<'a, C> {
    cpu: C,
    evaluator: &'a mut Evaluator,
    /// The best answer to the last candidate, which often refutes the next.
    best_answer: Option<Move>,
}

impl<'a, C: Cpu> Glance<'a, C> {
    pub fn new(cpu: C, evaluator: &'a mut Evaluator) -> Self {
        Self { cpu, evaluator, best_answer: None }
    }

    /// The best move but for the `banned` ones, and its value.
    pub fn best_move(
        &mut self,
        position: &Position,
        banned: &[Move],
        rng: &mut impl Rng,
    ) -> Option<(Move, i32)> {
        self.evaluator.forget_path();
        // Every move's sums can then follow from these.
        self.evaluator.evaluate(self.cpu, position);
        let mut candidates: Vec<(Move, i32)> = Vec::with_capacity(CANDIDATES + 1);
        for &mv in &position.legal_move_list() {
            if banned.contains(&mv) || (candidates.len() == CANDIDATES && !position.see_ge(mv, 0)) {
                continue;
            }
            let bar = candidates.get(CANDIDATES - 1).map_or(-INFINITE, |&(_, value)| value);
            let value = self.value_of(position, mv, bar, INFINITE, 0);
            if value > bar {
                candidates.insert(candidates.partition_point(|&(_, other)| other >= value), (mv, value));
                candidates.truncate(CANDIDATES);
            }
        }
        candidates.into_iter().fold(None, |best, (mv, _)| {
            let (bar, noise) = (best.map_or(-INFINITE, |(_, value)| value), rng.random_range(0..NOISE));
            let value = self.value_of(position, mv, bar - noise, INFINITE, 1) + noise;
            if value > bar { Some((mv, value)) } else { best }
        })
    }

    /// The value of a move, with `depth` plies after it in which quiet moves are tried too.
    #[inline(never)]
    fn value_of(&mut self, position: &Position, mv: Move, alpha: i32, beta: i32, depth: i32) -> i32 {
        self.cpu.with_target_features(
            #[inline(always)]
            || {
                let child = position.after(mv);
                self.evaluator.push(position, mv, &child);
                let value = -self.search(&child, -beta, -alpha, depth);
                self.evaluator.pop();
                value
            },
        )
    }

    #[inline(always)]
    fn search(&mut self, position: &Position, alpha: i32, beta: i32, depth: i32) -> i32 {
        let must_move = (depth > 0 || position.in_check()) && depth > DEEPEST;
        let mut best = if must_move { -MATE } else { self.evaluator.evaluate(self.cpu, position) };
        if best >= beta || depth <= DEEPEST {
            return best;
        }
        let mut moves = MoveList::new();
        position.generate::<{ stage::NOISY }>(&mut moves);
        moves.sort_unstable_by_key(|&mv| Reverse(position.material_gain(mv)));
        if must_move {
            position.generate::<{ stage::QUIET }>(&mut moves);
        }
        if moves.is_empty() && must_move && !position.in_check() {
            return DRAW;
        }
        if depth > 0
            && let Some(place) = moves.iter().position(|&mv| Some(mv) == self.best_answer)
        {
            moves.swap(0, place);
        }
        for &mv in &moves {
            if best == -MATE || position.in_check() || position.see_ge(mv, 0) {
                let value = self.value_of(position, mv, alpha.max(best), beta, depth - 1);
                if depth > 0 && value > best {
                    self.best_answer = Some(mv);
                }
                best = best.max(value);
                if best >= beta {
                    break;
                }
            }
        }
        best
    }
}
