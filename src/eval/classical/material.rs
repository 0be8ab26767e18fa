//! Counting material, and the phase of the game.

use crate::chess::PieceKind::{Bishop, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position};
use crate::eval::score::FULL_PHASE;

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
