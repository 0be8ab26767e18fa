//! Game review: games and positions are read from files, searched, judged and written out.

mod author_notes;
mod checkpoint;
mod concessions;
mod engine_pool;
mod explanation;
mod input;
mod judgement;
mod material;
mod own_annotations;
mod player;
mod render;
mod result;
mod reviewed;
mod task;
pub mod wording;

pub use checkpoint::{Checkpoint, Replay};
pub use engine_pool::{Ending, EnginePool};
pub use input::{Input, InputFile, Item};
pub use render::{Format, Writer, checksum, lines_table};
pub use result::PositionResult;
pub use task::{AnalysisTask, Options};
