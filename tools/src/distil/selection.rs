//! Importance sampling: the positions of a batch that are backpropagated, arranged for that pass.
//!
//! Most of a batch's gradient comes from a few positions, and going backwards costs three times as much as going
//! forwards. So a position is selected with a probability in proportion to its derivative, and weighted by the inverse.

use std::ops::Range;

use rayon::prelude::*;
use rookery::internal::eval::nnue::features::FEATURES_PER_BUCKET;
use rookery::internal::eval::nnue::multi_layer::L1;

use super::batch::{Batch, Run};
use super::inputs::THREAT_ROWS;

/// A segment's gradients fit the second-level cache.
pub const SEGMENT_LENGTH: usize = 1024;

/// Systematic sampling of derivatives. It needs no random numbers, since the positions come in random order.
pub struct Sampler {
    /// A derivative of at least this size is always selected.
    threshold: f32,
    /// The sum of the probabilities so far, less the positions selected.
    credit: f32,
}

impl Sampler {
    /// Selects at most about `share` of `derivatives`, or all if that is one.
    pub fn new(derivatives: &[f32], share: f32) -> Self {
        let mean =
            derivatives.iter().map(|derivative| derivative.abs()).sum::<f32>() / derivatives.len() as f32;
        Self { threshold: if share < 1.0 { mean / share } else { 0.0 }, credit: 0.5 }
    }

    /// The weighted derivative, if the position is selected.
    #[inline(always)]
    pub fn select(&mut self, derivative: f32) -> Option<f32> {
        if derivative.abs() >= self.threshold {
            return Some(derivative);
        }
        self.credit += derivative.abs() / self.threshold;
        (self.credit >= 1.0).then(|| {
            self.credit -= 1.0;
            self.threshold.copysign(derivative)
        })
    }
}

#[derive(Clone, Copy)]
pub struct Selected {
    /// Its place in the batch.
    pub accumulator: u32,
    /// The loss's derivatives with respect to the sparse layer's outputs.
    pub derivatives: [f32; L1],
}

/// Selected accumulators of one king bucket.
pub struct Segment<'a> {
    pub king_bucket: usize,
    pub selected: &'a [Selected],
    /// Ranges of `selected`.
    pub runs: Vec<Run>,
    pub pieces: Transpose,
    pub threats: Transpose,
}

impl<'a> Segment<'a> {
    /// Splits `selected`, which is in the batch's order.
    pub fn all(batch: &Batch, selected: &'a [Selected]) -> Vec<Self> {
        let king_bucket = |selected: &Selected| batch.weights(selected.accumulator).king_bucket;
        let by_king_bucket = selected.chunk_by(|a, b| king_bucket(a) == king_bucket(b));
        let parts: Vec<_> = by_king_bucket.flat_map(|all| all.chunks(SEGMENT_LENGTH)).collect();
        parts.into_par_iter().map(|part| Self::new(batch, part)).collect()
    }

    fn new(batch: &Batch, selected: &'a [Selected]) -> Self {
        let lists =
            |list: usize| selected.iter().map(move |own| batch.features(own.accumulator as usize)[list]);
        let weights: Vec<_> = selected.iter().map(|selected| batch.weights(selected.accumulator)).collect();
        Self {
            king_bucket: weights[0].king_bucket.into(),
            selected,
            runs: Run::all(&weights),
            pieces: Transpose::new(lists(0), FEATURES_PER_BUCKET),
            threats: Transpose::new(lists(1), THREAT_ROWS),
        }
    }
}

/// For each active feature, the places in a segment that have it. A feature's gradient is then a sum in
/// registers, not a scatter to memory.
pub struct Transpose {
    /// Each feature with its range of `places`.
    pub features: Vec<(u16, Range<u32>)>,
    pub places: Vec<u16>,
}

impl Transpose {
    /// A counting sort of `lists` of features below `feature_count`.
    fn new<'a>(lists: impl Iterator<Item = &'a [u16]> + Clone, feature_count: usize) -> Self {
        let mut cursors = vec![0; feature_count];
        lists.clone().flatten().for_each(|&feature| cursors[usize::from(feature)] += 1);
        let (mut features, mut end) = (Vec::new(), 0);
        for (feature, cursor) in (0..).zip(&mut cursors).filter(|(_, count)| **count > 0) {
            features.push((feature, end..end + *cursor));
            (*cursor, end) = (end, end + *cursor);
        }
        let mut places = vec![0; end as usize];
        for (place, list) in (0..).zip(lists) {
            for &feature in list {
                let cursor = &mut cursors[usize::from(feature)];
                places[*cursor as usize] = place;
                *cursor += 1;
            }
        }
        Self { features, places }
    }
}
