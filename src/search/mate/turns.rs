//! How the solver shares a search with the iterations.

use std::sync::atomic::Ordering::Relaxed;

use super::{Solution, Solver};
use crate::eval::score::MAX_PLY;
use crate::platform::Cpu;
use crate::search::deepening::{Deepening, leading_lines};
use crate::search::params;
use crate::search::searcher::Searched;

/// The solver's first turn is as if the iterations had used this many nodes.
const LEAST_SOLVER_TURN: u64 = 1000;

impl<C: Cpu> Deepening<'_, C> {
    /// When a mate is asked for, the main thread takes turns between iterations and the solver, since each
    /// finds mates that the other is slow to. The other threads only solve.
    pub fn let_solver_work(&mut self) -> Searched<()> {
        let job = self.searcher.job;
        let (Some(proofs), Some(moves)) = (&job.proofs, job.request.limits.mate) else { return Ok(()) };
        if self.has_found_mate_in(moves) {
            return Ok(());
        }
        let nodes_before = self.searcher.nodes;
        let owed =
            (nodes_before - self.solver_nodes).max(LEAST_SOLVER_TURN) * params::mate_solver_share() as u64;
        let has_other_work = self.searcher.thread == 0 && (self.result.depth as usize) < MAX_PLY - 1;
        let turn = if has_other_work { owed.saturating_sub(self.solver_nodes) } else { u64::MAX };
        let solution = Solver::solve(&mut self.searcher, proofs, moves, turn)?;
        self.solver_nodes += self.searcher.nodes - nodes_before;
        match solution {
            Solution::Mate(line) if line.value > 0 => {
                let mating = self.moves.iter_mut().find(|root_move| root_move.mv == line.moves[0]);
                mating.into_iter().for_each(|root_move| root_move.take_line(line.clone()));
                self.rank_moves();
                self.result.lines = leading_lines(&self.moves, self.width);
            }
            // The other lines of a block would need their own proofs, which the iterations will bring.
            Solution::Mate(line) if self.width == 1 => self.result.lines = vec![line],
            Solution::NoMate => {
                job.mate_refuted.store(true, Relaxed);
                return Ok(());
            }
            Solution::Mate(_) | Solution::Unfinished => return Ok(()),
        }
        self.announce_result();
        Ok(())
    }
}
