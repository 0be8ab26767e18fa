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

    #[inline(always)]
    fn splat_i16(self, value: i16) -> Self::Vector {
        bytemuck::cast([value; VECTOR_BYTES / 2])
    }

    #[inline(always)]
    fn splat_i32(self, value: i32) -> Self::Vector {
        bytemuck::cast([value; VECTOR_BYTES / 4])
    }
}

/// Work that is compiled once for each set of vector operations. Mark `run` `#[inline(always)]`, or it is
/// compiled without their target features.
pub trait SimdTask {
    type Output;
    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

#[cfg(test)]
mod tests {
    use rand::prelude::*;
    use rand::rngs::Xoshiro256PlusPlus;

    use super::*;
    use crate::platform::{Backend, Portable};

    /// Every operation's result for the same three operands.
    struct AllOperations([[i16; 32]; 3]);

    impl SimdTask for AllOperations {
        type Output = ([[i32; 16]; 7], i32, u16);

        #[inline(always)]
        fn run<S: Simd>(self, simd: S) -> Self::Output {
            let [a, b, c]: [S::Vector; 3] = self.0.map(bytemuck::cast);
            let small = bytemuck::cast(self.0[0].map(|lane| lane & 0x7F7F));
            let vectors = [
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
                let found = backend.run_vectorised(AllOperations(operands));
                assert_eq!(found, AllOperations(operands).run(Portable), "{backend}");
            }
        }
    }
}
