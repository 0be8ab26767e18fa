//! The solver's own table. It keeps whole keys, since here a collision would be a false mate.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bytemuck::Zeroable;

/// 16 MB, and 2 MB more for each thread.
const BUCKETS: usize = 1 << 18;
const BUCKETS_PER_THREAD: usize = 1 << 15;
const WAYS: usize = 4;

/// About how many positions would have to be settled to show that there is a mate, or that there is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbers {
    pub proof: u32,
    pub disproof: u32,
    /// The plies to a mate that is proven; otherwise the greatest value.
    pub distance: u8,
}

impl Numbers {
    /// The number of what has been shown impossible. It fits 24 bits.
    pub const NEVER: u32 = (1 << 24) - 1;
    pub const NO_MATE: Self = Self { proof: Self::NEVER, disproof: 0, distance: u8::MAX };
    /// Reached only by a position that is settled.
    pub const NO_LIMIT: Self = Self { proof: Self::NEVER, disproof: Self::NEVER, distance: u8::MAX };

    pub fn mate_in(distance: u8) -> Self {
        Self { proof: 0, disproof: Self::NEVER, distance }
    }

    pub fn open(proof: u32, disproof: u32) -> Self {
        Self {
            proof: proof.clamp(1, Self::NEVER - 1),
            disproof: disproof.clamp(1, Self::NEVER - 1),
            distance: u8::MAX,
        }
    }

    pub fn is_mate(self) -> bool {
        self.proof == 0
    }

    pub fn is_no_mate(self) -> bool {
        self.disproof == 0
    }

    /// A settled position reaches any limit.
    pub fn reaches(self, limit: Self) -> bool {
        self.proof >= limit.proof || self.disproof >= limit.disproof
    }

    /// The number of what the attacker, or else the defender, wants to show, and then the other.
    pub fn for_side(self, attacker: bool) -> (u32, u32) {
        if attacker { (self.proof, self.disproof) } else { (self.disproof, self.proof) }
    }

    pub fn of_side(attacker: bool, own: u32, other: u32) -> Self {
        let (proof, disproof) = if attacker { (own, other) } else { (other, own) };
        Self { proof, disproof, distance: u8::MAX }
    }
}

/// Each slot is a key XORed with its data, and the data, so that a torn one matches no key. The data's top
/// byte is the logarithm of the work that it stands for.
#[derive(Zeroable)]
#[repr(align(64))]
struct Bucket([[AtomicU64; 2]; WAYS]);

/// A position has one entry for what is settled, which holds for other lengths too, and one for its
/// progress at each length.
pub struct Proofs(Box<[Bucket]>);

impl Proofs {
    pub fn new(threads: usize) -> Self {
        Self(bytemuck::zeroed_slice_box(BUCKETS + BUCKETS_PER_THREAD * threads))
    }

    #[inline(always)]
    pub fn probe(&self, key: u64, plies: usize) -> Option<Numbers> {
        let (shortest_mate, no_mate_below) = self.settled(key, plies);
        if usize::from(shortest_mate) <= plies {
            Some(Numbers::mate_in(shortest_mate))
        } else if plies < usize::from(no_mate_below) {
            Some(Numbers::NO_MATE)
        } else {
            let data = self.read(progress_key(key, plies))?;
            Some(Numbers::open(data as u32 & Numbers::NEVER, (data >> 24) as u32 & Numbers::NEVER))
        }
    }

    /// `nodes` is what it took to learn this.
    pub fn store(&self, key: u64, plies: usize, numbers: Numbers, nodes: u64) {
        if numbers.reaches(Numbers::NO_LIMIT) {
            let (shortest_mate, no_mate_below) = self.settled(key, plies);
            let no_mate_below =
                if numbers.is_no_mate() { no_mate_below.max(plies as u8 + 1) } else { no_mate_below };
            let data = u64::from(shortest_mate.min(numbers.distance)) | u64::from(no_mate_below) << 8;
            self.write(settled_key(key, plies), data, nodes);
        } else {
            self.write(
                progress_key(key, plies),
                u64::from(numbers.proof) | u64::from(numbers.disproof) << 24,
                nodes,
            );
        }
    }

    /// The shortest mate known, and the length below which there is known to be none.
    #[inline(always)]
    fn settled(&self, key: u64, plies: usize) -> (u8, u8) {
        self.read(settled_key(key, plies)).map_or((u8::MAX, 0), |data| (data as u8, (data >> 8) as u8))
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

/// Who attacks is part of what is settled.
#[inline(always)]
fn settled_key(key: u64, plies: usize) -> u64 {
    progress_key(key, 256 + plies % 2)
}

#[inline(always)]
fn progress_key(key: u64, plies: usize) -> u64 {
    key ^ (plies as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}
