//! Run-time choice of the instruction set, so that one binary runs everywhere at native speed.

use std::fmt;

use super::Block;
#[cfg(target_arch = "x86_64")]
use super::avx2::Avx2;
#[cfg(target_arch = "aarch64")]
use super::neon::Neon;

/// A proof that the processor has a set of instructions.
pub trait Cpu: Copy {
    /// Runs `work` compiled for those instructions.
    ///
    /// They reach only code that is inlined into `work`. So mark the closure `#[inline(always)]`, and
    /// call this again in every hot function that recurses or is too large to inline.
    #[inline(always)]
    fn with_target_features<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    /// The same, for work on long rows of numbers, with the widest vectors that there are.
    #[inline(always)]
    fn vectorised<R>(self, work: impl FnOnce(Self) -> R) -> R {
        work(self)
    }

    /// The sum over two rows of each value's square times its weight, with the values clipped to
    /// `0..=ceiling`. A value times its weight wraps at 16 bits, and the sum at 32.
    fn screlu_dot(self, values: [&[Block]; 2], weights: [&[Block]; 2], ceiling: i16) -> i32;
}

/// Work that is compiled once for each back end.
pub trait CpuTask {
    type Output;
    fn run<C: Cpu>(self, cpu: C) -> Self::Output;
}

#[derive(Clone, Copy)]
pub struct Portable;

impl Cpu for Portable {
    #[inline(always)]
    fn screlu_dot(self, values: [&[Block]; 2], weights: [&[Block]; 2], ceiling: i16) -> i32 {
        let mut sum = 0_i32;
        for side in 0..2 {
            let [values, weights] = [values[side], weights[side]].map(bytemuck::cast_slice::<_, i16>);
            for (&value, &weight) in values.iter().zip(weights) {
                let clipped = value.min(ceiling).max(0);
                sum = sum.wrapping_add(i32::from(clipped.wrapping_mul(weight)) * i32::from(clipped));
            }
        }
        sum
    }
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
