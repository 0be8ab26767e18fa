//! The threat inputs along a search path, and their part in updating and refreshing accumulators.

use super::FeatureTransformer;
use super::features::Perspective;
use super::packed::PackedSum;
use super::threats::{ThreatChanges, ThreatMap};
use crate::chess::Position;
use crate::eval::score::MAX_PLY;
use crate::platform::Block;

pub struct ThreatStack {
    /// For each ply, its position's threats and how they differ from the previous ply's.
    plies: Vec<(ThreatMap, ThreatChanges)>,
    /// The plies, from the root, whose threats are known.
    noted: usize,
    /// For each perspective, the threats in the refresh cache's accumulator.
    cached: Vec<ThreatMap>,
    refresh_changes: ThreatChanges,
}

impl ThreatStack {
    pub fn new(perspectives: usize) -> Self {
        Self {
            plies: vec![(ThreatMap::EMPTY, ThreatChanges::default()); MAX_PLY + 1],
            noted: 0,
            cached: vec![ThreatMap::EMPTY; perspectives],
            refresh_changes: ThreatChanges::default(),
        }
    }

    pub fn reset(&mut self) {
        self.noted = 0;
    }

    /// Finds the threats of the position at `ply`, unless they are known. Those of earlier plies must be.
    #[inline(always)]
    pub fn note(&mut self, ply: usize, position: &Position) {
        if self.noted == ply {
            self.note_next(position);
        }
    }

    /// The same, for a position that is moved from without having been evaluated. That is rare enough for a call.
    #[inline(always)]
    pub fn note_out_of_line(&mut self, ply: usize, position: &Position) {
        #[inline(never)]
        fn note_next(stack: &mut ThreatStack, position: &Position) {
            stack.note_next(position);
        }
        if self.noted == ply {
            note_next(self, position);
        }
    }

    #[inline(always)]
    fn note_next(&mut self, position: &Position) {
        let (earlier, later) = self.plies.split_at_mut(self.noted);
        let (map, changes) = &mut later[0];
        *map = ThreatMap::of(position);
        if let Some((before, _)) = earlier.last() {
            changes.set(before, map);
        }
        self.noted += 1;
    }

    /// The search leaves `ply`.
    #[inline(always)]
    pub fn forget(&mut self, ply: usize) {
        self.noted = ply;
    }

    /// Turns the previous ply's threats in `accumulator` into those of `ply`.
    #[inline(always)]
    pub fn update(
        &self,
        accumulator: &mut [Block],
        ply: usize,
        transformer: &FeatureTransformer,
        perspective: Perspective,
    ) {
        apply(accumulator, &self.plies[ply].1, transformer, perspective);
    }

    /// Turns the threats in the refresh cache's `accumulator` into those of `ply`.
    #[inline(always)]
    pub fn refresh(
        &mut self,
        accumulator: &mut [Block],
        ply: usize,
        transformer: &FeatureTransformer,
        perspective: Perspective,
    ) {
        let (cached, map) = (&mut self.cached[perspective.index()], &self.plies[ply].0);
        self.refresh_changes.set(cached, map);
        *cached = *map;
        apply(accumulator, &self.refresh_changes, transformer, perspective);
    }
}

/// Works on one packed block at a time, whose sum stays in registers while all the rows are added.
#[inline(always)]
fn apply(
    accumulator: &mut [Block],
    changes: &ThreatChanges,
    transformer: &FeatureTransformer,
    perspective: Perspective,
) {
    let weights = transformer.threat_weights.as_deref().unwrap_or_default();
    let row_length = accumulator.len() / 2;
    let (firsts, seconds) = accumulator.split_at_mut(row_length);
    for (index, (first, second)) in firsts.iter_mut().zip(seconds).enumerate() {
        let mut sum = PackedSum::default();
        for &threat in &changes.added {
            sum.add(&weights[perspective.threat_feature(threat) * row_length + index]);
        }
        for &threat in &changes.removed {
            sum.subtract(&weights[perspective.threat_feature(threat) * row_length + index]);
        }
        let total = sum.total();
        (*first, *second) = (*first + total[0], *second + total[1]);
    }
}
