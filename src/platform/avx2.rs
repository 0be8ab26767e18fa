//! The back end for x86-64 processors with AVX2, POPCNT, BMI1, BMI2 and LZCNT.

use super::Cpu;

/// The private field keeps [`Avx2::detect`] the only way to get one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Self> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("popcnt")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt");
        present.then_some(Self(()))
    }
}

impl Cpu for Avx2 {
    #[inline(always)]
    fn tuned<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,popcnt,bmi1,bmi2,lzcnt")]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only after `detect` has found every one of these features.
        unsafe { avx2(work) }
    }
}
