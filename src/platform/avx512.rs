//! The wider vectors that some processors have on top of AVX2.

use std::arch::x86_64::{
    __m512i, _mm512_add_epi32, _mm512_madd_epi16, _mm512_max_epi16, _mm512_min_epi16, _mm512_mullo_epi16,
    _mm512_reduce_add_epi32, _mm512_set1_epi16, _mm512_setzero_si512,
};

use super::Block;

/// The private field keeps [`Avx512::detect`] the only way to get one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx512(());

impl Avx512 {
    /// VBMI2 is not used. It marks the generations that keep their clock speed up under these instructions.
    pub fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vbmi2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2");
        present.then_some(Self(()))
    }

    #[inline(always)]
    pub fn with_target_features<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx512bw,popcnt,bmi1,bmi2")]
        fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only after `detect` has found every one of these features.
        unsafe { avx512(work) }
    }

    #[inline(always)]
    pub fn screlu_dot(self, values: [&[Block]; 2], weights: [&[Block]; 2], ceiling: i16) -> i32 {
        // SAFETY: `self` exists only after `detect` has found AVX-512, and these instructions touch no memory.
        unsafe {
            let (floor, ceiling) = (_mm512_setzero_si512(), _mm512_set1_epi16(ceiling));
            let mut sums = _mm512_setzero_si512();
            for side in 0..2 {
                for (&values, &weights) in values[side].iter().zip(weights[side]) {
                    let [values, weights]: [[__m512i; 2]; 2] = bytemuck::cast([values, weights]);
                    for (values, weights) in values.into_iter().zip(weights) {
                        let clipped = _mm512_max_epi16(_mm512_min_epi16(values, ceiling), floor);
                        let products = _mm512_madd_epi16(_mm512_mullo_epi16(clipped, weights), clipped);
                        sums = _mm512_add_epi32(sums, products);
                    }
                }
            }
            _mm512_reduce_add_epi32(sums)
        }
    }
}
