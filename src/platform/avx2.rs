//! The back end for x86-64 processors with AVX2, POPCNT, BMI1, BMI2 and LZCNT.

use std::arch::x86_64::{
    __m256i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_max_epi16, _mm256_min_epi16, _mm256_mullo_epi16,
    _mm256_set1_epi16, _mm256_setzero_si256,
};

use super::avx512::Avx512;
use super::{Block, Cpu};

/// The private field keeps [`Avx2::detect`] the only way to get one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2 {
    /// Only the network gains by it, so the search is not compiled a third time.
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

    pub(super) fn name(self) -> &'static str {
        if self.wider.is_some() { "AVX-512" } else { "AVX2" }
    }
}

impl Cpu for Avx2 {
    #[inline(always)]
    fn with_target_features<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,popcnt,bmi1,bmi2,lzcnt")]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only after `detect` has found every one of these features.
        unsafe { avx2(work) }
    }

    #[inline(always)]
    fn vectorised<R>(self, work: impl FnOnce(Self) -> R) -> R {
        // Each copy of `work` gets a constant, so that it holds only its own kernels.
        match self.wider {
            Some(wider) => wider.with_target_features(
                #[inline(always)]
                move || work(Self { wider: Some(wider) }),
            ),
            None => self.with_target_features(
                #[inline(always)]
                move || work(Self { wider: None }),
            ),
        }
    }

    #[inline(always)]
    fn screlu_dot(self, values: [&[Block]; 2], weights: [&[Block]; 2], ceiling: i16) -> i32 {
        if let Some(wider) = self.wider {
            return wider.screlu_dot(values, weights, ceiling);
        }
        // SAFETY: `self` exists only after `detect` has found AVX2, and these instructions touch no memory.
        let sums: [i32; 8] = bytemuck::cast(unsafe {
            let (floor, ceiling) = (_mm256_setzero_si256(), _mm256_set1_epi16(ceiling));
            let mut sums = _mm256_setzero_si256();
            for side in 0..2 {
                for (&values, &weights) in values[side].iter().zip(weights[side]) {
                    let [values, weights]: [[__m256i; 4]; 2] = bytemuck::cast([values, weights]);
                    for (values, weights) in values.into_iter().zip(weights) {
                        let clipped = _mm256_max_epi16(_mm256_min_epi16(values, ceiling), floor);
                        let products = _mm256_madd_epi16(_mm256_mullo_epi16(clipped, weights), clipped);
                        sums = _mm256_add_epi32(sums, products);
                    }
                }
            }
            sums
        });
        sums.into_iter().fold(0, i32::wrapping_add)
    }
}
