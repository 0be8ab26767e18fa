//! A labelled position, unpacked into the pieces, threats and pawn pairs that are its features.

use arrayvec::ArrayVec;
use rookery::internal::chess::Bitboard;
use rookery::internal::eval::nnue::features::{FEATURES_PER_BUCKET, KingBuckets, Perspective, PieceSquare};
use rookery::internal::eval::nnue::pawn_pairs::{self, PAWN_PAIR_FEATURES};
use rookery::internal::eval::nnue::threats::{THREAT_FEATURES, ThreatFeature, ThreatMap};
use rookery::{Color, Piece, PieceKind, Square};

use super::label::SCORE_PER_OUTPUT;
use crate::data::Record;

/// The pawn pairs' weights are rows after the threats', and are trained with them.
pub const THREAT_ROWS: usize = THREAT_FEATURES + PAWN_PAIR_FEATURES;
/// These are far more than a position from a game has. Any further ones are left out.
const MAX_THREATS: usize = 96;
const MAX_PAWN_PAIRS: usize = 56;
/// A record from a file may have a pawn elsewhere, and no pair is numbered for that.
const PAWN_SQUARES: Bitboard = Bitboard(0x00FF_FFFF_FFFF_FF00);

pub struct Inputs {
    /// The side to move's, and the other side's.
    pub perspectives: [Perspective; 2],
    /// The label for the side to move, as an output of the network.
    pub label: f32,
    pub pieces: ArrayVec<(Piece, Square), 32>,
    threats: ArrayVec<ThreatFeature, MAX_THREATS>,
    /// Each pair's row from the two perspectives.
    pawn_pairs: ArrayVec<[u16; 2], MAX_PAWN_PAIRS>,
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
        let perspectives = [turn, !turn].map(|side| king_buckets.perspective(side, king(side)));
        let (pawns, mut pawn_pairs) = (by_kind[PieceKind::Pawn.index()] & PAWN_SQUARES, ArrayVec::new());
        pawn_pairs::for_each_changed(
            [pawns, by_color[Color::Black.index()]],
            pawns,
            perspectives,
            |features| {
                let _ = pawn_pairs.try_push(features.map(|feature| (THREAT_FEATURES + feature) as u16));
            },
        );
        Self {
            perspectives,
            pawn_pairs,
            label: record.side_to_move().fold_wb(for_white, -for_white),
            pieces,
            threats,
        }
    }

    pub fn threat_rows(&self) -> usize {
        self.threats.len() + self.pawn_pairs.len()
    }

    /// Appends the piece features, within their king bucket, and the threat rows. `side` is 0 for the side to move.
    pub fn append_features(&self, side: usize, features: &mut Vec<u16>) {
        let perspective = self.perspectives[side];
        let first = perspective.king_bucket() * FEATURES_PER_BUCKET;
        features.extend(
            self.pieces.iter().map(|&(piece, square)| {
                (perspective.feature(PieceSquare::new(piece, square)) - first) as u16
            }),
        );
        features.extend(self.threats.iter().map(|&threat| perspective.threat_feature(threat) as u16));
        features.extend(self.pawn_pairs.iter().map(|rows| rows[side]));
    }
}
