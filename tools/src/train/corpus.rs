//! The labelled positions in memory, and the batches that are drawn from them.

use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use rookery::eval::nnue::features::KingBuckets;

use crate::console::Progress;
use crate::data::{self, Record};
use crate::sample::Sample;

/// One position in this many is kept out of training, up to `MAX_HELD_OUT`.
const HELD_OUT_ONE_IN: usize = 25;
const MAX_HELD_OUT: usize = 1 << 19;
/// Records are fetched this many at a time, so that their cache misses overlap.
const FETCHED_AT_ONCE: usize = 512;

pub struct Corpus {
    records: Vec<Record>,
    /// The validation set. It is the last records, so that at most one game is in both sets.
    held_out: Vec<Record>,
    pub checksum: u32,
    pub labellers: BTreeSet<String>,
    result_share: f32,
}

impl Corpus {
    pub fn load(folders: &[PathBuf], result_share: f32) -> Result<Self> {
        let count = folders.iter().map(|folder| data::count_records(folder)).sum::<Result<u64>>()?;
        let mut progress = Progress::new(count, "positions");
        let (mut records, mut labellers) = (Vec::new(), BTreeSet::new());
        let mut paths_by_seed = HashMap::new();
        records.try_reserve_exact(count as usize)?;
        for folder in folders {
            for path in data::list_chunks(folder)? {
                let chunk = data::read_chunk(&path)?;
                if let Some(twin) = paths_by_seed.insert(chunk.provenance.seed, path.clone()) {
                    bail!(
                        "{} and {} are the same chunk, which would spoil the held-out loss",
                        twin.display(),
                        path.display()
                    );
                }
                // A datagen may still be adding chunks.
                records.extend(chunk.records.iter().take(count as usize - records.len()));
                labellers.insert(chunk.provenance.labeller.name);
                progress.update(records.len() as u64, "loading");
            }
        }
        ensure!(records.len() >= HELD_OUT_ONE_IN, "{} positions are too few to train on", records.len());
        ensure!(
            result_share == 0.0 || records.iter().any(|record: &Record| record.white_result().is_some()),
            "--result-share needs the games' results, and these positions have none"
        );
        let checksum = crc32fast::hash(bytemuck::cast_slice(&records));
        let held_out = records.split_off(records.len() - (records.len() / HELD_OUT_ONE_IN).min(MAX_HELD_OUT));
        Ok(Self { records, held_out, checksum, labellers, result_share })
    }

    /// The positions to train on.
    pub fn positions(&self) -> u64 {
        self.records.len() as u64
    }

    /// The `size` samples that follow the first `seen`.
    pub fn batch(&self, seen: u64, size: usize, king_buckets: &KingBuckets) -> Vec<Sample> {
        let (length, stride) = (self.positions(), self.stride(seen / self.positions()));
        let first = (u128::from(seen) * u128::from(stride) % u128::from(length)) as u64;
        let places = std::iter::successors(Some(first), |place| Some((place + stride) % length));
        let places: Vec<_> = places.take(size).collect();
        let samples = places.par_chunks(FETCHED_AT_ONCE).flat_map_iter(|places| {
            let records: Vec<_> = places.iter().map(|&place| self.records[place as usize]).collect();
            records.into_iter().map(|record| Sample::new(&record, king_buckets, self.result_share))
        });
        let samples: Vec<_> = samples.collect();
        let mut order: Vec<_> = samples.iter().map(Sample::order).zip(0_u32..).collect();
        order.sort_unstable();
        order.into_iter().map(|(_, index)| samples[index as usize]).collect()
    }

    pub fn held_out(&self, king_buckets: &KingBuckets) -> Vec<Sample> {
        self.held_out.iter().map(|record| Sample::new(record, king_buckets, self.result_share)).collect()
    }

    /// An epoch visits the records with this stride, which is coprime to their number and so reaches each once.
    /// Unlike a shuffle, that takes no time and can be resumed anywhere.
    fn stride(&self, epoch: u64) -> u64 {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(epoch);
        let strides = std::iter::repeat_with(|| rng.random_range(1..self.positions()));
        strides.into_iter().find(|&stride| are_coprime(stride, self.positions())).unwrap_or(1)
    }
}

fn are_coprime(first: u64, second: u64) -> bool {
    if second == 0 { first == 1 } else { are_coprime(second, first % second) }
}
