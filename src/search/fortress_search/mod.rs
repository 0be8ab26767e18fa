//! When and where a long analysis tries to prove a fortress.

mod graph;
mod proof;
mod suspect;

use self::proof::{Proof, Verdict};
pub use self::suspect::PLIES_WITHOUT_PROGRESS;
use self::suspect::Suspect;
use crate::platform::Cpu;
use crate::search::deepening_state::Deepening;
use crate::search::searcher::Searched;

/// Proofs get the thread's nodes divided by this.
const SHARE_DIVISOR: u64 = 8;
/// Before this many nodes the search is too shallow to have missed progress.
const MIN_NODES: u64 = 250_000;

#[derive(Default)]
pub struct FortressSearch {
    /// The unfinished proof.
    open: Option<Proof>,
    /// What all proofs have cost, in nodes.
    effort: u64,
    /// After a failure, the thread's node count at which it tries again.
    next_try: u64,
    failures: usize,
}

impl<C: Cpu> Deepening<'_, C> {
    /// Works on the proof for a suspect line, until proofs have had their share. After a failure the next line has its turn.
    pub fn look_for_fortress(&mut self, search: &mut FortressSearch) -> Searched<()> {
        if self.searcher.nodes < MIN_NODES.max(search.next_try) {
            return Ok(());
        }
        let job = self.searcher.job;
        let root = job.parameters.game.position();
        let suspects = self.result.lines.iter().filter_map(|line| Suspect::of(root, line));
        let unproven = suspects.filter(|suspect| self.searcher.fortress_bound(&suspect.start).is_none());
        let Some(suspect) = unproven.cycle().nth(search.failures) else { return Ok(()) };
        search.open.take_if(|proof| !proof.suspect.is_like(&suspect));
        let proof = match &mut search.open {
            Some(proof) => proof,
            none => none.insert(Proof::new(suspect, &mut self.searcher)?),
        };
        while search.effort < self.searcher.nodes / SHARE_DIVISOR {
            self.searcher.check_limits()?;
            match proof.advance(&mut self.searcher, &mut search.effort)? {
                Verdict::Open => continue,
                Verdict::Failed => {
                    (search.next_try, search.failures) = (2 * self.searcher.nodes, search.failures + 1)
                }
                Verdict::Proven(fortress) => {
                    self.searcher.store_fortress(&fortress);
                    job.progress.fortresses.lock().push(*fortress);
                    if self.searcher.runs_into_fortress(root, self.result.best()) {
                        self.mean_value = self.searcher.draw_value();
                    }
                }
            }
            search.open = None;
            break;
        }
        Ok(())
    }
}
