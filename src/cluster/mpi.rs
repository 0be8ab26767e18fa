//! The transport over MPI.

use std::time::Duration;
use std::{env, io, thread};

use mpi::Threading;
use mpi::environment::Universe;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, MatchedReceiveVec, Source};

use super::{Packet, Transport};

/// MPI's blocking calls spin, which would take a core from the search. So unfinished sends are polled.
const SEND_POLL: Duration = Duration::from_micros(100);

/// Whether `mpirun`, `mpiexec` or `srun` started this process. Otherwise MPI would start a daemon of its own.
pub fn is_launched() -> bool {
    ["OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK"].iter().any(|name| env::var_os(name).is_some())
}

pub struct Mpi {
    world: SimpleCommunicator,
    /// Finalises MPI when dropped, which is after `world`.
    _universe: Universe,
}

impl Mpi {
    /// Only the calling thread may use the result.
    pub fn connect() -> io::Result<Self> {
        match mpi::initialize_with_threading(Threading::Funneled) {
            Some((universe, level)) if level >= Threading::Funneled => {
                Ok(Self { world: universe.world(), _universe: universe })
            }
            _ => Err(io::Error::other("this MPI library does not support threads")),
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
        let mut incoming = Vec::new();
        mpi::request::scope(|scope| {
            let mut sends: Vec<_> = outgoing
                .iter()
                .map(|(to, bytes)| self.world.process_at_rank(*to as i32).immediate_send(scope, &bytes[..]))
                .collect();
            loop {
                // A large send ends only when the other rank receives, and that rank may be sending too.
                self.receive_all(&mut incoming);
                sends = sends.into_iter().filter_map(|send| send.test().err()).collect();
                if sends.is_empty() {
                    break;
                }
                thread::sleep(SEND_POLL);
            }
        });
        incoming
    }
}
