//! Polling the node limit, the clock, the stop flag and the other threads' news during a search.

use std::thread;
use std::time::Duration;

use super::searcher::{Aborted, Searched, Searcher};
use crate::platform::Cpu;

/// This many nodes take about a millisecond.
const POLL_INTERVAL: u64 = 1024;
/// A rank of few threads has the bandwidth to pass on its entries sooner, and so more of them.
const CLUSTER_POLL_INTERVAL_PER_THREAD: u64 = 128;
const FAR_NODE_CHECK_INTERVAL: u64 = 16 * POLL_INTERVAL;
/// A search with a speed limit sleeps no longer than this at a time.
const MAX_SLEEP: Duration = Duration::from_millis(2);

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn check_limits(&mut self) -> Searched<()> {
        if self.nodes >= self.next_poll {
            self.poll();
        }
        if self.job.progress.is_finished() && self.nodes >= self.grace_nodes { Err(Aborted) } else { Ok(()) }
    }

    /// Checks the limits. Every thread does, because with more threads than cores the main one may not be running.
    #[cold]
    fn poll(&mut self) {
        let job = self.job;
        job.progress.publish_nodes(self.thread, self.nodes);
        self.notice_fortresses();
        let nodes_left = self.nodes_left();
        let mut interval = (nodes_left / job.progress.threads()).min(POLL_INTERVAL);
        if let Some(exchange) = &job.resources.exchange {
            self.outbox.flush(exchange);
            interval = interval.min(CLUSTER_POLL_INTERVAL_PER_THREAD * job.progress.threads());
        }
        if let Some(speed) = job.parameters.style.speed_limit {
            self.sleep_until(Duration::from_secs_f64(self.nodes as f64 / speed as f64));
            interval = interval.min(speed / 100);
        }
        if nodes_left == 0 || self.must_stop() {
            job.progress.finish();
        }
        self.next_poll = self.nodes + interval.max(1);
    }

    /// Summing the node counts reads a cache line of every thread, so it is done seldom while the limit is far.
    fn nodes_left(&mut self) -> u64 {
        let Some(limit) = self.job.parameters.limits.nodes.filter(|_| self.nodes >= self.next_node_check)
        else {
            return u64::MAX;
        };
        let nodes_left = limit.saturating_sub(self.job.nodes());
        if nodes_left / self.job.progress.threads() > 8 * FAR_NODE_CHECK_INTERVAL {
            self.next_node_check = self.nodes + FAR_NODE_CHECK_INTERVAL;
        }
        nodes_left
    }

    fn sleep_until(&self, due: Duration) {
        while let Some(ahead) = due.checked_sub(self.job.progress.elapsed()).filter(|_| !self.must_stop()) {
            thread::sleep(ahead.min(MAX_SLEEP));
        }
    }

    fn must_stop(&self) -> bool {
        let job = self.job;
        // The votes count here too: those of other ranks, and `ponderhit`, arrive in the middle of an iteration.
        let out_of_time =
            job.time_limit.is_some_and(|limit| job.progress.elapsed() >= limit) || job.has_stop_majority();
        (out_of_time && !job.is_pondering()) || job.resources.control.is_stopped()
    }
}
