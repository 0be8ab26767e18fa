//! Run-time choice of the instruction set, so that one binary runs everywhere at native speed.

use std::fmt;

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
#[cfg(target_arch = "aarch64")]
use super::neon::Neon;
use super::{Portable, SimdTask};

/// A proof that the processor has a set of instructions.
pub trait Cpu: Copy {
    /// Runs `work` compiled for those instructions.
    ///
    /// Target features reach only the code that is inlined into `work`. So mark the closure `#[inline(always)]`, and
    /// call this again in every hot function that recurses or is too large to inline.
    #[inline(always)]
    fn with_target_features<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// [`Cpu::with_target_features`], but never inlined, so that `work` does not bloat its hot callers.
    #[inline(never)]
    fn out_of_line<R>(self, work: impl FnOnce() -> R) -> R {
        self.with_target_features(work)
    }

    /// Runs `task` with the widest vector operations that the processor has.
    fn vectorised<T: SimdTask>(self, task: T) -> T::Output;
}

/// Work that is compiled once for each back end.
pub trait CpuTask {
    type Output;
    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

/// One of the compiled code paths that this processor can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon,
}

impl Backend {
    /// The back ends that run here, slowest first.
    pub fn available() -> Vec<Self> {
        let detected = [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().and_then(Avx2::widened).map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            Some(Self::Neon),
        ];
        detected.into_iter().flatten().collect()
    }

    pub fn fastest() -> Self {
        Self::available().pop().unwrap_or(Self::Portable)
    }

    pub fn run<T: CpuTask>(self, task: T) -> T::Output {
        match self {
            Self::Portable => task.run(Portable),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => task.run(cpu),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => task.run(Neon),
        }
    }

    pub fn run_vectorised<T: SimdTask>(self, task: T) -> T::Output {
        struct Vectorised<T>(T);

        impl<T: SimdTask> CpuTask for Vectorised<T> {
            type Output = T::Output;

            fn run<C: Cpu>(self, cpu: C) -> T::Output {
                cpu.vectorised(self.0)
            }
        }
        self.run(Vectorised(task))
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(cpu) => cpu.name(),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => "NEON",
        })
    }
}
