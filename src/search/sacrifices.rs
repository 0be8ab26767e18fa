//! Searches of the root's sacrifices on their own, in long analysis.
//!
//! A zero-window search of a sacrifice is cut short by LMR and null-move pruning for as long as the evaluation
//! dislikes it, so even a deep iteration may never see why it works. A search with an open window sees that far
//! sooner, and leaves the line in the transposition table for the next iteration.

use super::deepening_state::Deepening;
use super::node_args::{NodeArgs, Pv};
use super::searcher::Searched;
use super::{Job, Line};
use crate::chess::Move;
use crate::eval::score::{self, INFINITE};
use crate::platform::Cpu;

/// Before this many nodes the sacrifices' share would be too small to find anything.
const MIN_NODES: u64 = 250_000;
/// A quiet move is a sacrifice if a capture then wins this much by SEE, which is more than two pawns.
const MIN_QUIET_SACRIFICE: i32 = 250;

/// How the sacrifices of one kind are searched.
#[derive(Clone, Copy)]
struct Kind {
    /// Together they get the thread's nodes divided by this.
    share_divisor: u64,
    /// A sacrifice's part of the share halves with every such margin by which it is below the best move.
    gap_scale: i32,
    allows_null_moves: bool,
}

const FORCING: Kind = Kind { share_divisor: 16, gap_scale: 300, allows_null_moves: true };
/// Quiet sacrifices are many and seldom good. One that is good often wins by zugzwang, which a null move hides.
const QUIET: Kind = Kind { share_divisor: 32, gap_scale: 150, allows_null_moves: false };

struct Sacrifice {
    mv: Move,
    /// The depth to which the position after it is searched next.
    depth: i32,
    /// How far its last search put it below the best move.
    gap: i32,
    nodes: u64,
}

/// The root's sacrifices of one kind that are still searched, and the nodes that all of them have had.
pub struct Sacrifices {
    open: Vec<Sacrifice>,
    nodes: u64,
    kind: Kind,
}

impl Sacrifices {
    /// The captures, promotions and checks that fail SEE, and apart from them the quiet moves that leave a piece to be taken.
    pub fn of(job: &Job) -> [Self; 2] {
        let position = job.parameters.game.position();
        let (mut forcing, mut quiet): (Vec<_>, Vec<_>) =
            job.root_moves.iter().partition(|&&mv| mv.is_noisy() || position.after(mv).in_check());
        forcing.retain(|&mv| !position.see_ge(mv, 0));
        quiet.retain(|&mv| {
            let child = position.after(mv);
            child
                .legal_move_list()
                .iter()
                .any(|&reply| reply.is_capture() && child.see_ge(reply, MIN_QUIET_SACRIFICE))
        });
        [(forcing, FORCING), (quiet, QUIET)].map(|(moves, kind)| {
            let open = moves.into_iter().map(|mv| Sacrifice { mv, depth: 0, gap: 0, nodes: 0 }).collect();
            Self { open, nodes: 0, kind }
        })
    }
}

impl Sacrifice {
    fn weighted_nodes(&self, kind: Kind) -> u64 {
        self.nodes << (self.gap / kind.gap_scale).clamp(0, 8)
    }
}

impl<C: Cpu> Deepening<'_, C> {
    /// Deepens the sacrifices by turns after an iteration, until they have had their share. One that has been among the
    /// reported lines is dropped, since these shallow searches would overwrite its deep entries.
    pub fn search_sacrifices(
        &mut self,
        Sacrifices { open: sacrifices, nodes, kind }: &mut Sacrifices,
    ) -> Searched<()> {
        if self.searcher.nodes < MIN_NODES || self.searcher.job.is_solved(self.moves[0].mv) {
            return Ok(());
        }
        sacrifices.retain(|sacrifice| self.result.lines.iter().all(|line| line.moves[0] != sacrifice.mv));
        while *nodes < self.searcher.nodes / kind.share_divisor
            && !score::is_decisive(self.result.best().value)
        {
            let shallow =
                (0..sacrifices.len()).filter(|&index| sacrifices[index].depth < self.searcher.root_depth);
            let Some(next) = shallow.min_by_key(|&index| sacrifices[index].weighted_nodes(*kind)) else {
                break;
            };
            let nodes_before = self.searcher.nodes;
            let line = self.deepen_sacrifice(&mut sacrifices[next], *kind)?;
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

    fn deepen_sacrifice(&mut self, sacrifice: &mut Sacrifice, kind: Kind) -> Searched<Line> {
        let (job, nodes_before) = (self.searcher.job, self.searcher.nodes);
        let child = self.searcher.make_move(job.parameters.game.position(), sacrifice.mv);
        self.searcher.first_null_move_ply = if kind.allows_null_moves { 0 } else { usize::MAX };
        let value =
            -self.searcher.search::<Pv>(&child, NodeArgs::window(-INFINITE, INFINITE, sacrifice.depth))?;
        self.searcher.first_null_move_ply = 0;
        self.searcher.unmake_move();
        sacrifice.nodes += self.searcher.nodes - nodes_before;
        sacrifice.depth += 1;
        sacrifice.gap = self.result.best().value - value;
        Ok(Line::exact(value, self.searcher.update_pv(sacrifice.mv).to_vec()))
    }
}
