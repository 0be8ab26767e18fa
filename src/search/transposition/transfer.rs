//! Moving entries between transposition tables of any size, directly or through a file.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::{Cluster, TranspositionTable, WAYS};
use crate::eval::score;
use crate::search::entry::{Entry, GENERATIONS, Packed};

/// Three payloads, three plain tags and two zeros, little-endian. A payload holds its age, not its generation.
pub type ClusterBytes = [u8; 32];

impl TranspositionTable {
    pub fn cluster_count(&self) -> usize {
        self.clusters.len()
    }

    /// Copies out the clusters from `first` on. A search may be writing them meanwhile.
    pub fn export(&self, first: usize, into: &mut [ClusterBytes]) {
        let generation = self.generation.load(Relaxed);
        for (cluster, bytes) in self.clusters[first..].iter().zip(into) {
            *bytes = [0; _];
            for way in 0..WAYS {
                let (tag, packed) = cluster.read(way);
                if !packed.is_empty() {
                    bytes[8 * way..][..8]
                        .copy_from_slice(&packed.with_generation(packed.age(generation)).0.to_le_bytes());
                    bytes[24 + 2 * way..][..2].copy_from_slice(&tag.to_le_bytes());
                }
            }
        }
    }

    /// Adds the clusters from `first` on of a table that had `total` clusters. Returns the number of entries
    /// that were dropped for lack of room.
    ///
    /// The key's index bits are not stored, so in a larger table an entry is copied into every cluster that
    /// its key may map to.
    pub fn import(&self, first: u64, total: u64, clusters: &[ClusterBytes]) -> u64 {
        let (generation, mut dropped) = (self.generation.load(Relaxed), 0);
        for (index, bytes) in (first..).zip(clusters).filter(|(_, bytes)| **bytes != [0; _]) {
            let targets = &self.clusters[self.overlapping_clusters(index, total)];
            let (payloads, tags) = (bytes[..24].as_chunks().0, bytes[24..].as_chunks().0);
            for (&payload, &tag) in payloads.iter().zip(tags) {
                let stored = Packed(u64::from_le_bytes(payload));
                if stored.unpack().depth < 0 {
                    continue;
                }
                let age = stored.generation();
                let packed = stored.with_generation((generation + GENERATIONS - age) % GENERATIONS);
                for cluster in targets {
                    dropped += u64::from(cluster.insert(u16::from_le_bytes(tag), packed, generation));
                }
            }
        }
        dropped
    }

    /// The clusters that share keys with cluster `index` of a table of `total` clusters.
    fn overlapping_clusters(&self, index: u64, total: u64) -> Range<usize> {
        let (own, index, total) = (self.clusters.len() as u128, u128::from(index), u128::from(total));
        if own == total {
            index as usize..index as usize + 1
        } else {
            (index * own / total) as usize..((index + 1) * own).div_ceil(total) as usize
        }
    }

    /// Imports one of `shares` equal parts of `source`, so that threads can resize a table together.
    pub fn import_share(&self, source: &Self, share: usize, shares: usize) -> u64 {
        const CHUNK: usize = 256;
        let mut buffer = [ClusterBytes::default(); CHUNK];
        let (range, total) = (source.share_range(share, shares), source.cluster_count() as u64);
        let import_chunk = |first: usize| {
            let length = CHUNK.min(range.end - first);
            source.export(first, &mut buffer[..length]);
            self.import(first as u64, total, &buffer[..length])
        };
        range.clone().step_by(CHUNK).map(import_chunk).sum()
    }

    /// Removes what depends on the evaluation from one of `shares` equal parts of the table.
    pub fn keep_only_moves_and_mates(&self, share: usize, shares: usize) {
        for cluster in &self.clusters[self.share_range(share, shares)] {
            for way in 0..WAYS {
                let (tag, packed) = cluster.read(way);
                if !packed.is_empty() {
                    let entry = packed.unpack();
                    let bound = entry.bound.filter(|_| score::is_mate(entry.value));
                    cluster.write(
                        way,
                        tag,
                        Packed::new(Entry { bound, raw_eval: None, ..entry }, packed.generation()),
                    );
                }
            }
        }
    }

    fn share_range(&self, share: usize, shares: usize) -> Range<usize> {
        let (total, length) = (self.clusters.len(), self.clusters.len().div_ceil(shares));
        (share * length).min(total)..((share + 1) * length).min(total)
    }
}

impl Cluster {
    /// Keeps the three most valuable entries, and one entry for each tag. Returns whether a position was dropped.
    fn insert(&self, tag: u16, packed: Packed, generation: u8) -> bool {
        let (mut target, mut min_worth) = (None, packed.worth(generation));
        for way in 0..WAYS {
            let (old_tag, old) = self.read(way);
            // The copies that a larger table made of one entry meet again in a smaller one.
            if old.is_empty() || old_tag == tag {
                if old.is_empty() || old.worth(generation) < packed.worth(generation) {
                    self.write(way, tag, packed);
                }
                return false;
            }
            if old.worth(generation) < min_worth {
                (target, min_worth) = (Some(way), old.worth(generation));
            }
        }
        target.into_iter().for_each(|way| self.write(way, tag, packed));
        true
    }
}
