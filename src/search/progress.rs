//! How far a search has got: all that its threads write while it runs, but for the tables.

use std::sync::atomic::{AtomicBool, AtomicI64, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crossbeam::utils::CachePadded;
use parking_lot::Mutex;

use super::line::Fortress;
use super::{Counters, Line};
use crate::chess::Move;

/// The root move that the main thread is searching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CurrentMove {
    pub depth: u32,
    pub mv: Move,
    /// Moves are numbered from 1.
    pub number: usize,
}

pub struct Progress {
    pub current_move: CachePadded<Mutex<Option<CurrentMove>>>,
    /// The counters of the threads that have finished.
    pub counters: Mutex<Counters>,
    /// Set once the solver has shown that there is no such mate.
    pub mate_refuted: AtomicBool,
    /// The solver's line for every root move, best first, once it has proven that the side to move is mated.
    pub mated_lines: Mutex<Vec<Line>>,
    /// The fortresses that the caller has yet to hear of.
    pub fortresses: Mutex<Vec<Fortress>>,
    started: Instant,
    stop_votes: CachePadded<AtomicI64>,
    finished: CachePadded<AtomicBool>,
    /// Each thread writes only its own, which has a cache line to itself.
    thread_counts: Box<[CachePadded<ThreadCounts>]>,
}

#[derive(Default)]
struct ThreadCounts {
    nodes: AtomicU64,
    tablebase_hits: AtomicU64,
}

impl Progress {
    /// Starts the clock.
    pub(super) fn new(threads: usize) -> Self {
        Self {
            current_move: CachePadded::default(),
            counters: Mutex::default(),
            mate_refuted: AtomicBool::new(false),
            mated_lines: Mutex::default(),
            fortresses: Mutex::default(),
            started: Instant::now(),
            stop_votes: CachePadded::default(),
            finished: CachePadded::default(),
            thread_counts: (0..threads).map(|_| CachePadded::default()).collect(),
        }
    }

    pub fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(super) fn threads(&self) -> u64 {
        self.thread_counts.len() as u64
    }

    pub(super) fn publish_nodes(&self, thread: usize, nodes: u64) {
        self.thread_counts[thread].nodes.store(nodes, Relaxed);
    }

    pub(super) fn nodes(&self) -> u64 {
        self.thread_counts.iter().map(|counts| counts.nodes.load(Relaxed)).sum()
    }

    pub(super) fn count_tablebase_hit(&self, thread: usize) {
        self.thread_counts[thread].tablebase_hits.fetch_add(1, Relaxed);
    }

    pub(super) fn tablebase_hits(&self) -> u64 {
        self.thread_counts.iter().map(|counts| counts.tablebase_hits.load(Relaxed)).sum()
    }

    /// A negative number withdraws votes.
    pub(super) fn add_stop_votes(&self, votes: i64) {
        self.stop_votes.fetch_add(votes, Relaxed);
    }

    /// The majority is strict. With only half, one thread that sees no trouble could stop a second that does.
    pub fn has_stop_majority(&self) -> bool {
        2 * self.stop_votes.load(Relaxed) > self.threads() as i64
    }

    /// Tells every thread to return.
    pub fn finish(&self) {
        self.finished.store(true, Relaxed);
    }

    #[inline(always)]
    pub fn is_finished(&self) -> bool {
        self.finished.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_takes_a_strict_majority_to_stop_and_a_vote_can_be_withdrawn() {
        let stops_after = |progress: &Progress, votes| {
            progress.add_stop_votes(votes);
            progress.has_stop_majority()
        };
        assert!(stops_after(&Progress::new(1), 1));
        let progress = Progress::new(2);
        let results = [1, 0, -1, 1, 1].map(|votes| stops_after(&progress, votes));
        assert_eq!(results, [false, false, false, false, true]);
    }

    #[test]
    fn node_counts_go_past_32_bits() {
        let progress = Progress::new(2);
        progress.publish_nodes(0, 5_000_000_000);
        progress.publish_nodes(1, 4_000_000_000);
        assert_eq!(progress.nodes(), 9_000_000_000);
    }
}
