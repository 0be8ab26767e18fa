//! The data that is kept near the workers that use it, because memory on another NUMA node is slow.

use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::eval::Evaluation;
use crate::eval::nnue::Network;
use crate::platform::numa::CpuSet;
use crate::search::CorrectionHistory;

/// A NUMA node that workers are bound to.
pub struct NumaNode {
    pub cpus: CpuSet,
    network: Mutex<Option<Arc<Network>>>,
}

impl NumaNode {
    pub fn new(cpus: CpuSet) -> Self {
        Self { cpus, network: Mutex::default() }
    }

    /// The same evaluation with this node's copy of the network.
    pub fn localise(&self, evaluation: &Evaluation) -> Evaluation {
        Evaluation {
            network: evaluation.network.as_ref().map(|network| self.copy_of(network)),
            ..evaluation.clone()
        }
    }

    /// Call it from a thread that is bound to the node, so that first touch puts a new copy there. Without memory
    /// for one, the original is used.
    pub fn copy_of(&self, original: &Arc<Network>) -> Arc<Network> {
        let mut copy = self.network.lock();
        copy.take_if(|copy| copy.checksum != original.checksum);
        copy.get_or_insert_with(|| original.try_clone().map_or_else(|_| original.clone(), Arc::new)).clone()
    }

    #[cfg(all(test, target_os = "linux"))]
    pub fn copied_checksum(&self) -> Option<u32> {
        self.network.lock().as_ref().map(|copy| copy.checksum)
    }
}

/// The correction history of a group of workers. The first of them to search allocates it, on its own node.
pub struct SharedHistory {
    threads: usize,
    corrections: OnceLock<CorrectionHistory>,
}

impl SharedHistory {
    pub fn new(threads: usize) -> Self {
        Self { threads, corrections: OnceLock::new() }
    }

    pub fn corrections(&self) -> &CorrectionHistory {
        self.corrections.get_or_init(|| CorrectionHistory::new(self.threads))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_makes_one_copy_of_each_network() {
        let (node, evaluation) = (NumaNode::new(CpuSet::default()), Evaluation::default());
        let [first, second] = [(); 2].map(|()| node.localise(&evaluation));
        let address = |evaluation: &Evaluation| evaluation.network.as_ref().map(Arc::as_ptr);
        assert!(address(&first) == address(&second) && address(&first) != address(&evaluation));
        let position = "r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -".parse().unwrap();
        assert_eq!(first.of(&position), evaluation.of(&position));

        let other =
            Network::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1.nnue").as_ref());
        let other = Evaluation { network: Some(Arc::new(other.unwrap())), ..evaluation };
        assert_eq!(node.localise(&other).checksum(), other.checksum());
    }
}
