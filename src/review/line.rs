//! A line of play with its positions, and how far it has to be followed to see what it comes to.

use crate::chess::{Game, Move, PieceKind, Position, see_value};

/// This many plies let a threat be made and answered.
const MIN_PLIES: usize = 4;
/// This many plies show a recapture that comes after an in-between move.
const QUIET_PLIES: usize = 3;
/// A level position within this many plies can be judged without searching the line again.
pub const SHORT_PLIES: usize = 9;
/// What happens later than this is no longer the point of the first move.
const MAX_PLIES: usize = 14;
/// A move that comes within this many of its side's moves in another line is only a matter of timing.
const SOON_MOVES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Checkmate,
    Stalemate,
    Repetition,
    FiftyMoves,
    InsufficientMaterial,
}

pub struct Line {
    pub moves: Vec<Move>,
    /// The position before each move, and the last one.
    pub positions: Vec<Position>,
    pub ending: Option<Ending>,
}

impl Line {
    /// Follows legal moves until the game ends or begins to repeat itself.
    pub fn new(start: &Game, moves: &[Move]) -> Self {
        let mut line = Self { moves: Vec::new(), positions: vec![start.position().clone()], ending: None };
        for &mv in moves {
            let next = line.last().after(mv);
            let repeats = start.repetitions(&next) >= 2
                || line.positions.iter().any(|earlier| earlier.key() == next.key());
            line.ending = ending_in(&next).or(repeats.then_some(Ending::Repetition));
            line.moves.push(mv);
            line.positions.push(next);
            if line.ending.is_some() {
                break;
            }
        }
        line
    }

    pub fn last(&self) -> &Position {
        &self.positions[self.moves.len()]
    }

    /// The plies until the exchanges, the checks, the threats and any run to promotion are over. `None` if the line is too short
    /// to tell.
    pub fn quiet_length(&self) -> Option<usize> {
        let horizon = self.moves.len().min(MAX_PLIES);
        let after_promotions =
            self.moves[..horizon].iter().rposition(|mv| mv.promotion().is_some()).map_or(0, |ply| ply + 1);
        let is_quiet = |&ply: &usize| {
            ply + QUIET_PLIES <= self.moves.len()
                && (ply..ply + QUIET_PLIES).all(|ply| !self.is_forcing(ply))
                && !self.leaves_piece_to_win(ply)
        };
        let ends_exchanges = |&ply: &usize| {
            !self.moves[ply..].iter().take(2).copied().any(changes_material)
                && !can_win_a_piece(&self.positions[ply])
        };
        (MIN_PLIES.max(after_promotions)..=horizon).find(is_quiet).or_else(|| {
            if self.moves.len() >= MAX_PLIES + QUIET_PLIES {
                (0..=horizon).rfind(ends_exchanges).or(Some(0))
            } else {
                self.ending.map(|_| self.moves.len())
            }
        })
    }

    /// Whether either side could win a piece after `plies`, so that the material there means nothing.
    pub fn leaves_piece_to_win(&self, plies: usize) -> bool {
        self.positions[plies..].iter().take(2).any(can_win_a_piece)
    }

    /// Whether neither side is in check, or captures or promotes with its next move.
    pub fn is_pause(&self, ply: usize) -> bool {
        self.moves.get(ply..ply + 2).is_some_and(|next| !next.iter().copied().any(changes_material))
            && !self.positions[ply].in_check()
            && !self.positions[ply + 1].in_check()
    }

    /// Whether the move at `ply` captures, promotes or answers a check.
    pub fn is_forcing(&self, ply: usize) -> bool {
        changes_material(self.moves[ply]) || self.positions[ply].in_check()
    }

    /// Whether the move at `ply` gives check, and the same side's next move does too.
    pub fn checks_twice(&self, ply: usize) -> bool {
        [ply + 1, ply + 3].iter().all(|&after| self.positions.get(after).is_some_and(Position::in_check))
    }

    /// The move at `ply`, and those that its side makes soon after.
    pub fn next_moves(&self, ply: usize) -> impl Iterator<Item = Move> {
        self.moves.iter().copied().skip(ply).step_by(2).take(SOON_MOVES)
    }

    /// Whether the two lines come to the same position within their first moves.
    pub fn transposes_to(&self, other: &Self) -> bool {
        let pairs = self.positions.iter().zip(&other.positions);
        pairs.skip(1).take(MIN_PLIES).any(|(own, other)| own.key() == other.key())
    }
}

pub fn changes_material(mv: Move) -> bool {
    mv.is_capture() || mv.promotion().is_some()
}

/// Whether the side to move has a capture that wins more than a pawn, even if it is in no hurry to make it.
pub fn can_win_a_piece(position: &Position) -> bool {
    position.legal_move_list().into_iter().any(|mv| position.see_ge(mv, see_value(PieceKind::Pawn) + 1))
}

fn ending_in(position: &Position) -> Option<Ending> {
    if position.legal_move_list().is_empty() {
        Some(if position.in_check() { Ending::Checkmate } else { Ending::Stalemate })
    } else if position.has_insufficient_material() {
        Some(Ending::InsufficientMaterial)
    } else {
        position.is_fifty_move_draw().then_some(Ending::FiftyMoves)
    }
}
