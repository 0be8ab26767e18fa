//! What the reply or the better move is about, where neither material nor a concession tells the lines apart.

use super::geometry::passed_pawns;
use super::plan::{self, Plan};
use crate::chess::PieceKind::{Pawn, Queen};
use crate::chess::{Bitboard, Color, Position, attacks};
use crate::review::line::Line;
use crate::review::material::Gain;

/// A passed pawn is a danger from this rank on, counted from zero.
const MIN_PASSER_RANK: u8 = 4;
/// The queens are exchanged by force only within this many plies.
const QUEEN_TRADE_PLIES: usize = 4;

/// The ideas are in order of how forcing they are, and the first that applies is named.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Idea {
    Sacrifice,
    Checks,
    MateThreat,
    PassedPawn,
    QueenTrade,
    PawnBreak,
    Plan(Plan),
}

/// The idea of a move that only one of the two lines has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Contrast {
    pub idea: Idea,
    /// Whether the idea is the better move's, and not the reply's.
    pub is_missed: bool,
}

/// The idea of an exercise's solution is left out, since it would give the solution away.
pub fn find(played: &Line, better: &Line, is_exercise: bool) -> Option<Contrast> {
    let allowed = of_move(played, better, 1).map(|idea| Contrast { idea, is_missed: false });
    let missed =
        of_move(better, played, 0).filter(|_| !is_exercise).map(|idea| Contrast { idea, is_missed: true });
    allowed.into_iter().chain(missed).min()
}

/// The idea of the move at `ply` of `line`, unless the same side has that move in `other` too.
fn of_move(line: &Line, other: &Line, ply: usize) -> Option<Idea> {
    let &[mv, reply, _] = line.moves.get(ply..ply + 3)? else { return None };
    if other.next_moves(ply).any(|own| own == mv) {
        return None;
    }
    let (before, after) = (&line.positions[ply], &line.positions[ply + 1]);
    let (side, is_taken) = (before.turn(), reply.to() == mv.to());
    let is_pawn = before.kind_on(mv.from()) == Some(Pawn);
    let is_pawn_push = is_pawn && !mv.is_capture();
    // A piece that the next move wins back was only traded.
    let is_still_behind = Gain::of_moves(side, before, &line.moves[ply..ply + 3]).points() < 0;
    let has_queens = |line: &Line, plies: usize, count| {
        line.positions.get(ply + plies).is_some_and(|position| {
            Color::ALL.into_iter().all(|owner| position.pieces(owner, Queen).count() == count)
        })
    };
    let trades_queens = has_queens(line, QUEEN_TRADE_PLIES, 0);
    let ideas = [
        (Idea::Sacrifice, !is_pawn && is_taken && !before.see_ge(mv, 0) && is_still_behind),
        (
            Idea::Checks,
            line.checks_twice(ply)
                && !trades_queens
                && !other.checks_twice(ply)
                && !other.checks_twice(ply + 2),
        ),
        (
            Idea::MateThreat,
            !is_taken && threatens_mate(after) && !other.positions.get(ply + 1).is_some_and(threatens_mate),
        ),
        (
            Idea::PassedPawn,
            is_pawn_push
                && !is_taken
                && passed_pawns(after, side).contains(mv.to())
                && mv.to().relative_to(side).rank() >= MIN_PASSER_RANK,
        ),
        (
            Idea::QueenTrade,
            before.kind_on(mv.from()) == Some(Queen)
                && before.captured_kind(mv).is_none_or(|kind| kind == Queen)
                && trades_queens
                && has_queens(other, QUEEN_TRADE_PLIES + 2, 1),
        ),
        (
            Idea::PawnBreak,
            is_pawn_push && attacks::pawns(side, Bitboard::of(mv.to())).intersects(after.pieces(!side, Pawn)),
        ),
    ];
    let forcing = ideas.into_iter().find_map(|(idea, applies)| applies.then_some(idea));
    forcing.or_else(|| plan::of_move(line, other, ply).map(Idea::Plan))
}

/// Whether the side that has just moved could mate at once, if it were to move again.
fn threatens_mate(position: &Position) -> bool {
    !position.in_check() && {
        let passed = position.after_null_move();
        passed.legal_move_list().into_iter().any(|mv| passed.after(mv).is_checkmate())
    }
}
