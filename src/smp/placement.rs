//! `NumaPolicy`: which NUMA node each worker is bound to.
//!
//! Workers are bound to nodes, not to cores, so the scheduler can still balance the load within a node.

use crate::platform::numa::CpuSet;

/// The most threads that write one correction history. More would spend their time on its cache lines.
const MAX_THREADS_PER_HISTORY: usize = 32;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum NumaPolicy {
    /// Binds only when the threads outgrow one node's cores, so that several small engines do not pile up on the
    /// first. With SMT a node has half as many cores as CPUs.
    #[default]
    Auto,
    None,
    /// Always binds, to these nodes.
    Nodes(Vec<CpuSet>),
}

impl NumaPolicy {
    /// `machine` has the CPUs that the process may use. The error says what was expected.
    pub fn parse(text: &str, machine: &[CpuSet]) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "auto" | "" => return Ok(Self::Auto),
            "none" => return Ok(Self::None),
            _ => {}
        }
        let nodes = text.split(':').map(CpuSet::parse).collect::<Option<Vec<_>>>();
        let nodes =
            nodes.ok_or("auto, none or a list of CPUs for each node, such as 0-15,32-47:16-31,48-63")?;
        let [listed, allowed] =
            [&nodes, machine].map(|nodes| nodes.iter().flat_map(CpuSet::iter).collect::<CpuSet>());
        if listed.count() < nodes.iter().map(CpuSet::count).sum() {
            Err("a list in which no CPU is in two nodes".into())
        } else if !listed.iter().all(|cpu| allowed.contains(cpu)) {
            Err(format!("a list of CPUs that this process may use ({allowed})"))
        } else {
            Ok(Self::Nodes(nodes))
        }
    }

    /// The CPUs for each of `threads` workers, or `None` for each if they are not to be bound.
    ///
    /// Each worker goes to the node that is then the least full, so more threads do not move the earlier ones.
    pub fn place<'a>(&'a self, threads: usize, machine: &'a [CpuSet]) -> Vec<Option<&'a CpuSet>> {
        let nodes = match self {
            Self::Nodes(nodes) => nodes,
            Self::Auto if machine.len() > 1 && machine.iter().all(|node| threads > node.count() / 2) => {
                machine
            }
            Self::Auto | Self::None => &[],
        };
        let mut workers = vec![0; nodes.len()];
        let mut place_next = || {
            let load = |node: usize| (workers[node] + 1) as f64 / nodes[node].count() as f64;
            let node = (0..nodes.len()).min_by(|&first, &second| load(first).total_cmp(&load(second)))?;
            workers[node] += 1;
            Some(&nodes[node])
        };
        (0..threads).map(|_| place_next()).collect()
    }
}

/// Divides workers into the groups that share a correction history: evenly, and never across nodes.
/// `nodes` has each worker's node, and each group has its workers' indices.
pub fn history_groups<Node: PartialEq>(nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut groups = Vec::new();
    for (_, node) in nodes.iter().enumerate().filter(|&(worker, node)| !nodes[..worker].contains(node)) {
        let workers: Vec<_> = (0..nodes.len()).filter(|&worker| nodes[worker] == *node).collect();
        let size = workers.len().div_ceil(workers.len().div_ceil(MAX_THREADS_PER_HISTORY));
        groups.extend(workers.chunks(size).map(<[usize]>::to_vec));
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;

    fn machine(nodes: &str) -> Vec<CpuSet> {
        nodes.split(':').map(|node| CpuSet::parse(node).unwrap()).collect()
    }

    /// How many workers each of the machine's nodes gets.
    fn spread(policy: &str, threads: usize, nodes: &str) -> Vec<usize> {
        let machine = machine(nodes);
        let policy = NumaPolicy::parse(policy, &machine).unwrap();
        let places = policy.place(threads, &machine);
        machine.iter().map(|node| places.iter().filter(|&&place| place == Some(node)).count()).collect()
    }

    #[test]
    fn auto_binds_only_threads_that_outgrow_a_node() {
        assert_eq!(spread("auto", 24, "0-47:64-111"), [0, 0]);
        assert_eq!(spread("Auto", 25, "0-47:64-111"), [13, 12]);
        assert_eq!(spread("auto", 256, "0-127"), [0]);
        assert_eq!(spread("NONE", 96, "0-47:64-111"), [0, 0]);
    }

    /// Windows splits a node of 128 CPUs into two processor groups, and one of 96 into 64 and 32.
    #[test]
    fn nodes_are_filled_in_proportion_to_their_cpus() {
        assert_eq!(spread("auto", 128, "0-63:64-127"), [64, 64]);
        assert_eq!(spread("auto", 96, "0-63:64-95"), [64, 32]);
        assert_eq!(spread("auto", 72, "0-63:64-95"), [48, 24]);
        assert_eq!(spread("4-7", 2, "0-3:4-7"), [0, 2]);
    }

    #[test]
    fn a_bad_policy_says_what_is_wrong() {
        for (policy, expected) in
            [("numa", "auto, none"), ("0:", "auto, none"), ("0-3:3-4", "two nodes"), ("0:8", "(0-7)")]
        {
            assert!(
                NumaPolicy::parse(policy, &machine("0-3:4-7")).unwrap_err().contains(expected),
                "{policy}"
            );
        }
    }

    #[test]
    fn histories_are_shared_within_a_node_by_at_most_32_threads() {
        assert_eq!(history_groups(&[0, 1, 0, 1, 0]), [vec![0, 2, 4], vec![1, 3]]);
        let sizes = |threads| history_groups(&vec![0; threads]).iter().map(Vec::len).collect::<Vec<_>>();
        assert_eq!([1, 32, 33, 96].map(sizes), [vec![1], vec![32], vec![17, 16], vec![32; 3]]);
    }
}
