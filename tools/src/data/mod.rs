//! Labelled positions on disk: folders of chunks of 32-byte records. `docs/formats.md` has the byte layout.
//!
//! ```no_run
//! # use rookery_tools::data;
//! for path in data::list_chunks("data".as_ref())? {
//!     for record in data::read_chunk(&path)?.records {
//!         println!("{} {} {:?}", record.fen(), record.white_score(), record.white_result());
//!     }
//! }
//! # anyhow::Ok(())
//! ```

mod chunk;
mod provenance;
mod record;

pub use chunk::{Chunk, count_records, list_chunks, read_chunk, read_summary};
pub use provenance::{Labeller, OpeningSettings, Provenance};
pub use record::Record;
