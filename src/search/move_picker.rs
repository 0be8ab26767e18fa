//! Staged move ordering: the TT move, good captures, quiet moves, bad captures. No stage is generated before it is needed.

use arrayvec::ArrayVec;

use super::history::{Histories, PreviousMoves, Quiet};
use super::params;
use super::quiet_order::QuietOrder;
use crate::chess::{MAX_MOVES, Move, MoveList, Position, Threats, stage};

/// A move's rank is its score above its index, so that one vectorised maximum finds the best move.
const INDEX_BITS: u32 = MAX_MOVES.next_power_of_two().ilog2();
const INDEX_MASK: i32 = (1 << INDEX_BITS) - 1;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    TtMove,
    GenerateNoisy,
    GoodNoisy,
    Quiet,
    BadNoisy,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Quiets {
    All,
    DirectChecks,
    None,
}

pub struct MovePicker {
    stage: Stage,
    tt_move: Option<Move>,
    /// Which quiet moves to pick. With none, bad captures are not put last.
    quiets: Quiets,
    threats: Threats,
    moves: MoveList,
    ranks: ArrayVec<i32, MAX_MOVES>,
    bad_noisy: MoveList,
    bad_noisy_picked: usize,
}

impl MovePicker {
    /// Picks every legal move. `tt_move` must be one.
    #[inline(always)]
    pub fn all(tt_move: Option<Move>, threats: Threats) -> Self {
        Self::new(tt_move, Quiets::All, threats)
    }

    /// Picks the captures and promotions.
    #[inline(always)]
    pub fn noisy(tt_move: Option<Move>) -> Self {
        Self::new(tt_move, Quiets::None, Threats::NONE)
    }

    #[inline(always)]
    fn new(tt_move: Option<Move>, quiets: Quiets, threats: Threats) -> Self {
        Self {
            stage: Stage::TtMove,
            tt_move: tt_move.filter(|mv| quiets == Quiets::All || mv.is_noisy()),
            quiets,
            threats,
            moves: MoveList::new(),
            ranks: ArrayVec::new(),
            bad_noisy: MoveList::new(),
            bad_noisy_picked: 0,
        }
    }

    #[inline(always)]
    pub fn wants_all_quiet_moves(&self) -> bool {
        self.quiets == Quiets::All
    }

    #[inline(always)]
    pub fn is_at_bad_noisy_moves(&self) -> bool {
        self.stage == Stage::BadNoisy
    }

    #[inline(always)]
    pub fn skip_quiet_moves_but_checks(&mut self) {
        // Checks are ordered early, so once the quiet moves have begun, those that are left are poor.
        if self.stage == Stage::Quiet {
            self.stage = Stage::BadNoisy;
        }
        self.quiets = Quiets::DirectChecks;
    }

    #[inline(always)]
    pub fn next(
        &mut self,
        position: &Position,
        histories: &Histories,
        previous_moves: PreviousMoves,
    ) -> Option<Move> {
        if self.stage == Stage::TtMove {
            self.stage = Stage::GenerateNoisy;
            if self.tt_move.is_some() {
                return self.tt_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            position.generate::<{ stage::NOISY }>(&mut self.moves);
            self.rank_by(
                #[inline(always)]
                |mv| {
                    position.material_gain(mv) * params::victim_order_weight()
                        + histories.capture_score(position, mv)
                },
            );
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(mv) = self.take_best() {
                if self.quiets == Quiets::None || is_good_noisy(position, histories, mv) {
                    return Some(mv);
                }
                self.bad_noisy.push(mv);
            }
            self.stage = Stage::Quiet;
            if self.quiets != Quiets::None {
                if self.quiets == Quiets::All {
                    histories.prefetch(position, previous_moves);
                }
                position.generate::<{ stage::QUIET }>(&mut self.moves);
                let threats = self.threats;
                let order = QuietOrder::new(position, &threats);
                if self.quiets == Quiets::DirectChecks {
                    self.moves.retain(|mv| order.is_direct_check(*mv));
                }
                self.rank_by(
                    #[inline(always)]
                    |mv| {
                        histories.quiet_score(Quiet::new(position, &threats, mv), previous_moves)
                            + order.bonus(mv)
                    },
                );
            }
        }
        if self.stage == Stage::Quiet {
            if let Some(mv) = self.take_best() {
                return Some(mv);
            }
            self.stage = Stage::BadNoisy;
        }
        self.bad_noisy_picked += 1;
        self.bad_noisy.get(self.bad_noisy_picked - 1).copied()
    }

    #[inline(always)]
    fn rank_by(&mut self, score: impl Fn(Move) -> i32) {
        for (index, &mv) in (0..).zip(&self.moves) {
            self.ranks.push(score(mv) << INDEX_BITS | index);
        }
    }

    /// Selection sort: most nodes cut off after a few moves, so sorting them all would be wasted.
    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        while let Some(last) = self.ranks.pop() {
            let mut best = last;
            for &rank in &self.ranks {
                best = best.max(rank);
            }
            let index = best & INDEX_MASK;
            if let Some(gap) = self.ranks.get_mut(index as usize) {
                *gap = last & !INDEX_MASK | index;
            }
            let mv = self.moves.swap_remove(index as usize);
            if Some(mv) != self.tt_move {
                return Some(mv);
            }
        }
        None
    }
}

/// A good capture passes SEE, with a threshold that a good capture history lowers.
#[inline(always)]
fn is_good_noisy(position: &Position, histories: &Histories, mv: Move) -> bool {
    let allowance = histories.capture_score(position, mv) / params::good_noisy_history_per_centipawn();
    position.see_ge(mv, -params::good_noisy_margin() - allowance)
}
