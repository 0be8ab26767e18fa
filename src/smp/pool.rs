//! The workers and the tables that they share.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam::channel::{self, Receiver, RecvTimeoutError};
use crossbeam::sync::WaitGroup;
use thiserror::Error;

use super::vote;
use super::worker::{Message, Task, Worker};
use crate::platform::{self, Backend};
use crate::search::{Corrections, Iteration, Job, Request, TranspositionTable};

/// A generous bound on what one worker touches.
const MEGABYTES_PER_THREAD: usize = 4;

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
}

pub struct Pool {
    workers: Vec<Worker>,
    table: Arc<TranspositionTable>,
    /// With the signature and the threads of the searches that they come from.
    corrections: Option<((u32, usize), Arc<Corrections>)>,
    /// Whether anything has been searched since the last clearing.
    used: bool,
}

impl Pool {
    /// A pool of one thread.
    pub fn new(megabytes: usize) -> Result<Self, ResourceError> {
        let mut pool =
            Self { workers: Vec::new(), table: new_table(megabytes)?, corrections: None, used: false };
        pool.add_workers(1)?;
        pool.clear_tables();
        Ok(pool)
    }

    pub fn table(&self) -> &Arc<TranspositionTable> {
        &self.table
    }

    /// Forgets all earlier searches, and lends the empty table to be filled from elsewhere.
    pub fn table_to_fill(&mut self) -> &TranspositionTable {
        self.clear();
        self.used = true;
        &self.table
    }

    /// Keeps the hash table. On failure the threads are as they were.
    pub fn set_threads(&mut self, threads: usize) -> Result<(), ResourceError> {
        let before = self.workers.len();
        if threads == before {
            return Ok(());
        }
        ensure_memory(threads.saturating_sub(before) * MEGABYTES_PER_THREAD, 0)?;
        self.add_workers(threads).inspect_err(|_| self.workers.truncate(before))?;
        self.workers.truncate(threads);
        Ok(())
    }

    fn add_workers(&mut self, total: usize) -> Result<(), ResourceError> {
        let ready = WaitGroup::new();
        for thread in self.workers.len()..total {
            let worker = Worker::spawn(thread, ready.clone());
            self.workers.push(worker.map_err(|cause| ResourceError::Thread { number: thread + 1, cause })?);
        }
        ready.wait();
        Ok(())
    }

    /// On failure there is a working table of the old size.
    pub fn resize_table(&mut self, megabytes: usize) -> Result<(), ResourceError> {
        let before = self.table.megabytes();
        if megabytes == before {
            return Ok(());
        }
        // A mapping can succeed and the process still be killed on touching it, so ask first.
        ensure_memory(megabytes, before)?;
        // The old table goes first, since there may be no room for both.
        self.table = new_table(0)?;
        let outcome = new_table(megabytes).map(|table| self.table = table);
        if outcome.is_err() {
            self.table = new_table(before)?;
        }
        self.clear_tables();
        outcome
    }

    /// Forgets all earlier searches.
    pub fn clear(&mut self) {
        if self.used {
            self.clear_tables();
        }
    }

    /// Sharing the work also spreads a new table's pages over the workers' NUMA nodes.
    fn clear_tables(&mut self) {
        let done = WaitGroup::new();
        for worker in &self.workers {
            worker.assign(Task::Clear {
                table: self.table.clone(),
                shares: self.workers.len(),
                done: done.clone(),
            });
        }
        self.corrections = None;
        self.used = false;
        done.wait();
    }

    /// Searches until a limit is reached, without any news on the way.
    pub fn search(&mut self, request: Request) -> Iteration {
        let mut running = self.start(request, Backend::fastest());
        loop {
            if let Update::Finished(result) = running.next_update(Instant::now() + Duration::from_secs(60)) {
                return result;
            }
        }
    }

    /// Sets the workers searching. The request must have a root move.
    pub fn start(&mut self, request: Request, backend: Backend) -> Running {
        let threads = if request.manner.is_handicapped { 1 } else { self.workers.len() };
        let origin = (request.signature(), threads);
        self.corrections.take_if(|(earlier, _)| *earlier != origin);
        let (_, corrections) =
            self.corrections.get_or_insert_with(|| (origin, Arc::new(Corrections::new(threads))));
        let job = Arc::new(Job::new(request, self.table.clone(), corrections.clone(), threads));
        self.used = true;
        self.table.start_search();
        let (sender, messages) = channel::unbounded();
        for worker in &self.workers[..threads] {
            worker.assign(Task::Search { job: job.clone(), backend, messages: sender.clone() });
        }
        Running { job, messages, results: vec![None; threads], searching: threads }
    }
}

fn new_table(megabytes: usize) -> Result<Arc<TranspositionTable>, ResourceError> {
    TranspositionTable::new(megabytes)
        .map(Arc::new)
        .map_err(|cause| ResourceError::Allocation { megabytes, cause })
}

/// Checks that `wanted` megabytes can be had once `released` have been given back.
fn ensure_memory(wanted: usize, released: usize) -> Result<(), ResourceError> {
    match platform::available_memory().map(|bytes| (bytes >> 20) as usize + released) {
        Some(available) if wanted > available => Err(ResourceError::TooLittleMemory { wanted, available }),
        _ => Ok(()),
    }
}

/// A search under way.
pub struct Running {
    pub job: Arc<Job>,
    messages: Receiver<Message>,
    results: Vec<Option<Iteration>>,
    searching: usize,
}

pub enum Update {
    /// New lines, and the nodes that it took to find them.
    Report(Iteration, u64),
    /// The deadline came first.
    Nothing,
    /// Every thread has returned, and this is what they agree on.
    Finished(Iteration),
}

impl Running {
    pub fn next_update(&mut self, deadline: Instant) -> Update {
        while self.searching > 0 {
            match self.messages.recv_deadline(deadline) {
                Ok(Message::Report(iteration, nodes)) => return Update::Report(iteration, nodes),
                Ok(Message::Finished { thread, result }) => {
                    self.results[thread] = Some(result);
                    self.searching -= 1;
                }
                Err(RecvTimeoutError::Timeout) => return Update::Nothing,
                Err(RecvTimeoutError::Disconnected) => panic!("a search thread has panicked"),
            }
        }
        let mut results: Vec<_> = self.results.drain(..).flatten().collect();
        let winner = if self.job.needs_main_result() { 0 } else { vote::winner(&results) };
        // A proven mate holds at any depth.
        let depth = results[0].depth.max(results[winner].depth);
        Update::Finished(Iteration { depth, ..results.swap_remove(winner) })
    }
}

/// If the caller's event handler panics, the workers must not search on for ever.
impl Drop for Running {
    fn drop(&mut self) {
        self.job.finish();
    }
}
