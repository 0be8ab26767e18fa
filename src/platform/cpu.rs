//! Run-time choice of the instruction set, so that one binary runs everywhere at native speed.

use std::fmt;

#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;

/// A zero-sized proof that the processor has a set of instructions.
pub trait Cpu: Copy {
    /// Runs `work` compiled for those instructions.
    ///
    /// They reach only code that is inlined into `work`. So mark the closure `#[inline(always)]`, and
    /// call this again in every hot function that recurses or is too large to inline.
    fn tuned<R>(self, work: impl FnOnce() -> R) -> R;
}

/// Work that is compiled once for each back end.
pub trait CpuTask {
    type Output;
    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

#[derive(Clone, Copy)]
struct Portable;

impl Cpu for Portable {
    #[inline(always)]
    fn tuned<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// One of the compiled code paths that this processor can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backend {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Backend {
    /// The back ends that run here, slowest first.
    pub fn available() -> Vec<Self> {
        let detected = [
            Some(Self::Portable),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(Self::Avx2),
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
        }
    }
}

impl fmt::Display for Backend {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "AVX2",
        })
    }
}
