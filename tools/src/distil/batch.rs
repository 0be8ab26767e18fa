//! A batch of positions, arranged so that each pass over it finds its weights in the cache.

use std::ops::Range;

use rayon::prelude::*;
use rookery::internal::eval::nnue::features::{KingBuckets, OUTPUT_BUCKETS, output_bucket};
use rookery::internal::platform::prefetch_whole;

use super::inputs::Inputs;
use crate::data::Record;

/// A run's activations fit the first-level cache.
pub const RUN_LENGTH: usize = 64;
const KEYS_PER_TASK: usize = 4096;
/// Sorted accumulators skip about among the positions, so those are prefetched this far ahead.
const PREFETCH_DISTANCE: usize = 8;

/// Each position gives two accumulators, one for each perspective. They are sorted by the weights that they use.
pub struct Batch {
    /// The positions, by output bucket.
    pub targets: [Vec<Target>; OUTPUT_BUCKETS],
    /// The two lists of active features of each accumulator, and where each list starts.
    features: Vec<u16>,
    feature_starts: Vec<u32>,
    weights: Vec<WeightIndices>,
    pub runs: Vec<Run>,
}

pub struct Target {
    /// The output to learn.
    pub value: f32,
    /// The side to move's, and the other side's.
    pub accumulators: [u32; 2],
}

/// Which weights lead to an accumulator, and which from it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct WeightIndices {
    pub king_bucket: u8,
    /// Of the sparse layer: twice the output bucket, plus one for the side not to move.
    pub set: u8,
}

/// Consecutive accumulators that use the same weights.
pub struct Run {
    pub weights: WeightIndices,
    pub places: Range<usize>,
}

impl Run {
    pub fn all(weights: &[WeightIndices]) -> Vec<Self> {
        let mut end = 0;
        let runs = weights.chunk_by(PartialEq::eq).flat_map(|alike| alike.chunks(RUN_LENGTH)).map(|run| {
            end += run.len();
            Self { weights: run[0], places: end - run.len()..end }
        });
        runs.collect()
    }
}

/// An accumulator's place in the sorted order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct SortKey(u64);

impl SortKey {
    /// Equal numbers of features also make the loops' lengths predictable.
    fn new(inputs: &Inputs, index: usize, side: usize) -> Self {
        let group =
            [inputs.perspectives[side].king_bucket(), side, inputs.pieces.len(), inputs.threat_rows()];
        Self(u64::from(u32::from_be_bytes(group.map(|byte| byte as u8))) << 32 | index as u64)
    }

    fn sample(self) -> usize {
        self.0 as u32 as usize
    }

    fn side(self) -> usize {
        self.0.to_be_bytes()[1].into()
    }

    /// The numbers of piece features and of threat features.
    fn feature_counts(self) -> [u8; 2] {
        let [_, _, pieces, threats, ..] = self.0.to_be_bytes();
        [pieces, threats]
    }

    fn weights(self) -> WeightIndices {
        let [king_bucket, side, pieces, ..] = self.0.to_be_bytes();
        WeightIndices { king_bucket, set: 2 * output_bucket(pieces.into()) as u8 + side }
    }
}

impl Batch {
    pub fn new(records: &[Record], king_buckets: &KingBuckets) -> Self {
        let inputs: Vec<_> = records.par_iter().map(|record| Inputs::new(record, king_buckets)).collect();
        let keys = inputs
            .iter()
            .enumerate()
            .flat_map(|(index, inputs)| [0, 1].map(|side| SortKey::new(inputs, index, side)));
        let mut keys: Vec<_> = keys.collect();
        keys.par_sort_unstable();

        let (mut feature_starts, mut places, mut end) = (vec![0], vec![[0; 2]; inputs.len()], 0);
        for (place, key) in (0..).zip(&keys) {
            places[key.sample()][key.side()] = place;
            for count in key.feature_counts() {
                end += u32::from(count);
                feature_starts.push(end);
            }
        }
        let mut targets: [Vec<_>; OUTPUT_BUCKETS] = Default::default();
        for (inputs, accumulators) in inputs.iter().zip(places) {
            targets[output_bucket(inputs.pieces.len())].push(Target { value: inputs.label, accumulators });
        }
        let features: Vec<_> =
            keys.par_chunks(KEYS_PER_TASK).map(|keys| features_in_order(keys, &inputs)).collect();
        let weights: Vec<_> = keys.iter().map(|key| key.weights()).collect();
        Self { targets, features: features.concat(), feature_starts, runs: Run::all(&weights), weights }
    }

    pub fn accumulators(&self) -> usize {
        self.weights.len()
    }

    /// An accumulator's piece features, within its king bucket, and its threat features.
    #[inline(always)]
    pub fn features(&self, accumulator: usize) -> [&[u16]; 2] {
        let starts = &self.feature_starts[2 * accumulator..][..3];
        [0, 1].map(|list| &self.features[starts[list] as usize..starts[list + 1] as usize])
    }

    pub fn weights(&self, accumulator: u32) -> WeightIndices {
        self.weights[accumulator as usize]
    }
}

fn features_in_order(keys: &[SortKey], inputs: &[Inputs]) -> Vec<u16> {
    let mut features = Vec::with_capacity(64 * keys.len());
    for (place, key) in keys.iter().enumerate() {
        if let Some(later) = keys.get(place + PREFETCH_DISTANCE) {
            prefetch_whole(&inputs[later.sample()]);
        }
        inputs[key.sample()].append_features(key.side(), &mut features);
    }
    features
}
