//! The AVX-512 vector operations, which the AVX2 back end uses for the network where it can.

use std::arch::x86_64::*;

use super::Simd;

/// The private field keeps [`Avx512::detect`] the only way to get one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

impl Avx512 {
    /// VBMI2 is not used. It marks the generations that keep their clock speed up under AVX-512.
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub fn with_target_features<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512bw,avx512vnni,popcnt,bmi1,bmi2")]
        fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only after `detect` has found every one of these features.
        unsafe { avx512(work) }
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
}
