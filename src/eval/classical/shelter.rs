//! King shelter: the king's square, its pawn shield and the enemy's pawn storm.

use super::sink::TermSink;
use super::terms::*;
use crate::chess::PieceKind::Pawn;
use crate::chess::{Bitboard, Color, Position, Square};

/// The four files nearest to a king.
#[inline(always)]
pub fn wing(king: Square) -> Bitboard {
    Bitboard(0x0F0F_0F0F_0F0F_0F0F << [0, 0, 0, 2, 2, 4, 4, 4][usize::from(king.file())])
}

#[inline(always)]
pub fn count(position: &Position, us: Color, sink: &mut impl TermSink) {
    let king = position.king(us);
    let king_rank = king.relative_to(us).rank();
    sink.add(us, KING_SQUARE.at([usize::from(king_rank), usize::from(king.files_from_edge())]), 1);
    sink.add_if(us, KING_ON_PAWNLESS_WING.only(), !wing(king).intersects(position.all(Pawn)));
    sink.add(us, KING_FAR_FROM_PAWNS.only(), steps_to_nearest(king, position.all(Pawn)));

    let not_behind = Bitboard::relative_ranks(us, king_rank, 7);
    let middle = king.file().clamp(1, 6);
    for file in middle - 1..middle + 2 {
        let nearest_rank = |side| {
            let pawns = position.pieces(side, Pawn) & not_behind & Bitboard::file(file);
            if pawns.any() { usize::from(pawns.rearmost(us).relative_to(us).rank()) } else { 0 }
        };
        let (shield, storm) = (nearest_rank(us), nearest_rank(!us));
        let from_edge = usize::from(file.min(7 - file));
        let blocked = (shield != 0) & (storm == shield + 1);
        sink.add(us, SHIELD.at([usize::from(file == king.file()), from_edge, shield]), 1);
        sink.add(!us, STORM.at([usize::from(blocked), from_edge, storm]), 1);
    }
}

/// The king's distance to the nearest of `targets`, or zero if there are none.
#[inline(always)]
fn steps_to_nearest(king: Square, targets: Bitboard) -> i32 {
    let (mut reached, mut steps) = (Bitboard::of(king), 0);
    while targets.any() && !reached.intersects(targets) {
        reached |= reached.beside();
        reached |= reached.ahead(Color::White) | reached.ahead(Color::Black);
        steps += 1;
    }
    steps
}
