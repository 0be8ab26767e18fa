//! Drives another UCI engine and referees its games. Unstable.
//!
//! The rules here are shakmaty's, so the referee shares no code, and no bug, with Rookery's own board.

mod adjudication;
mod clock;
mod engine;
mod game;
mod limit;
mod process;
mod reply;

pub use adjudication::{Adjudicator, DrawRule, ResignRule};
pub use clock::{Pace, ParseTimeError, TimeControl, parse_seconds};
pub use engine::{Engine, EngineConfig, EngineError};
pub use game::{Ending, Game};
pub use limit::Limit;
pub use process::{ProcessError, StopFlag};
pub use reply::{Info, Reply, Score};
