//! Space, and control of contested squares.

use super::attack_map::AttackMap;
use super::sink::TermSink;
use super::terms::*;
use crate::chess::PieceKind::Pawn;
use crate::chess::{Bitboard, Color, Position};

const CENTRE_FILES: Bitboard = Bitboard(0x3C3C_3C3C_3C3C_3C3C);

#[inline(always)]
pub fn count(position: &Position, us: Color, ours: &AttackMap, theirs: &AttackMap, sink: &mut impl TermSink) {
    sink.add(
        us,
        CONTESTED_SQUARE.only(),
        (ours.once & theirs.once & !theirs.strongly_protected(ours)).count(),
    );

    let pawns = position.pieces(us, Pawn);
    let behind_pawns =
        pawns.ahead(!us) | pawns.ahead(!us).ahead(!us) | pawns.ahead(!us).ahead(!us).ahead(!us);
    let space = CENTRE_FILES & Bitboard::relative_ranks(us, 1, 3) & behind_pawns & !pawns & !theirs.once;
    sink.add(us, SPACE.at([position.non_pawn_pieces(us).count().min(7) as usize]), space.count());
}
