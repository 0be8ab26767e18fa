//! Piece values, imbalances and the phase of the game.

use super::tally::Tally;
use super::terms::*;
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position};

/// The phase with all officers on the board.
pub const FULL_PHASE: i32 = 24;

#[inline(always)]
pub fn phase(position: &Position) -> i32 {
    phase_units(position, Bitboard::FULL).min(FULL_PHASE)
}

/// The officers within `area`, counting one for a minor piece, two for a rook and four for a queen.
#[inline(always)]
pub fn phase_units(position: &Position, area: Bitboard) -> i32 {
    (position.minors() & area).count()
        + 2 * (position.all(Rook) & area).count()
        + 4 * (position.all(Queen) & area).count()
}

/// The customary worth in pawns of a side's officers.
#[inline(always)]
pub fn officer_points(position: &Position, side: Color) -> i32 {
    let minors = position.minors() & position.side(side);
    3 * minors.count() + 5 * position.pieces(side, Rook).count() + 9 * position.pieces(side, Queen).count()
}

/// The side that is ahead by the customary count, if one is.
#[inline(always)]
pub fn richer_side(position: &Position) -> Option<Color> {
    let points = |side| officer_points(position, side) + position.pieces(side, Pawn).count();
    let lead = points(Color::White) - points(Color::Black);
    (lead != 0).then_some(if lead > 0 { Color::White } else { Color::Black })
}

#[inline(always)]
pub fn has_bishops_on_both_shades(position: &Position, side: Color) -> bool {
    let bishops = position.pieces(side, Bishop);
    bishops.intersects(Bitboard::DARK_SQUARES) & bishops.intersects(!Bitboard::DARK_SQUARES)
}

#[inline(always)]
pub fn count(position: &Position, us: Color, tally: &mut impl Tally) {
    let ours = |kind| position.pieces(us, kind).count();
    let theirs = |kind| position.pieces(!us, kind).count();
    for kind in [Pawn, Knight, Bishop, Rook, Queen] {
        tally.add(us, PIECE_VALUE.at([kind.index()]), ours(kind));
    }
    tally.add_if(us, BISHOP_PAIR.only(), has_bishops_on_both_shades(position, us));
    tally.add_if(us, KNIGHT_PAIR.only(), ours(Knight) >= 2);
    tally.add_if(us, ROOK_PAIR.only(), ours(Rook) >= 2);
    tally.add(us, KNIGHT_LIKES_CLOSED.only(), ours(Knight) * (ours(Pawn) - 4));
    tally.add(us, ROOK_LIKES_OPEN.only(), ours(Rook) * (4 - ours(Pawn)));

    let (our_minors, their_minors) = (ours(Knight) + ours(Bishop), theirs(Knight) + theirs(Bishop));
    tally.add_if(us, EXCHANGE.only(), (ours(Rook) > theirs(Rook)) & (our_minors < their_minors));
    if ours(Queen) > theirs(Queen) {
        tally.add(us, QUEEN_AGAINST.at([0]), theirs(Rook));
        tally.add(us, QUEEN_AGAINST.at([1]), their_minors);
    }
}
