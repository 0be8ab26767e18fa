//! Reading the main line out of a proof.

use std::cmp::Reverse;

use super::proofs::Numbers;
use super::{Branch, Solver};
use crate::chess::{Move, Position};
use crate::eval::score;
use crate::platform::Cpu;
use crate::search::searcher::Searched;
use crate::search::{Bound, Line};

impl<C: Cpu> Solver<'_, '_, C> {
    /// The line of a root that has been proven.
    pub(super) fn whole_line(&mut self, root: &Position, plies: usize) -> Searched<Option<Line>> {
        self.pause_at = u64::MAX;
        Ok(self.reversed_line(root, true, plies)?.map(|mut moves| {
            moves.reverse();
            let value =
                if plies % 2 == 1 { score::mate_in(moves.len()) } else { score::mated_in(moves.len()) };
            Line { value, bound: Bound::Exact, seldepth: moves.len() as u32, moves }
        }))
    }

    /// The quickest known mate against the longest defence, last move first. Its length is proven: no other
    /// defence lasts longer. `None` only if keys have collided.
    fn reversed_line(
        &mut self,
        position: &Position,
        is_root: bool,
        plies: usize,
    ) -> Searched<Option<Vec<Move>>> {
        if position.is_checkmate() || plies == 0 {
            return Ok((position.is_checkmate() && plies.is_multiple_of(2)).then(Vec::new));
        }
        let attacks = plies % 2 == 1;
        let mut branches = self.branches(position, is_root, plies);
        // Parts of the proof may have been overwritten, and are then found again.
        branches.sort_by_key(|branch| branch.numbers.proof);
        for branch in &mut branches {
            self.settle(position, branch, plies)?;
            match (attacks, branch.numbers.is_mate()) {
                (true, true) => return self.line_through(position, branch),
                (false, false) => return Ok(None),
                _ => {}
            }
        }
        if attacks {
            return Ok(None);
        }
        // A defence may turn out shorter than was stored, and then the next could be the longest.
        branches.sort_by_key(|branch| Reverse(branch.numbers.distance));
        let mut longest = Vec::new();
        for branch in &branches {
            if usize::from(branch.numbers.distance) >= longest.len() {
                let Some(line) = self.line_through(position, branch)? else { return Ok(None) };
                longest = std::cmp::max_by_key(line, longest, Vec::len);
            }
        }
        Ok((!longest.is_empty()).then_some(longest))
    }

    fn settle(&mut self, position: &Position, branch: &mut Branch, plies: usize) -> Searched<()> {
        if !branch.numbers.reaches(Numbers::NO_LIMIT) {
            let child = self.make(position, branch.mv);
            branch.numbers = self.visit(&child, Some(branch.key), plies - 1, Numbers::NO_LIMIT)?;
        }
        Ok(())
    }

    fn line_through(&mut self, position: &Position, branch: &Branch) -> Searched<Option<Vec<Move>>> {
        let child = self.make(position, branch.mv);
        let mut line = self.reversed_line(&child, false, branch.numbers.distance.into())?;
        if let Some(line) = &mut line {
            self.proofs.store(branch.key, line.len(), Numbers::mate_in(line.len() as u8), 0);
            line.push(branch.mv);
        }
        Ok(line)
    }
}
