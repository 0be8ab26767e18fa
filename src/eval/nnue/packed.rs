//! Eight-bit weights, two to a 16-bit lane: half the memory traffic, without the slow instruction that widens bytes.

use bytemuck::{Pod, Zeroable};

use crate::platform::{Block, Simd};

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
        let lanes = self.0.0;
        [Block(lanes.map(|lane| lane >> 8)), Block(lanes.map(|lane| (lane & 255) - LOW_OFFSET))]
    }
}

/// A sum of packed rows of `VECTORS` vectors. The low bytes' sum is what the whole lanes' has beyond the high bytes'.
pub struct PackedSum<S: Simd, const VECTORS: usize> {
    simd: S,
    /// Each vector has two sums: of its high bytes, and of its whole lanes.
    sums: [[S::Vector; 2]; VECTORS],
    offsets: i16,
}

impl<S: Simd, const VECTORS: usize> PackedSum<S, VECTORS> {
    /// The sum starts from `sums`, which has for each vector the high bytes' share and then the low bytes'.
    #[inline(always)]
    pub fn new(simd: S, mut sums: [[S::Vector; 2]; VECTORS]) -> Self {
        for [high, low] in &mut sums {
            *low = simd.add_i16(*low, simd.mul_low_i16(*high, simd.splat_i16(256)));
        }
        Self { simd, sums, offsets: 0 }
    }

    #[inline(always)]
    pub fn add(&mut self, row: &[S::Vector; VECTORS]) {
        for ([high, whole], &lanes) in self.sums.iter_mut().zip(row) {
            *high = self.simd.add_i16(*high, self.simd.high_bytes_i16(lanes));
            *whole = self.simd.add_i16(*whole, lanes);
        }
        self.offsets = self.offsets.wrapping_add(LOW_OFFSET);
    }

    #[inline(always)]
    pub fn subtract(&mut self, row: &[S::Vector; VECTORS]) {
        for ([high, whole], &lanes) in self.sums.iter_mut().zip(row) {
            *high = self.simd.sub_i16(*high, self.simd.high_bytes_i16(lanes));
            *whole = self.simd.sub_i16(*whole, lanes);
        }
        self.offsets = self.offsets.wrapping_sub(LOW_OFFSET);
    }

    /// The sums in the form that [`PackedSum::new`] takes.
    #[inline(always)]
    pub fn total(self) -> [[S::Vector; 2]; VECTORS] {
        let Self { simd, mut sums, offsets } = self;
        for [high, whole] in &mut sums {
            let beyond_low =
                simd.add_i16(simd.mul_low_i16(*high, simd.splat_i16(256)), simd.splat_i16(offsets));
            *whole = simd.sub_i16(*whole, beyond_low);
        }
        sums
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::eval::nnue::pairing::paired;
    use crate::platform::Portable;

    #[test]
    fn a_packed_sum_equals_the_plain_one() {
        let row = |seed: usize| {
            [1, 3].map(|step| Block(std::array::from_fn(|lane| i16::from((seed + step * lane) as i8))))
        };
        let (mut sum, mut plain) = (
            PackedSum::<_, 2>::new(
                Portable,
                bytemuck::cast(paired(&row(7)).collect::<Vec<_>>().as_chunks::<2>().0[0]),
            ),
            row(7),
        );
        for seed in 0..300 {
            let (added, removed) = (row(seed), row(seed * seed));
            assert_eq!(PackedBlock::new(added).unpacked(), added);
            sum.add(&bytemuck::cast(PackedBlock::new(added)));
            plain = [0, 1].map(|half| plain[half] + added[half]);
            if seed % 10 == 0 {
                sum.subtract(&bytemuck::cast(PackedBlock::new(removed)));
                plain = [0, 1].map(|half| plain[half] - removed[half]);
            }
        }
        assert!(paired(&plain).eq(bytemuck::cast::<_, [Block; 2]>(sum.total())));
    }
}
