//! A labelled position, as its active features.

use rookery::eval::nnue::features::{self, KingBuckets, PieceSquare};
use rookery::{Color, Piece, PieceKind, Square};

use crate::data::Record;

/// The label for which a network's output is one: the scale of the logistic function in the loss.
pub const SCORE_PER_OUTPUT: u16 = 140;

#[derive(Clone, Copy)]
pub struct Sample {
    /// From the side to move's perspective, and from the other side's.
    features: [[u16; 32]; 2],
    pieces: u8,
    king_buckets: [u8; 2],
    /// The points that the side to move is expected to score.
    pub target: f32,
}

impl Sample {
    pub fn new(record: &Record, king_buckets: &KingBuckets, result_share: f32) -> Self {
        let turn = record.side_to_move().fold_wb(Color::White, Color::Black);
        let mut placed = [(Piece { color: Color::White, kind: PieceKind::Pawn }, Square::from_index(0)); 32];
        let (mut kings, mut pieces) = ([Square::from_index(0); 2], 0);
        for (piece, square) in record.engine_pieces() {
            let king = &mut kings[usize::from(piece.color != turn)];
            *king = if piece.kind == PieceKind::King { square } else { *king };
            placed[pieces] = (piece, square);
            pieces += 1;
        }
        let perspectives =
            [king_buckets.perspective(turn, kings[0]), king_buckets.perspective(!turn, kings[1])];
        let white_score = f32::from(record.white_score()) / f32::from(SCORE_PER_OUTPUT);
        let for_white = record.target(logistic(white_score), result_share);
        Self {
            features: perspectives.map(|perspective| {
                placed.map(|(piece, square)| perspective.feature(PieceSquare::new(piece, square)) as u16)
            }),
            pieces: pieces as u8,
            king_buckets: perspectives.map(|perspective| perspective.king_bucket() as u8),
            target: if turn == Color::White { for_white } else { 1.0 - for_white },
        }
    }

    /// `side` is 0 for the side to move.
    #[inline(always)]
    pub fn features(&self, side: usize) -> &[u16] {
        &self.features[side][..self.pieces.into()]
    }

    #[inline(always)]
    pub fn output_bucket(&self) -> usize {
        features::output_bucket(self.pieces.into())
    }

    /// A sort key. Neighbours then share feature weights in the cache, and their loops have predictable lengths.
    pub fn order(&self) -> u32 {
        u32::from_be_bytes([0, self.king_buckets[0], self.king_buckets[1], self.pieces])
    }
}

pub fn logistic(output: f32) -> f32 {
    1.0 / (1.0 + (-output).exp())
}

#[cfg(test)]
pub mod tests {
    use rand::prelude::*;
    use rand::rngs::Xoshiro256PlusPlus;
    use shakmaty::{Chess, Position};

    use super::Record;

    /// Random games, labelled with the lead in pieces.
    pub fn random_games(games: usize) -> Vec<Record> {
        let (mut rng, mut records) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
        for _ in 0..games {
            let mut position = Chess::default();
            for _ in 0..200 {
                let Some(&chess_move) = position.legal_moves().choose(&mut rng) else { break };
                position.play_unchecked(chess_move);
                let lead = position.us().count() as i32 - position.them().count() as i32;
                records.extend(Record::new(&position, 60 * lead));
            }
        }
        records
    }
}
