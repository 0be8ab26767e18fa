//! Alternative piece-square and mobility tables. Each keeps the tuned table's mean, so that piece values do
//! not change.

use super::float_weights::FloatWeights;
use crate::chess::PieceKind::{self, Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Square};
use crate::eval::classical::terms::{self, PIECE_SQUARE};

/// Replaces the piece-square tables for a `PstStyle` of 0 or 1.
pub fn restyle_squares(weights: &mut FloatWeights, pst_style: i32) {
    let worth = match pst_style {
        0 => advancing,
        1 => centralising,
        _ => return,
    };
    for (kind, wings) in
        [Pawn, Knight, Bishop, Rook, Queen].into_iter().flat_map(|kind| [(kind, 0), (kind, 1)])
    {
        let table = &mut weights.0[PIECE_SQUARE.at([wings, kind.index(), 0, 0])..][..64];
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

/// The distance from the edge in files and in ranks, each from 0 to 3.
fn centrality(square: Square) -> (i32, i32) {
    (square.files_from_edge().into(), square.rank().min(7 - square.rank()).into())
}

/// `PstStyle` 1: rewards centralisation. The values are for the middlegame and the endgame.
fn centralising(kind: PieceKind, square: Square) -> [i32; 2] {
    let ((across, along), rank) = (centrality(square), i32::from(square.rank()));
    match kind {
        Pawn => [3 * (across - 1) * rank.min(4), 2 * rank],
        Knight => [7 * (across + along), 5 * (across + along)],
        Bishop => [4 * (across + along); 2],
        Rook => [4 * across, across],
        _ => [across + along, 4 * (across + along)],
    }
}

/// `PstStyle` 0: rewards advancing every piece, rook pawns included.
fn advancing(kind: PieceKind, square: Square) -> [i32; 2] {
    let ((across, _), advance) = (centrality(square), i32::from(square.rank()).min(5));
    match kind {
        Pawn => [[9, 4, 4, 6][across as usize] * advance, 3 * advance],
        Knight | Bishop => [7 * advance + 3 * across, 3 * (advance + across)],
        _ => [3 * advance + across, 3 * advance],
    }
}

/// Replaces each mobility table by its least-squares straight line.
pub fn straighten_mobility(weights: &mut FloatWeights) {
    for term in terms::mobility() {
        let table = &mut weights.0[term.indices.clone()];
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
