//! What one rank's search trades with the other ranks of a cluster: transposition-table entries, counts, results and
//! votes to stop.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crossbeam::queue::ArrayQueue;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::entry::Packed;
use super::{Bound, Entry, ThreadResult, TranspositionTable};

/// Quiescence entries are cheaper to search again than to send.
const MIN_SHARED_DEPTH: i32 = 1;
/// How many of its deepest entries a thread passes on at each poll.
const ENTRIES_PER_POLL: usize = 64;
/// A batch for every thread. If the network falls further behind, batches are dropped.
const MAX_WAITING_BATCHES: usize = 1024;

/// A transposition-table entry with its full Zobrist key. The key has no salt, since each rank has its own.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct SharedEntry {
    key: [u8; 8],
    packed: [u8; 8],
}

impl SharedEntry {
    fn entry(&self) -> Entry {
        Packed(u64::from_le_bytes(self.packed)).unpack()
    }
}

fn keep_deepest(entries: &mut Vec<SharedEntry>, count: usize) {
    if entries.len() > count {
        entries.select_nth_unstable_by_key(count, |shared| Reverse(shared.entry().depth));
        entries.truncate(count);
    }
}

/// One thread's recent deep stores.
pub struct Outbox {
    /// `i32::MAX` without a cluster, so that the search pays one comparison for each store.
    min_depth: i32,
    entries: Vec<SharedEntry>,
}

impl Outbox {
    pub fn new(exchange: Option<&Exchange>) -> Self {
        Self { min_depth: exchange.map_or(i32::MAX, |_| MIN_SHARED_DEPTH), entries: Vec::new() }
    }

    #[inline(always)]
    pub fn offer(&mut self, key: u64, entry: Entry) {
        if entry.depth >= self.min_depth {
            self.push(key, entry);
        }
    }

    #[cold]
    fn push(&mut self, key: u64, entry: Entry) {
        self.entries
            .push(SharedEntry { key: key.to_le_bytes(), packed: Packed::new(entry, 0).0.to_le_bytes() });
    }

    pub fn flush(&mut self, exchange: &Exchange) {
        keep_deepest(&mut self.entries, ENTRIES_PER_POLL);
        if !self.entries.is_empty() {
            let _ = exchange.batches.push(std::mem::take(&mut self.entries));
        }
    }
}

/// The meeting point of one search's threads and the thread that talks to the other ranks.
pub struct Exchange {
    /// This process's rank, which varies its threads' aspiration windows.
    pub(super) rank: usize,
    batches: ArrayQueue<Vec<SharedEntry>>,
    remote_nodes: AtomicU64,
    remote_tablebase_hits: AtomicU64,
    /// On a follower, its main thread's result, if that has changed since it was last sent.
    own_result: Mutex<Option<ThreadResult>>,
    /// The latest result of each other rank.
    remote_results: Mutex<BTreeMap<usize, ThreadResult>>,
    /// The vote to stop of each other rank that is searching.
    stop_votes: Mutex<BTreeMap<usize, bool>>,
}

impl Exchange {
    pub fn new(rank: usize) -> Self {
        Self {
            rank,
            batches: ArrayQueue::new(MAX_WAITING_BATCHES),
            remote_nodes: AtomicU64::new(0),
            remote_tablebase_hits: AtomicU64::new(0),
            own_result: Mutex::default(),
            remote_results: Mutex::default(),
            stop_votes: Mutex::default(),
        }
    }

    /// The deepest `count` of the entries that the threads have passed on since the last call.
    pub fn take_entries(&self, count: usize) -> Vec<SharedEntry> {
        let mut entries = (0..self.batches.len()).map_while(|_| self.batches.pop()).flatten().collect();
        keep_deepest(&mut entries, count);
        entries
    }

    pub fn add_remote_counts(&self, nodes: u64, tablebase_hits: u64) {
        self.remote_nodes.fetch_add(nodes, Relaxed);
        self.remote_tablebase_hits.fetch_add(tablebase_hits, Relaxed);
    }

    pub(super) fn remote_nodes(&self) -> u64 {
        self.remote_nodes.load(Relaxed)
    }

    pub(super) fn remote_tablebase_hits(&self) -> u64 {
        self.remote_tablebase_hits.load(Relaxed)
    }

    pub(super) fn set_own_result(&self, result: ThreadResult) {
        *self.own_result.lock() = Some(result);
    }

    pub fn take_own_result(&self) -> Option<ThreadResult> {
        self.own_result.lock().take()
    }

    pub fn set_remote_result(&self, rank: usize, result: ThreadResult) {
        self.remote_results.lock().insert(rank, result);
    }

    pub fn set_stop_vote(&self, rank: usize, vote: bool) {
        self.stop_votes.lock().insert(rank, vote);
    }

    /// Whether this rank's vote to stop would make a strict majority of the ranks, as among threads.
    pub fn has_stop_majority(&self) -> bool {
        let votes = self.stop_votes.lock();
        2 * (1 + votes.values().filter(|&&vote| vote).count()) > 1 + votes.len()
    }

    pub fn remote_results(&self) -> Vec<ThreadResult> {
        self.remote_results.lock().values().cloned().collect()
    }
}

/// Stores another rank's entries under this rank's salt and generation.
pub fn store_shared(table: &TranspositionTable, salt: u64, entries: &[SharedEntry]) {
    let key = |shared: &SharedEntry| u64::from_le_bytes(shared.key) ^ salt;
    entries.iter().for_each(|shared| table.prefetch(key(shared)));
    for shared in entries {
        let (key, entry) = (key(shared), shared.entry());
        if let Some(entry) = table.probe(key).map_or(Some(entry), |own| merged(own, entry)) {
            table.store(key, entry);
        }
    }
}

/// What is to replace a rank's `own` entry, if anything. `store` prefers a new entry to a slightly deeper one, but a
/// `remote` entry may be the older of the two, so it has to be as good.
fn merged(own: Entry, remote: Entry) -> Option<Entry> {
    let worth = |entry: Entry| (entry.depth, entry.bound == Some(Bound::Exact));
    (worth(remote) >= worth(own)).then_some(Entry { was_pv: own.was_pv || remote.was_pv, ..remote })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_entry_replaces_none_that_is_better_and_keeps_its_pv_flag() {
        let entry = |depth, bound, was_pv| Entry {
            best_move: None,
            value: 0,
            bound: Some(bound),
            raw_eval: None,
            depth,
            was_pv,
        };
        let own = entry(5, Bound::Exact, true);
        assert_eq!(merged(own, entry(4, Bound::Exact, true)), None);
        assert_eq!(merged(own, entry(5, Bound::Lower, true)), None);
        assert_eq!(merged(own, entry(6, Bound::Lower, false)), Some(entry(6, Bound::Lower, true)));
    }

    #[test]
    fn only_the_deepest_entries_are_passed_on() {
        let exchange = Exchange::new(0);
        let mut outbox = Outbox::new(Some(&exchange));
        for depth in 0..200 {
            outbox.offer(
                7,
                Entry { best_move: None, value: 0, bound: None, raw_eval: None, depth, was_pv: false },
            );
        }
        outbox.flush(&exchange);
        let mut depths: Vec<_> = exchange.take_entries(3).iter().map(|shared| shared.entry().depth).collect();
        depths.sort_unstable();
        assert_eq!(depths, [197, 198, 199]);
        assert!(exchange.take_entries(3).is_empty());
    }
}
