//! A batch of positions, arranged so that each pass over it finds its weights in the cache.

use std::ops::Range;

use rookery::eval::nnue::features::{FEATURES_PER_BUCKET, KingBuckets, OUTPUT_BUCKETS, output_bucket};

use crate::data::Record;
use crate::sample::Sample;

/// A run's activations fit the first-level cache.
pub const RUN_LENGTH: usize = 64;

/// Each position gives two accumulators, one for each perspective. They are sorted by the weights that they use.
pub struct Batch {
    /// The positions, by output bucket.
    pub targets: [Vec<Target>; OUTPUT_BUCKETS],
    /// The active features of all accumulators, within their king buckets, and where each accumulator's start.
    features: Vec<u16>,
    feature_starts: Vec<u32>,
    weights: Vec<Weights>,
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
pub struct Weights {
    pub king_bucket: u8,
    /// Of the sparse layer: twice the output bucket, plus one for the side not to move.
    pub set: u8,
}

/// Consecutive accumulators that use the same weights.
pub struct Run {
    pub weights: Weights,
    pub places: Range<usize>,
}

impl Run {
    pub fn all(weights: &[Weights]) -> Vec<Self> {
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
    /// Equal numbers of pieces also make the loops' lengths predictable.
    fn new(sample: &Sample, index: usize, side: usize) -> Self {
        let group = sample.king_bucket(side) << 16 | side << 8 | sample.features(side).len();
        Self((group as u64) << 32 | index as u64)
    }

    fn sample(self) -> usize {
        self.0 as u32 as usize
    }

    fn side(self) -> usize {
        usize::from((self.0 >> 40) as u8)
    }

    fn weights(self) -> Weights {
        let set = 2 * output_bucket(usize::from((self.0 >> 32) as u8)) + self.side();
        Weights { king_bucket: (self.0 >> 48) as u8, set: set as u8 }
    }
}

impl Batch {
    pub fn new(records: &[Record], king_buckets: &KingBuckets) -> Self {
        let samples: Vec<_> = records.iter().map(|record| Sample::new(record, king_buckets, 0.0)).collect();
        let keys = samples
            .iter()
            .enumerate()
            .flat_map(|(index, sample)| [0, 1].map(|side| SortKey::new(sample, index, side)));
        let mut keys: Vec<_> = keys.collect();
        keys.sort_unstable();

        let weights: Vec<_> = keys.iter().map(|key| key.weights()).collect();
        let mut batch = Self {
            targets: Default::default(),
            features: Vec::with_capacity(32 * keys.len()),
            feature_starts: vec![0],
            runs: Run::all(&weights),
            weights,
        };
        let mut places = vec![[0; 2]; samples.len()];
        for (place, key) in (0..).zip(&keys) {
            places[key.sample()][key.side()] = place;
            let first = u16::from(key.weights().king_bucket) * FEATURES_PER_BUCKET as u16;
            batch
                .features
                .extend(samples[key.sample()].features(key.side()).iter().map(|feature| feature - first));
            batch.feature_starts.push(batch.features.len() as u32);
        }
        for (sample, accumulators) in samples.iter().zip(places) {
            batch.targets[sample.output_bucket()].push(Target { value: sample.score, accumulators });
        }
        batch
    }

    pub fn accumulators(&self) -> usize {
        self.feature_starts.len() - 1
    }

    #[inline(always)]
    pub fn features(&self, accumulator: usize) -> &[u16] {
        &self.features
            [self.feature_starts[accumulator] as usize..self.feature_starts[accumulator + 1] as usize]
    }

    pub fn weights(&self, accumulator: u32) -> Weights {
        self.weights[accumulator as usize]
    }
}
