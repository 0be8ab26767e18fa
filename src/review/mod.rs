//! Game review: games and positions are read from files, searched, judged and written out.

mod author_notes;
mod checkpoint;
mod confirmation;
mod engine_pool;
mod exercise;
mod explanation;
mod input;
mod judgement;
mod line;
mod material;
mod own_annotations;
mod player;
mod render;
pub mod repertoire;
mod result;
mod reviewed;
mod schedule;
mod searcher;
mod short_mates;
mod task;
pub mod wording;
mod worker;

pub use author_notes::AuthorNotes;
pub use checkpoint::{Checkpoint, Replay};
pub use engine_pool::{Ending, EnginePool};
pub use input::{Input, InputFile, Item};
pub use judgement::white_percent;
pub use render::{Format, Writer, checksum, lines_table, page_data};
pub use result::PositionResult;
pub use schedule::{DEFAULT_DEPTH, Schedule};
pub use task::{Options, ReviewTask};
