//! The solver's own transposition table. It keeps whole keys, since a collision here would be a false mate.

use std::io;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

use super::proof_numbers::ProofNumbers;

/// 16 MB, and 2 MB more for each thread.
const BUCKETS: usize = 1 << 18;
const BUCKETS_PER_THREAD: usize = 1 << 15;
/// The small table has 128 kB.
const SMALL_BUCKETS: usize = 1 << 11;
const WAYS: usize = 4;

/// Lockless hashing: a slot holds its key XORed with its data, and then the data, so that a torn slot matches
/// no key. The data's top byte is the logarithm of the nodes spent on it, and the cheapest slot is replaced.
#[derive(Zeroable)]
#[repr(align(64))]
struct Bucket([[AtomicU64; 2]; WAYS]);

/// A position has one entry for the mate lengths that are proven or disproven, and one entry with proof
/// numbers for each length that is still unsolved.
pub struct ProofTable(Box<[Bucket]>);

impl ProofTable {
    pub fn new(threads: usize) -> Self {
        Self(bytemuck::zeroed_slice_box(BUCKETS + BUCKETS_PER_THREAD * threads))
    }

    pub fn small() -> Self {
        Self(bytemuck::zeroed_slice_box(SMALL_BUCKETS))
    }

    pub fn with_megabytes(megabytes: usize) -> io::Result<Self> {
        let buckets = megabytes.max(1).saturating_mul((1 << 20) / size_of::<Bucket>());
        bytemuck::try_zeroed_slice_box(buckets).map(Self).map_err(|()| io::ErrorKind::OutOfMemory.into())
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, plies: usize) -> Option<ProofNumbers> {
        let (shortest_mate, no_mate_below) = self.solved(key, plies);
        if usize::from(shortest_mate) <= plies {
            Some(ProofNumbers::mate_in(shortest_mate))
        } else if plies < usize::from(no_mate_below) {
            Some(ProofNumbers::NO_MATE)
        } else {
            let data = self.read(unsolved_key(key, plies))?;
            Some(ProofNumbers::unsolved(
                data as u32 & ProofNumbers::INFINITE,
                (data >> 24) as u32 & ProofNumbers::INFINITE,
            ))
        }
    }

    /// `nodes` is the work that the result took.
    pub fn store(&self, key: u64, plies: usize, numbers: ProofNumbers, nodes: u64) {
        if numbers.reaches(ProofNumbers::SOLVED) {
            let (shortest_mate, no_mate_below) = self.solved(key, plies);
            let no_mate_below =
                if numbers.is_no_mate() { no_mate_below.max(plies as u8 + 1) } else { no_mate_below };
            let data = u64::from(shortest_mate.min(numbers.distance)) | u64::from(no_mate_below) << 8;
            self.write(solved_key(key, plies), data, nodes);
        } else {
            self.write(
                unsolved_key(key, plies),
                u64::from(numbers.proof) | u64::from(numbers.disproof) << 24,
                nodes,
            );
        }
    }

    /// The shortest mate known, and the length below which there is known to be none.
    #[inline(always)]
    fn solved(&self, key: u64, plies: usize) -> (u8, u8) {
        self.read(solved_key(key, plies)).map_or((u8::MAX, 0), |data| (data as u8, (data >> 8) as u8))
    }

    #[inline(always)]
    fn read(&self, key: u64) -> Option<u64> {
        self.bucket(key).iter().map(load).find(|&(found, _)| found == key).map(|(_, data)| data)
    }

    fn write(&self, key: u64, data: u64, nodes: u64) {
        let mut work = u64::from(nodes.saturating_add(1).ilog2()) + 1;
        let slots = self.bucket(key).iter().map(|slot| (slot, load(slot)));
        let Some((slot, (old_key, old))) = slots.min_by_key(|&(_, (found, data))| (found != key, data >> 56))
        else {
            return;
        };
        if old_key == key {
            work = work.max(old >> 56);
        }
        let data = data | work << 56;
        slot[0].store(key ^ data, Relaxed);
        slot[1].store(data, Relaxed);
    }

    #[inline(always)]
    fn bucket(&self, key: u64) -> &[[AtomicU64; 2]; WAYS] {
        &self.0[((u128::from(key) * self.0.len() as u128) >> 64) as usize].0
    }
}

#[inline(always)]
fn load([check, data]: &[AtomicU64; 2]) -> (u64, u64) {
    let data = data.load(Relaxed);
    (check.load(Relaxed) ^ data, data)
}

/// The parity of `plies` is part of the key, since it says which side attacks.
#[inline(always)]
fn solved_key(key: u64, plies: usize) -> u64 {
    unsolved_key(key, 256 + plies % 2)
}

#[inline(always)]
fn unsolved_key(key: u64, plies: usize) -> u64 {
    key ^ (plies as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}
