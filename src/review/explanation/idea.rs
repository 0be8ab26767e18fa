//! What the reply or the better move is about, where neither material nor a concession tells the lines apart.

use super::geometry::passed_pawns;
use crate::chess::PieceKind::{Pawn, Queen};
use crate::chess::{Bitboard, Color, attacks};
use crate::review::line::Line;
use crate::review::material::Gain;

/// A passed pawn is a danger from this rank on, counted from zero.
const MIN_PASSER_RANK: u8 = 4;
/// The queens are exchanged by force only within this many plies.
const QUEEN_TRADE_PLIES: usize = 4;

/// The most forcing comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Idea {
    Sacrifice,
    Checks,
    PassedPawn,
    QueenTrade,
    PawnBreak,
}

/// An idea that only one of the two lines has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Contrast {
    pub idea: Idea,
    /// Whether it is the better move's, and not the reply's.
    pub is_missed: bool,
}

pub fn find(played: &Line, better: &Line) -> Option<Contrast> {
    let allowed = of_move(played, better, 1).map(|idea| Contrast { idea, is_missed: false });
    let missed = of_move(better, played, 0).map(|idea| Contrast { idea, is_missed: true });
    allowed.into_iter().chain(missed).min()
}

/// The idea of the move at `ply` of `line`, unless the same side has that move or that idea in `other` too.
fn of_move(line: &Line, other: &Line, ply: usize) -> Option<Idea> {
    let &[mv, reply, _] = line.moves.get(ply..ply + 3)? else { return None };
    if other.moves.iter().skip(ply).step_by(2).take(2).any(|&own| own == mv) {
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
    let ideas = [
        (Idea::Sacrifice, !is_pawn && is_taken && !before.see_ge(mv, 0) && is_still_behind),
        (
            Idea::Checks,
            checks_twice(line, ply) && ![ply, ply + 2].into_iter().any(|ply| checks_twice(other, ply)),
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
                && has_queens(line, QUEEN_TRADE_PLIES, 0)
                && has_queens(other, QUEEN_TRADE_PLIES + 2, 1),
        ),
        (
            Idea::PawnBreak,
            is_pawn_push && attacks::pawns(side, Bitboard::of(mv.to())).intersects(after.pieces(!side, Pawn)),
        ),
    ];
    ideas.into_iter().find_map(|(idea, applies)| applies.then_some(idea))
}

/// Whether the move at `ply` gives check, and the same side's next move does too.
fn checks_twice(line: &Line, ply: usize) -> bool {
    [ply + 1, ply + 3]
        .iter()
        .all(|&after| line.positions.get(after).is_some_and(|position| position.in_check()))
}
