//! Pawn structure.

use super::passers;
use super::pieces::PieceSquares;
use super::sink::TermSink;
use super::terms::*;
use crate::chess::PieceKind::Pawn;
use crate::chess::{Bitboard, Color, Position, attacks};

/// Counts the pawns of `us` and returns those that are passed.
#[inline(always)]
pub fn count(position: &Position, us: Color, sink: &mut impl TermSink) -> Bitboard {
    let (ours, theirs) = (position.pieces(us, Pawn), position.pieces(!us, Pawn));
    let their_span = theirs.front_span(!us);
    let opposed = ours & their_span;
    let supported = ours & attacks::pawns(us, ours);
    let side_by_side = ours & ours.beside();
    let doubled = ours & ours.front_span(!us);
    let isolated = ours & !ours.files().beside();
    // Backward: an enemy pawn prevents its advance, and no neighbouring pawn can come up to support it.
    let stopped = (theirs | attacks::pawns(!us, theirs)).ahead(!us);
    let backward = ours & stopped & !isolated & !(ours | ours.front_span(us)).beside();

    sink.add(us, DOUBLED.only(), doubled.count());
    sink.add(us, DOUBLED_ISOLATED.only(), (doubled & isolated).count());
    sink.add(us, ISOLATED.only(), isolated.count());
    sink.add(us, ISOLATED_ON_OPEN_FILE.only(), (isolated & !opposed).count());
    sink.add(us, BACKWARD.only(), backward.count());
    sink.add(us, BACKWARD_ON_OPEN_FILE.only(), (backward & !opposed).count());

    let piece_squares = PieceSquares::new(position, us);
    for square in ours {
        let (rank, opposed) =
            (usize::from(square.relative_to(us).rank()), usize::from(opposed.contains(square)));
        sink.add(us, piece_squares.index(Pawn, square), 1);
        sink.add_if(us, SUPPORTED.at([opposed, rank]), supported.contains(square));
        sink.add_if(us, SIDE_BY_SIDE.at([opposed, rank]), side_by_side.contains(square));
        sink.add_if(us, RAMMED.at([rank]), theirs.ahead(!us).contains(square));
    }

    let leaders = ours & !opposed & !doubled;
    let passed = leaders & !their_span.beside();
    passers::count_pawn_and_king_terms(position, us, passed, supported | side_by_side, sink);
    passers::count_candidates(position, us, leaders & !passed, sink);
    passed
}
