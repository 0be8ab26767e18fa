//! The cluster's view of the network.

use std::io;

use thiserror::Error;

#[derive(Debug, Error)]
#[non_exhaustive]
pub enum ClusterError {
    #[error("cannot join the cluster: {0}")]
    Connect(#[from] io::Error),
    #[error("rank {rank} is {theirs}, but this rank is {ours}")]
    Mismatch { rank: usize, theirs: String, ours: String },
}

/// The other rank, and the bytes that go to it or came from it.
pub type Packet = (usize, Vec<u8>);

/// Reliable delivery between ranks, in order between each two.
pub trait Transport {
    /// Ranks count from 0.
    fn rank(&self) -> usize;

    fn ranks(&self) -> usize;

    /// Sends `outgoing`, and returns the packets that have arrived, without waiting for more.
    fn exchange(&mut self, outgoing: &[Packet]) -> Vec<Packet>;
}

/// Transports between threads of one process.
#[cfg(test)]
pub fn channels(ranks: usize) -> Vec<impl Transport + Send> {
    use crossbeam::channel::{self, Receiver, Sender};

    struct Channels(usize, Vec<Sender<Packet>>, Receiver<Packet>);

    impl Transport for Channels {
        fn rank(&self) -> usize {
            self.0
        }

        fn ranks(&self) -> usize {
            self.1.len()
        }

        fn exchange(&mut self, outgoing: &[Packet]) -> Vec<Packet> {
            // With MPI, a packet for a rank that has left would hang its sender.
            outgoing.iter().for_each(|(to, bytes)| self.1[*to].send((self.0, bytes.clone())).unwrap());
            self.2.try_iter().collect()
        }
    }

    let (senders, receivers): (Vec<_>, Vec<_>) = (0..ranks).map(|_| channel::unbounded()).unzip();
    receivers.into_iter().enumerate().map(|(rank, inbox)| Channels(rank, senders.clone(), inbox)).collect()
}
