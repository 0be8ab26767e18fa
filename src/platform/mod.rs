//! What depends on the processor or the operating system. All of the engine's `unsafe` is here.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod cpu;
mod mapped_file;
mod memory;

pub use cpu::{Backend, Cpu, CpuTask};
pub use mapped_file::map_file;
pub use memory::{HugeSlice, available_memory, prefetch};
