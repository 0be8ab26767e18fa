//! NUMA topology, and binding threads to CPUs.

mod cpu_set;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(windows)]
mod windows;

pub use cpu_set::CpuSet;
#[cfg(target_os = "linux")]
pub use linux::{bind_this_thread, nodes};
#[cfg(not(any(target_os = "linux", windows)))]
pub use other::{bind_this_thread, nodes};
#[cfg(windows)]
pub use windows::{bind_this_thread, nodes};

/// The logical cores that this process may use.
pub fn logical_cores() -> usize {
    if cfg!(windows) {
        // On Windows `num_cpus` counts one processor group only.
        return nodes().iter().map(CpuSet::count).sum::<usize>().max(1);
    }
    // `num_cpus` honours the CPU quota of the process's own cgroup, and the standard library also its ancestors'.
    num_cpus::get().min(std::thread::available_parallelism().map_or(usize::MAX, usize::from))
}

#[cfg(not(any(target_os = "linux", windows)))]
mod other {
    use std::io;

    use super::CpuSet;

    pub fn nodes() -> Vec<CpuSet> {
        vec![(0..num_cpus::get()).collect()]
    }

    pub fn bind_this_thread(_: &CpuSet) -> io::Result<()> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this system cannot bind threads to CPUs"))
    }
}
