//! Running under `mpirun`.

use anyhow::Result;

use crate::cluster::{Cluster, mpi};
use crate::engine::twins;
use crate::platform;

/// Runs `command`. In an MPI job only rank 0 does, and the other ranks search for its engines until it has returned.
pub fn run_on_leader(command: impl FnOnce() -> Result<()>) -> Result<()> {
    if !mpi::is_launched() {
        return command();
    }
    let cluster = Cluster::join(mpi::Mpi::connect, twins::identity())?;
    if !cluster.is_leader() {
        // The launcher passes a signal to every rank, and kills them all as soon as one dies. So a follower
        // ignores it and waits for the leader, which may have analysis to save.
        platform::on_termination(|| {})?;
    }
    twins::run_in_cluster(cluster, command).unwrap_or(Ok(()))
}
