//! One thread's search. Start reading at `deepening.rs`, then `aspiration.rs`, `root.rs` and `node.rs`.

mod aspiration;
mod control;
mod correction;
mod counters;
mod deepening;
mod entry;
mod feedback;
mod history;
mod job;
mod known;
mod limits;
mod line;
mod mate;
mod node;
pub mod params;
mod picker;
mod pruning;
mod quiescence;
mod reductions;
mod reporting;
mod root;
mod searcher;
mod singular;
mod table;
mod time;

pub use control::Control;
pub use correction::Corrections;
pub use counters::{Counter, Counters};
pub use deepening::Assignment;
pub use entry::{Bound, Entry};
pub use job::{CurrentMove, Job, Request};
pub use known::Landmarks;
pub use limits::{Clock, Limits};
pub use line::{Iteration, Line};
pub use searcher::ThreadState;
pub use table::{ClusterBytes, Table};
