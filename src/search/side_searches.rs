//! What the root does between iterations besides deepening: the mate solver's turns, the sacrifices' own searches, and
//! proofs of fortresses.

use super::deepening_state::Deepening;
use super::fortress_search::FortressSearch;
use super::mate::ShortMates;
use super::sacrifices::Sacrifices;
use super::searcher::Searched;
use crate::platform::Cpu;

#[derive(Default)]
pub struct SideSearches {
    short_mates: ShortMates,
    /// These are listed at their first turn, since most searches never give them one.
    sacrifices: Option<[Sacrifices; 2]>,
    fortress_search: FortressSearch,
}

impl SideSearches {
    /// Each side search spends its share of the nodes, and may put a proven mate among the root's lines.
    pub fn take_turns(&mut self, root: &mut Deepening<impl Cpu>) -> Searched<()> {
        root.let_solver_work()?;
        if wants_analysis(root) {
            root.look_for_short_mate(&mut self.short_mates)?;
            // Sacrifices only prepare the next iteration.
            if !root.has_met_goal() {
                let kinds = self.sacrifices.get_or_insert_with(|| Sacrifices::of(root.searcher.job));
                kinds.iter_mut().try_for_each(|kind| root.search_sacrifices(kind))?;
            }
        }
        // Ranks do not share fortresses, so each proves its own.
        if root.searcher.thread == 0
            && root.searcher.job.parameters.policy().proves_fortresses
            && !root.has_met_goal()
        {
            root.look_for_fortress(&mut self.fortress_search)?;
        }
        Ok(())
    }
}

/// Only the first of all threads and ranks spends nodes on short mates and sacrifices.
fn wants_analysis(root: &Deepening<impl Cpu>) -> bool {
    root.searcher.diversity == 0 && root.searcher.job.parameters.policy().deepens_analysis
}
