//! A search thread, which lives from one search to the next and sleeps between them.

use std::io;
use std::sync::{Arc, mpsc};
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Receiver, Sender};

use super::local::{NumaNode, SharedHistory};
use crate::platform::{Backend, Reservation, numa};
use crate::search::{Iteration, Job, NodeLocal, ThreadResult, ThreadSearch, ThreadState};

/// Several times what the deepest search needs. Only the pages that are used take memory.
const STACK_MEGABYTES: usize = 32;
/// A generous bound on the address space of a [`ThreadState`].
const STATE_MEGABYTES: usize = 16;

pub enum Task {
    Search {
        job: Arc<Job>,
        history: Arc<SharedHistory>,
        backend: Backend,
        messages: mpsc::Sender<Message>,
    },
    /// Work between searches, such as clearing a share of the transposition table.
    Run(Box<dyn FnOnce(&mut ThreadState) + Send>),
    Exit,
}

pub enum Message {
    /// The main thread's lines, with the nodes searched by then.
    Report(Iteration, u64),
    Finished {
        thread: usize,
        result: ThreadResult,
    },
}

pub struct Worker {
    /// The NUMA node that the thread is bound to, if it is bound.
    pub node: Option<Arc<NumaNode>>,
    tasks: Sender<Task>,
    handle: Option<JoinHandle<()>>,
}

impl Worker {
    /// Starts the thread, and waits until it has its state.
    ///
    /// A failed allocation aborts the process, so the room for each step is tested before the step.
    pub fn spawn(thread: usize, node: Option<Arc<NumaNode>>) -> io::Result<Self> {
        Reservation::new(STACK_MEGABYTES + STATE_MEGABYTES)?;
        let (tasks, inbox) = channel::unbounded();
        let (ready, readiness) = channel::bounded(1);
        let builder =
            thread::Builder::new().name(format!("search {thread}")).stack_size(STACK_MEGABYTES << 20);
        let own_node = node.clone();
        let handle = builder.spawn(move || match new_state(own_node.as_deref()) {
            Ok(state) => {
                let _ = ready.send(Ok(()));
                serve(thread, state, own_node.as_deref(), &inbox);
            }
            Err(cause) => _ = ready.send(Err(cause)),
        })?;
        let worker = Self { node, tasks, handle: Some(handle) };
        readiness.recv().map_err(io::Error::other)?.map(|()| worker)
    }

    pub fn assign(&self, task: Task) {
        // This fails only if the thread has ended, which has been reported already.
        let _ = self.tasks.send(task);
    }
}

/// Binds the calling thread first, so that first touch puts the state on its NUMA node.
fn new_state(node: Option<&NumaNode>) -> io::Result<ThreadState> {
    if let Some(node) = node {
        numa::bind_this_thread(&node.cpus)?;
    }
    // Tested again, since the allocator may have taken an arena for this thread.
    Reservation::new(STATE_MEGABYTES)?;
    Ok(ThreadState::default())
}

fn serve(thread: usize, mut state: ThreadState, node: Option<&NumaNode>, tasks: &Receiver<Task>) {
    for task in tasks {
        match task {
            Task::Search { job, history, backend, messages } => {
                let report =
                    &mut |found: &Iteration| _ = messages.send(Message::Report(found.clone(), job.nodes()));
                let localised = node.map(|node| node.localise(&job.resources.evaluation));
                let evaluation = localised.as_ref().unwrap_or(&job.resources.evaluation);
                let local = NodeLocal { evaluation, corrections: history.corrections() };
                let result =
                    backend.run(ThreadSearch { job: &job, thread, state: &mut state, local, report });
                // The job holds the transposition table, which the pool may free once it has the result.
                drop(job);
                let _ = messages.send(Message::Finished { thread, result });
            }
            Task::Run(work) => work(&mut state),
            Task::Exit => break,
        }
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
