//! Searches of the root's sacrifices on their own, in long analysis.
//!
//! A zero-window search of a sacrifice is cut short by LMR and null-move pruning for as long as the evaluation
//! dislikes it, so even a deep iteration may never see why it works. A search with an open window sees that far
//! sooner, and leaves the line in the transposition table for the next iteration.

use super::Line;
use super::deepening_state::Deepening;
use super::node_args::{NodeArgs, Pv};
use super::searcher::Searched;
use crate::chess::{Move, Position};
use crate::eval::score::{self, INFINITE};
use crate::platform::Cpu;

/// The sacrifices together get the thread's nodes divided by this.
const SHARE_DIVISOR: u64 = 16;
/// Before this many nodes their share would be too small to find anything.
const MIN_NODES: u64 = 250_000;
/// A sacrifice's part of the share halves with every such margin by which it is below the best move.
const GAP_SCALE: i32 = 300;

/// A move that fails SEE, and is a capture, a promotion or a check.
struct Sacrifice {
    mv: Move,
    /// The depth to which the position after it is searched next.
    depth: i32,
    /// How far its last search put it below the best move.
    gap: i32,
    nodes: u64,
}

/// The root's sacrifices that are still searched, and the nodes that all of them have had.
pub struct Sacrifices {
    open: Vec<Sacrifice>,
    nodes: u64,
}

impl Sacrifices {
    pub fn of(position: &Position, moves: &[Move]) -> Self {
        let is_sacrifice =
            |&mv: &Move| (mv.is_noisy() || position.after(mv).in_check()) && !position.see_ge(mv, 0);
        let open =
            moves.iter().copied().filter(is_sacrifice).map(|mv| Sacrifice { mv, depth: 0, gap: 0, nodes: 0 });
        Self { open: open.collect(), nodes: 0 }
    }
}

impl Sacrifice {
    fn weighted_nodes(&self) -> u64 {
        self.nodes << (self.gap / GAP_SCALE).clamp(0, 8)
    }
}

impl<C: Cpu> Deepening<'_, C> {
    /// Deepens the sacrifices by turns after an iteration, until they have had their share. One that has been among the
    /// reported lines is dropped, since these shallow searches would overwrite its deep entries.
    pub fn search_sacrifices(
        &mut self,
        Sacrifices { open: sacrifices, nodes }: &mut Sacrifices,
    ) -> Searched<()> {
        if self.searcher.nodes < MIN_NODES || self.searcher.job.is_solved(self.moves[0].mv) {
            return Ok(());
        }
        sacrifices.retain(|sacrifice| self.result.lines.iter().all(|line| line.moves[0] != sacrifice.mv));
        while *nodes < self.searcher.nodes / SHARE_DIVISOR && !score::is_decisive(self.result.best().value) {
            let shallow =
                (0..sacrifices.len()).filter(|&index| sacrifices[index].depth < self.searcher.root_depth);
            let Some(next) = shallow.min_by_key(|&index| sacrifices[index].weighted_nodes()) else { break };
            let nodes_before = self.searcher.nodes;
            let line = self.deepen_sacrifice(&mut sacrifices[next])?;
            *nodes += self.searcher.nodes - nodes_before;
            if score::is_decisive(line.value) {
                sacrifices.remove(next);
            }
            // Pruning could hide the mate from the next iteration.
            if line.value > 0 && line.is_whole_mate(self.searcher.job.parameters.game.position()) {
                self.add_key(line);
            }
        }
        Ok(())
    }

    fn deepen_sacrifice(&mut self, sacrifice: &mut Sacrifice) -> Searched<Line> {
        let (job, nodes_before) = (self.searcher.job, self.searcher.nodes);
        let child = self.searcher.make_move(job.parameters.game.position(), sacrifice.mv);
        let value =
            -self.searcher.search::<Pv>(&child, NodeArgs::window(-INFINITE, INFINITE, sacrifice.depth))?;
        self.searcher.unmake_move();
        sacrifice.nodes += self.searcher.nodes - nodes_before;
        sacrifice.depth += 1;
        sacrifice.gap = self.result.best().value - value;
        Ok(Line::exact(value, self.searcher.update_pv(sacrifice.mv).to_vec()))
    }
}
