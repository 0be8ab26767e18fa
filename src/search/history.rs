//! One thread's record of which moves have worked, for ordering, pruning and reducing.

use bytemuck::Zeroable;

use super::params;
use crate::chess::{Move, Piece, Position, Square, Threats};

const LIMIT: i32 = 16_384;
const PAWN_STRUCTURES: usize = 512;

/// A piece and the square that it moved to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    const COUNT: usize = Piece::COUNT * 64 + 1;
    /// Stands for a null move, and for the moves before the root.
    pub const NONE: Self = Self(Self::COUNT as u16 - 1);

    #[inline(always)]
    pub fn new(position: &Position, mv: Move) -> Self {
        Self((position.moved_piece(mv).index() * 64 + mv.to().index()) as u16)
    }

    #[inline(always)]
    pub fn ends_on(self, square: Square) -> bool {
        self != Self::NONE && self.index() % 64 == square.index()
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The moves made one, two and four plies ago.
pub type Predecessors = [PieceTo; 3];

/// A quiet move, as all that it is filed under besides its predecessors.
#[derive(Clone, Copy)]
pub struct Quiet {
    /// The side, whether the origin and the destination are attacked, and those squares.
    route: u16,
    piece_to: PieceTo,
    pawn_structure: u16,
}

impl Quiet {
    const ROUTES: usize = 1 << 15;

    #[inline(always)]
    pub fn new(position: &Position, threats: &Threats, mv: Move) -> Self {
        let [flees, ventures] =
            [mv.from(), mv.to()].map(|square| usize::from(threats.all().contains(square)));
        let situation = position.turn().index() << 2 | flees << 1 | ventures;
        Self {
            route: (situation << 12 | mv.from().index() << 6 | mv.to().index()) as u16,
            piece_to: PieceTo::new(position, mv),
            pawn_structure: (position.pawn_key() as usize % PAWN_STRUCTURES) as u16,
        }
    }
}

#[derive(Zeroable)]
pub struct Histories {
    by_route: [i16; Quiet::ROUTES],
    by_pawn_structure: [[i16; PieceTo::COUNT]; PAWN_STRUCTURES],
    /// By an earlier move and this one.
    continuation: [[i16; PieceTo::COUNT]; PieceTo::COUNT],
    /// By piece and destination, and victim.
    noisy: [[i16; 6]; PieceTo::COUNT],
}

impl Histories {
    #[inline(always)]
    pub fn quiet_score(&self, quiet: Quiet, predecessors: Predecessors) -> i32 {
        let piece_to = quiet.piece_to.index();
        let following = |earlier: PieceTo| i32::from(self.continuation[earlier.index()][piece_to]);
        let structure = i32::from(self.by_pawn_structure[usize::from(quiet.pawn_structure)][piece_to]);
        i32::from(self.by_route[usize::from(quiet.route)])
            + structure * params::pawn_history_eighths() / 8
            + following(predecessors[0])
            + following(predecessors[1])
            + following(predecessors[2]) / 2
    }

    #[inline(always)]
    pub fn noisy_score(&self, position: &Position, mv: Move) -> i32 {
        i32::from(self.noisy[PieceTo::new(position, mv).index()][victim_index(position, mv)])
    }

    /// Rewards a move or, if `bonus` is negative, marks it down. So do the others.
    #[inline(always)]
    pub fn update_quiet(&mut self, quiet: Quiet, predecessors: Predecessors, bonus: i32) {
        self.update_route(quiet, bonus);
        add(&mut self.by_pawn_structure[usize::from(quiet.pawn_structure)][quiet.piece_to.index()], bonus);
        self.update_continuations(quiet, predecessors, bonus);
    }

    #[inline(always)]
    pub fn update_route(&mut self, quiet: Quiet, bonus: i32) {
        add(&mut self.by_route[usize::from(quiet.route)], bonus);
    }

    #[inline(always)]
    pub fn update_continuations(&mut self, quiet: Quiet, predecessors: Predecessors, bonus: i32) {
        for earlier in predecessors {
            if earlier != PieceTo::NONE {
                add(&mut self.continuation[earlier.index()][quiet.piece_to.index()], bonus);
            }
        }
    }

    #[inline(always)]
    pub fn update_noisy(&mut self, position: &Position, mv: Move, bonus: i32) {
        add(&mut self.noisy[PieceTo::new(position, mv).index()][victim_index(position, mv)], bonus);
    }
}

#[inline(always)]
fn victim_index(position: &Position, mv: Move) -> usize {
    // No king is ever taken, so its index is free for promotions that take nothing.
    position.captured_kind(mv).map_or(5, |kind| kind.index())
}

#[inline(always)]
fn add(slot: &mut i16, bonus: i32) {
    *slot = with_gravity(*slot, bonus, LIMIT);
}

/// Adds `bonus`, less the nearer `value` is to `limit` already, so that old results fade.
#[inline(always)]
pub fn with_gravity(value: i16, bonus: i32, limit: i32) -> i16 {
    let value = i32::from(value);
    (value + bonus - value * bonus.abs() / limit) as i16
}
