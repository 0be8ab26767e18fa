//! Syzygy endgame tablebases: results inside the search, and a ranking of the moves at the root.

mod files;
mod probe;
mod root;

pub use files::Tables;
pub use probe::{Outcome, Tablebase};
pub use root::Rank;
