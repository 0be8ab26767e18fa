//! A labelled position, unpacked into the pieces and threats that are its features.

use arrayvec::ArrayVec;
use rookery::chess::Bitboard;
use rookery::eval::nnue::features::{FEATURES_PER_BUCKET, KingBuckets, Perspective, PieceSquare};
use rookery::eval::nnue::threats::{ThreatFeature, ThreatMap};
use rookery::{Color, Piece, PieceKind, Square};

use super::label::SCORE_PER_OUTPUT;
use crate::data::Record;

/// Far more than a position from a game has. Any further ones are left out.
const MAX_THREATS: usize = 96;

pub struct Inputs {
    /// The side to move's, and the other side's.
    pub perspectives: [Perspective; 2],
    /// For the side to move, as an output of the network.
    pub label: f32,
    pub pieces: ArrayVec<(Piece, Square), 32>,
    pub threats: ArrayVec<ThreatFeature, MAX_THREATS>,
}

impl Inputs {
    pub fn new(record: &Record, king_buckets: &KingBuckets) -> Self {
        let (mut by_kind, mut by_color) = ([Bitboard::EMPTY; 6], [Bitboard::EMPTY; 2]);
        let mut pieces = ArrayVec::new();
        for (piece, square) in record.engine_pieces() {
            by_kind[piece.kind.index()] |= Bitboard::of(square);
            by_color[piece.color.index()] |= Bitboard::of(square);
            pieces.push((piece, square));
        }
        let threats =
            ThreatMap::new(by_kind, by_color).features_not_in(&ThreatMap::EMPTY).take(MAX_THREATS).collect();
        let turn = record.side_to_move().fold_wb(Color::White, Color::Black);
        let king = |side: Color| (by_kind[PieceKind::King.index()] & by_color[side.index()]).first();
        let for_white = f32::from(record.white_score()) / f32::from(SCORE_PER_OUTPUT);
        Self {
            perspectives: [turn, !turn].map(|side| king_buckets.perspective(side, king(side))),
            label: record.side_to_move().fold_wb(for_white, -for_white),
            pieces,
            threats,
        }
    }

    /// Appends the piece features, within their king bucket, and the threat features. `side` is 0 for the side to move.
    pub fn append_features(&self, side: usize, features: &mut Vec<u16>) {
        let perspective = self.perspectives[side];
        let first = perspective.king_bucket() * FEATURES_PER_BUCKET;
        features.extend(
            self.pieces.iter().map(|&(piece, square)| {
                (perspective.feature(PieceSquare::new(piece, square)) - first) as u16
            }),
        );
        features.extend(self.threats.iter().map(|&threat| perspective.threat_feature(threat) as u16));
    }
}
