//! The thread pool: the workers, and the transposition table and correction histories that they share.

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, mpsc};

use crossbeam::channel;
use thiserror::Error;

use super::local::{NumaNode, SharedHistory};
use super::placement::history_groups;
use super::worker::{Task, Worker};
use super::{NumaPolicy, Running};
use crate::eval::nnue::{Accumulators, Network};
use crate::platform::numa::{self, CpuSet};
use crate::platform::{self, Backend, Reservation};
use crate::search::{EvaluationId, Iteration, Job, Request, ThreadState, TranspositionTable};

/// A generous bound on the memory that one worker touches, and on what it allocates during a search with
/// the built-in network.
const MEGABYTES_PER_THREAD: usize = 4;
/// What a search allocates whatever the threads: the mate solver's table, and stacks for input and saving.
const MEGABYTES_PER_SEARCH: usize = 32;

/// The system would not give the memory or the threads asked for.
#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ResourceError {
    #[error("{wanted} MB are needed, but only {available} MB are free")]
    TooLittleMemory { wanted: usize, available: usize },
    #[error("cannot allocate {megabytes} MB: {cause}")]
    Allocation { megabytes: usize, cause: io::Error },
    #[error("cannot start thread {number}: {cause}")]
    Thread { number: usize, cause: io::Error },
    /// Another process took the memory in the middle of a resize.
    #[error("{0}, and entries of the old table were lost in the attempt")]
    EntriesLost(Box<ResourceError>),
}

pub struct Pool {
    workers: Vec<Worker>,
    numa_policy: NumaPolicy,
    /// The network that each NUMA node keeps a copy of.
    network: Arc<Network>,
    /// What each worker allocates, at its first search, for the accumulators of a loaded network.
    accumulator_megabytes: usize,
    table: Arc<TranspositionTable>,
    /// Whether the table's pages were first touched when the workers were on other NUMA nodes than now.
    is_table_misplaced: bool,
    /// For each searching worker, its group's correction history. Empty until the first search.
    histories: Vec<Arc<SharedHistory>>,
    /// That of the searches that filled the histories.
    history_evaluation: EvaluationId,
    /// Whether there has been a search or a load since the last clearing.
    used: bool,
}

impl Pool {
    /// A pool of one thread.
    pub fn new(megabytes: usize) -> Result<Self, ResourceError> {
        let _headroom = reserve_for_search(1, 0)?;
        let pool = Self {
            workers: vec![spawn_worker(0, None)?],
            numa_policy: NumaPolicy::default(),
            network: Network::built_in(),
            accumulator_megabytes: 0,
            table: new_table(megabytes)?,
            is_table_misplaced: false,
            histories: Vec::new(),
            history_evaluation: EvaluationId::default(),
            used: false,
        };
        pool.clear_table(&pool.table);
        Ok(pool)
    }

    pub fn table(&self) -> &Arc<TranspositionTable> {
        &self.table
    }

    pub fn threads(&self) -> usize {
        self.workers.len()
    }

    pub fn is_table_empty(&self) -> bool {
        !self.used
    }

    /// Forgets all earlier searches, and lends the empty table to be filled from a file.
    pub fn table_to_fill(&mut self) -> &TranspositionTable {
        self.clear();
        self.used = true;
        &self.table
    }

    /// Keeps the transposition table's entries. On failure the threads are as they were.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        self.arrange_workers(threads, self.numa_policy.clone())
    }

    /// Keeps the transposition table's entries. On failure the policy is as it was.
    pub fn set_numa_policy(&mut self, policy: NumaPolicy) -> Result<(), ResourceError> {
        self.arrange_workers(self.workers.len(), policy)
    }

    /// For one of many pools of one thread: under listed nodes, binds it where worker `index` of one pool would be.
    pub fn bind_as_worker(&mut self, index: usize) -> Result<(), ResourceError> {
        let node = self.numa_policy.place(index + 1, &[]).pop().flatten().cloned();
        node.map_or(Ok(()), |node| self.set_numa_policy(NumaPolicy::Nodes(vec![node])))
    }

    /// Prepares for searches with a loaded network, or for `None` the built-in one. On failure nothing changes.
    pub fn set_network(&mut self, loaded: Option<Arc<Network>>) -> Result<(), ResourceError> {
        let accumulator_bytes = loaded.as_deref().map_or(0, Accumulators::bytes_for);
        let network = loaded.unwrap_or_else(Network::built_in);
        ensure_memory(self.bound_nodes().len() * network.megabytes(), 0)?;
        self.set_accumulator_bytes(accumulator_bytes)?;
        self.network = network;
        self.on_each_worker(|state, _, _| state.release_network());
        self.copy_network_to_nodes();
        Ok(())
    }

    /// The copies are made now, rather than on the clock of the next search.
    fn copy_network_to_nodes(&self) {
        let nodes: Arc<[_]> = self.workers.iter().map(|worker| worker.node.clone()).collect();
        let network = self.network.clone();
        self.on_each_worker(move |_, index, _| _ = nodes[index].as_ref().map(|node| node.copy_of(&network)));
    }

    /// Checks that every worker has room for a loaded network's accumulators, since a failure to allocate them
    /// in a search would abort.
    fn set_accumulator_bytes(&mut self, bytes: usize) -> Result<(), ResourceError> {
        let megabytes = bytes.div_ceil(1 << 20);
        if megabytes > self.accumulator_megabytes {
            ensure_memory(self.threads() * megabytes, 0)?;
            reserve_for_search(self.threads(), megabytes)?;
        }
        self.accumulator_megabytes = megabytes;
        Ok(())
    }

    /// A worker whose node changes is replaced, because its state lies on the old node.
    fn arrange_workers(&mut self, threads: usize, policy: NumaPolicy) -> Result<(), ResourceError> {
        let machine = numa::nodes();
        let places = policy.place(threads, &machine);
        let kept = self
            .workers
            .iter()
            .zip(&places)
            .take_while(|&(worker, &cpus)| worker.node.as_ref().map(|node| &node.cpus) == cpus)
            .count();
        let (mut added, nodes_before) = (Vec::new(), self.bound_nodes());
        if kept < threads {
            let new_nodes =
                distinct(places.iter().copied().flatten().filter(|cpus| !nodes_before.contains(cpus)));
            let for_threads = (threads - kept) * MEGABYTES_PER_THREAD + threads * self.accumulator_megabytes;
            ensure_memory(for_threads + new_nodes.len() * self.network.megabytes(), 0)?;
            let _headroom = reserve_for_search(threads, self.accumulator_megabytes)?;
            for (thread, cpus) in places.into_iter().enumerate().skip(kept) {
                let known = self
                    .workers
                    .iter()
                    .chain(&added)
                    .filter_map(|worker: &Worker| worker.node.as_ref())
                    .find(|node| Some(&node.cpus) == cpus)
                    .cloned();
                added.push(spawn_worker(
                    thread,
                    known.or_else(|| Some(Arc::new(NumaNode::new(cpus?.clone())))),
                )?);
            }
        }
        self.workers.truncate(kept);
        self.workers.extend(added);
        self.numa_policy = policy;
        self.histories.clear();
        self.copy_network_to_nodes();
        let nodes = self.bound_nodes();
        // The scheduler may put more unbound workers on more nodes.
        let has_spread =
            if nodes.is_empty() { machine.len() > 1 && kept < threads } else { nodes != nodes_before };
        self.is_table_misplaced |= has_spread;
        self.respread_table();
        Ok(())
    }

    /// The NUMA nodes that workers are bound to.
    pub fn bound_nodes(&self) -> Vec<CpuSet> {
        distinct(self.workers.iter().filter_map(|worker| Some(&worker.node.as_ref()?.cpus)))
    }

    /// Whether there was no memory for moving the table's entries to the workers' nodes. The next clearing
    /// then moves the table.
    pub fn is_table_misplaced(&self) -> bool {
        self.is_table_misplaced
    }

    /// Replaces a misplaced table by one that the present workers touch first. Returns whether it did.
    fn respread_table(&mut self) -> bool {
        let megabytes = self.table.megabytes();
        if !self.is_table_misplaced {
            false
        } else if self.used {
            self.move_to_new_table(megabytes).is_ok()
        } else {
            // The old table goes before the new one is touched, so there need not be memory for both.
            let Ok(table) = new_table(megabytes) else { return false };
            (self.table, self.is_table_misplaced) = (table, false);
            self.clear_table(&self.table);
            true
        }
    }

    /// Carries the entries over into a table of another size, and returns how many did not fit. On failure
    /// the table is as it was, unless the error says otherwise.
    pub fn resize_table(&mut self, megabytes: usize) -> Result<u64, ResourceError> {
        let before = self.table.megabytes();
        if megabytes == before {
            return Ok(0);
        }
        ensure_memory(megabytes, before)?;
        let _headroom = reserve_for_search(self.workers.len(), self.accumulator_megabytes)?;
        let refusal = match self.move_to_new_table(megabytes) {
            Ok(dropped) => return Ok(dropped),
            Err(refusal) => refusal,
        };
        // There is no room for both tables. The entries pass through the largest table that fits beside each.
        let growth = megabytes.saturating_sub(before);
        let mut sizes =
            std::iter::successors(Some(before.min(megabytes)), |&size| (size > 0).then_some(size / 2));
        let interim = sizes.find(|size| has_room_for(size + growth)).ok_or(refusal)?;
        let dropped = self.move_to_new_table(interim)?;
        self.move_to_new_table(megabytes).map(|more| dropped + more).map_err(|refusal| {
            let _ = self.move_to_new_table(before);
            ResourceError::EntriesLost(refusal.into())
        })
    }

    /// Returns the number of entries that did not fit.
    fn move_to_new_table(&mut self, megabytes: usize) -> Result<u64, ResourceError> {
        ensure_memory(megabytes, 0)?;
        let new = new_table(megabytes)?;
        self.clear_table(&new);
        let old = std::mem::replace(&mut self.table, new.clone());
        self.is_table_misplaced = false;
        if !self.used {
            return Ok(0);
        }
        Ok(self.on_each_worker(move |_, share, shares| new.import_share(&old, share, shares)).iter().sum())
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        if std::mem::take(&mut self.used) {
            self.on_each_worker(|state, _, _| state.forget());
            self.histories.clear();
            if !self.respread_table() {
                self.clear_table(&self.table);
            }
        }
    }

    /// Sharing the work also spreads a new table's pages over the workers' NUMA nodes.
    fn clear_table(&self, table: &Arc<TranspositionTable>) {
        let table = table.clone();
        self.on_each_worker(move |_, share, shares| table.clear_share(share, shares));
    }

    /// Drops the table's scores and static evaluations, for a search with another evaluation.
    pub fn keep_only_moves_and_mates(&mut self) {
        let table = self.table.clone();
        self.on_each_worker(move |_, share, shares| table.keep_only_moves_and_mates(share, shares));
    }

    /// Calls `work` on every worker with its state, its index and the number of workers, and waits for all.
    fn on_each_worker<T: Send + 'static>(
        &self,
        work: impl FnOnce(&mut ThreadState, usize, usize) -> T + Clone + Send + 'static,
    ) -> Vec<T> {
        let (count, (sender, results)) = (self.workers.len(), channel::unbounded());
        for (index, worker) in self.workers.iter().enumerate() {
            let (work, sender) = (work.clone(), sender.clone());
            worker.assign(Task::Run(Box::new(move |state| _ = sender.send(work(state, index, count)))));
        }
        drop(sender);
        results.into_iter().collect()
    }

    /// Searches until a limit is reached, without reports on the way.
    pub fn search(&mut self, request: Request) -> Iteration {
        self.start(request, Backend::fastest()).result()
    }

    /// Sets the workers searching. The request must have a root move.
    pub fn start(&mut self, request: Request, backend: Backend) -> Running {
        let threads = if request.parameters.policy().gets_help { self.workers.len() } else { 1 };
        let evaluation = request.evaluation_id();
        if (self.history_evaluation, self.histories.len()) != (evaluation, threads) {
            (self.history_evaluation, self.histories) = (evaluation, self.new_histories(threads));
        }
        let job = Arc::new(Job::new(request, self.table.clone(), threads));
        self.used = true;
        self.table.start_search();
        let (sender, messages) = mpsc::channel();
        for (worker, history) in self.workers.iter().zip(self.histories.iter().cloned()) {
            worker.assign(Task::Search { job: job.clone(), history, backend, messages: sender.clone() });
        }
        Running::new(job, messages, threads)
    }

    fn new_histories(&self, threads: usize) -> Vec<Arc<SharedHistory>> {
        let nodes: Vec<_> =
            self.workers[..threads].iter().map(|worker| worker.node.as_ref().map(Arc::as_ptr)).collect();
        let mut histories = BTreeMap::new();
        for group in history_groups(&nodes) {
            let history = Arc::new(SharedHistory::new(group.len()));
            histories.extend(group.into_iter().map(|worker| (worker, history.clone())));
        }
        histories.into_values().collect()
    }
}

fn distinct<'a>(nodes: impl Iterator<Item = &'a CpuSet>) -> Vec<CpuSet> {
    let mut distinct = Vec::new();
    for cpus in nodes {
        if !distinct.contains(cpus) {
            distinct.push(cpus.clone());
        }
    }
    distinct
}

fn spawn_worker(thread: usize, node: Option<Arc<NumaNode>>) -> Result<Worker, ResourceError> {
    Worker::spawn(thread, node).map_err(|cause| ResourceError::Thread { number: thread + 1, cause })
}

fn new_table(megabytes: usize) -> Result<Arc<TranspositionTable>, ResourceError> {
    TranspositionTable::new(megabytes)
        .map(Arc::new)
        .map_err(|cause| ResourceError::Allocation { megabytes, cause })
}

/// Held while threads or a table are allocated, so that a search still has room afterwards.
fn reserve_for_search(threads: usize, accumulator_megabytes: usize) -> Result<Reservation, ResourceError> {
    let megabytes = MEGABYTES_PER_SEARCH + threads * (MEGABYTES_PER_THREAD + accumulator_megabytes);
    Reservation::new(megabytes).map_err(|cause| ResourceError::Allocation { megabytes, cause })
}

/// Whether a table of `megabytes` could be allocated now, with a margin for the alignment of a second one.
fn has_room_for(megabytes: usize) -> bool {
    let with_margin = megabytes + 8;
    ensure_memory(with_margin, 0).is_ok() && Reservation::new(with_margin).is_ok()
}

/// Checks that `wanted` megabytes are free once `released` have been given back. A mapping can succeed and
/// the process still be killed when it touches the pages.
fn ensure_memory(wanted: usize, released: usize) -> Result<(), ResourceError> {
    match platform::available_memory().map(|bytes| (bytes >> 20) as usize + released) {
        Some(available) if wanted > available => Err(ResourceError::TooLittleMemory { wanted, available }),
        _ => Ok(()),
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn accumulators_count_whether_the_network_or_the_threads_come_first() {
        const PETABYTE_IN_MEGABYTES: usize = 1 << 30;
        let mut pool = Pool::new(1).unwrap();
        pool.set_accumulator_bytes(3_900_000).unwrap();
        assert!(pool.set_accumulator_bytes(usize::MAX >> 8).is_err());
        assert_eq!(pool.accumulator_megabytes, 4);

        pool.accumulator_megabytes = PETABYTE_IN_MEGABYTES;
        assert!(pool.set_threads(2).is_err());
        assert_eq!(pool.threads(), 1);
        pool.set_accumulator_bytes(0).unwrap();
        pool.set_threads(2).unwrap();
    }

    #[test]
    fn a_replaced_network_is_freed_before_the_next_search() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1.nnue");
        let (network, mut pool) = (Arc::new(Network::read(path.as_ref()).unwrap()), Pool::new(1).unwrap());
        pool.set_network(Some(network.clone())).unwrap();
        let mut request = Request::new(crate::chess::Game::default(), crate::search::Limits::depth(2));
        request.resources.evaluation.network = Some(network.clone());
        pool.search(request);
        pool.set_network(None).unwrap();
        assert_eq!(Arc::strong_count(&network), 1);
    }

    #[test]
    fn a_node_has_its_copy_of_a_loaded_network_before_any_search_and_keeps_it() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/version-1.nnue");
        let network = Arc::new(Network::read(path.as_ref()).unwrap());
        let mut pool = Pool::new(1).unwrap();
        pool.set_numa_policy(NumaPolicy::Nodes(numa::nodes())).unwrap();
        pool.set_network(Some(network.clone())).unwrap();
        for threads in [1, 3] {
            pool.set_threads(threads).unwrap();
            assert_eq!(pool.workers[0].node.as_ref().unwrap().copied_checksum(), Some(network.checksum));
        }
    }
}
