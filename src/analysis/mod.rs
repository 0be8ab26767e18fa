//! Analysis of whole files: games and positions are read as studies, searched, judged and written out.

mod crew;
mod finding;
mod input;
mod journal;
mod render;
mod study;
mod verdict;

pub use crew::{Crew, Ending};
pub use finding::Finding;
pub use input::{Input, Item};
pub use journal::{Journal, Replay};
pub use render::{Format, lines_table};
pub use study::Study;
