//! Other shapes for the tuned tables. Each keeps its table's mean, so that no piece changes in value.

use super::draft::Draft;
use crate::chess::PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Square};
use crate::eval::classical::terms::{self, PIECE_SQUARE};

/// Replaces the piece-square tables for a `PstStyle` of 0 or 1.
pub fn restyle_squares(draft: &mut Draft, pst_style: i32) {
    let worth = match pst_style {
        0 => quirky,
        1 => classic,
        _ => return,
    };
    for (kind, wings) in
        [Pawn, Knight, Bishop, Rook, Queen].into_iter().flat_map(|kind| [(kind, 0), (kind, 1)])
    {
        let table = &mut draft.0[PIECE_SQUARE.at([wings, kind.index(), 0, 0])..][..64];
        let squares = if kind == Pawn { !Bitboard::BACK_RANKS } else { Bitboard::FULL };
        for half in [0, 1] {
            let gap = |square: Square| table[square.index()][half] - f64::from(worth(kind, square)[half]);
            let level = squares.into_iter().map(gap).sum::<f64>() / f64::from(squares.count());
            for square in squares {
                table[square.index()][half] = level + f64::from(worth(kind, square)[half]);
            }
        }
    }
}

/// From 0 on the rim to 3 in the centre, along the rank and along the file.
fn centrality(square: Square) -> (i32, i32) {
    (square.files_from_edge().into(), square.rank().min(7 - square.rank()).into())
}

/// Everything belongs in the centre. The values are for the middlegame and the endgame.
fn classic(kind: PieceKind, square: Square) -> [i32; 2] {
    let ((across, along), rank) = (centrality(square), i32::from(square.rank()));
    match kind {
        Pawn => [3 * (across - 1) * rank.min(4), 2 * rank],
        Knight => [7 * (across + along), 5 * (across + along)],
        Bishop => [4 * (across + along); 2],
        Rook => [4 * across, across],
        _ => [across + along, 4 * (across + along)],
    }
}

/// Everything belongs further up the board, rook's pawns too.
fn quirky(kind: PieceKind, square: Square) -> [i32; 2] {
    let ((across, _), advance) = (centrality(square), i32::from(square.rank()).min(5));
    match kind {
        Pawn => [[9, 4, 4, 6][across as usize] * advance, 3 * advance],
        Knight | Bishop => [7 * advance + 3 * across, 3 * (advance + across)],
        _ => [3 * advance + across, 3 * advance],
    }
}

/// Replaces each mobility table by the straight line that fits it best.
pub fn straighten_mobility(draft: &mut Draft) {
    for term in terms::mobility() {
        let table = &mut draft.0[term.places.clone()];
        let count = table.len() as f64;
        let from_middle = |moves: usize| moves as f64 - (count - 1.0) / 2.0;
        let spread: f64 = (0..table.len()).map(|moves| from_middle(moves).powi(2)).sum();
        for half in [0, 1] {
            let mean = table.iter().map(|weight| weight[half]).sum::<f64>() / count;
            let moment: f64 =
                table.iter().enumerate().map(|(moves, weight)| from_middle(moves) * weight[half]).sum();
            for (moves, weight) in table.iter_mut().enumerate() {
                weight[half] = mean + from_middle(moves) * moment / spread;
            }
        }
    }
}
