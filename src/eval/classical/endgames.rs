//! Specialised evaluation of endings against a bare king: the KPK bitbase, and mop-up terms that lead to
//! mate.

use super::{kpk, material};
use crate::chess::PieceKind::{Bishop, Knight, Pawn};
use crate::chess::{Bitboard, Color, Position, Square};
use crate::eval::score::DRAW;

/// A known win. Above most ordinary evaluations of the same material, so that the search heads for these
/// endings.
const FORCED_MATE: i32 = 1500;
/// Well below a queen, so that promoting is progress.
const WON_PAWN_ENDING: i32 = 500;

/// The value for White, if the ending is one of those known.
#[inline(always)]
pub fn known_value(position: &Position) -> Option<i32> {
    let strong =
        match [position.side(Color::White).more_than_one(), position.side(Color::Black).more_than_one()] {
            [true, true] => return None,
            [true, false] => Color::White,
            [false, _] => Color::Black,
        };
    Some(against_bare_king(position, strong)? * strong.sign())
}

/// Compresses a winning lead that rests on pawns alone. Passed-pawn terms can add up to more than a queen,
/// and the search would then put off promoting.
#[inline(always)]
pub fn compress_pawn_lead(position: &Position, leader: Color, lead: i32) -> i32 {
    let is_compressed = lead > WON_PAWN_ENDING && position.non_pawn_pieces(leader).is_empty();
    if is_compressed { WON_PAWN_ENDING + (lead - WON_PAWN_ENDING) / 6 } else { lead }
}

fn against_bare_king(position: &Position, strong: Color) -> Option<i32> {
    let pawns = position.all(Pawn);
    let (king, bare_king) = (position.king(strong), position.king(!strong));
    if position.has_insufficient_material() {
        return Some(DRAW);
    }
    if position.non_pawn_pieces(strong).is_empty() && !pawns.more_than_one() {
        let [king, pawn, bare_king] =
            [king, pawns.first(), bare_king].map(|square| square.relative_to(strong));
        let wins = kpk::wins(king, pawn, bare_king, position.turn() == strong);
        return Some(if wins { WON_PAWN_ENDING + 20 * i32::from(pawn.rank()) } else { DRAW });
    }

    let bishops = position.all(Bishop);
    let mop_up = if position.orthogonal_sliders().any()
        || material::has_bishop_pair(position, strong)
        || position.all(Knight).count() >= 3
    {
        20 * steps_from_centre(bare_king)
    } else if bishops.any() && position.all(Knight).any() {
        // Bishop and knight can force mate only in a corner of the bishop's colour.
        150 * steps_towards_corners(bare_king, Bitboard::DARK_SQUARES.intersects(bishops))
            + 20 * steps_from_centre(bare_king)
            - 5 * i32::from(position.all(Knight).first().distance(bare_king))
    } else {
        return None;
    };
    let material = 100 * (material::non_pawn_material(position, strong) + pawns.count());
    Some(FORCED_MATE + material + mop_up - 15 * i32::from(king.distance(bare_king)))
}

/// The steps run from 0 in the centre to 6 in a corner.
fn steps_from_centre(square: Square) -> i32 {
    6 - i32::from(square.files_from_edge() + square.rank().min(7 - square.rank()))
}

/// From 0 on the long diagonal of the other colour to 7 in the corners of the given colour.
fn steps_towards_corners(square: Square, dark: bool) -> i32 {
    let square = if dark { square } else { square.mirrored() };
    i32::from((square.file() + square.rank()).abs_diff(7))
}
