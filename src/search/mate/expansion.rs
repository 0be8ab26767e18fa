//! Expanding a node: its children, with heuristic initial proof numbers (df-pn+) for those not yet in the table.

use super::{Budget, Solver};
use crate::chess::{Move, MoveList, Position, stage};
use crate::platform::Cpu;
use crate::search::params;
use crate::search::proof_numbers::{Child, ProofNumbers};
use crate::search::searcher::Searched;

impl<C: Cpu, B: Budget> Solver<'_, C, B> {
    /// Stops at the first child that solves the node.
    #[inline(always)]
    pub(super) fn expand(
        &mut self,
        position: &Position,
        is_root: bool,
        plies: usize,
    ) -> Searched<Vec<Child>> {
        let mut moves = legal_moves(position);
        if is_root {
            moves.retain(|mv| self.root_moves.contains(mv));
        }
        let attacks = plies % 2 == 1;
        // After a quiet move, the defender has about as many moves as after a null move.
        let replies = match attacks && plies > 1 && !position.in_check() {
            true => legal_moves(&position.after_null_move()).len() as u32,
            false => 1,
        };
        let mut children = Vec::with_capacity(moves.len());
        for mv in moves {
            let may_check = attacks && position.may_give_check(mv);
            if plies == 1 && !may_check {
                continue;
            }
            let key = self.table_key(position.key_after(mv), position.halfmove_clock_after(mv));
            let numbers = match self.table.probe(key, plies - 1) {
                Some(known) => known,
                None if may_check => self.count_evasions(position, mv, key, plies),
                None if attacks => self.estimate_attack(mv, replies, plies),
                // The first defence usually refutes a mate in two, so trying it is cheaper than ordering them all.
                None if plies == 2 => self.solve_after(position, mv, key, plies)?,
                None => estimate_defence(position, mv),
            };
            children.push(Child { mv, key, numbers });
            if (attacks && numbers.is_mate()) || (!attacks && numbers.is_no_mate()) {
                break;
            }
        }
        Ok(children)
    }

    /// A check is as easy to prove as it leaves few evasions.
    #[inline(always)]
    fn count_evasions(&mut self, position: &Position, mv: Move, key: u64, plies: usize) -> ProofNumbers {
        let after = self.make_move(position, mv);
        let numbers = match legal_moves(&after).len() as u32 {
            0 if after.in_check() => ProofNumbers::mate_in(0),
            replies if replies == 0 || plies == 1 => ProofNumbers::NO_MATE,
            replies => ProofNumbers::unsolved(replies * params::mate_reply_cost() as u32, 1),
        };
        self.table.store(key, plies - 1, numbers, 0);
        numbers
    }

    #[inline(always)]
    fn estimate_attack(&self, mv: Move, replies: u32, plies: usize) -> ProofNumbers {
        let cost = replies * params::mate_reply_cost() as u32 + params::mate_quiet_cost() as u32;
        ProofNumbers::unsolved(
            if self.killers[plies] == Some(mv) { 1 } else { cost >> u32::from(mv.is_noisy()) },
            1,
        )
    }
}

/// Captures and checks are the likeliest defences.
#[inline(always)]
fn estimate_defence(position: &Position, mv: Move) -> ProofNumbers {
    let force = position.material_gain(mv) as u32 / 250 + u32::from(position.may_give_check(mv));
    ProofNumbers::unsolved(params::mate_reply_cost() as u32 + force, 8 - force.min(7))
}

#[inline(always)]
fn legal_moves(position: &Position) -> MoveList {
    let mut moves = MoveList::new();
    position.generate::<{ stage::ALL }>(&mut moves);
    moves
}
