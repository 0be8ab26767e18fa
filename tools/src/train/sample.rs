//! A labelled position, as the rows of weights that it calls on.

use rookery::eval::nnue::features::{self, KingBuckets};
use rookery::{Color, Piece, PieceKind, Square};

use crate::data::Record;

/// The labeller's centipawns for which a network puts out one. The loss weighs errors less beyond them.
pub const CENTIPAWNS_PER_OUTPUT: u16 = 140;

#[derive(Clone, Copy)]
pub struct Sample {
    /// As the side to move sees the pieces, and as the other does.
    rows: [[u16; 32]; 2],
    pieces: u8,
    king_buckets: [u8; 2],
    /// The points that the side to move is expected to score.
    pub target: f32,
}

impl Sample {
    pub fn new(record: &Record, king_buckets: &KingBuckets, result_share: f32) -> Self {
        let color = |color: shakmaty::Color| color.fold_wb(Color::White, Color::Black);
        let mut placed = [(Piece { color: Color::White, kind: PieceKind::Pawn }, Square::from_index(0)); 32];
        let (mut kings, mut pieces) = ([Square::from_index(0); 2], 0);
        for (square, piece) in record.pieces() {
            let (square, kind) =
                (Square::from_index(square.into()), PieceKind::ALL[usize::from(piece.role) - 1]);
            let king = &mut kings[usize::from(piece.color != record.side_to_move())];
            *king = if kind == PieceKind::King { square } else { *king };
            placed[pieces] = (Piece { color: color(piece.color), kind }, square);
            pieces += 1;
        }
        let turn = color(record.side_to_move());
        let perspectives =
            [king_buckets.perspective(turn, kings[0]), king_buckets.perspective(!turn, kings[1])];
        let for_white = record.target(
            logistic(f32::from(record.white_score()) / f32::from(CENTIPAWNS_PER_OUTPUT)),
            result_share,
        );
        Self {
            rows: perspectives
                .map(|perspective| placed.map(|(piece, square)| perspective.feature(piece, square) as u16)),
            pieces: pieces as u8,
            king_buckets: perspectives.map(|perspective| perspective.king_bucket() as u8),
            target: if turn == Color::White { for_white } else { 1.0 - for_white },
        }
    }

    /// `side` is 0 for the side to move.
    #[inline(always)]
    pub fn rows(&self, side: usize) -> &[u16] {
        &self.rows[side][..self.pieces.into()]
    }

    #[inline(always)]
    pub fn output_bucket(&self) -> usize {
        features::output_bucket(self.pieces.into())
    }

    /// Samples in this order find their rows in the cache, and their loops' lengths predicted.
    pub fn order(&self) -> u32 {
        u32::from_be_bytes([0, self.king_buckets[0], self.king_buckets[1], self.pieces])
    }
}

pub fn logistic(output: f32) -> f32 {
    1.0 / (1.0 + (-output).exp())
}
