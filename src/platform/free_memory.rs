//! How much more memory the process can touch without being killed.

use std::path::Path;
use std::{fs, io};

use sysinfo::System;

/// Kept back from a cgroup's limit for page tables and the rest of the process, with 1% of what is free.
const HEADROOM_BYTES: u64 = 64 << 20;

/// The names that a version of cgroups gives to its files.
struct CgroupVersion {
    /// The hierarchy's controller in `/proc/self/cgroup`, which is also its folder in `/sys/fs/cgroup`.
    controller: &'static str,
    /// Past a soft limit the process is not killed, but throttled almost to a halt.
    limits: &'static [&'static str],
    usage: &'static str,
    /// The counters in `memory.stat` that count as used, but that the kernel frees before it kills.
    reclaimable: &'static [&'static str],
}

const VERSIONS: [CgroupVersion; 2] = [
    CgroupVersion {
        controller: "memory",
        limits: &["memory.limit_in_bytes"],
        usage: "memory.usage_in_bytes",
        reclaimable: &["total_active_file", "total_inactive_file"],
    },
    CgroupVersion {
        controller: "",
        limits: &["memory.max", "memory.high"],
        usage: "memory.current",
        reclaimable: &["active_file", "inactive_file", "slab_reclaimable"],
    },
];

/// The free bytes: the least of the system's free memory and the room in any cgroup. `None` if neither is known.
pub fn available_memory() -> Option<u64> {
    let memberships = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    free_in_system().into_iter().chain(free_in_cgroups(&memberships, Path::new("/sys/fs/cgroup"))).min()
}

/// Fails if `bytes` more cannot be touched. An allocation would succeed, and the system would then kill the process.
pub fn ensure_free_memory(bytes: usize) -> io::Result<()> {
    match available_memory().filter(|&free| free < bytes as u64) {
        Some(free) => {
            let cause = format!(
                "{} MB more are needed, but only {} MB are free",
                bytes.div_ceil(1 << 20),
                free >> 20
            );
            Err(io::Error::new(io::ErrorKind::OutOfMemory, cause))
        }
        None => Ok(()),
    }
}

fn free_in_system() -> Option<u64> {
    let mut system = System::new().ok()?;
    system.refresh_memory();
    (system.total_memory() > 0).then(|| system.available_memory())
}

/// Every ancestor's limit applies, and its usage includes that of the process's sibling groups.
///
/// In a container the mount is the container's own group, so folders that do not exist are skipped.
fn free_in_cgroups(memberships: &str, mount: &Path) -> Option<u64> {
    let free_in_hierarchy = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let version =
            VERSIONS.iter().find(|version| controllers.split(',').any(|name| name == version.controller))?;
        let root = mount.join(version.controller);
        Path::new(group).ancestors().filter_map(|ancestor| version.free_in(&root.join(ancestor))).min()
    };
    let free = memberships.lines().filter_map(free_in_hierarchy).min()?;
    Some((free - free / 100).saturating_sub(HEADROOM_BYTES))
}

impl CgroupVersion {
    /// `None` for a group without a limit, whose file is missing or says `max`.
    fn free_in(&self, group: &Path) -> Option<u64> {
        let read = |file: &str| fs::read_to_string(group.join(file)).unwrap_or_default();
        let limit: u64 = self.limits.iter().filter_map(|file| read(file).trim().parse().ok()).min()?;
        let usage: u64 = read(self.usage).trim().parse().unwrap_or(0);
        let counters = read("memory.stat");
        let counters = counters.lines().filter_map(|line| line.split_once(' '));
        let reclaimable = counters.filter(|(name, _)| self.reclaimable.contains(name));
        let in_use = reclaimable.filter_map(|(_, bytes)| bytes.parse().ok()).fold(usage, u64::saturating_sub);
        Some(limit.saturating_sub(in_use))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MB: u64 = 1 << 20;

    /// The free megabytes in a fake cgroup tree.
    fn free(memberships: &str, files: &[(&str, String)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, contents) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, format!("{contents}\n")).unwrap();
        }
        free_in_cgroups(memberships, mount.path()).map(|bytes| bytes / MB)
    }

    fn bytes(megabytes: u64) -> String {
        (megabytes * MB).to_string()
    }

    #[test]
    fn more_than_the_free_memory_is_refused() {
        ensure_free_memory(1 << 20).unwrap();
        assert_eq!(ensure_free_memory(usize::MAX).unwrap_err().kind(), io::ErrorKind::OutOfMemory);
    }

    #[test]
    fn siblings_use_up_a_parents_limit_but_their_page_cache_does_not() {
        let stat = format!("shmem {0}\nfile {1}\nactive_file {0}\ninactive_file {0}", bytes(100), bytes(300));
        let files = [
            ("jobs/memory.max", bytes(4000)),
            ("jobs/memory.current", bytes(3200)),
            ("jobs/memory.stat", stat),
            ("jobs/ours/memory.max", bytes(2000)),
            ("jobs/ours/memory.current", bytes(10)),
            ("jobs/ours/task/memory.max", "max".into()),
        ];
        assert_eq!(free("0::/jobs/ours/task\n", &files), Some(1000 - 10 - 64));
    }

    #[test]
    fn a_version_1_container_sees_its_own_group_at_the_mount() {
        let files = [
            ("memory/memory.limit_in_bytes", bytes(600)),
            ("memory/memory.usage_in_bytes", bytes(300)),
            ("memory/memory.stat", format!("inactive_file 1\ntotal_inactive_file {}", bytes(200))),
        ];
        assert_eq!(free("5:cpu,cpuacct:/\n4:memory:/docker/abc\n0::/\n", &files), Some(500 - 5 - 64));
    }

    #[test]
    fn the_soft_limit_counts_too() {
        assert_eq!(
            free("0::/", &[("memory.max", "max".into()), ("memory.high", bytes(500))]),
            Some(500 - 5 - 64)
        );
    }

    #[test]
    fn a_full_group_has_no_room_and_a_damaged_one_has_no_limit() {
        assert_eq!(free("0::/", &[("memory.max", bytes(100)), ("memory.current", bytes(101))]), Some(0));
        assert_eq!(free("0::/\nnonsense", &[("memory.max", "1x".into())]), None);
    }
}
