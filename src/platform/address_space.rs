//! Living within a limit on address space, as `ulimit -v` and batch schedulers set it.

use std::io;

use memmap2::MmapMut;

/// Address space that nothing else can take until this is dropped. It uses no physical memory.
pub struct Reservation {
    _mapping: MmapMut,
}

impl Reservation {
    /// Fails where an allocation of this size would, as under `ulimit -v`.
    pub fn new(megabytes: usize) -> io::Result<Self> {
        Ok(Self { _mapping: MmapMut::map_anon(megabytes.saturating_mul(1 << 20))? })
    }
}

/// Under `ulimit -v`, makes all threads share one malloc arena. glibc would otherwise take 64 MB of address
/// space for each new thread, until an allocation that cannot fail softly finds none left.
pub fn conserve_address_space() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    if rustix::process::getrlimit(rustix::process::Resource::As).current.is_some() {
        // SAFETY: `mallopt` takes two integers, and locks the allocator itself.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}
