//! One thread's search. Start reading at `deepening.rs`, then `root.rs` and `node.rs`.

mod control;
mod correction;
mod deepening;
mod entry;
mod feedback;
mod history;
mod job;
mod limits;
mod line;
mod node;
pub mod params;
mod picker;
mod pruning;
mod quiescence;
mod reductions;
mod root;
mod searcher;
mod singular;
mod table;
mod time;

pub use control::Control;
pub use correction::Corrections;
pub use deepening::Assignment;
pub use entry::{Bound, Entry};
pub use job::{CurrentMove, Job, Request};
pub use limits::{Clock, Limits};
pub use line::{Iteration, Line};
pub use searcher::ThreadState;
pub use table::Table;
