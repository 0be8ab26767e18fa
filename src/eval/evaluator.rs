//! One thread's incremental evaluation: the accumulators and caches that follow its search.

use std::sync::Arc;

use super::Evaluation;
use super::classical::{self, PawnCache, StyleDelta};
use super::evaluation::adjusted;
use super::nnue::Accumulators;
use crate::chess::Position;
use crate::platform::{Cpu, with_target_features};

pub struct Evaluator {
    evaluation: Evaluation,
    pawn_cache: PawnCache,
    /// If there is a network.
    accumulators: Option<Accumulators>,
    /// What the weights add to the network's value, if anything, with a cache of its own.
    style: Option<(Box<StyleDelta>, PawnCache)>,
}

impl Evaluator {
    pub fn new(evaluation: &Evaluation) -> Self {
        let style = evaluation.network.as_ref().and_then(|_| StyleDelta::new(evaluation.by_side()));
        Self {
            evaluation: evaluation.clone(),
            pawn_cache: PawnCache::default(),
            accumulators: evaluation.network.clone().map(Accumulators::new),
            style: style.map(|style| (Box::new(style), PawnCache::default())),
        }
    }

    /// Empties the accumulator stack for a new search, and keeps the caches if they suit `evaluation`.
    pub fn restart(&mut self, evaluation: &Evaluation) {
        let network = |evaluation: &Evaluation| evaluation.network.as_ref().map(Arc::as_ptr);
        if network(&self.evaluation) != network(evaluation) || self.evaluation.weights != evaluation.weights {
            *self = Self::new(evaluation);
        }
        self.evaluation.blur = evaluation.blur;
        self.reset();
    }

    pub fn reset(&mut self) {
        self.accumulators.iter_mut().for_each(Accumulators::reset);
    }

    /// Pushes a move on the accumulator stack. A null move is not pushed, since it changes no feature.
    #[inline(always)]
    pub fn push(&mut self, position: &Position, child: &Position) {
        match &mut self.accumulators {
            Some(accumulators) => accumulators.push(position),
            None => self.pawn_cache.prefetch(child),
        }
        if let Some((_, pawn_cache)) = &mut self.style {
            pawn_cache.prefetch(child);
        }
    }

    /// Starts loading the weights for the position after the pushed moves, which will probably be evaluated.
    #[inline(always)]
    pub fn prepare(&mut self, cpu: impl Cpu, position: &Position) {
        if let Some(accumulators) = &mut self.accumulators {
            accumulators.prepare(cpu.backend(), position);
        }
    }

    #[inline(always)]
    pub fn pop(&mut self) {
        if let Some(accumulators) = &mut self.accumulators {
            accumulators.pop();
        }
    }

    /// The value, for the side to move, of the position after the pushed moves.
    #[inline(always)]
    pub fn evaluate(&mut self, cpu: impl Cpu, position: &Position) -> i32 {
        with_target_features!(cpu, move || {
            let value = match &mut self.accumulators {
                Some(accumulators) if !classical::is_known_ending(position) => {
                    let value = accumulators.evaluate(cpu.backend(), position);
                    adjusted(position, value, self.style(cpu, position, value))
                }
                _ => self.classical(cpu, position),
            };
            self.evaluation.with_noise(position, value)
        })
    }

    #[inline(always)]
    fn classical(&mut self, cpu: impl Cpu, position: &Position) -> i32 {
        with_target_features!(cpu, || classical::evaluate_cached(
            position,
            self.evaluation.by_side(),
            &mut self.pawn_cache
        ))
    }

    #[inline(always)]
    fn style(&mut self, cpu: impl Cpu, position: &Position, value: i32) -> i32 {
        let Some((style, pawn_cache)) = &mut self.style else { return 0 };
        with_target_features!(cpu, || style.value(position, value, Some(pawn_cache)))
    }
}
