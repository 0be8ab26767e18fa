//! A batch of positions, arranged so that each pass over it finds its weights in the cache.

use std::ops::Range;

use rookery::eval::nnue::features::{FEATURES_PER_BUCKET, KingBuckets, OUTPUT_BUCKETS, output_bucket};

use crate::data::Record;
use crate::sample::Sample;

/// A run's activations fit the first-level cache, and a segment's gradients the second.
pub const RUN_LENGTH: usize = 64;
pub const SEGMENT_LENGTH: usize = 1024;

/// Each position gives two accumulators, one for each perspective. They are sorted by the weights that they use.
pub struct Batch {
    /// The positions, by output bucket.
    pub targets: [Vec<Target>; OUTPUT_BUCKETS],
    /// The active features of all accumulators, within their king buckets, and where each accumulator's start.
    features: Vec<u16>,
    feature_starts: Vec<u32>,
    pub segments: Vec<Segment>,
}

pub struct Target {
    /// The output to learn.
    pub value: f32,
    /// The side to move's, and the other side's.
    pub accumulators: [u32; 2],
}

/// Consecutive accumulators of one king bucket.
pub struct Segment {
    pub king_bucket: usize,
    pub accumulators: Range<usize>,
    pub runs: Vec<Run>,
    /// The transpose of the features: for each feature, the accumulators that have it, counted from the
    /// segment's first. A feature's gradient is then a sum in registers, not a scatter to memory.
    users: Vec<u16>,
    user_starts: Vec<u32>,
}

/// Consecutive accumulators that use the same weights of the sparse layer.
pub struct Run {
    /// Twice the output bucket, plus one for the side not to move.
    pub weight_set: usize,
    pub accumulators: Range<usize>,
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

    fn king_bucket(self) -> usize {
        (self.0 >> 48) as usize
    }

    fn weight_set(self) -> usize {
        2 * output_bucket(usize::from((self.0 >> 32) as u8)) + self.side()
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

        let mut batch = Self {
            targets: Default::default(),
            features: Vec::with_capacity(32 * keys.len()),
            feature_starts: vec![0],
            segments: Vec::new(),
        };
        let mut places = vec![[0; 2]; samples.len()];
        for (place, key) in (0..).zip(&keys) {
            places[key.sample()][key.side()] = place;
            let first = (key.king_bucket() * FEATURES_PER_BUCKET) as u16;
            batch
                .features
                .extend(samples[key.sample()].features(key.side()).iter().map(|feature| feature - first));
            batch.feature_starts.push(batch.features.len() as u32);
        }
        for (sample, accumulators) in samples.iter().zip(places) {
            batch.targets[sample.output_bucket()].push(Target { value: sample.score, accumulators });
        }
        let by_king_bucket = keys.chunk_by(|a, b| a.king_bucket() == b.king_bucket());
        by_king_bucket.flat_map(|keys| keys.chunks(SEGMENT_LENGTH)).for_each(|keys| batch.add_segment(keys));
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

    fn add_segment(&mut self, keys: &[SortKey]) {
        let first = self.segments.last().map_or(0, |segment| segment.accumulators.end);
        let (mut runs, mut end) = (Vec::new(), first);
        for keys in
            keys.chunk_by(|a, b| a.weight_set() == b.weight_set()).flat_map(|keys| keys.chunks(RUN_LENGTH))
        {
            runs.push(Run { weight_set: keys[0].weight_set(), accumulators: end..end + keys.len() });
            end += keys.len();
        }
        // A counting sort by feature. Filling from the back leaves each count at its feature's start.
        let mut user_starts = vec![0_u32; FEATURES_PER_BUCKET + 1];
        for &feature in &self.features[self.feature_starts[first] as usize..self.feature_starts[end] as usize]
        {
            user_starts[usize::from(feature)] += 1;
        }
        for feature in 0..FEATURES_PER_BUCKET {
            user_starts[feature + 1] += user_starts[feature];
        }
        let mut users = vec![0; user_starts[FEATURES_PER_BUCKET] as usize];
        for accumulator in (first..end).rev() {
            for &feature in self.features(accumulator) {
                let start = &mut user_starts[usize::from(feature)];
                *start -= 1;
                users[*start as usize] = (accumulator - first) as u16;
            }
        }
        self.segments.push(Segment {
            king_bucket: keys[0].king_bucket(),
            accumulators: first..end,
            runs,
            users,
            user_starts,
        });
    }
}

impl Segment {
    #[inline(always)]
    pub fn users(&self, feature: usize) -> &[u16] {
        &self.users[self.user_starts[feature] as usize..self.user_starts[feature + 1] as usize]
    }
}
