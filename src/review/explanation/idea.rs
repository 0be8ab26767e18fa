//! What the reply or the better move is about, where neither material nor a concession tells the lines apart.

use super::geometry::{lineups, passed_pawns, value, victims};
use crate::chess::PieceKind::{self, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Move, Position, Square, attacks};
use crate::review::line::Line;
use crate::review::material::Gain;

/// A passed pawn is a danger from this rank on, counted from zero.
const MIN_PASSER_RANK: u8 = 4;
/// A king's walk is a plan where the opponent has no queen, and at most this many other pieces.
const MAX_PIECES_AGAINST_KING: i32 = 2;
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
    Pin {
        front: PieceKind,
        back: PieceKind,
    },
    /// A lesser piece drives this one away.
    Attack(PieceKind),
    Outpost(Square),
    SeventhRank,
    KingWalk,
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
    if other.plays_soon(ply, mv) {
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
    if is_taken || mv.is_capture() {
        return forcing;
    }
    forcing
        .or_else(|| new_pin(before, mv))
        .or_else(|| harassed_piece(line, other, ply).map(Idea::Attack))
        .or_else(|| placement(line, other, ply))
}

/// Whether the side that has just moved could mate at once, if it were to move again.
fn threatens_mate(position: &Position) -> bool {
    !position.in_check() && {
        let passed = position.after_null_move();
        passed.legal_move_list().into_iter().any(|mv| passed.after(mv).is_checkmate())
    }
}

/// A pin of a piece that `mv` sets up, and does not only keep.
fn new_pin(before: &Position, mv: Move) -> Option<Idea> {
    let (after, earlier) = (before.after(mv), lineups(before, before.turn()));
    let pin = lineups(&after, before.turn()).into_iter().find(|pin| {
        pin.slider == mv.to()
            && pin.is_pin(&after)
            && value(&after, pin.back) > value(&after, pin.slider)
            && after.kind_on(pin.front) != Some(Pawn)
            // A piece that can take the slider is not pinned by it.
            && !victims(&after, pin.front).contains(pin.slider)
            && earlier.iter().all(|old| (old.front, old.back) != (pin.front, pin.back))
    })?;
    Some(Idea::Pin { front: after.kind_on(pin.front)?, back: after.kind_on(pin.back)? })
}

/// The piece that the move at `ply` drives away, unless the move at that ply of `other` drives one away too.
pub fn harassed_piece(line: &Line, other: &Line, ply: usize) -> Option<PieceKind> {
    retreating_piece(line, ply).filter(|_| retreating_piece(other, ply).is_none())
}

/// The piece that the move at `ply` attacks with a lesser one, and that then moves without a capture.
fn retreating_piece(line: &Line, ply: usize) -> Option<PieceKind> {
    let (&[attack, retreat], position) = (line.moves.get(ply..)?.first_chunk()?, &line.positions[ply + 1]);
    let is_driven = !attack.is_capture()
        && !position.in_check()
        && victims(position, attack.to()).contains(retreat.from())
        && value(position, retreat.from()) > value(position, attack.to())
        && !retreat.is_capture();
    position.kind_on(retreat.from()).filter(|_| is_driven)
}

/// The better place to which the quiet move at `ply` brings its piece.
fn placement(line: &Line, other: &Line, ply: usize) -> Option<Idea> {
    let (mv, before) = (line.moves[ply], &line.positions[ply]);
    let (side, target) = (before.turn(), Bitboard::of(mv.to()));
    let (own_pawns, enemy_pawns) = (before.pieces(side, Pawn), before.pieces(!side, Pawn));
    let [from_rank, to_rank] = [mv.from(), mv.to()].map(|square| square.relative_to(side).rank());
    match before.kind_on(mv.from())? {
        Knight => {
            let is_safe = !enemy_pawns.front_span(!side).beside().intersects(target);
            let is_outpost = is_safe && attacks::pawns(side, own_pawns).intersects(target);
            (is_outpost && (3..=5).contains(&to_rank)).then_some(Idea::Outpost(mv.to()))
        }
        Rook => (to_rank == 6 && from_rank != 6).then_some(Idea::SeventhRank),
        King => {
            let is_ending = before.pieces(!side, Queen).is_empty()
                && before.non_pawn_pieces(!side).count() <= MAX_PIECES_AGAINST_KING;
            // The king goes forward by choice, and is further up the board than in the other line a few moves later.
            let rank_reached =
                |line: &Line| Some(line.positions.get(ply + 5)?.king(side).relative_to(side).rank());
            let stays_ahead = rank_reached(line)? >= to_rank && rank_reached(line)? > rank_reached(other)?;
            (is_ending && !before.in_check() && to_rank > from_rank && stays_ahead).then_some(Idea::KingWalk)
        }
        _ => None,
    }
}
