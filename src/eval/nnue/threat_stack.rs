//! The threat inputs along a search path, and their part in updating and refreshing accumulators.

use super::FeatureTransformer;
use super::features::Perspective;
use super::packed::PackedSum;
use super::threats::{ThreatChanges, ThreatMap};
use crate::chess::Position;
use crate::eval::score::MAX_PLY;
use crate::platform::{Block, Cpu};

pub struct ThreatStack {
    /// For each ply, its position's threats and how they differ from the previous ply's.
    plies: Vec<(ThreatMap, ThreatChanges)>,
    /// The plies, from the root, whose threats are known.
    computed: usize,
    /// For each perspective, the threats in the refresh cache's accumulator.
    cached: Vec<ThreatMap>,
    refresh_changes: ThreatChanges,
}

impl ThreatStack {
    pub fn new(perspectives: usize) -> Self {
        Self {
            plies: vec![(ThreatMap::EMPTY, ThreatChanges::default()); MAX_PLY + 1],
            computed: 0,
            cached: vec![ThreatMap::EMPTY; perspectives],
            refresh_changes: ThreatChanges::default(),
        }
    }

    pub fn reset(&mut self) {
        self.computed = 0;
    }

    /// Finds the threats of the position at `ply`, unless they are known. Those of earlier plies must be.
    #[inline(always)]
    pub fn compute(&mut self, ply: usize, position: &Position) {
        if self.computed == ply {
            self.compute_next(position);
        }
    }

    /// The same, for the many places where the search makes a move.
    #[inline(always)]
    pub fn compute_out_of_line(&mut self, cpu: impl Cpu, ply: usize, position: &Position) {
        if self.computed == ply {
            cpu.out_of_line(
                #[inline(always)]
                || self.compute_next(position),
            );
        }
    }

    #[inline(always)]
    fn compute_next(&mut self, position: &Position) {
        let (earlier, later) = self.plies.split_at_mut(self.computed);
        let (map, changes) = &mut later[0];
        *map = ThreatMap::of(position);
        if let Some((before, _)) = earlier.last() {
            changes.set(before, map);
        }
        self.computed += 1;
    }

    /// The search leaves `ply`.
    #[inline(always)]
    pub fn truncate(&mut self, ply: usize) {
        self.computed = ply;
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
    let (added, removed) = changes.added_and_removed();
    let row_length = accumulator.len() / 2;
    let (firsts, seconds) = accumulator.split_at_mut(row_length);
    for (index, (first, second)) in firsts.iter_mut().zip(seconds).enumerate() {
        let mut sum = PackedSum::default();
        for &threat in added {
            sum.add(&weights[perspective.threat_feature(threat) * row_length + index]);
        }
        for &threat in removed {
            sum.subtract(&weights[perspective.threat_feature(threat) * row_length + index]);
        }
        let total = sum.total();
        (*first, *second) = (*first + total[0], *second + total[1]);
    }
}
