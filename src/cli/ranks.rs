//! Running under `mpirun`.

use anyhow::Result;

use crate::cluster::{Cluster, mpi};
use crate::engine::followers;
use crate::platform;

/// Runs `command`. In an MPI job only rank 0 does, and the other ranks search for its engines until it has returned.
pub fn run_on_leader(command: impl FnOnce() -> Result<()>) -> Result<()> {
    if !mpi::is_launched() {
        return command();
    }
    // A follower's arguments have no effect, so ranks that were meant for different work, such as shards, are refused.
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let cluster =
        Cluster::join(mpi::Mpi::connect, format!("{}, started with {arguments:?}", followers::identity()))?;
    if !cluster.is_leader() {
        // The launcher passes a signal to every rank, and kills them all as soon as one dies. So a follower
        // ignores it and waits for the leader, which may have analysis to save.
        platform::on_termination(|| {})?;
    }
    followers::run_in_cluster(cluster, command).unwrap_or(Ok(()))
}
