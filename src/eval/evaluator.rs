//! One thread's means of computing an evaluation along the path of its search.

use std::sync::Arc;

use super::Evaluation;
use super::classical::{self, PawnCache, Weights};
use super::evaluation::tempered;
use super::nnue::Accumulators;
use crate::chess::{Move, Position};
use crate::platform::Cpu;

pub struct Evaluator {
    evaluation: Evaluation,
    pawn_cache: PawnCache,
    /// If there is a network.
    accumulators: Option<Accumulators>,
    /// The weights that the network stands in for, and their cache, if the evaluation has others.
    neutral: Option<(Arc<Weights>, PawnCache)>,
}

impl Evaluator {
    pub fn new(evaluation: &Evaluation) -> Self {
        let neutral = Weights::built_in();
        let has_style =
            evaluation.network.is_some() && evaluation.weights.iter().any(|weights| *weights != neutral);
        Self {
            evaluation: evaluation.clone(),
            pawn_cache: PawnCache::default(),
            accumulators: evaluation.network.clone().map(Accumulators::new),
            neutral: has_style.then(|| (neutral, PawnCache::default())),
        }
    }

    /// Starts a new path, and keeps the caches if they suit `evaluation`.
    pub fn restart(&mut self, evaluation: &Evaluation) {
        let network = |evaluation: &Evaluation| evaluation.network.as_ref().map(Arc::as_ptr);
        if network(&self.evaluation) != network(evaluation) || self.evaluation.weights != evaluation.weights {
            *self = Self::new(evaluation);
        }
        self.evaluation.blur = evaluation.blur;
        self.forget_path();
    }

    pub fn forget_path(&mut self) {
        self.accumulators.iter_mut().for_each(Accumulators::restart);
    }

    /// Adds a move to the path. Null moves are not part of it.
    #[inline(always)]
    pub fn push(&mut self, position: &Position, mv: Move, child: &Position) {
        if let Some(accumulators) = &mut self.accumulators {
            accumulators.push(position, mv);
        }
        if self.accumulators.is_none() || self.neutral.is_some() {
            self.pawn_cache.prefetch(child);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(accumulators) = &mut self.accumulators {
            accumulators.pop();
        }
    }

    /// The value, for the side to move, of the position at the end of the path.
    #[inline(never)]
    pub fn evaluate(&mut self, cpu: impl Cpu, position: &Position) -> i32 {
        cpu.vectorised(
            #[inline(always)]
            move |cpu| self.value(cpu, position),
        )
    }

    #[inline(always)]
    fn value(&mut self, cpu: impl Cpu, position: &Position) -> i32 {
        let value = match self.accumulators.as_mut().filter(|_| !classical::is_known_ending(position)) {
            Some(accumulators) => {
                tempered(position, accumulators.evaluate(cpu, position), self.style(cpu, position))
            }
            None => out_of_line(
                cpu,
                #[inline(always)]
                || classical::evaluate_cached(position, self.evaluation.by_side(), &mut self.pawn_cache),
            ),
        };
        self.evaluation.finished(position, value)
    }

    #[inline(always)]
    fn style(&mut self, cpu: impl Cpu, position: &Position) -> i32 {
        let Some((neutral, neutral_cache)) = &mut self.neutral else { return 0 };
        let (weights, caches) =
            ([self.evaluation.by_side(), [&**neutral; 2]], [&mut self.pawn_cache, neutral_cache]);
        out_of_line(
            cpu,
            #[inline(always)]
            || classical::difference(position, weights, caches),
        )
    }
}

/// Keeps the classical evaluation's code out of the network's way.
#[inline(never)]
fn out_of_line(cpu: impl Cpu, work: impl FnOnce() -> i32) -> i32 {
    cpu.tuned(work)
}
