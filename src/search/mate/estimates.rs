//! A position's branches, with a first guess at the numbers of those that have not been visited.

use super::proofs::Numbers;
use super::{Branch, Solver};
use crate::chess::{Move, MoveList, Position, stage};
use crate::platform::Cpu;
use crate::search::params;

impl<C: Cpu> Solver<'_, '_, C> {
    #[inline(always)]
    pub(super) fn branches(&mut self, position: &Position, is_root: bool, plies: usize) -> Vec<Branch> {
        let mut moves = legal_moves(position);
        if is_root {
            moves.retain(|mv| self.searcher.job.root_moves.contains(mv));
        }
        let attacks = plies % 2 == 1;
        // After a quiet move the defender has about the moves that it would have after a pass.
        let replies = match attacks && plies > 1 && !position.in_check() {
            true => legal_moves(&position.after_null_move()).len() as u32,
            false => 1,
        };
        let mut branches = Vec::with_capacity(moves.len());
        for mv in moves {
            let may_check = attacks && position.may_give_check(mv);
            if plies == 1 && !may_check {
                continue;
            }
            let key = self.key_after(position, mv);
            let numbers = match self.proofs.probe(key, plies - 1) {
                Some(known) => known,
                None if may_check => self.count_evasions(position, mv, key, plies),
                None if attacks => self.guess_attack(mv, replies, plies),
                None => guess_defence(position, mv),
            };
            branches.push(Branch { mv, key, numbers });
            if (attacks && numbers.is_mate()) || (!attacks && numbers.is_no_mate()) {
                break;
            }
        }
        branches
    }

    #[inline(always)]
    fn count_evasions(&mut self, position: &Position, mv: Move, key: u64, plies: usize) -> Numbers {
        let child = self.make(position, mv);
        let numbers = match legal_moves(&child).len() as u32 {
            0 if child.in_check() => Numbers::mate_in(0),
            replies if replies == 0 || plies == 1 => Numbers::NO_MATE,
            replies => Numbers::open(replies * params::mate_reply_cost() as u32, 1),
        };
        self.proofs.store(key, plies - 1, numbers, 0);
        numbers
    }

    #[inline(always)]
    fn guess_attack(&self, mv: Move, replies: u32, plies: usize) -> Numbers {
        let cost = replies * params::mate_reply_cost() as u32 + params::mate_quiet_cost() as u32;
        Numbers::open(if self.killers[plies] == Some(mv) { 1 } else { cost >> u32::from(mv.is_noisy()) }, 1)
    }
}

/// Captures and checks are the likeliest defences.
#[inline(always)]
fn guess_defence(position: &Position, mv: Move) -> Numbers {
    let force = position.material_gain(mv) as u32 / 250 + u32::from(position.may_give_check(mv));
    Numbers::open(params::mate_reply_cost() as u32 + force, 8 - force.min(7))
}

#[inline(always)]
fn legal_moves(position: &Position) -> MoveList {
    let mut moves = MoveList::new();
    position.generate::<{ stage::ALL }>(&mut moves);
    moves
}
