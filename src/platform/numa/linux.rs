//! NUMA nodes from sysfs, and binding with `sched_setaffinity`.

use std::path::Path;
use std::{fs, io};

use rustix::thread::{CpuSet as Mask, sched_getaffinity, sched_setaffinity};

use super::CpuSet;

/// For each NUMA node, its CPUs that the calling thread may run on. Nodes with none are left out.
pub fn nodes() -> Vec<CpuSet> {
    match sched_getaffinity(None) {
        Ok(mask) => {
            let allowed = (0..Mask::MAX_CPU).filter(|&cpu| mask.is_set(cpu)).collect();
            nodes_in(Path::new("/sys/devices/system/node"), allowed)
        }
        // The machine has more CPUs than a mask has bits. As one node, it is left to the scheduler.
        Err(_) => vec![(0..num_cpus::get().min(Mask::MAX_CPU)).collect()],
    }
}

/// If the files do not put every allowed CPU in exactly one node, the machine counts as one node.
fn nodes_in(sysfs: &Path, allowed: CpuSet) -> Vec<CpuSet> {
    let read_node = |entry: fs::DirEntry| {
        let number: u32 = entry.file_name().to_str()?.strip_prefix("node")?.parse().ok()?;
        let listed = CpuSet::parse(&fs::read_to_string(entry.path().join("cpulist")).ok()?)?;
        let usable: CpuSet = listed.iter().filter(|&cpu| allowed.contains(cpu)).collect();
        (usable.count() > 0).then_some((number, usable))
    };
    let mut nodes: Vec<_> =
        fs::read_dir(sysfs).into_iter().flatten().flatten().filter_map(read_node).collect();
    nodes.sort_by_key(|&(number, _)| number);
    let is_partition =
        allowed.iter().all(|cpu| nodes.iter().filter(|(_, node)| node.contains(cpu)).count() == 1);
    if is_partition { nodes.into_iter().map(|(_, node)| node).collect() } else { vec![allowed] }
}

/// `cpus` must be among those of [`nodes`].
pub fn bind_this_thread(cpus: &CpuSet) -> io::Result<()> {
    let mut mask = Mask::new();
    cpus.iter().for_each(|cpu| mask.set(cpu));
    Ok(sched_setaffinity(None, &mask)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The nodes of a fake sysfs tree, in the notation of `NumaPolicy`.
    fn read(tree: &[(&str, &str)], allowed: &str) -> String {
        let sysfs = tempfile::tempdir().unwrap();
        fs::write(sysfs.path().join("online"), "0-1\n").unwrap();
        for (folder, list) in tree {
            fs::create_dir(sysfs.path().join(folder)).unwrap();
            fs::write(sysfs.path().join(folder).join("cpulist"), format!("{list}\n")).unwrap();
        }
        let nodes = nodes_in(sysfs.path(), CpuSet::parse(allowed).unwrap());
        nodes.iter().map(CpuSet::to_string).collect::<Vec<_>>().join(":")
    }

    #[test]
    fn nodes_may_have_gaps_in_their_numbers_and_no_cpus() {
        let tree = [("node10", "4-7"), ("node2", "0-3,8"), ("node3", ""), ("power", "0-8")];
        assert_eq!(read(&tree, "0-8"), "0-3,8:4-7");
    }

    #[test]
    fn only_the_cpus_of_the_affinity_mask_count() {
        let tree = [("node0", "0-3"), ("node1", "4-7")];
        assert_eq!([read(&tree, "2-4"), read(&tree, "5,7")], ["2-3:4", "5,7"]);
    }

    #[test]
    fn a_missing_damaged_or_contradictory_tree_is_one_node() {
        assert_eq!(read(&[], "0-7"), "0-7");
        for second in ["4-x", "3-7", "4-6"] {
            assert_eq!(read(&[("node0", "0-3"), ("node1", second)], "0-7"), "0-7", "{second}");
        }
    }
}
