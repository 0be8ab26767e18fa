//! Lazy SMP: threads search the same position and help each other only through the tables they share.

mod local;
mod placement;
mod pool;
mod running;
mod vote;
mod worker;

pub use placement::NumaPolicy;
pub use pool::{Pool, ResourceError};
pub use running::{Running, Update};
