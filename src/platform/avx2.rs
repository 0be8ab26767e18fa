//! The back end for x86-64 processors with AVX2, POPCNT, BMI1, BMI2 and LZCNT.

use std::arch::x86_64::*;

use super::Simd;
use super::avx512::Avx512;

/// The private field keeps [`Avx2::detect`] the only way to get one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2 {
    /// Only the network gains from AVX-512, so the search is not compiled a third time.
    wider: Option<Avx512>,
}

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt");
        present.then_some(Self { wider: None })
    }

    pub(super) fn widened(self) -> Option<Self> {
        Avx512::detect().map(|wider| Self { wider: Some(wider) })
    }

    #[inline(always)]
    pub fn wider(self) -> Option<Avx512> {
        self.wider
    }

    pub(super) fn name(self) -> &'static str {
        if self.wider.is_some() { "AVX-512" } else { "AVX2" }
    }
}

type Vector = [__m256i; 2];

/// Applies an intrinsic to both halves of its operands, in a method of [`Avx2`].
macro_rules! both_halves {
    ($intrinsic:ident $(::<$constant:literal>)? ($($operand:expr),+)) => {
        // SAFETY: an `Avx2` exists only after `detect` has found AVX2, and the calls touch no memory.
        unsafe { [$intrinsic$(::<$constant>)?($($operand[0]),+), $intrinsic$(::<$constant>)?($($operand[1]),+)] }
    };
}

impl Simd for Avx2 {
    type Vector = Vector;

    const REGISTERS: usize = 8;

    #[inline(always)]
    fn add_i16(self, a: Vector, b: Vector) -> Vector {
        both_halves!(_mm256_add_epi16(a, b))
    }

    #[inline(always)]
    fn sub_i16(self, a: Vector, b: Vector) -> Vector {
        both_halves!(_mm256_sub_epi16(a, b))
    }

    #[inline(always)]
    fn high_bytes_i16(self, a: Vector) -> Vector {
        both_halves!(_mm256_srai_epi16::<8>(a))
    }

    #[inline(always)]
    fn min_i16(self, a: Vector, b: Vector) -> Vector {
        both_halves!(_mm256_min_epi16(a, b))
    }

    #[inline(always)]
    fn max_i16(self, a: Vector, b: Vector) -> Vector {
        both_halves!(_mm256_max_epi16(a, b))
    }

    #[inline(always)]
    fn mul_low_i16(self, a: Vector, b: Vector) -> Vector {
        both_halves!(_mm256_mullo_epi16(a, b))
    }

    #[inline(always)]
    fn mul_high_i16(self, a: Vector, b: Vector) -> Vector {
        both_halves!(_mm256_mulhi_epi16(a, b))
    }

    #[inline(always)]
    fn pack_u8(self, a: Vector, b: Vector) -> Vector {
        both_halves!(_mm256_packus_epi16(a, b))
    }

    #[inline(always)]
    fn add_i32(self, a: Vector, b: Vector) -> Vector {
        both_halves!(_mm256_add_epi32(a, b))
    }

    #[inline(always)]
    fn dot_i16(self, sums: Vector, a: Vector, b: Vector) -> Vector {
        self.add_i32(sums, both_halves!(_mm256_madd_epi16(a, b)))
    }

    #[inline(always)]
    fn dot_u8_i8(self, sums: Vector, inputs: Vector, weights: Vector) -> Vector {
        self.dot_i16(sums, both_halves!(_mm256_maddubs_epi16(inputs, weights)), self.splat_i16(1))
    }

    #[inline(always)]
    fn positive_i32(self, a: Vector) -> u16 {
        let zero = self.splat_i32(0);
        let signs: [__m256; 2] = bytemuck::cast(both_halves!(_mm256_cmpgt_epi32(a, zero)));
        let [low, high] = both_halves!(_mm256_movemask_ps(signs));
        (low | high << 8) as u16
    }
}
