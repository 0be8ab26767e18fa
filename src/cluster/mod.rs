//! One search on several machines: lazy SMP in which processes (ranks) trade transposition-table entries.
//!
//! Rank 0, the leader, runs the program as usual. Each of its engines has a [`Link`] to a follower engine on every
//! other rank, which gets the same options and searches the same positions until the leader's search ends.
//! The leader awaits their votes to stop only until its hard limit, so a slow network cannot lose on time.

mod link;
mod message;
#[cfg(feature = "mpi")]
pub mod mpi;
mod router;
mod transport;

pub use link::{Instruction, Link};
pub use message::{OptionChange, OptionReply, Purpose, SearchStart};
#[cfg(test)]
pub use transport::channels;
pub use transport::{ClusterError, Packet, Transport};

use std::io;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

use crossbeam::channel::{self, Receiver};
use parking_lot::Mutex;

use self::link::Task;
use self::router::Router;

/// The environment variables by which a process knows that `mpirun`, `mpiexec` or `srun` started it.
pub const RANK_VARIABLES: [&str; 3] = ["OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"];

/// This process's membership of a cluster.
pub struct Cluster {
    rank: usize,
    ranks: usize,
    tasks: Sender<Task>,
    /// On a follower, one link for each engine that the leader creates.
    links: Receiver<Link>,
    next_session: AtomicU32,
    router: Mutex<Option<JoinHandle<()>>>,
}

impl Cluster {
    /// Connects on a new thread, which makes all of the transport's calls. Fails on every rank unless all
    /// have the same `identity`.
    pub fn join<T: Transport>(
        connect: impl FnOnce() -> io::Result<T> + Send + 'static,
        identity: String,
    ) -> Result<Self, ClusterError> {
        let ((tasks, queue), (new_links, links)) = (mpsc::channel(), channel::unbounded());
        let ((joined, outcome), own_tasks) = (channel::bounded(1), tasks.clone());
        let router = thread::Builder::new().name("cluster".into()).spawn(move || {
            match connect()
                .map_err(Into::into)
                .and_then(|transport| Router::handshake(transport, &identity, own_tasks, new_links))
            {
                Ok(router) => {
                    let _ = joined.send(Ok(router.rank_and_ranks()));
                    router.run(&queue);
                }
                Err(error) => _ = joined.send(Err(error)),
            }
        })?;
        let (rank, ranks) = outcome.recv().map_err(io::Error::other)??;
        Ok(Self {
            rank,
            ranks,
            tasks,
            links,
            next_session: AtomicU32::new(0),
            router: Mutex::new(Some(router)),
        })
    }

    pub fn is_leader(&self) -> bool {
        self.rank == 0
    }

    /// On the leader: a link for a new engine. `None` if there are no followers.
    pub fn open_link(&self) -> Option<Link> {
        (self.ranks > 1).then(|| {
            let session = self.next_session.fetch_add(1, Relaxed);
            let (link, inbox) = Link::new(session, (self.rank, self.ranks), self.tasks.clone());
            let _ = self.tasks.send(Task::Open { session, inbox });
            link
        })
    }

    /// On a follower: waits for the leader's next engine. `None` once the leader has left.
    pub fn accept_link(&self) -> Option<Link> {
        self.links.recv().ok()
    }

    /// On the leader this ends the job. Returns when every rank has received the last message of every other.
    pub fn leave(&self) {
        if self.is_leader() {
            let _ = self.tasks.send(Task::Leave);
        }
        let _ = self.router.lock().take().map(JoinHandle::join);
    }
}
