//! The mate solver behind `go mate`: depth-first proof-number search, bounded by the mate's length.
//!
//! Nothing is pruned, so it can miss no mate. Its effort goes where the fewest positions remain to be won,
//! which means checks and other moves that leave the defender little choice.
//!
//! `plies` is always what is left to mate in. It is odd when the attacker is to move.

mod estimates;
mod line;
mod proofs;
mod turns;

pub use proofs::Proofs;

use self::proofs::Numbers;
use super::Line;
use super::searcher::{Searched, Searcher};
use crate::chess::{Move, Position};
use crate::eval::score::MAX_PLY;
use crate::platform::Cpu;

enum Solution {
    /// For either side.
    Mate(Line),
    NoMate,
    /// The nodes allowed have been used. Another call goes on from there.
    Unfinished,
}

/// A move, and what is known of the position after it.
#[derive(Clone, Copy)]
struct Branch {
    mv: Move,
    key: u64,
    numbers: Numbers,
}

struct Solver<'s, 'a, C> {
    searcher: &'s mut Searcher<'a, C>,
    proofs: &'a Proofs,
    /// The plies that the longest wanted mate has.
    horizon: usize,
    /// The searcher's node count at which to pause.
    pause_at: u64,
    /// By plies left, the attacker's move that mated last. It often answers the next defence too.
    killers: [Option<Move>; MAX_PLY],
}

impl<'s, 'a, C: Cpu> Solver<'s, 'a, C> {
    /// Looks for a mate in `moves`, first by the side to move and then against it, for about `nodes` nodes.
    fn solve(
        searcher: &'s mut Searcher<'a, C>,
        proofs: &'a Proofs,
        moves: u32,
        nodes: u64,
    ) -> Searched<Solution> {
        let root = searcher.job.request.game.position();
        let horizon = 2 * (moves as usize).min(MAX_PLY / 2 - 1);
        let pause_at = searcher.nodes.saturating_add(nodes);
        let mut solver = Self { searcher, proofs, horizon, pause_at, killers: [None; _] };
        for plies in horizon.saturating_sub(1).max(1)..=horizon {
            let numbers = solver.visit(root, None, plies, Numbers::NO_LIMIT)?;
            if numbers.is_mate() {
                return Ok(solver.whole_line(root, plies)?.map_or(Solution::Unfinished, Solution::Mate));
            } else if !numbers.is_no_mate() {
                return Ok(Solution::Unfinished);
            }
        }
        Ok(Solution::NoMate)
    }

    /// Works on a position until one of its numbers reaches `limit`. The root has no `key`: `searchmoves`
    /// may make its result differ from the position's.
    fn visit(
        &mut self,
        position: &Position,
        key: Option<u64>,
        plies: usize,
        limit: Numbers,
    ) -> Searched<Numbers> {
        self.searcher.cpu.with_target_features(
            #[inline(always)]
            move || self.visit_position(position, key, plies, limit),
        )
    }

    #[inline(always)]
    fn visit_position(
        &mut self,
        position: &Position,
        key: Option<u64>,
        plies: usize,
        limit: Numbers,
    ) -> Searched<Numbers> {
        self.searcher.check_limits()?;
        if let Some(key) = key.filter(|_| self.is_drawn(position)) {
            self.proofs.store(key, plies, Numbers::NO_MATE, 0);
            return Ok(Numbers::NO_MATE);
        }
        let (attacks, nodes_before) = (plies % 2 == 1, self.searcher.nodes);
        let mut branches = self.branches(position, key.is_none(), plies);
        loop {
            let numbers = if attacks { any_of(&branches) } else { all_of(&branches, position.in_check()) };
            if numbers.reaches(limit) || self.searcher.nodes >= self.pause_at {
                if attacks && numbers.is_mate() {
                    self.killers[plies] =
                        branches.iter().find(|branch| branch.numbers.is_mate()).map(|branch| branch.mv);
                }
                key.inspect(|&key| {
                    self.proofs.store(key, plies, numbers, self.searcher.nodes - nodes_before)
                });
                return Ok(numbers);
            }
            let (chosen, child_limit) = self.choose(&branches, attacks, numbers, limit);
            let branch = &mut branches[chosen];
            let child = self.make(position, branch.mv);
            branch.numbers = self.visit(&child, Some(branch.key), plies - 1, child_limit)?;
        }
    }

    /// The branch that the side to move finds easiest to settle in its favour, and how long to stay in it:
    /// until it is clearly harder than the next best, or this position reaches its own limit.
    #[inline(always)]
    fn choose(
        &self,
        branches: &[Branch],
        attacks: bool,
        numbers: Numbers,
        limit: Numbers,
    ) -> (usize, Numbers) {
        let (mut chosen, mut least, mut runner_up) = (0, u32::MAX, u32::MAX);
        for (index, branch) in branches.iter().enumerate() {
            let (own, _) = branch.numbers.for_side(attacks);
            // Each helper thread leans towards other branches, by up to a half.
            let lean = (branch.key.wrapping_mul(self.searcher.thread as u64) >> 60) as u32;
            let effort = if own == Numbers::NEVER { u32::MAX } else { own + own * lean / 32 };
            runner_up = runner_up.min(effort.max(least));
            if effort < least {
                (chosen, least) = (index, effort);
            }
        }
        let (own, other) = branches[chosen].numbers.for_side(attacks);
        let ((own_limit, other_limit), (_, other_total)) =
            (limit.for_side(attacks), numbers.for_side(attacks));
        // Staying somewhat longer than is strictly right saves going back and forth.
        let own_limit = own_limit.min(runner_up.saturating_add(runner_up / 4 + 1)).max(own + 1);
        let other_limit =
            if other_limit == Numbers::NEVER { other_limit } else { other_limit - other_total + other };
        (chosen, Numbers::of_side(attacks, own_limit, other_limit))
    }

    #[inline(always)]
    fn make(&mut self, position: &Position, mv: Move) -> Position {
        self.searcher.nodes += 1;
        position.after(mv)
    }

    /// A repetition within the line needs no test, since the line that is shown gets nearer to mate with
    /// every move. So no result depends on the path, and all can be shared.
    #[inline(always)]
    fn is_drawn(&self, position: &Position) -> bool {
        position.is_fifty_move_draw()
            || position.has_insufficient_material()
            || self.searcher.job.request.game.repetitions(position) >= 2
    }

    /// The key for the position after `mv`. It has the halfmove clock in it wherever that could run out.
    #[inline(always)]
    fn key_after(&self, position: &Position, mv: Move) -> u64 {
        let clock = usize::from(position.halfmove_clock_after(mv));
        let salt = if clock + self.horizon >= 100 {
            (clock as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        } else {
            0
        };
        position.key_after(mv) ^ salt
    }
}

/// The attacker needs one move that mates.
#[inline(always)]
fn any_of(branches: &[Branch]) -> Numbers {
    let (mut proof, mut hardest, mut open, mut distance) = (Numbers::NEVER, 0, 0, u8::MAX);
    for Branch { numbers, .. } in branches {
        proof = proof.min(numbers.proof);
        hardest = hardest.max(numbers.disproof);
        open += u32::from(!numbers.is_no_mate());
        distance = distance.min(numbers.distance);
    }
    match proof {
        0 => Numbers::mate_in(distance + 1),
        Numbers::NEVER => Numbers::NO_MATE,
        // Not the sum: the same defence tends to answer most tries, and would be counted again for each.
        _ => Numbers::open(proof, hardest + open - 1),
    }
}

/// The defender is mated only if every move is.
#[inline(always)]
fn all_of(branches: &[Branch], in_check: bool) -> Numbers {
    let (mut proof, mut disproof, mut distance) = (0_u32, Numbers::NEVER, 0);
    for Branch { numbers, .. } in branches {
        proof = proof.saturating_add(numbers.proof);
        disproof = disproof.min(numbers.disproof);
        distance = distance.max(numbers.distance.saturating_add(1));
    }
    if disproof == 0 || (branches.is_empty() && !in_check) {
        Numbers::NO_MATE
    } else if proof == 0 {
        Numbers::mate_in(distance)
    } else {
        Numbers::open(proof, disproof)
    }
}
