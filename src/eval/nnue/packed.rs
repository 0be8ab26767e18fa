//! Eight-bit weights, two to a 16-bit lane: half the memory traffic, without the slow instruction that widens bytes.

use bytemuck::{Pod, Zeroable};

use crate::platform::Block;

/// Makes the low byte's weight unsigned, so that it borrows nothing from the high byte.
const LOW_OFFSET: i16 = 128;

/// The weights to a block of neurons in the high bytes, and to their pairwise partners in the low bytes.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(transparent)]
pub struct PackedBlock(pub Block);

impl PackedBlock {
    /// Each weight must fit a signed byte.
    #[inline(always)]
    pub fn new([mut first, second]: [Block; 2]) -> Self {
        for lane in 0..Block::LANES {
            first.0[lane] = first.0[lane] << 8 | (second.0[lane] + LOW_OFFSET);
        }
        Self(first)
    }

    pub fn unpacked(&self) -> [Block; 2] {
        let mut sum = PackedSum::default();
        sum.add(self);
        sum.total()
    }

    #[inline(always)]
    fn high_bytes(&self) -> Block {
        let mut block = self.0;
        for lane in 0..Block::LANES {
            block.0[lane] >>= 8;
        }
        block
    }
}

/// A sum of packed blocks. The low bytes' sum is what the whole lanes' has beyond the high bytes'.
pub struct PackedSum {
    whole: Block,
    high: Block,
    offsets: i16,
}

impl Default for PackedSum {
    #[inline(always)]
    fn default() -> Self {
        Self { whole: Block([0; _]), high: Block([0; _]), offsets: 0 }
    }
}

impl PackedSum {
    #[inline(always)]
    pub fn add(&mut self, block: &PackedBlock) {
        (self.whole, self.high) = (self.whole + block.0, self.high + block.high_bytes());
        self.offsets = self.offsets.wrapping_add(LOW_OFFSET);
    }

    #[inline(always)]
    pub fn subtract(&mut self, block: &PackedBlock) {
        (self.whole, self.high) = (self.whole - block.0, self.high - block.high_bytes());
        self.offsets = self.offsets.wrapping_sub(LOW_OFFSET);
    }

    #[inline(always)]
    pub fn total(self) -> [Block; 2] {
        let mut low = self.whole;
        for lane in 0..Block::LANES {
            low.0[lane] = low.0[lane].wrapping_sub(self.high.0[lane] << 8).wrapping_sub(self.offsets);
        }
        [self.high, low]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_packed_sum_equals_the_plain_one() {
        let row = |seed: usize| {
            [1, 3].map(|step| Block(std::array::from_fn(|lane| i16::from((seed + step * lane) as i8))))
        };
        let (mut sum, mut plain) = (PackedSum::default(), [Block([0; _]); 2]);
        for seed in 0..300 {
            let (added, removed) = (row(seed), row(seed * seed));
            sum.add(&PackedBlock::new(added));
            plain = [0, 1].map(|half| plain[half] + added[half]);
            if seed % 10 == 0 {
                sum.subtract(&PackedBlock::new(removed));
                plain = [0, 1].map(|half| plain[half] - removed[half]);
            }
        }
        assert_eq!(sum.total(), plain);
    }
}
