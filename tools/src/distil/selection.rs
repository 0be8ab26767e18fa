//! Importance sampling: the positions of a batch that are backpropagated, arranged for that pass.
//!
//! Most of a batch's gradient comes from a few positions, and going backwards costs three times as much as going
//! forwards. So a position is selected with a probability in proportion to its derivative, and weighted by the inverse.

use rookery::eval::nnue::features::FEATURES_PER_BUCKET;
use rookery::eval::nnue::multi_layer::L1;

use super::batch::{Batch, Run};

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
    /// The transpose of the features: for each feature, the places in `selected` that have it. A feature's
    /// gradient is then a sum in registers, not a scatter to memory.
    users: Vec<u16>,
    user_starts: [u16; FEATURES_PER_BUCKET + 1],
}

impl<'a> Segment<'a> {
    /// Splits `selected`, which is in the batch's order.
    pub fn all(batch: &Batch, selected: &'a [Selected]) -> Vec<Self> {
        let king_bucket = |selected: &Selected| batch.weights(selected.accumulator).king_bucket;
        let by_king_bucket = selected.chunk_by(|a, b| king_bucket(a) == king_bucket(b));
        by_king_bucket.flat_map(|all| all.chunks(SEGMENT_LENGTH)).map(|part| Self::new(batch, part)).collect()
    }

    fn new(batch: &Batch, selected: &'a [Selected]) -> Self {
        let features = |selected: &Selected| batch.features(selected.accumulator as usize);
        // A counting sort by feature. Filling from the back leaves each count at its feature's start.
        let mut user_starts = [0; _];
        for &feature in selected.iter().flat_map(features) {
            user_starts[usize::from(feature)] += 1;
        }
        for feature in 0..FEATURES_PER_BUCKET {
            user_starts[feature + 1] += user_starts[feature];
        }
        let mut users = vec![0; usize::from(user_starts[FEATURES_PER_BUCKET])];
        for (place, user) in selected.iter().enumerate().rev() {
            for &feature in features(user) {
                let start = &mut user_starts[usize::from(feature)];
                *start -= 1;
                users[usize::from(*start)] = place as u16;
            }
        }
        let weights: Vec<_> = selected.iter().map(|selected| batch.weights(selected.accumulator)).collect();
        Self {
            king_bucket: weights[0].king_bucket.into(),
            selected,
            runs: Run::all(&weights),
            users,
            user_starts,
        }
    }

    #[inline(always)]
    pub fn users(&self, feature: usize) -> &[u16] {
        &self.users[self.user_starts[feature].into()..self.user_starts[feature + 1].into()]
    }
}
