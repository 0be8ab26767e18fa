//! Search limits that need no clock.

use std::fmt;
use std::time::Duration;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    MoveTime(Duration),
    Nodes(u64),
    Depth(u32),
}

impl Limit {
    /// The time after which an engine counts as hung. For nodes and depth that is just `patience`.
    pub fn timeout(self, patience: Duration) -> Duration {
        match self {
            Self::MoveTime(time) => time + patience,
            Self::Nodes(_) | Self::Depth(_) => patience,
        }
    }
}

/// The words that follow `go`.
impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::MoveTime(time) => write!(f, "movetime {}", time.as_millis()),
            Self::Nodes(nodes) => write!(f, "nodes {nodes}"),
            Self::Depth(depth) => write!(f, "depth {depth}"),
        }
    }
}
