//! Run-time choice of the instruction set, so that one binary runs everywhere at native speed.

use std::fmt;

use super::Portable;
#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
#[cfg(target_arch = "aarch64")]
use super::neon::Neon;

/// A proof that the processor has a set of instructions. Code that is generic over it is compiled once for each set.
pub trait Cpu: Copy {
    /// The back ends that this proof allows.
    fn backend(self) -> Backend;
}

impl Cpu for Portable {
    #[inline(always)]
    fn backend(self) -> Backend {
        Backend::Portable
    }
}

#[cfg(target_arch = "x86_64")]
impl Cpu for Avx2 {
    #[inline(always)]
    fn backend(self) -> Backend {
        Backend::Avx2(self)
    }
}

#[cfg(target_arch = "aarch64")]
impl Cpu for Neon {
    #[inline(always)]
    fn backend(self) -> Backend {
        Backend::Neon
    }
}

/// Work that is compiled once for each back end.
pub trait CpuTask {
    type Output;
    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

/// One of the compiled copies of the hot code, which this processor can run.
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
