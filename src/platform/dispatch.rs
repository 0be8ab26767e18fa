//! Entering code that is compiled for a back end's instructions.
//!
//! Target features reach only the code that is inlined into a `#[target_feature]` function. These macros declare
//! such a function inside their caller, so a profiler shows it under the caller's name, as in `quiescence::avx2`.

/// Makes a closure `FnOnce` and nothing more. Any other is called through a shim that need not be inlined.
#[inline(always)]
pub fn called_once<R, F: FnOnce() -> R>(work: F) -> F {
    work
}

/// Calls a closure in a function of its own, which has the instructions of a [`Cpu`](super::Cpu).
///
/// Every hot function that recurses or is too large to inline needs this, and all that it calls needs `#[inline(always)]`.
#[doc(hidden)]
#[macro_export]
macro_rules! with_target_features {
    ($cpu:expr, $work:expr) => {{
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx2,popcnt,bmi1,bmi2,lzcnt")]
        #[inline(never)]
        fn avx2<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        #[inline(never)]
        fn baseline<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        let backend = $crate::internal::platform::Cpu::backend($cpu);
        let work = $crate::internal::platform::called_once(
            #[inline(always)]
            $work,
        );
        match backend {
            #[cfg(target_arch = "x86_64")]
            #[allow(unsafe_code)]
            // SAFETY: this back end exists only after detection has found every one of the function's features.
            $crate::internal::platform::Backend::Avx2(_) => unsafe { avx2(work) },
            _ => baseline(work),
        }
    }};
}

/// Evaluates an expression in a function of its own, with the widest [`Simd`](super::Simd) of a
/// [`Backend`](super::Backend). The expression is compiled once for each set of vector operations.
#[doc(hidden)]
#[macro_export]
macro_rules! vectorised {
    ($backend:expr, |$simd:pat_param| $body:expr) => {{
        #[cfg(target_arch = "x86_64")]
        #[target_feature(enable = "avx512bw,avx512vl,avx512vnni,avx512vbmi2,popcnt,bmi1,bmi2,lzcnt")]
        #[inline(never)]
        fn avx512<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        match $backend {
            $crate::internal::platform::Backend::Portable => $crate::internal::platform::vectorised!(@on $crate::internal::platform::Portable, $simd, $body),
            #[cfg(target_arch = "aarch64")]
            $crate::internal::platform::Backend::Neon => $crate::internal::platform::vectorised!(@on $crate::internal::platform::Neon, $simd, $body),
            #[cfg(target_arch = "x86_64")]
            $crate::internal::platform::Backend::Avx2(cpu) => match cpu.wider() {
                None => $crate::internal::platform::vectorised!(@on cpu, $simd, $body),
                Some(wider) => {
                    let work = $crate::internal::platform::called_once(
                        #[inline(always)]
                        || {
                            let $simd = wider;
                            $body
                        },
                    );
                    #[allow(unsafe_code)]
                    // SAFETY: `wider` exists only after detection has found every one of the function's features.
                    unsafe { avx512(work) }
                }
            },
        }
    }};
    (@on $cpu:expr, $simd:pat_param, $body:expr) => {
        $crate::internal::platform::with_target_features!($cpu, || {
            let $simd = $cpu;
            $body
        })
    };
}

pub use {vectorised, with_target_features};
