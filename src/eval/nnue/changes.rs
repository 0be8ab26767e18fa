//! The features in which two boards differ. A move, a refresh and a sum from scratch are all such a difference.

use arrayvec::ArrayVec;

use super::board::Board;
use super::features::Perspective;
use super::full_threats::FULL_THREAT_FEATURES;
use super::pawn_pairs;
use super::threats::{THREAT_FEATURES, ThreatMap};
use super::transformer::{Feature, FeatureTransformer, Rows, ThreatInputs, Threats};
use crate::chess::{Bitboard, Color, PieceKind};
use crate::platform::{Backend, vectorised};

/// Above the 896 threat features that a board can have, however crowded it is.
const MAX_THREATS: usize = 1024;
/// The cache lines that are prefetched of an added threat's row: all of it, in the built-in network and in
/// Stockfish 19's. As constants they spare a loop, and in a network of another width they affect only the speed.
const TARGET_ROW_LINES: usize = 8;
const FULL_ROW_LINES: usize = 16;
/// A removed threat's row was added not long ago, and is often still in the cache.
const REMOVED_ROW_LINES: usize = 2;
/// An added piece's row is longer than this, but the processor's own prefetcher takes over.
const ADDED_PIECE_LINES: usize = 16;

/// A board, with what a network's features need of it.
#[derive(Clone, Copy)]
pub struct Snapshot {
    pub board: Board,
    /// Set by [`Snapshot::complete`], and only for a network with [`ThreatInputs::Targets`].
    targets: ThreatMap,
}

impl Snapshot {
    pub const EMPTY: Self = Self { board: Board::EMPTY, targets: ThreatMap::EMPTY };

    /// Derives the rest from the board.
    #[inline(always)]
    pub fn complete(&mut self, backend: Backend, transformer: &FeatureTransformer) {
        if let Some(Threats { inputs: ThreatInputs::Targets { .. }, .. }) = transformer.threats {
            vectorised!(backend, |_| self.targets = ThreatMap::new(self.board.by_kind, self.board.by_color));
        }
    }
}

/// The added and the removed features, of pieces and of threats.
#[derive(Default)]
pub struct Changes {
    pub pieces: [ArrayVec<Feature, 64>; 2],
    pub threats: [ArrayVec<Feature, MAX_THREATS>; 2],
}

impl Changes {
    pub fn clear(&mut self) {
        self.pieces.iter_mut().for_each(ArrayVec::clear);
        self.threats.iter_mut().for_each(ArrayVec::clear);
    }

    #[inline(always)]
    pub fn rows(&self, perspective: usize) -> Rows<'_> {
        let Self { pieces, threats } = self;
        Rows { pieces: [&pieces[0], &pieces[1]], threats: [&threats[0], &threats[1]], perspective }
    }

    /// Appends the piece features that change from `before` to `after`, and prefetches the added rows.
    #[inline(always)]
    pub fn find_pieces(
        &mut self,
        transformer: &FeatureTransformer,
        [before, after]: [&Board; 2],
        perspectives: [Perspective; 2],
    ) {
        let changed = before.changed_squares(after);
        let [added, removed] = &mut self.pieces;
        append_pieces::<ADDED_PIECE_LINES>(transformer, after, changed, perspectives, added);
        append_pieces::<0>(transformer, before, changed, perspectives, removed);
    }

    /// Appends the threat features that change from `before` to `after`, and prefetches their rows.
    #[inline(always)]
    pub fn find_threats(
        &mut self,
        transformer: &FeatureTransformer,
        [before, after]: [&Snapshot; 2],
        perspectives: [Perspective; 2],
    ) {
        let Some(threats) = &transformer.threats else { return };
        let [added, removed] = &mut self.threats;
        let added = ThreatList::<TARGET_ROW_LINES, FULL_ROW_LINES> { transformer, threats, features: added };
        added.append_difference([after, before], perspectives);
        let removed =
            ThreatList::<REMOVED_ROW_LINES, REMOVED_ROW_LINES> { transformer, threats, features: removed };
        removed.append_difference([before, after], perspectives);
    }
}

#[inline(always)]
fn append_pieces<const LINES: usize>(
    transformer: &FeatureTransformer,
    board: &Board,
    squares: Bitboard,
    perspectives: [Perspective; 2],
    list: &mut ArrayVec<Feature, 64>,
) {
    for square in squares & board.occupied() {
        let piece = board.piece_on(square);
        let features = [perspectives[0].feature(piece), perspectives[1].feature(piece)];
        transformer.prefetch_piece::<LINES>(features[0]);
        transformer.prefetch_piece::<LINES>(features[1]);
        list.push([features[0] as u16, features[1] as u16]);
    }
}

/// A list of threat features being filled. The constants are the cache lines to prefetch, by the kind of inputs.
struct ThreatList<'a, const TARGET_LINES: usize, const FULL_LINES: usize> {
    transformer: &'a FeatureTransformer,
    threats: &'a Threats,
    features: &'a mut ArrayVec<Feature, MAX_THREATS>,
}

impl<const TARGET_LINES: usize, const FULL_LINES: usize> ThreatList<'_, TARGET_LINES, FULL_LINES> {
    /// Appends the features that `snapshot` has and `other` lacks.
    #[inline(always)]
    fn append_difference(mut self, [snapshot, other]: [&Snapshot; 2], perspectives: [Perspective; 2]) {
        match &self.threats.inputs {
            &ThreatInputs::Targets { pawn_pairs } => {
                for threat in snapshot.targets.features_not_in(&other.targets) {
                    self.push::<TARGET_LINES>([
                        perspectives[0].threat_feature(threat),
                        perspectives[1].threat_feature(threat),
                    ]);
                }
                if pawn_pairs {
                    let changed = snapshot.board.changed_squares(&other.board);
                    self.append_pawn_pairs::<TARGET_LINES>(
                        &snapshot.board,
                        changed,
                        perspectives,
                        THREAT_FEATURES,
                    );
                }
            }
            ThreatInputs::Full(numbering) => {
                let (board, changed) = (&snapshot.board, snapshot.board.changed_squares(&other.board));
                numbering.for_each_changed(
                    board,
                    changed,
                    perspectives,
                    #[inline(always)]
                    |features| self.push::<FULL_LINES>(features),
                );
                self.append_pawn_pairs::<FULL_LINES>(board, changed, perspectives, FULL_THREAT_FEATURES);
            }
        }
    }

    /// Appends the pairs that have a pawn on a `changed` square. Their rows follow those of `threats` threats.
    #[inline(always)]
    fn append_pawn_pairs<const LINES: usize>(
        &mut self,
        board: &Board,
        changed: Bitboard,
        perspectives: [Perspective; 2],
        threats: usize,
    ) {
        pawn_pairs::for_each_changed(
            [board.all(PieceKind::Pawn), board.side(Color::Black)],
            changed,
            perspectives,
            #[inline(always)]
            |[first, second]| self.push::<LINES>([threats + first, threats + second]),
        );
    }

    #[inline(always)]
    fn push<const LINES: usize>(&mut self, features: [usize; 2]) {
        self.transformer.prefetch_threat::<LINES>(self.threats, features[0]);
        self.transformer.prefetch_threat::<LINES>(self.threats, features[1]);
        self.features.push([features[0] as u16, features[1] as u16]);
    }
}
