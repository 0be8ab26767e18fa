//! What depends on the processor or the operating system. All of the engine's `unsafe` is here.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod cpu;
mod mapped_file;
mod memory;
mod replace_file;

pub use cpu::{Backend, Cpu, CpuTask};
pub use mapped_file::{map_file, mapped_tablebase};
pub use memory::{HugeSlice, available_memory, prefetch};
pub use replace_file::{check_writable, replace_file};
