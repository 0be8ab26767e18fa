//! The transport over MPI.

use std::time::Duration;
use std::{env, io, mem, thread};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, MatchedReceiveVec, Source};

use super::{Packet, Transport};
use crate::platform::UnfinishedSend;

/// MPI's blocking calls spin, which would take a core from the search. So unfinished sends are polled.
const SEND_POLL: Duration = Duration::from_micros(100);
/// With more unfinished sends than this for each rank, the network is behind, and the sender waits for it.
const MAX_SENDS_PER_RANK: usize = 8;

/// Whether `mpirun`, `mpiexec` or `srun` started this process. Otherwise MPI would start a daemon of its own.
pub fn is_launched() -> bool {
    super::RANK_VARIABLES.iter().any(|name| env::var_os(name).is_some())
}

pub struct Mpi {
    /// A send ends only when the other rank polls, and this rank does not wait for that.
    sends: Vec<UnfinishedSend>,
    world: SimpleCommunicator,
    /// Finalises MPI when dropped, which is after `world`.
    _universe: Universe,
}

impl Mpi {
    /// Only the calling thread may use the result.
    pub fn connect() -> io::Result<Self> {
        match mpi::initialize_with_threading(Threading::Funneled) {
            Some((universe, level)) if level >= Threading::Funneled => {
                Ok(Self { sends: Vec::new(), world: universe.world(), _universe: universe })
            }
            _ => Err(io::Error::other("this MPI library does not support threads")),
        }
    }

    /// Receives until at most `max_sends` are unfinished. The other rank may be waiting for its own sends too.
    fn receive_while_sending(&mut self, max_sends: usize) -> Vec<Packet> {
        let mut incoming = Vec::new();
        loop {
            self.receive_all(&mut incoming);
            self.sends = mem::take(&mut self.sends).into_iter().filter_map(UnfinishedSend::poll).collect();
            if self.sends.len() <= max_sends {
                return incoming;
            }
            thread::sleep(SEND_POLL);
        }
    }

    fn receive_all(&self, packets: &mut Vec<Packet>) {
        // Open MPI reads the network only after a probe has failed, so it takes a second one to be sure.
        let probe = || self.world.any_process().immediate_matched_probe();
        while let Some(message) = probe().or_else(probe) {
            let (bytes, status) = message.matched_receive_vec();
            packets.push((status.source_rank() as usize, bytes));
        }
    }
}

impl Transport for Mpi {
    fn rank(&self) -> usize {
        self.world.rank() as usize
    }

    fn ranks(&self) -> usize {
        self.world.size() as usize
    }

    fn exchange(&mut self, outgoing: &[Packet]) -> Vec<Packet> {
        for (to, bytes) in outgoing {
            self.sends.push(UnfinishedSend::start(&self.world.process_at_rank(*to as i32), bytes));
        }
        self.receive_while_sending(MAX_SENDS_PER_RANK * self.ranks())
    }
}

impl Drop for Mpi {
    fn drop(&mut self) {
        self.receive_while_sending(0);
    }
}
