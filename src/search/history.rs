//! One thread's record of which moves have worked, for ordering, pruning and reducing.

use bytemuck::Zeroable;

use crate::chess::{Move, Piece, Position};

const LIMIT: i32 = 16_384;

/// A piece and the square that it moved to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    const COUNT: usize = Piece::COUNT * 64 + 1;
    /// Stands for a null move, and for the moves before the root.
    pub const NONE: Self = Self(Self::COUNT as u16 - 1);

    #[inline(always)]
    pub fn new(position: &Position, mv: Move) -> Self {
        Self((position.mover(mv).index() * 64 + mv.to().index()) as u16)
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The moves made one, two and four plies ago.
pub type Predecessors = [PieceTo; 3];

#[derive(Zeroable)]
pub struct Histories {
    /// By side, origin and destination.
    quiet: [[[i16; 64]; 64]; 2],
    /// By piece and destination, and victim.
    noisy: [[i16; 6]; PieceTo::COUNT],
    /// By an earlier move and this one.
    continuation: [[i16; PieceTo::COUNT]; PieceTo::COUNT],
}

impl Histories {
    #[inline(always)]
    pub fn quiet_score(&self, position: &Position, predecessors: Predecessors, mv: Move) -> i32 {
        let piece_to = PieceTo::new(position, mv).index();
        let following = |earlier: PieceTo| i32::from(self.continuation[earlier.index()][piece_to]);
        let own = i32::from(self.quiet[position.turn().index()][mv.from().index()][mv.to().index()]);
        own + following(predecessors[0]) + following(predecessors[1]) + following(predecessors[2]) / 2
    }

    #[inline(always)]
    pub fn noisy_score(&self, position: &Position, mv: Move) -> i32 {
        i32::from(self.noisy[PieceTo::new(position, mv).index()][victim_index(position, mv)])
    }

    /// Rewards a move or, if `bonus` is negative, marks it down.
    #[inline(always)]
    pub fn update(&mut self, position: &Position, predecessors: Predecessors, mv: Move, bonus: i32) {
        let piece_to = PieceTo::new(position, mv).index();
        let apply = |slot: &mut i16| *slot = with_gravity(*slot, bonus, LIMIT);
        if mv.is_noisy() {
            return apply(&mut self.noisy[piece_to][victim_index(position, mv)]);
        }
        apply(&mut self.quiet[position.turn().index()][mv.from().index()][mv.to().index()]);
        for earlier in predecessors {
            if earlier != PieceTo::NONE {
                apply(&mut self.continuation[earlier.index()][piece_to]);
            }
        }
    }
}

#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    // No king is ever taken, so its index is free for promotions that take nothing.
    position.victim(mv).map_or(5, |kind| kind.index())
}

/// Adds `bonus`, less the nearer `value` is to `limit` already, so that old results fade.
#[inline(always)]
pub fn with_gravity(value: i16, bonus: i32, limit: i32) -> i16 {
    let value = i32::from(value);
    (value + bonus - value * bonus.abs() / limit) as i16
}
