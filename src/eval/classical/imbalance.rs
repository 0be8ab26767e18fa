//! The terms of material: piece values and imbalances.

use super::material::has_bishop_pair;
use super::sink::TermSink;
use super::terms::*;
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Color, Position};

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
