//! The AVX-512 vector operations, which the AVX2 back end uses for the network where it can.

use std::arch::x86_64::*;

use super::Simd;

/// The private field keeps [`Avx512::detect`] the only way to get one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

impl Avx512 {
    /// Only an `Avx2` may call this, since it vouches for the scalar instructions. VBMI2 also marks the generations that
    /// keep their clock speed up under AVX-512.
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("avx512vbmi2");
        present.then_some(Self(()))
    }
}

type Vector = __m512i;

/// Evaluates intrinsics in a method of [`Avx512`].
macro_rules! intrinsic {
    ($call:expr) => {
        // SAFETY: an `Avx512` exists only after `detect` has found AVX-512, and the call touches no memory.
        unsafe { $call }
    };
}

impl Simd for Avx512 {
    type Vector = Vector;

    const REGISTERS: usize = 32;

    #[inline(always)]
    fn add_i16(self, a: Vector, b: Vector) -> Vector {
        intrinsic!(_mm512_add_epi16(a, b))
    }

    #[inline(always)]
    fn sub_i16(self, a: Vector, b: Vector) -> Vector {
        intrinsic!(_mm512_sub_epi16(a, b))
    }

    #[inline(always)]
    fn high_bytes_i16(self, a: Vector) -> Vector {
        intrinsic!(_mm512_srai_epi16::<8>(a))
    }

    #[inline(always)]
    fn min_i16(self, a: Vector, b: Vector) -> Vector {
        intrinsic!(_mm512_min_epi16(a, b))
    }

    #[inline(always)]
    fn max_i16(self, a: Vector, b: Vector) -> Vector {
        intrinsic!(_mm512_max_epi16(a, b))
    }

    #[inline(always)]
    fn mul_low_i16(self, a: Vector, b: Vector) -> Vector {
        intrinsic!(_mm512_mullo_epi16(a, b))
    }

    #[inline(always)]
    fn mul_high_i16(self, a: Vector, b: Vector) -> Vector {
        intrinsic!(_mm512_mulhi_epi16(a, b))
    }

    #[inline(always)]
    fn pack_u8(self, a: Vector, b: Vector) -> Vector {
        intrinsic!(_mm512_packus_epi16(a, b))
    }

    #[inline(always)]
    fn add_i32(self, a: Vector, b: Vector) -> Vector {
        intrinsic!(_mm512_add_epi32(a, b))
    }

    #[inline(always)]
    fn dot_i16(self, sums: Vector, a: Vector, b: Vector) -> Vector {
        // VNNI's fused form has a longer latency, and each call waits for the last one's sums.
        self.add_i32(sums, intrinsic!(_mm512_madd_epi16(a, b)))
    }

    #[inline(always)]
    fn dot_u8_i8(self, sums: Vector, inputs: Vector, weights: Vector) -> Vector {
        intrinsic!(_mm512_dpbusd_epi32(sums, inputs, weights))
    }

    #[inline(always)]
    fn positive_i32(self, a: Vector) -> u16 {
        intrinsic!(_mm512_cmpgt_epi32_mask(a, _mm512_setzero_si512()))
    }

    #[inline(always)]
    fn list_set_bits(self, mask: u16, first: u16, list: &mut [u16; 16]) {
        let positions = bytemuck::cast([0_u16, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
        let positions = intrinsic!(_mm256_add_epi16(positions, _mm256_set1_epi16(first as i16)));
        *list = bytemuck::cast(intrinsic!(_mm256_maskz_compress_epi16(mask, positions)));
    }
}
