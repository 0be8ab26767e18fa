//! The transposition table (TT), which all threads share without locks.
//!
//! Lockless hashing: every word is an atomic, so there is no data race, but an entry is two words and a reader may
//! see the tag of one write with the payload of another. The tag is therefore stored XORed with a hash of its
//! payload: a torn entry reads as a miss, but for the odds of an ordinary tag collision.

mod transfer;

pub use transfer::ClusterBytes;

use std::io;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::entry::{Bound, Entry, GENERATIONS, Packed};
use crate::platform::{HugeSlice, prefetch};

const WAYS: usize = 3;
/// The clusters that `hashfull` looks at.
const SAMPLE: usize = 1000;
/// A new result for the same position wins unless it is this much shallower.
const REPLACEMENT_DEPTH_MARGIN: i32 = 4;

#[derive(Zeroable)]
#[repr(C, align(32))]
struct Cluster {
    payloads: [AtomicU64; WAYS],
    tags: [AtomicU16; WAYS],
}

impl Cluster {
    #[inline(always)]
    fn read(&self, way: usize) -> (u16, Packed) {
        let packed = Packed(self.payloads[way].load(Relaxed));
        (self.tags[way].load(Relaxed) ^ packed.fold(), packed)
    }

    #[inline(always)]
    fn write(&self, way: usize, tag: u16, packed: Packed) {
        self.payloads[way].store(packed.0, Relaxed);
        self.tags[way].store(tag ^ packed.fold(), Relaxed);
    }
}

pub struct TranspositionTable {
    clusters: HugeSlice<Cluster>,
    generation: AtomicU8,
}

impl TranspositionTable {
    /// An empty table. Its pages take no memory until [`TranspositionTable::clear_share`] or a search writes them.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        let clusters = megabytes.saturating_mul((1 << 20) / size_of::<Cluster>()).max(SAMPLE);
        Ok(Self { clusters: HugeSlice::zeroed(clusters)?, generation: AtomicU8::new(0) })
    }

    /// Whether Windows granted large pages. Other systems do not say.
    pub fn has_large_pages(&self) -> bool {
        self.clusters.has_large_pages()
    }

    pub fn megabytes(&self) -> usize {
        size_of_val(&*self.clusters) >> 20
    }

    /// Empties one of `shares` equal parts, so that threads can clear the table together.
    pub fn clear_share(&self, share: usize, shares: usize) {
        self.generation.store(0, Relaxed);
        for cluster in
            self.clusters.chunks(self.clusters.len().div_ceil(shares)).nth(share).unwrap_or_default()
        {
            (0..WAYS).for_each(|way| cluster.write(way, 0, Packed(0)));
        }
    }

    /// Starts a new generation, which makes every entry one search older.
    pub fn start_search(&self) {
        let previous = self.generation.load(Relaxed);
        let generation = (previous + 1) % GENERATIONS;
        self.generation.store(generation, Relaxed);
        // Entries whose age has wrapped around would pass for this search's in `hashfull`.
        for (cluster, way) in self.sampled_slots() {
            let (tag, packed) = cluster.read(way);
            if !packed.is_empty() && packed.age(generation) == 0 {
                cluster.write(way, tag, packed.with_generation(generation + 1));
            }
        }
    }

    /// The share of the table, per mille, that the current search has written.
    pub fn hashfull(&self) -> u32 {
        let generation = self.generation.load(Relaxed);
        let slots = self.sampled_slots().map(|(cluster, way)| cluster.read(way).1);
        let written = slots.filter(|packed| !packed.is_empty() && packed.age(generation) == 0).count();
        (written * 1000 / (SAMPLE * WAYS)) as u32
    }

    #[inline(always)]
    pub fn prefetch(&self, key: u64) {
        prefetch(self.cluster(key));
    }

    #[inline(always)]
    pub fn probe(&self, key: u64) -> Option<Entry> {
        let cluster = self.cluster(key);
        for way in 0..WAYS {
            let (tag, packed) = cluster.read(way);
            if tag == key as u16 && !packed.is_empty() {
                return Some(packed.unpack());
            }
        }
        None
    }

    #[inline(always)]
    pub fn store(&self, key: u64, mut entry: Entry) {
        let (cluster, generation) = (self.cluster(key), self.generation.load(Relaxed));
        let (mut target, mut min_worth) = (0, i32::MAX);
        for way in 0..WAYS {
            let (tag, packed) = cluster.read(way);
            let (old, age) = (packed.unpack(), packed.age(generation));
            if packed.is_empty() || tag == key as u16 {
                let much_shallower =
                    entry.depth + REPLACEMENT_DEPTH_MARGIN + 2 * i32::from(entry.was_pv) <= old.depth;
                if much_shallower && age == 0 && entry.bound != Some(Bound::Exact) {
                    return;
                }
                entry.best_move = entry.best_move.or(old.best_move);
                target = way;
                break;
            }
            let worth = packed.worth(generation);
            if worth < min_worth {
                (target, min_worth) = (way, worth);
            }
        }
        cluster.write(target, key as u16, Packed::new(entry, generation));
    }

    /// Leaves an entry only its move and its evaluation, so that its depth no longer keeps newer results out.
    #[cold]
    pub fn discard_value(&self, key: u64) {
        let cluster = self.cluster(key);
        for way in 0..WAYS {
            let (tag, packed) = cluster.read(way);
            if tag == key as u16 && !packed.is_empty() {
                let entry = Entry { bound: None, depth: 0, ..packed.unpack() };
                cluster.write(way, tag, Packed::new(entry, packed.generation()));
            }
        }
    }

    /// Multiplying maps the key's high bits onto a table of any size, and leaves its low bits for the tag.
    #[inline(always)]
    fn cluster(&self, key: u64) -> &Cluster {
        &self.clusters[((u128::from(key) * self.clusters.len() as u128) >> 64) as usize]
    }

    fn sampled_slots(&self) -> impl Iterator<Item = (&Cluster, usize)> {
        self.clusters[..SAMPLE].iter().flat_map(|cluster| (0..WAYS).map(move |way| (cluster, way)))
    }
}

#[cfg(test)]
mod tests;
