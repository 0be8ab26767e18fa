//! Syzygy endgame tablebases: WDL probes inside the search, and the ranking of root moves by DTZ or WDL.

mod files;
mod probe;
mod reader;
mod root;

pub use files::{Listing, Tables};
pub use probe::{Outcome, Tablebase};
pub use root::Rank;
