//! When and where a long analysis tries to prove a fortress.

mod graph;
mod proof;

use self::proof::{Proof, Verdict};
use crate::chess::{Color, Position};
use crate::platform::Cpu;
use crate::search::Line;
use crate::search::deepening_state::Deepening;
use crate::search::searcher::Searched;

/// Proofs get the thread's nodes divided by this.
const SHARE_DIVISOR: u64 = 8;
/// Before this many nodes the search is too shallow to have missed progress.
const MIN_NODES: u64 = 250_000;
/// A lead is suspect if its line goes this many plies without a capture or a pawn move.
const PLIES_WITHOUT_PROGRESS: usize = 10;
/// Smaller leads promise no win anyway. Larger ones win by force, or come from tablebases.
const SUSPECT_LEADS: std::ops::RangeInclusive<i32> = 75..=3000;

#[derive(Default)]
pub struct FortressSearch {
    /// The unfinished proof, with the pawns and the number of pieces that it started from.
    open: Option<((u64, i32), Proof)>,
    /// What all proofs have cost, in nodes.
    effort: u64,
    /// After a failure, the thread's node count at which it tries again.
    next_try: u64,
}

struct Suspect {
    start: Position,
    attacker: Color,
    lead: i32,
}

impl Suspect {
    /// The first position from which the line makes no progress.
    fn of(root: &Position, line: &Line) -> Option<Self> {
        let mut positions = vec![root.with_halfmove_clock_reset()];
        for &mv in &line.moves {
            positions.push(positions.last()?.after(mv));
        }
        let end =
            positions.iter().position(|end| usize::from(end.halfmove_clock()) == PLIES_WITHOUT_PROGRESS)?;
        let attacker = if line.value > 0 { root.turn() } else { !root.turn() };
        let (start, lead) = (positions.swap_remove(end - PLIES_WITHOUT_PROGRESS), line.value.abs());
        SUSPECT_LEADS.contains(&lead).then_some(Self { start, attacker, lead })
    }
}

impl<C: Cpu> Deepening<'_, C> {
    /// Works on the proof for the first suspect line, until proofs have had their share.
    pub fn look_for_fortress(&mut self, search: &mut FortressSearch) -> Searched<()> {
        let (root, fortresses) = (self.searcher.job.parameters.game.position(), self.searcher.fortresses);
        if self.searcher.nodes < MIN_NODES.max(search.next_try) || fortresses.is_full() {
            return Ok(());
        }
        let mut suspects = self.result.lines.iter().filter_map(|line| Suspect::of(root, line));
        let Some(Suspect { start, attacker, lead }) =
            suspects.find(|suspect| fortresses.attacker(&suspect.start).is_none())
        else {
            return Ok(());
        };
        // The line changes with every iteration, but shuffling leads to the same fortress.
        let structure = (start.pawn_key(), start.occupied().count());
        search.open.take_if(|(earlier, _)| *earlier != structure);
        let (_, proof) = search.open.get_or_insert_with(|| (structure, Proof::new(start, attacker, lead)));
        while search.effort < self.searcher.nodes / SHARE_DIVISOR {
            self.searcher.check_limits()?;
            match proof.advance(&mut self.searcher, &mut search.effort)? {
                Verdict::Open => continue,
                Verdict::Failed => search.next_try = 2 * self.searcher.nodes,
                Verdict::Proven(fortress) => {
                    // The table's entries for its positions still have the old lead.
                    if let Some(added) = fortresses.add(fortress) {
                        self.searcher.erase_entries(&added.keys);
                    }
                }
            }
            search.open = None;
            break;
        }
        Ok(())
    }
}
