//! Extracting the principal variation from a proof.

use std::cmp::Reverse;

use super::{Budget, Solver};
use crate::chess::{Move, Position};
use crate::eval::score;
use crate::platform::Cpu;
use crate::search::Line;
use crate::search::proof_numbers::{Child, ProofNumbers};
use crate::search::searcher::Searched;

impl<C: Cpu, B: Budget> Solver<'_, C, B> {
    /// The line of a position that has been proven. `is_root` restricts it to the root moves.
    pub(super) fn pv(&mut self, position: &Position, is_root: bool, plies: usize) -> Searched<Option<Line>> {
        self.pause_at = u64::MAX;
        Ok(self.reversed_pv(position, is_root, plies)?.map(|mut moves| {
            moves.reverse();
            let value =
                if plies % 2 == 1 { score::mate_in(moves.len()) } else { score::mated_in(moves.len()) };
            Line::exact(value, moves)
        }))
    }

    /// The quickest known mate against the longest defence, last move first. Its length is proven: no other
    /// defence lasts longer. `None` only if keys have collided.
    fn reversed_pv(
        &mut self,
        position: &Position,
        is_root: bool,
        plies: usize,
    ) -> Searched<Option<Vec<Move>>> {
        if position.is_checkmate() || plies == 0 {
            return Ok((position.is_checkmate() && plies.is_multiple_of(2)).then(Vec::new));
        }
        let attacks = plies % 2 == 1;
        let mut children = self.expand(position, is_root, plies)?;
        // Parts of the proof may have been overwritten, and are then proven again.
        children.sort_by_key(|child| child.numbers.proof);
        for child in &mut children {
            self.solve_child(position, child, plies)?;
            match (attacks, child.numbers.is_mate()) {
                (true, true) => return self.reversed_pv_through(position, child),
                (false, false) => return Ok(None),
                _ => {}
            }
        }
        if attacks {
            return Ok(None);
        }
        // A defence may turn out shorter than was stored, and then the next could be the longest.
        children.sort_by_key(|child| Reverse(child.numbers.distance));
        let mut longest = Vec::new();
        for child in &children {
            if usize::from(child.numbers.distance) >= longest.len() {
                let Some(line) = self.reversed_pv_through(position, child)? else { return Ok(None) };
                longest = std::cmp::max_by_key(line, longest, Vec::len);
            }
        }
        Ok((!longest.is_empty()).then_some(longest))
    }

    fn solve_child(&mut self, position: &Position, child: &mut Child, plies: usize) -> Searched<()> {
        if !child.numbers.reaches(ProofNumbers::SOLVED) {
            child.numbers = self.solve_after(position, child.mv, child.key, plies)?;
        }
        Ok(())
    }

    fn reversed_pv_through(&mut self, position: &Position, child: &Child) -> Searched<Option<Vec<Move>>> {
        let after = self.make_move(position, child.mv);
        let mut line = self.reversed_pv(&after, false, child.numbers.distance.into())?;
        if let Some(line) = &mut line {
            self.table.store(child.key, line.len(), ProofNumbers::mate_in(line.len() as u8), 0);
            line.push(child.mv);
        }
        Ok(line)
    }
}
