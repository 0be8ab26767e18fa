//! Passed pawns and candidate passers.

use super::attack_map::AttackMap;
use super::sink::TermSink;
use super::terms::*;
use crate::chess::PieceKind::Pawn;
use crate::chess::{Bitboard, Color, Position, Square, attacks};

/// The passed-pawn terms that depend only on pawns and kings, and so can be cached.
#[inline(always)]
pub fn count_pawn_and_king_terms(
    position: &Position,
    us: Color,
    passed: Bitboard,
    connected: Bitboard,
    sink: &mut impl TermSink,
) {
    for square in passed {
        let rank = usize::from(square.relative_to(us).rank());
        let distance = |side| usize::from(position.king(side).distance(square.ahead(us)));
        sink.add(us, PASSER.at([rank]), 1);
        sink.add(us, PASSER_FILE.at([usize::from(square.files_from_edge())]), 1);
        sink.add_if(us, PASSER_CONNECTED.at([rank]), connected.contains(square));
        sink.add(us, PASSER_OWN_KING.at([rank, distance(us)]), 1);
        sink.add(us, PASSER_ENEMY_KING.at([rank, distance(!us)]), 1);
    }
}

/// Candidate passers: unopposed pawns with at least as many helpers as there are enemy sentries.
#[inline(always)]
pub fn count_candidates(position: &Position, us: Color, unopposed: Bitboard, sink: &mut impl TermSink) {
    let (ours, theirs) = (position.pieces(us, Pawn), position.pieces(!us, Pawn));
    for square in unopposed {
        let pawn = Bitboard::of(square);
        let sentries = theirs & pawn.front_span(us).beside();
        let guards = ours & attacks::pawn(!us, square);
        let helpers = guards | (ours & pawn.beside());
        let index = CANDIDATE.at([usize::from(guards.any()), usize::from(square.relative_to(us).rank())]);
        sink.add_if(us, index, helpers.count() >= sentries.count());
    }
}

/// The passed-pawn terms that depend on the pieces: blockades, attacks on the path and rooks behind.
#[inline(always)]
pub fn count_piece_terms(
    position: &Position,
    us: Color,
    passers: Bitboard,
    ours: &AttackMap,
    theirs: &AttackMap,
    sink: &mut impl TermSink,
) {
    let mut has_runner = false;
    for square in passers & position.side(us) & Bitboard::relative_ranks(us, 2, 6) {
        let (rank, stop) = (usize::from(square.relative_to(us).rank()), square.ahead(us));
        let queening = Square::new(square.file(), 7).relative_to(us);
        let path = attacks::through(square, stop);
        let blocker =
            usize::from(position.occupied().contains(stop)) + usize::from(position.side(!us).contains(stop));
        sink.add(us, PASSER_BLOCKER.at([blocker, rank]), 1);
        sink.add_if(us, PASSER_STOP_ATTACKED.at([rank]), (blocker == 0) & theirs.once.contains(stop));
        sink.add_if(us, PASSER_STOP_DEFENDED.at([rank]), (blocker == 0) & ours.once.contains(stop));
        sink.add_if(us, PASSER_PATH_FREE.at([rank]), !path.intersects(theirs.once | position.side(!us)));

        let behind = attacks::rook(square, position.occupied()) & attacks::through(stop, square);
        let backers = behind & position.orthogonal_sliders();
        sink.add_if(us, PASSER_OWN_ROOK_BEHIND.at([rank]), backers.intersects(position.side(us)));
        sink.add_if(us, PASSER_ENEMY_ROOK_BEHIND.at([rank]), backers.intersects(position.side(!us)));

        if position.non_pawn_pieces(!us).is_empty() {
            let head_start = u8::from(position.turn() != us);
            let outruns_king = square.distance(queening) + head_start < position.king(!us).distance(queening);
            has_runner |= outruns_king;
        }
    }
    sink.add_if(us, PASSER_UNSTOPPABLE.only(), has_runner);
}
