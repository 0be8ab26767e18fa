//! Piece values, imbalances and the phase of the game.

use super::packed_score::FULL_PHASE;
use super::sink::TermSink;
use super::terms::*;
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position};

#[inline(always)]
pub fn phase(position: &Position) -> i32 {
    phase_units(position, Bitboard::FULL).min(FULL_PHASE)
}

/// The non-pawn material within `area`, counting one for a minor piece, two for a rook and four for a queen.
#[inline(always)]
pub fn phase_units(position: &Position, area: Bitboard) -> i32 {
    (position.minors() & area).count()
        + 2 * (position.all(Rook) & area).count()
        + 4 * (position.all(Queen) & area).count()
}

/// A side's non-pawn material in pawns, at 3, 5 and 9.
#[inline(always)]
pub fn non_pawn_material(position: &Position, side: Color) -> i32 {
    let minors = position.minors() & position.side(side);
    3 * minors.count() + 5 * position.pieces(side, Rook).count() + 9 * position.pieces(side, Queen).count()
}

/// The side that has more material at 1, 3, 5 and 9, if either has.
#[inline(always)]
pub fn side_with_more_material(position: &Position) -> Option<Color> {
    let points = |side| non_pawn_material(position, side) + position.pieces(side, Pawn).count();
    let lead = points(Color::White) - points(Color::Black);
    (lead != 0).then_some(if lead > 0 { Color::White } else { Color::Black })
}

#[inline(always)]
pub fn has_bishop_pair(position: &Position, side: Color) -> bool {
    let bishops = position.pieces(side, Bishop);
    bishops.intersects(Bitboard::DARK_SQUARES) & bishops.intersects(!Bitboard::DARK_SQUARES)
}

#[inline(always)]
pub fn count(position: &Position, us: Color, sink: &mut impl TermSink) {
    let ours = |kind| position.pieces(us, kind).count();
    let theirs = |kind| position.pieces(!us, kind).count();
    for kind in [Pawn, Knight, Bishop, Rook, Queen] {
        sink.add(us, PIECE_VALUE.at([kind.index()]), ours(kind));
    }
    sink.add_if(us, BISHOP_PAIR.only(), has_bishop_pair(position, us));
    sink.add_if(us, KNIGHT_PAIR.only(), ours(Knight) >= 2);
    sink.add_if(us, ROOK_PAIR.only(), ours(Rook) >= 2);
    sink.add(us, KNIGHT_LIKES_CLOSED.only(), ours(Knight) * (ours(Pawn) - 4));
    sink.add(us, ROOK_LIKES_OPEN.only(), ours(Rook) * (4 - ours(Pawn)));

    let (our_minors, their_minors) = (ours(Knight) + ours(Bishop), theirs(Knight) + theirs(Bishop));
    sink.add_if(us, EXCHANGE.only(), (ours(Rook) > theirs(Rook)) & (our_minors < their_minors));
    if ours(Queen) > theirs(Queen) {
        sink.add(us, QUEEN_AGAINST.at([0]), theirs(Rook));
        sink.add(us, QUEEN_AGAINST.at([1]), their_minors);
    }
}
