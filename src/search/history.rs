//! History heuristics: one thread's statistics of which moves caused cutoffs, for ordering, pruning and LMR.

use bytemuck::Zeroable;

use super::params;
use crate::chess::{Move, Piece, PieceKind, Position, Square, Threats};
use crate::platform::prefetch_whole;

const LIMIT: i32 = 16_384;
const PAWN_STRUCTURES: usize = 512;

/// A piece and the square that it moved to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct PieceTo(u16);

impl PieceTo {
    const COUNT: usize = Piece::COUNT * 64 + 1;
    /// A null move, or a move before the root.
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
    pub fn has_same_piece(self, other: Self) -> bool {
        self.index() / 64 == other.index() / 64
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

/// The moves made one, two and four plies ago.
pub type PreviousMoves = [PieceTo; 3];

/// A quiet move's indices into the histories.
#[derive(Clone, Copy)]
pub struct Quiet {
    /// The butterfly index: the side, whether the origin and the destination are attacked, and those squares.
    butterfly: u16,
    piece_to: PieceTo,
    pawn_structure: u16,
}

impl Quiet {
    const BUTTERFLY_SLOTS: usize = 1 << 15;

    #[inline(always)]
    pub fn new(position: &Position, threats: &Threats, mv: Move) -> Self {
        let [from_attacked, to_attacked] =
            [mv.from(), mv.to()].map(|square| usize::from(threats.all().contains(square)));
        let situation = position.turn().index() << 2 | from_attacked << 1 | to_attacked;
        Self {
            butterfly: (situation << 12 | mv.from().index() << 6 | mv.to().index()) as u16,
            piece_to: PieceTo::new(position, mv),
            pawn_structure: pawn_structure(position) as u16,
        }
    }
}

#[inline(always)]
fn pawn_structure(position: &Position) -> usize {
    position.pawn_key() as usize % PAWN_STRUCTURES
}

/// A noisy move's indices into the capture history.
#[derive(Clone, Copy)]
pub struct Capture {
    piece_to: PieceTo,
    victim: u8,
}

impl Capture {
    #[inline(always)]
    pub fn new(position: &Position, mv: Move) -> Self {
        // No king is ever taken, so its index is free for promotions that take nothing.
        let victim = position.captured_kind(mv).unwrap_or(PieceKind::King);
        Self { piece_to: PieceTo::new(position, mv), victim: victim as u8 }
    }
}

/// A score for each [`PieceTo`] of a real move. Each piece's squares fill two cache lines.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
struct PieceToRow([i16; Piece::COUNT * 64]);

#[derive(Zeroable)]
pub struct Histories {
    butterfly: [i16; Quiet::BUTTERFLY_SLOTS],
    /// Pawn history: by pawn structure, and piece and destination.
    pawn: [PieceToRow; PAWN_STRUCTURES],
    /// Continuation history: by an earlier move and this one.
    continuation: [PieceToRow; PieceTo::COUNT],
    /// Capture history: by piece and destination, and victim.
    capture: [[i16; 6]; PieceTo::COUNT],
}

impl Histories {
    /// Prefetches the rows that are new in this node, for scoring its quiet moves. The rows for two and four plies
    /// ago are in the cache already, from sibling nodes.
    #[inline(always)]
    pub fn prefetch(&self, position: &Position, [last, ..]: PreviousMoves) {
        for row in [&self.pawn[pawn_structure(position)], &self.continuation[last.index()]] {
            for kind in PieceKind::ALL {
                prefetch_whole(&row.0.as_chunks::<64>().0[Piece::new(position.turn(), kind).index()]);
            }
        }
    }

    #[inline(always)]
    pub fn quiet_score(&self, quiet: Quiet, previous_moves: PreviousMoves) -> i32 {
        let piece_to = quiet.piece_to.index();
        let following = |earlier: PieceTo| i32::from(self.continuation[earlier.index()].0[piece_to]);
        let structure = i32::from(self.pawn[usize::from(quiet.pawn_structure)].0[piece_to]);
        let butterfly = i32::from(self.butterfly[usize::from(quiet.butterfly)]);
        let sixteenths = butterfly * params::butterfly_history_16ths()
            + structure * 2 * params::pawn_history_eighths()
            + following(previous_moves[2]) * params::older_history_16ths();
        following(previous_moves[0]) + following(previous_moves[1]) + (sixteenths >> 4)
    }

    #[inline(always)]
    pub fn capture_score(&self, position: &Position, mv: Move) -> i32 {
        let capture = Capture::new(position, mv);
        i32::from(self.capture[capture.piece_to.index()][usize::from(capture.victim)])
    }

    /// A negative `bonus` is a malus, here and in the other updates.
    #[inline(always)]
    pub fn update_quiet(&mut self, quiet: Quiet, previous_moves: PreviousMoves, bonus: i32) {
        self.update_butterfly(quiet, bonus * params::butterfly_bonus_percent() / 100);
        add(&mut self.pawn[usize::from(quiet.pawn_structure)].0[quiet.piece_to.index()], bonus);
        self.update_continuations(quiet, previous_moves, bonus);
    }

    #[inline(always)]
    pub fn update_butterfly(&mut self, quiet: Quiet, bonus: i32) {
        add(&mut self.butterfly[usize::from(quiet.butterfly)], bonus);
    }

    #[inline(always)]
    pub fn update_continuations(&mut self, quiet: Quiet, previous_moves: PreviousMoves, bonus: i32) {
        for earlier in previous_moves {
            if earlier != PieceTo::NONE {
                add(&mut self.continuation[earlier.index()].0[quiet.piece_to.index()], bonus);
            }
        }
    }

    #[inline(always)]
    pub fn update_capture(&mut self, capture: Capture, bonus: i32) {
        add(&mut self.capture[capture.piece_to.index()][usize::from(capture.victim)], bonus);
    }
}

#[inline(always)]
fn add(slot: &mut i16, bonus: i32) {
    *slot = with_gravity(*slot, bonus.clamp(-LIMIT, LIMIT), LIMIT);
}

/// History gravity: adds less of `bonus` the nearer `value` is to `limit`, so that old results fade.
#[inline(always)]
pub fn with_gravity(value: i16, bonus: i32, limit: i32) -> i16 {
    let value = i32::from(value);
    (value + bonus - value * bonus.abs() / limit) as i16
}
