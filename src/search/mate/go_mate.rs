//! `go mate`: how the solver shares a search with iterative deepening.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

use super::{Budget, Solver, horizon};
use crate::chess::Move;
use crate::eval::score::{self, MAX_PLY};
use crate::platform::Cpu;
use crate::search::deepening_state::Deepening;
use crate::search::proof_numbers::ProofNumbers;
use crate::search::proof_table::ProofTable;
use crate::search::root_move::leading_lines;
use crate::search::searcher::{Searched, Searcher};
use crate::search::{Line, params};

/// The solver's first turn is as long as if the iterations had used this many nodes.
const MIN_ITERATION_NODES: u64 = 1000;
const FIRST_KEY_TURN_NODES: u64 = 10_000;

enum Solution {
    /// A mate for either side.
    Mate(Line),
    NoMate,
    /// The turn's nodes are used up. The next turn goes on from what is in the table.
    Unfinished,
}

impl<C: Cpu> Budget for Searcher<'_, C> {
    #[inline(always)]
    fn nodes(&self) -> u64 {
        self.nodes
    }

    #[inline(always)]
    fn count_node(&mut self) {
        self.nodes += 1;
    }

    #[inline(always)]
    fn check(&mut self) -> Searched<()> {
        self.check_limits()
    }
}

impl<'a, C: Cpu> Deepening<'a, C> {
    /// Under `go mate`, the main thread alternates between iterations and the solver, since each finds mates
    /// that the other is slow to find. The other threads only solve.
    pub fn let_solver_work(&mut self) -> Searched<()> {
        let job = self.searcher.job;
        let (Some(table), Some(moves)) = (&job.proofs, job.parameters.limits.mate) else { return Ok(()) };
        if !self.has_found_mate_in(moves) {
            match self.take_solver_turn(table, moves)? {
                Solution::Mate(line) if line.value > 0 => self.add_key(line),
                Solution::Mate(line) => return self.solve_every_defence(table, moves, line),
                Solution::NoMate => job.progress.mate_refuted.store(true, Relaxed),
                Solution::Unfinished => {}
            }
        }
        if self.has_found_mate_in(moves) && self.result.best().value > 0 {
            self.find_more_keys(table, moves)?;
        }
        Ok(())
    }

    fn take_solver_turn(&mut self, table: &'a ProofTable, moves: u32) -> Searched<Solution> {
        let (root, nodes_before) = (self.searcher.job.parameters.game.position(), self.searcher.nodes);
        let iteration_nodes = (nodes_before - self.solver_nodes).max(MIN_ITERATION_NODES);
        let turn = (iteration_nodes * params::mate_solver_share() as u64).saturating_sub(self.solver_nodes);
        let has_other_work = self.searcher.thread == 0 && (self.result.depth as usize) < MAX_PLY - 1;
        let mut solver = self.solver(table, moves);
        if has_other_work {
            solver.pause_at = nodes_before + turn;
        }
        let mut solution = Solution::NoMate;
        // First a mate by the side to move, and then one against it.
        for plies in solver.horizon.saturating_sub(1).max(1)..=solver.horizon {
            let numbers = solver.search(root, None, plies, ProofNumbers::SOLVED)?;
            if !numbers.is_no_mate() {
                let line = if numbers.is_mate() { solver.pv(root, true, plies)? } else { None };
                solution = line.map_or(Solution::Unfinished, Solution::Mate);
                break;
            }
        }
        self.solver_nodes += self.searcher.nodes - nodes_before;
        Ok(solution)
    }

    /// With MultiPV, solves the other root moves until every line mates or no move is left. The moves take
    /// ever longer turns, so that one that is hard to refute does not hide an easy key.
    fn find_more_keys(&mut self, table: &'a ProofTable, moves: u32) -> Searched<()> {
        let (root, plies) = (self.searcher.job.parameters.game.position(), horizon(moves) - 2);
        let is_key = |line: &Line| line.value >= score::mate_in(horizon(moves));
        let others =
            self.moves.iter().filter(|root_move| !root_move.shortest_mate.as_ref().is_some_and(is_key));
        let mut turns: VecDeque<_> = others.map(|root_move| (root_move.mv, FIRST_KEY_TURN_NODES)).collect();
        while !self.result.lines.iter().all(is_key)
            && let Some((mv, nodes)) = turns.pop_front()
        {
            let numbers = self.solver(table, moves).attempt(&root.after(mv), plies, nodes)?;
            if !numbers.reaches(ProofNumbers::SOLVED) {
                turns.push_back((mv, nodes.saturating_mul(2)));
            } else if let Some(line) = self.solve_move(table, moves, mv, plies)? {
                self.add_key(line);
            }
        }
        Ok(())
    }

    pub fn add_key(&mut self, line: Line) {
        if let Some(root_move) = self.moves.iter_mut().find(|root_move| root_move.mv == line.moves[0]) {
            root_move.take_line(line);
        }
        self.rank_moves();
        self.result.lines = leading_lines(&self.moves, self.width);
        self.announce_result();
    }

    /// The side to move is mated, as `longest` shows. MultiPV needs a line for other moves too, and later
    /// searches need one for every move, or they could take a mate that they miss for a defence.
    fn solve_every_defence(&mut self, table: &'a ProofTable, moves: u32, longest: Line) -> Searched<()> {
        let job = self.searcher.job;
        if self.width == 1 {
            self.result.lines = vec![longest.clone()];
            self.announce_result();
        }
        let (first, plies) = (longest.moves[0], longest.moves.len());
        let mut lines = vec![longest];
        for &mv in job.root_moves.iter().filter(|&&mv| mv != first) {
            let Some(line) = self.solve_move(table, moves, mv, plies - 1)? else { return Ok(()) };
            lines.push(line);
        }
        lines.sort_by_key(|line| Reverse(line.value));
        if self.width > 1 {
            self.result.lines = lines[..self.width].to_vec();
            self.announce_result();
        }
        *job.progress.mated_lines.lock() = lines;
        Ok(())
    }

    /// The line of a mate that comes at most `plies` after the root move `mv`.
    fn solve_move(
        &mut self,
        table: &'a ProofTable,
        moves: u32,
        mv: Move,
        plies: usize,
    ) -> Searched<Option<Line>> {
        let after = self.searcher.job.parameters.game.position().after(mv);
        let mut solver = self.solver(table, moves);
        let Some(distance) = solver.prove(&after, plies)? else { return Ok(None) };
        Ok(solver.pv(&after, false, distance)?.map(|line| line.with_first_move(mv)))
    }

    pub(super) fn solver<'s>(
        &'s mut self,
        table: &'s ProofTable,
        moves: u32,
    ) -> Solver<'s, C, Searcher<'a, C>> {
        let job = self.searcher.job;
        Solver {
            cpu: self.searcher.cpu,
            thread: self.searcher.thread,
            budget: &mut self.searcher,
            table,
            game: &job.parameters.game,
            root_moves: &job.root_moves,
            horizon: horizon(moves),
            pause_at: u64::MAX,
            killers: [None; _],
        }
    }
}
