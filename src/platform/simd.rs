//! The vector operations that each back end supplies. The network's kernels are written once over them.

use bytemuck::Pod;

/// The bytes in a [`Simd::Vector`].
pub const VECTOR_BYTES: usize = 64;

/// Integer operations on 64 bytes: one AVX-512 register, two of AVX2 or four of NEON.
///
/// Arithmetic wraps, so every back end gives the same result for any input. A value of the implementing
/// type proves that the processor has the instructions.
pub trait Simd: Copy {
    type Vector: Pod;

    /// How many vectors the processor's registers hold.
    const REGISTERS: usize;

    fn add_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn sub_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// An arithmetic shift right by eight.
    fn high_bytes_i16(self, a: Self::Vector) -> Self::Vector;

    fn min_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn max_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The low 16 bits of each product.
    fn mul_low_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// The high 16 bits of each product.
    fn mul_high_i16(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Saturates 16-bit lanes to unsigned bytes: eight of `a`, then eight of `b`, and so on, as x86 packs.
    fn pack_u8(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    fn add_i32(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Adds the products of the 16-bit lanes to the 32-bit `sums`. Which sum gets which product is up to
    /// the back end, so only their total has a meaning.
    fn dot_i16(self, sums: Self::Vector, a: Self::Vector, b: Self::Vector) -> Self::Vector;

    /// Adds to each 32-bit sum the products of its four bytes. `inputs` must not exceed 127, or AVX2 saturates.
    fn dot_u8_i8(self, sums: Self::Vector, inputs: Self::Vector, weights: Self::Vector) -> Self::Vector;

    /// A bit for each 32-bit lane that is above zero.
    fn positive_i32(self, a: Self::Vector) -> u16;

    /// Writes `first` plus the position of each set bit of `mask`, in ascending order. The rest of `list` may change too.
    #[inline(always)]
    fn list_set_bits(self, mask: u16, first: u16, list: &mut [u16; 16]) {
        let [low, high] = mask.to_le_bytes();
        for (byte, first, place) in [(low, first, 0), (high, first + 8, low.count_ones() as usize)] {
            // SWAR: one 64-bit addition offsets four 16-bit positions, none of which overflows.
            let positions: [u64; 2] = bytemuck::cast(SET_BITS[usize::from(byte)]);
            let offsets = u64::from(first) * 0x0001_0001_0001_0001;
            let positions: [u16; 8] = bytemuck::cast([positions[0] + offsets, positions[1] + offsets]);
            list[place..][..8].copy_from_slice(&positions);
        }
    }

    #[inline(always)]
    fn splat_i16(self, value: i16) -> Self::Vector {
        bytemuck::cast([value; VECTOR_BYTES / 2])
    }

    #[inline(always)]
    fn splat_i32(self, value: i32) -> Self::Vector {
        bytemuck::cast([value; VECTOR_BYTES / 4])
    }
}

/// For each byte, the positions of its set bits.
static SET_BITS: [[u16; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut byte = 0;
    while byte < 256 {
        let (mut bits, mut count) = (byte, 0);
        while bits != 0 {
            table[byte][count] = usize::trailing_zeros(bits) as u16;
            (bits, count) = (bits & (bits - 1), count + 1);
        }
        byte += 1;
    }
    table
};

#[cfg(test)]
mod tests {
    use rand::prelude::*;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::platform::{Backend, Portable, vectorised};

    /// Every operation's result for the same three operands.
    #[inline(always)]
    fn all_operations<S: Simd>(simd: S, operands: [[i16; 32]; 3]) -> ([[i32; 16]; 10], i32, u16) {
        let [a, b, c]: [S::Vector; 3] = operands.map(bytemuck::cast);
        let small = bytemuck::cast(operands[0].map(|lane| lane & 0x7F7F));
        let vectors = [
            simd.add_i16(a, b),
            simd.sub_i16(a, b),
            simd.high_bytes_i16(a),
            simd.min_i16(a, b),
            simd.max_i16(a, b),
            simd.mul_low_i16(a, b),
            simd.mul_high_i16(a, b),
            simd.pack_u8(a, b),
            simd.add_i32(a, b),
            simd.dot_u8_i8(c, small, b),
        ];
        let sums: [i32; 16] = bytemuck::cast(simd.dot_i16(c, a, b));
        (vectors.map(bytemuck::cast), sums.into_iter().fold(0, i32::wrapping_add), simd.positive_i32(a))
    }

    #[test]
    fn every_back_end_lists_the_set_bits() {
        for backend in Backend::available() {
            for mask in 0..=u16::MAX {
                let mut list = [0; 16];
                vectorised!(backend, |simd| simd.list_set_bits(mask, 1008, &mut list));
                let expected = (0..16).filter(|bit| mask >> bit & 1 == 1).map(|bit| 1008 + bit);
                assert!(expected.eq(list.into_iter().take(mask.count_ones() as usize)), "{backend} {mask}");
            }
        }
    }

    #[test]
    fn every_back_end_computes_what_the_scalar_one_does() {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
        for _ in 0..2000 {
            let mut lane = || match rng.random_range(0..4) {
                0 => [i16::MIN, -1, 0, 255, 256, i16::MAX][rng.random_range(0..6)],
                1 => rng.random_range(-300..300),
                _ => rng.random(),
            };
            let operands = std::array::from_fn(|_| std::array::from_fn(|_| lane()));
            for backend in Backend::available() {
                let found = vectorised!(backend, |simd| all_operations(simd, operands));
                assert_eq!(found, all_operations(Portable, operands), "{backend}");
            }
        }
    }
}
