//! A running search as its caller sees it: the main thread's reports, and then the result of the vote.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::vote;
use super::worker::Message;
use crate::search::{Bound, Iteration, Job, Line, ThreadResult, truncate_tablebase_lines};

/// A search in progress.
pub struct Running {
    pub job: Arc<Job>,
    /// Not crossbeam's channel, which yields before it sleeps, and so delivers late while every core searches.
    messages: Receiver<Message>,
    results: Vec<Option<ThreadResult>>,
    searching: usize,
    /// After the vote: the winner's lines, the same with their bounds if it has any, and the main thread's depth.
    winner: Option<Iteration>,
    bounded: Option<Vec<Line>>,
    main_depth: u32,
}

pub enum Update {
    /// New lines, and the nodes that it took to find them.
    Report(Iteration, u64),
    /// The deadline came first.
    Nothing,
    /// Every thread has returned, and this is the result of their vote.
    Finished(Iteration),
}

impl Running {
    pub(super) fn new(job: Arc<Job>, messages: Receiver<Message>, threads: usize) -> Self {
        Self {
            job,
            messages,
            results: vec![None; threads],
            searching: threads,
            winner: None,
            bounded: None,
            main_depth: 0,
        }
    }

    /// The finished search's `result` for the caller, without the scores that its last iteration has disproved.
    pub fn as_reported(&mut self, result: Iteration) -> Iteration {
        Iteration {
            depth: result.depth.max(self.main_depth),
            lines: self.bounded.take().unwrap_or(result.lines),
        }
    }

    /// Waits for the end, and passes over the reports on the way.
    pub fn result(mut self) -> Iteration {
        loop {
            if let Update::Finished(result) = self.next_update(Instant::now() + Duration::from_mins(1)) {
                return result;
            }
        }
    }

    pub fn next_update(&mut self, deadline: Instant) -> Update {
        while self.searching > 0 {
            match self.messages.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(Message::Report(iteration, nodes)) => return Update::Report(iteration, nodes),
                Ok(Message::Finished { thread, result }) => {
                    self.results[thread] = Some(result);
                    self.searching -= 1;
                }
                Err(RecvTimeoutError::Timeout) => return Update::Nothing,
                Err(RecvTimeoutError::Disconnected) => panic!("a search thread has panicked"),
            }
        }
        self.winner.take().map_or_else(|| self.hold_vote(), Update::Finished)
    }

    /// A winner that has finished a greater depth than the main thread first reports it, so that the depth is kept.
    fn hold_vote(&mut self) -> Update {
        let mut results: Vec<_> = self.results.drain(..).flatten().collect();
        let parameters = &self.job.parameters;
        let winner = if parameters.limits.depth.is_some() {
            // Only the main thread stops at the limit.
            0
        } else if parameters.multi_pv > 1 {
            vote::deepest_block(&results)
        } else {
            results.extend(self.job.remote_votes());
            vote::winner(&results)
        };
        let finished_depth = |result: &ThreadResult| result.completed.map_or(0, |(depth, _)| depth);
        let depth = finished_depth(&results[winner]);
        let is_deeper = depth > finished_depth(&results[0]);
        self.main_depth = results[0].iteration.depth;
        let ThreadResult { mut iteration, bounded, .. } = results.swap_remove(winner);
        self.bounded = bounded;
        // Only now, since probing along every thread's line would delay the move.
        for lines in self.bounded.iter_mut().chain([&mut iteration.lines]) {
            truncate_tablebase_lines(&self.job, lines);
        }
        if is_deeper && iteration.best().bound == Bound::Exact {
            Update::Report(self.winner.insert(iteration).capped_at(depth), self.job.nodes())
        } else {
            Update::Finished(iteration)
        }
    }
}

/// If the caller's event handler panics, the workers must not search on for ever.
impl Drop for Running {
    fn drop(&mut self) {
        self.job.progress.finish();
    }
}
