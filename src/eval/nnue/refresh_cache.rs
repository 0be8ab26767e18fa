//! The refresh cache (Finny table). It keeps the last accumulator of each perspective, so that a king that returns
//! to a bucket costs only the features that have changed since.
//!
//! Pieces and threats are kept apart, because the threats' rows stay the same while the king stays on its wing.

use super::board::Board;
use super::changes::{Changes, Snapshot};
use super::features::Perspective;
use super::transformer::{Accumulator, FeatureTransformer};
use crate::platform::{Backend, Block, vectorised};

pub struct RefreshCache {
    /// For each perspective: a board, and the sum of the bias and its pieces' rows.
    pieces: Vec<(Board, Accumulator)>,
    /// For each side and wing: a board, and the sum of its threats' rows.
    threats: [(Snapshot, Accumulator); Perspective::PER_KING_BUCKET],
    /// An entry is updated into this, and then swapped with it.
    spare: Accumulator,
    changes: Changes,
}

impl RefreshCache {
    pub fn new(transformer: &FeatureTransformer) -> Self {
        let zero = Accumulator::new(&vec![Block([0; _]); transformer.blocks()]);
        Self {
            pieces: vec![
                (Board::EMPTY, Accumulator::new(&transformer.bias));
                Self::perspectives(transformer)
            ],
            threats: std::array::from_fn(|_| (Snapshot::EMPTY, zero.clone())),
            spare: zero,
            changes: Changes::default(),
        }
    }

    /// The number of accumulators that [`RefreshCache::new`] allocates.
    pub fn accumulators(transformer: &FeatureTransformer) -> usize {
        Self::perspectives(transformer) + Perspective::PER_KING_BUCKET + 1
    }

    #[cfg(test)]
    pub fn allocated(&self) -> impl Iterator<Item = &Accumulator> {
        let pieces = self.pieces.iter().map(|(_, accumulator)| accumulator);
        pieces.chain(self.threats.iter().map(|(_, accumulator)| accumulator)).chain([&self.spare])
    }

    fn perspectives(transformer: &FeatureTransformer) -> usize {
        transformer.king_buckets.count() * Perspective::PER_KING_BUCKET
    }

    /// Computes a whole accumulator.
    #[inline(always)]
    pub fn refresh(
        &mut self,
        backend: Backend,
        transformer: &FeatureTransformer,
        (snapshot, perspective): (&Snapshot, Perspective),
        accumulator: &mut Accumulator,
    ) {
        vectorised!(backend, |_| {
            let pieces = self.pieces(backend, transformer, &snapshot.board, perspective);
            accumulator.neurons.copy_from_slice(&pieces.neurons);
            accumulator.psqt = pieces.psqt;
            if transformer.threats.is_some() {
                accumulator.add::<1>(self.threats(backend, transformer, snapshot, perspective));
            }
        });
    }

    /// Replaces the pieces' rows of one board and perspective by those of another.
    #[inline(always)]
    pub fn swap_pieces(
        &mut self,
        backend: Backend,
        transformer: &FeatureTransformer,
        [old, new]: [(&Board, Perspective); 2],
        accumulator: &mut Accumulator,
    ) {
        vectorised!(backend, |_| {
            accumulator.add::<-1>(self.pieces(backend, transformer, old.0, old.1));
            accumulator.add::<1>(self.pieces(backend, transformer, new.0, new.1));
        });
    }

    #[inline(always)]
    fn pieces(
        &mut self,
        backend: Backend,
        transformer: &FeatureTransformer,
        board: &Board,
        perspective: Perspective,
    ) -> &Accumulator {
        let (cached_board, cached) = &mut self.pieces[perspective.index()];
        if cached_board.changed_squares(board).any() {
            self.changes.clear();
            self.changes.find_pieces(transformer, [cached_board, board], [perspective; 2]);
            transformer.update(backend, cached, &self.changes.rows(0), &mut self.spare);
            std::mem::swap(cached, &mut self.spare);
            *cached_board = *board;
        }
        cached
    }

    #[inline(always)]
    fn threats(
        &mut self,
        backend: Backend,
        transformer: &FeatureTransformer,
        snapshot: &Snapshot,
        perspective: Perspective,
    ) -> &Accumulator {
        let (cached_snapshot, cached) = &mut self.threats[perspective.side_and_wing()];
        self.changes.clear();
        self.changes.find_threats(transformer, [cached_snapshot, snapshot], [perspective; 2]);
        transformer.update(backend, cached, &self.changes.rows(0), &mut self.spare);
        std::mem::swap(cached, &mut self.spare);
        *cached_snapshot = *snapshot;
        cached
    }
}
