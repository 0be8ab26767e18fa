//! The table's clusters as bytes, for saving it and for loading it into a table of any size.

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

    /// Copies the clusters from `first` on. A search may be writing them meanwhile.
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

    /// Adds the clusters from `first` on of a table that had `total`. Without `same_evaluation` only moves
    /// and mates are kept.
    ///
    /// The key's bits that chose the cluster are not stored, so in a larger table an entry goes into every
    /// cluster that its key may belong to.
    pub fn import(&self, first: u64, total: u64, clusters: &[ClusterBytes], same_evaluation: bool) {
        let generation = self.generation.load(Relaxed);
        let (own, total) = (self.clusters.len() as u128, u128::from(total));
        for (index, bytes) in (u128::from(first)..).zip(clusters) {
            let targets = if own == total {
                index..index + 1
            } else {
                index * own / total..((index + 1) * own).div_ceil(total)
            };
            let (payloads, tags) = (bytes[..24].as_chunks().0, bytes[24..].as_chunks().0);
            for (&payload, &tag) in payloads.iter().zip(tags) {
                let Some(packed) = revive(Packed(u64::from_le_bytes(payload)), generation, same_evaluation)
                else {
                    continue;
                };
                for cluster in &self.clusters[targets.start as usize..targets.end as usize] {
                    cluster.keep_if_worthy(u16::from_le_bytes(tag), packed, generation);
                }
            }
        }
    }
}

fn revive(stored: Packed, generation: u8, same_evaluation: bool) -> Option<Packed> {
    let entry = stored.unpack();
    if entry.depth < 0 {
        return None;
    }
    let generation = (generation + GENERATIONS - stored.generation()) % GENERATIONS;
    if same_evaluation {
        return Some(stored.with_generation(generation));
    }
    let bound = entry.bound.filter(|_| score::is_mate(entry.value));
    (bound.is_some() || entry.best_move.is_some())
        .then(|| Packed::new(Entry { bound, raw_eval: None, ..entry }, generation))
}

impl Cluster {
    fn keep_if_worthy(&self, tag: u16, packed: Packed, generation: u8) {
        let (mut target, mut least_worth) = (None, packed.worth(generation));
        for way in 0..WAYS {
            let old = self.read(way).1;
            if old.is_empty() {
                return self.write(way, tag, packed);
            }
            if old.worth(generation) < least_worth {
                (target, least_worth) = (Some(way), old.worth(generation));
            }
        }
        target.into_iter().for_each(|way| self.write(way, tag, packed));
    }
}
