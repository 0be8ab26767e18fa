//! Pawn-pair inputs: a feature for any two pawns, of either colour, on the same or neighbouring files.

use super::features::{Perspective, PieceSquare};
use crate::chess::{Bitboard, PieceKind, Square};

/// A pawn stands on one of 48 squares, and is one's own or the enemy's.
const PAWNS: usize = 2 * 48;
pub const PAWN_PAIR_FEATURES: usize = PAWNS * (PAWNS - 1) / 2;

/// Visits, from both perspectives, the pairs of `pawns` that have one on a `changed` square. `black` has Black's pieces.
#[inline(always)]
pub fn for_each_changed(
    [pawns, black]: [Bitboard; 2],
    changed: Bitboard,
    perspectives: [Perspective; 2],
    mut visit: impl FnMut([usize; 2]),
) {
    let pawn_on = |square: Square| {
        PieceSquare::from_indices(PieceKind::Pawn.index(), black.contains(square).into(), square)
    };
    let mut unpaired = pawns;
    for square in unpaired & changed {
        unpaired ^= Bitboard::of(square);
        let file = Bitboard::file(square.file());
        let pawn = pawn_on(square);
        for partner in unpaired & (file | file.beside()) {
            let pair = [pawn, pawn_on(partner)];
            visit([feature(perspectives[0], pair), feature(perspectives[1], pair)]);
        }
    }
}

#[inline(always)]
fn feature(perspective: Perspective, pair: [PieceSquare; 2]) -> usize {
    let (first, second) =
        (pawn_number(perspective.orient(pair[0])), pawn_number(perspective.orient(pair[1])));
    let (low, high) = (first.min(second), first.max(second));
    high * (high - 1) / 2 + low
}

#[inline(always)]
fn pawn_number(pawn: PieceSquare) -> usize {
    48 * pawn.piece_index() + pawn.square_index() - 8
}
