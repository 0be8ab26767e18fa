//! Short mates in analysis. Pruning can hide a mate with quiet moves for twenty plies, so the solver looks too.

use crate::platform::Cpu;
use crate::search::deepening_state::Deepening;
use crate::search::proof_numbers::ProofNumbers;
use crate::search::proof_table::ProofTable;
use crate::search::searcher::Searched;

/// The longest mate that is looked for, in moves.
const MAX_MOVES: u32 = 4;
/// The solver gives up after this many nodes. Until then it gets as many as the iterations have had.
const MAX_NODES: u64 = 1_000_000;
/// A search that ends before this many nodes is not worth the solver's table.
const MIN_ITERATION_NODES: u64 = 10_000;
/// A search of this depth counts as having had those nodes, because iterations cost next to nothing once they have
/// found a mate, even if it is not the shortest.
const DEEP_ITERATION: u32 = 16;
/// A search with a limit looks for all those mates only from this score on, where one is likely.
const WINNING: i32 = 1000;
/// Ruling out a mate in this many moves is so cheap that every deep search does it.
const CHEAP_MOVES: u32 = 2;

/// How far the search for a short mate has got.
#[derive(Default)]
pub struct ShortMates {
    /// The cheap mates have a table of their own, since they take less time than clearing the usual one.
    small_table: Option<ProofTable>,
    table: Option<ProofTable>,
    /// There is no mate in this many moves.
    refuted: u32,
}

impl<C: Cpu> Deepening<'_, C> {
    /// Gives the solver a turn after an iteration. It tries the lengths in order, so its mate is the shortest.
    pub fn look_for_short_mate(&mut self, progress: &mut ShortMates) -> Searched<()> {
        let least_nodes = if self.result.depth >= DEEP_ITERATION { MIN_ITERATION_NODES } else { 0 };
        let iteration_nodes = (self.searcher.nodes - self.solver_nodes).max(least_nodes);
        if iteration_nodes < MIN_ITERATION_NODES {
            return Ok(());
        }
        let (root, allowed) = (self.searcher.job.parameters.game.position(), iteration_nodes.min(MAX_NODES));
        let has_win_in = |this: &Self, moves| this.result.best().value > 0 && this.has_found_mate_in(moves);
        while progress.refuted < self.longest_short_mate()
            && self.solver_nodes < allowed
            && !has_win_in(self, progress.refuted + 1)
        {
            let (plies, nodes_before) = (2 * progress.refuted as usize + 1, self.searcher.nodes);
            let pause_at = nodes_before + allowed - self.solver_nodes;
            let table = if progress.refuted < CHEAP_MOVES {
                progress.small_table.get_or_insert_with(ProofTable::small)
            } else {
                progress.table.get_or_insert_with(|| ProofTable::new(0))
            };
            let mut solver = self.solver(table, MAX_MOVES);
            solver.pause_at = pause_at;
            let numbers = solver.search(root, None, plies, ProofNumbers::SOLVED)?;
            let line = if numbers.is_mate() { solver.pv(root, true, plies)? } else { None };
            self.solver_nodes += self.searcher.nodes - nodes_before;
            match line {
                Some(line) => self.add_key(line),
                None if numbers.is_no_mate() => progress.refuted += 1,
                None => break,
            }
        }
        Ok(())
    }

    /// The longest mate that is worth looking for now, in moves.
    fn longest_short_mate(&self) -> u32 {
        if self.searcher.job.parameters.limits.is_endless() || self.result.best().value >= WINNING {
            MAX_MOVES
        } else if self.result.depth >= DEEP_ITERATION {
            CHEAP_MOVES
        } else {
            0
        }
    }
}
