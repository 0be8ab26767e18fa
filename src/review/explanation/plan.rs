//! What a quiet move is about, where nothing in its line is forcing.

use std::mem::discriminant;

use super::geometry::{lineups, value, victims};
use crate::chess::PieceKind::{self, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Square, attacks};
use crate::review::line::Line;

/// A king's walk is a plan only if the opponent has no queen, and at most this many other pieces.
const MAX_PIECES_AGAINST_KING: i32 = 2;
/// A king's walk is judged by where it has led after this many plies.
const WALK_PLIES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Plan {
    Pin {
        front: PieceKind,
        back: PieceKind,
    },
    /// A lesser piece drives away the one of this kind on this square.
    Attack(PieceKind, Square),
    Outpost(Square),
    SeventhRank,
    KingWalk,
}

/// The plan of the move at `ply` of `line`, unless the same side begins one of that kind at once in `other` too.
pub fn of_move(line: &Line, other: &Line, ply: usize) -> Option<Plan> {
    let plan = find(line, ply)?;
    let rivals = [ply, ply + 2].map(|ply| find(other, ply));
    rivals.iter().flatten().all(|rival| discriminant(rival) != discriminant(&plan)).then_some(plan)
}

/// The piece that the reply in `played` drives away, unless the reply in `better` drives one away too.
pub fn lost_tempo(played: &Line, better: &Line) -> Option<(PieceKind, Square)> {
    harassed_piece(played, 1).filter(|_| harassed_piece(better, 1).is_none())
}

fn find(line: &Line, ply: usize) -> Option<Plan> {
    let &[mv, reply, _] = line.moves.get(ply..)?.first_chunk()?;
    if mv.is_capture() || mv.is_castling() || reply.to() == mv.to() {
        return None;
    }
    let attack = || harassed_piece(line, ply).map(|(kind, square)| Plan::Attack(kind, square));
    pin(line, ply).or_else(attack).or_else(|| placement(line, ply))
}

/// A pin of a piece that the move at `ply` sets up, and that the next two moves do not end.
fn pin(line: &Line, ply: usize) -> Option<Plan> {
    let [before, after, later] = [0, 1, 3].map(|plies| &line.positions[ply + plies]);
    let (earlier, lasting) = (lineups(before, before.turn()), lineups(later, before.turn()));
    let pin = lineups(after, before.turn()).into_iter().find(|pin| {
        pin.slider == line.moves[ply].to()
            && pin.is_pin(after)
            && value(after, pin.back) > value(after, pin.slider)
            && after.kind_on(pin.front) != Some(Pawn)
            // A piece that can take the slider is not pinned by it.
            && !victims(after, pin.front).contains(pin.slider)
            && earlier.iter().all(|old| (old.front, old.back) != (pin.front, pin.back))
            && lasting.contains(pin)
    })?;
    Some(Plan::Pin { front: after.kind_on(pin.front)?, back: after.kind_on(pin.back)? })
}

/// The piece that the move at `ply` attacks with a lesser one, and that then moves without a capture.
fn harassed_piece(line: &Line, ply: usize) -> Option<(PieceKind, Square)> {
    let (&[attack, retreat], position) = (line.moves.get(ply..)?.first_chunk()?, &line.positions[ply + 1]);
    let is_driven = !attack.is_capture()
        && !position.in_check()
        && victims(position, attack.to()).contains(retreat.from())
        && value(position, retreat.from()) > value(position, attack.to())
        && !retreat.is_capture();
    position.kind_on(retreat.from()).filter(|_| is_driven).map(|kind| (kind, retreat.from()))
}

/// The better place to which the move at `ply` brings its piece.
fn placement(line: &Line, ply: usize) -> Option<Plan> {
    let (mv, before) = (line.moves[ply], &line.positions[ply]);
    let (side, target) = (before.turn(), Bitboard::of(mv.to()));
    let (own_pawns, enemy_pawns) = (before.pieces(side, Pawn), before.pieces(!side, Pawn));
    let rank = |square: Square| square.relative_to(side).rank();
    match before.kind_on(mv.from())? {
        Knight => {
            let is_outpost = (3..=5).contains(&rank(mv.to()))
                && (1..=6).contains(&mv.to().file())
                && attacks::pawns(side, own_pawns).intersects(target)
                && !enemy_pawns.front_span(!side).beside().intersects(target);
            let stays = line.moves[ply + 2].from() != mv.to();
            (is_outpost && stays).then_some(Plan::Outpost(mv.to()))
        }
        Rook => {
            let has_targets =
                enemy_pawns.intersects(Bitboard::relative_rank(side, 6)) || rank(before.king(!side)) == 7;
            (rank(mv.to()) == 6 && rank(mv.from()) != 6 && has_targets).then_some(Plan::SeventhRank)
        }
        King => {
            let is_ending = before.pieces(!side, Queen).is_empty()
                && before.non_pawn_pieces(!side).count() <= MAX_PIECES_AGAINST_KING;
            let reached = line.positions.get(ply + WALK_PLIES)?.king(side);
            let advances = rank(mv.from()) < rank(mv.to()) && rank(mv.to()) < rank(reached);
            (is_ending && advances && !before.in_check()).then_some(Plan::KingWalk)
        }
        _ => None,
    }
}
