//! The shallow search that plays rollouts. The main search costs too much to start for every move.

use std::cmp::Reverse;

use arrayvec::ArrayVec;
use clap::ValueEnum;
use rand::prelude::*;
use rookery::internal::chess::{MAX_MOVES, MoveList, Threats, stage};
use rookery::internal::eval::Evaluator;
use rookery::internal::eval::score::{DRAW, INFINITE, MATE};
use rookery::internal::platform::{Cpu, with_target_features};
use rookery::{Move, Position};
use serde::{Deserialize, Serialize};

/// The moves that look best after one ply and may get a second.
const CANDIDATES: usize = 3;
/// A candidate gets a random bonus below this, which varies the games.
const NOISE: u32 = 16;
/// Quiescence ends at this depth.
const MIN_DEPTH: i32 = -8;
/// The moves that the narrow player searches, unless they all fall this far below the static evaluation.
const NARROW_MOVES: usize = 5;
const NARROW_MARGIN: i32 = 100;
/// The limit on a move's recorded gain. Noise of the same range lets every move be tried now and then.
const MAX_GAIN: i32 = 32;

/// How much search a move gets. Each ply is followed by quiescence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Effort {
    /// One ply, on the few moves that gained most when they were last tried
    Narrow,
    /// One ply on every move, and a second on the best three
    TwoPly,
}

pub struct Player<'a, C> {
    cpu: C,
    evaluator: &'a mut Evaluator,
    pub effort: Effort,
    /// The killer move: the best answer to the last candidate, which often refutes the next.
    killer: Option<Move>,
    /// By side, origin and destination: how far the move last raised the evaluation.
    gains: [[[i8; 64]; 64]; 2],
    /// A sample of the positions that have been evaluated, for the caller to take.
    pub leaves: Vec<Position>,
    /// A position is in that sample if its key is below this.
    leaf_limit: u64,
}

impl<'a, C: Cpu> Player<'a, C> {
    pub fn new(cpu: C, evaluator: &'a mut Evaluator, effort: Effort, leaf_share: f64) -> Self {
        let leaf_limit = (leaf_share * u64::MAX as f64) as u64;
        Self {
            cpu,
            evaluator,
            effort,
            leaves: Vec::new(),
            leaf_limit,
            killer: None,
            gains: [[[MAX_GAIN as i8 / 2; 64]; 64]; 2],
        }
    }

    /// The best move but for the `banned` ones, and its value.
    pub fn best_move(
        &mut self,
        position: &Position,
        banned: &[Move],
        rng: &mut impl Rng,
    ) -> Option<(Move, i32)> {
        self.evaluator.reset();
        // This also computes the accumulators that every move's are updated from.
        let static_eval = self.evaluator.evaluate(self.cpu, position);
        with_target_features!(self.cpu, || {
            let mut moves = MoveList::new();
            position.generate::<{ stage::ALL }>(&mut moves);
            if !banned.is_empty() {
                moves.retain(|mv| !banned.contains(mv));
            }
            match self.effort {
                Effort::Narrow => self.narrow_search(position, &moves, static_eval, rng),
                Effort::TwoPly => self.two_ply_search(position, &moves, rng),
            }
        })
    }

    #[inline(always)]
    fn narrow_search(
        &mut self,
        position: &Position,
        moves: &[Move],
        static_eval: i32,
        rng: &mut impl Rng,
    ) -> Option<(Move, i32)> {
        let (threats, salt) = (Threats::of(position), rng.next_u32() | 1);
        let mut ranked = ArrayVec::<_, MAX_MOVES>::new();
        for (index, &mv) in (0..).zip(moves) {
            let is_urgent = mv.is_noisy() || threats.to(position.moved_piece(mv).kind).contains(mv.from());
            let gain = if is_urgent { 2 * MAX_GAIN } else { i32::from(*self.gain(position, mv)) };
            // A multiplicative hash, from 0 to 63, is much cheaper than a random number for each move.
            let noise = salt.wrapping_mul(index as u32 + 1) >> 26;
            ranked.push((gain + noise as i32) << 16 | index);
        }
        let (mut best, mut best_value, mut searched) = (None, -INFINITE, 0);
        while searched < NARROW_MOVES || best_value < static_eval - NARROW_MARGIN {
            let first = ranked.iter().fold(i32::MIN, |first, &rank| first.max(rank));
            if first == i32::MIN {
                break;
            }
            let index = usize::from(first as u16);
            ranked[index] = i32::MIN;
            let mv = moves[index];
            if best.is_some() && !position.see_ge(mv, 0) {
                continue;
            }
            searched += 1;
            let value = self.search_move(position, mv, best_value, INFINITE, 0);
            *self.gain(position, mv) = (value - static_eval).clamp(-MAX_GAIN, MAX_GAIN) as i8;
            if value > best_value {
                (best, best_value) = (Some(mv), value);
            }
        }
        Some((best?, best_value))
    }

    #[inline(always)]
    fn gain(&mut self, position: &Position, mv: Move) -> &mut i8 {
        &mut self.gains[position.turn().index()][mv.from().index()][mv.to().index()]
    }

    #[inline(always)]
    fn two_ply_search(
        &mut self,
        position: &Position,
        moves: &[Move],
        rng: &mut impl Rng,
    ) -> Option<(Move, i32)> {
        let mut candidates = ArrayVec::<(Move, i32), { CANDIDATES + 1 }>::new();
        for &mv in moves {
            if candidates.len() == CANDIDATES && !position.see_ge(mv, 0) {
                continue;
            }
            let alpha = candidates.get(CANDIDATES - 1).map_or(-INFINITE, |&(_, value)| value);
            let value = self.search_move(position, mv, alpha, INFINITE, 0);
            if value > alpha {
                candidates.insert(candidates.partition_point(|&(_, other)| other >= value), (mv, value));
                candidates.truncate(CANDIDATES);
            }
        }
        candidates.into_iter().fold(None, |best, (mv, _)| {
            let (alpha, noise) =
                (best.map_or(-INFINITE, |(_, value)| value), (rng.next_u32() % NOISE) as i32);
            let value = self.search_move(position, mv, alpha - noise, INFINITE, 1) + noise;
            if value > alpha { Some((mv, value)) } else { best }
        })
    }

    /// The value of a move, with `depth` full-width plies after it.
    #[inline(always)]
    fn search_move(&mut self, position: &Position, mv: Move, alpha: i32, beta: i32, depth: i32) -> i32 {
        with_target_features!(self.cpu, || {
            let child = position.after(mv);
            self.evaluator.push(position, &child);
            let value = -self.alpha_beta(&child, -beta, -alpha, depth);
            self.evaluator.pop();
            value
        })
    }

    #[inline(always)]
    fn evaluate_leaf(&mut self, position: &Position) -> i32 {
        if position.key() < self.leaf_limit && !position.in_check() {
            self.leaves.push(position.with_halfmove_clock_reset());
        }
        self.evaluator.evaluate(self.cpu, position)
    }

    #[inline(always)]
    fn alpha_beta(&mut self, position: &Position, alpha: i32, beta: i32, depth: i32) -> i32 {
        let must_move = (depth > 0 || position.in_check()) && depth > MIN_DEPTH;
        let mut best = if must_move { -MATE } else { self.evaluate_leaf(position) };
        if best >= beta || depth <= MIN_DEPTH {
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
            && let Some(place) = moves.iter().position(|&mv| Some(mv) == self.killer)
        {
            moves.swap(0, place);
        }
        // To save time, the narrow player leaves even exchanges to the next move.
        let see_threshold = i32::from(self.effort == Effort::Narrow);
        for &mv in &moves {
            if best == -MATE || position.in_check() || position.see_ge(mv, see_threshold) {
                let value = self.search_move(position, mv, alpha.max(best), beta, depth - 1);
                if depth > 0 && value > best {
                    self.killer = Some(mv);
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
