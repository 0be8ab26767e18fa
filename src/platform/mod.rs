//! Code that depends on the processor or the operating system, and helpers for our file formats. All of the
//! engine's `unsafe` is here.
#![allow(unsafe_code)]

#[cfg(not(target_pointer_width = "64"))]
compile_error!("Rookery needs a 64-bit target, since it maps books and large tables into memory");

mod address_space;
#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod block;
pub mod build;
mod cpu;
mod dispatch;
mod file_format;
mod files;
mod free_memory;
#[cfg(windows)]
mod large_pages;
mod lock;
mod mapped_file;
mod memory;
#[cfg(feature = "mpi")]
mod mpi_send;
#[cfg(target_arch = "aarch64")]
mod neon;
pub mod numa;
mod open_files;
mod output;
mod portable;
mod replace_file;
#[cfg(feature = "cli")]
mod signals;
mod simd;

pub use address_space::{Reservation, conserve_address_space};
pub use block::Block;
pub use cpu::{Backend, Cpu, CpuTask};
pub use dispatch::{called_once, vectorised, with_target_features};
pub use file_format::{FileFormat, take};
pub use files::{check_version, crc32, is_same_file, is_stream, named, not_written, open_regular};
pub use free_memory::{available_memory, ensure_free_memory};
pub use lock::Lock;
pub use mapped_file::map_file;
pub use memory::{HugeSlice, prefetch, prefetch_lines, prefetch_whole};
#[cfg(feature = "mpi")]
pub(crate) use mpi_send::UnfinishedSend;
#[cfg(target_arch = "aarch64")]
pub use neon::Neon;
pub use open_files::allow_open_files;
pub use output::{Existing, Output};
pub use portable::Portable;
pub use replace_file::{StagedFile, check_writable, replace_file, room_for_file, sync};
#[cfg(feature = "cli")]
pub use signals::on_termination;
pub use simd::{Simd, VECTOR_BYTES};
