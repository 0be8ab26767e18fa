//! The mate solver behind `go mate` and `rookery solve`: depth-first proof-number search (df-pn), bounded by
//! the mate's length.
//!
//! Nothing is pruned, so no mate is missed. Proof numbers steer the effort to the lines with the fewest
//! defences, which means checks and other forcing moves.
//!
//! `plies` is always the number of plies left to mate in. It is odd when the attacker is to move.

mod expansion;
mod go_mate;
mod prover;
mod pv;
mod short_mates;

pub use prover::{MateProver, Stopped};
pub use short_mates::ShortMates;

use super::proof_numbers::{Child, ProofNumbers};
use super::proof_table::ProofTable;
use super::searcher::Searched;
use crate::chess::{Game, Move, Position};
use crate::eval::score::MAX_PLY;
use crate::platform::{Cpu, with_target_features};

/// The longest mate that can be asked for, in moves.
pub const MAX_MATE: u32 = MAX_PLY as u32 / 2 - 1;

/// Counts the solver's nodes, and aborts it at a limit.
trait Budget {
    fn nodes(&self) -> u64;
    fn count_node(&mut self);
    fn check(&mut self) -> Searched<()>;
}

/// One thread's df-pn search. Threads cooperate only through the table.
struct Solver<'a, C, B> {
    cpu: C,
    budget: &'a mut B,
    table: &'a ProofTable,
    /// For the positions that have occurred before the root.
    game: &'a Game,
    /// The moves that a node without a key is restricted to.
    root_moves: &'a [Move],
    thread: usize,
    /// The plies of the longest mate that the table is used for.
    horizon: usize,
    /// The node count at which to return with the root unsolved.
    pause_at: u64,
    /// By plies left, the attacker's last mating move. It often answers the next defence too.
    killers: [Option<Move>; MAX_PLY],
}

impl<C: Cpu, B: Budget> Solver<'_, C, B> {
    /// The plies of a mate in at most `plies`, if there is one. It need not be the shortest.
    fn prove(&mut self, position: &Position, plies: usize) -> Searched<Option<usize>> {
        let numbers = self.attempt(position, plies, u64::MAX)?;
        Ok(numbers.is_mate().then_some(numbers.distance.into()))
    }

    /// Works on a position until it is solved, or for about `nodes` nodes.
    fn attempt(&mut self, position: &Position, plies: usize, nodes: u64) -> Searched<ProofNumbers> {
        if plies == 0 {
            return Ok(if position.is_checkmate() {
                ProofNumbers::mate_in(0)
            } else {
                ProofNumbers::NO_MATE
            });
        }
        self.pause_at = self.budget.nodes().saturating_add(nodes);
        let key = self.table_key(position.key(), position.halfmove_clock());
        match self.table.probe(key, plies).filter(|known| known.reaches(ProofNumbers::SOLVED)) {
            Some(solved) => Ok(solved),
            None => self.search(position, Some(key), plies, ProofNumbers::SOLVED),
        }
    }

    /// Solves the position after `mv`, which has this `key`. `plies` are left before the move.
    #[inline(always)]
    fn solve_after(
        &mut self,
        position: &Position,
        mv: Move,
        key: u64,
        plies: usize,
    ) -> Searched<ProofNumbers> {
        let after = self.make_move(position, mv);
        self.search(&after, Some(key), plies - 1, ProofNumbers::SOLVED)
    }

    /// Searches a node until one of its numbers reaches `thresholds`. The root of `go mate` has no `key`,
    /// since `searchmoves` may make its result differ from the position's.
    fn search(
        &mut self,
        position: &Position,
        key: Option<u64>,
        plies: usize,
        thresholds: ProofNumbers,
    ) -> Searched<ProofNumbers> {
        with_target_features!(self.cpu, move || self.search_node(position, key, plies, thresholds))
    }

    #[inline(always)]
    fn search_node(
        &mut self,
        position: &Position,
        key: Option<u64>,
        plies: usize,
        thresholds: ProofNumbers,
    ) -> Searched<ProofNumbers> {
        self.budget.check()?;
        if let Some(key) = key.filter(|_| self.is_drawn(position)) {
            self.table.store(key, plies, ProofNumbers::NO_MATE, 0);
            return Ok(ProofNumbers::NO_MATE);
        }
        let (attacks, nodes_before) = (plies % 2 == 1, self.budget.nodes());
        let mut children = self.expand(position, key.is_none(), plies)?;
        loop {
            let numbers = if attacks {
                ProofNumbers::of_attacker(&children)
            } else {
                ProofNumbers::of_defender(&children, position.in_check())
            };
            if numbers.reaches(thresholds) || self.budget.nodes() >= self.pause_at {
                if attacks && numbers.is_mate() {
                    self.killers[plies] =
                        children.iter().find(|child| child.numbers.is_mate()).map(|child| child.mv);
                }
                key.inspect(|&key| self.table.store(key, plies, numbers, self.budget.nodes() - nodes_before));
                return Ok(numbers);
            }
            let (chosen, child_thresholds) = self.select(&children, attacks, numbers, thresholds);
            let child = &mut children[chosen];
            let after = self.make_move(position, child.mv);
            child.numbers = self.search(&after, Some(child.key), plies - 1, child_thresholds)?;
        }
    }

    /// The most-proving child, and its thresholds. The search stays in it until it is clearly harder than
    /// the second best, or until this node reaches its own thresholds.
    #[inline(always)]
    fn select(
        &self,
        children: &[Child],
        attacks: bool,
        numbers: ProofNumbers,
        thresholds: ProofNumbers,
    ) -> (usize, ProofNumbers) {
        let (mut chosen, mut best, mut second_best) = (0, u32::MAX, u32::MAX);
        for (index, child) in children.iter().enumerate() {
            let (own, _) = child.numbers.for_side(attacks);
            // Helper threads add up to half as noise, so that they search different children.
            let noise = (child.key.wrapping_mul(self.thread as u64) >> 60) as u32;
            let effort = if own == ProofNumbers::INFINITE { u32::MAX } else { own + own * noise / 32 };
            second_best = second_best.min(effort.max(best));
            if effort < best {
                (chosen, best) = (index, effort);
            }
        }
        let (own, other) = children[chosen].numbers.for_side(attacks);
        let ((own_threshold, other_threshold), (_, other_total)) =
            (thresholds.for_side(attacks), numbers.for_side(attacks));
        // The 1 + ε trick: staying a quarter longer saves switching back and forth between two children.
        let own_threshold = own_threshold.min(second_best.saturating_add(second_best / 4 + 1)).max(own + 1);
        let other_threshold = match other_threshold {
            ProofNumbers::INFINITE => ProofNumbers::INFINITE,
            finite => finite - other_total + other,
        };
        (chosen, ProofNumbers::of_side(attacks, own_threshold, other_threshold))
    }

    #[inline(always)]
    fn make_move(&mut self, position: &Position, mv: Move) -> Position {
        self.budget.count_node();
        position.after(mv)
    }

    /// A repetition within the search needs no test, since a shortest mate never repeats a position. So no
    /// result depends on the path, and the table can share them all.
    #[inline(always)]
    fn is_drawn(&self, position: &Position) -> bool {
        position.is_fifty_move_draw()
            || position.has_insufficient_material()
            || self.game.repetitions(position) >= 2
    }

    /// Includes the halfmove clock wherever the fifty-move rule could end a line.
    #[inline(always)]
    fn table_key(&self, zobrist_key: u64, halfmove_clock: u16) -> u64 {
        if usize::from(halfmove_clock) + self.horizon < 100 {
            return zobrist_key;
        }
        zobrist_key ^ (u64::from(halfmove_clock) + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }
}

/// The plies to the end of the longest line that a mate in `moves`, for or against the side to move, can have.
fn horizon(moves: u32) -> usize {
    2 * moves.min(MAX_MATE) as usize
}
