//! A search thread, which lives from one search to the next and sleeps between them.

use std::io;
use std::sync::Arc;
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Sender};
use crossbeam::sync::WaitGroup;

use crate::platform::Backend;
use crate::search::{Assignment, Iteration, Job, ThreadState, TranspositionTable};

/// Several times what the deepest search needs. Only the pages that are used take memory.
const STACK_BYTES: usize = 32 << 20;

pub enum Task {
    Search {
        job: Arc<Job>,
        backend: Backend,
        messages: Sender<Message>,
    },
    /// Forget all earlier searches, and clear this worker's share of the table.
    Clear {
        table: Arc<TranspositionTable>,
        shares: usize,
        done: WaitGroup,
    },
    Exit,
}

pub enum Message {
    /// From the main thread only, with the nodes searched by then.
    Report(Iteration, u64),
    Finished {
        thread: usize,
        result: Iteration,
    },
}

pub struct Worker {
    tasks: Sender<Task>,
    handle: Option<JoinHandle<()>>,
}

impl Worker {
    /// Starts the thread, which drops `ready` once it has its state.
    pub fn spawn(thread: usize, ready: WaitGroup) -> io::Result<Self> {
        let (tasks, inbox) = channel::unbounded();
        let builder = thread::Builder::new().name(format!("search {thread}")).stack_size(STACK_BYTES);
        let handle = builder.spawn(move || {
            // Made here, so that its pages are on this thread's NUMA node.
            let mut state = ThreadState::default();
            drop(ready);
            for task in inbox {
                // Each task lets go of the table before it signals, so that the pool can then free it.
                match task {
                    Task::Search { job, backend, messages } => {
                        let report = &mut |found: &Iteration| {
                            _ = messages.send(Message::Report(found.clone(), job.nodes()))
                        };
                        let result = backend.run(Assignment { job: &job, thread, state: &mut state, report });
                        drop(job);
                        let _ = messages.send(Message::Finished { thread, result });
                    }
                    Task::Clear { table, shares, done } => {
                        state.forget();
                        table.clear_share(thread, shares);
                        drop((table, done));
                    }
                    Task::Exit => break,
                }
            }
        })?;
        Ok(Self { tasks, handle: Some(handle) })
    }

    pub fn assign(&self, task: Task) {
        // This fails only if the thread has panicked, which has been reported already.
        let _ = self.tasks.send(task);
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.assign(Task::Exit);
        if let Some(handle) = self.handle.take() {
            let _ = handle.join();
        }
    }
}
