//! Drives another UCI engine and referees its games. Unstable.
//!
//! The rules here are shakmaty's, so the referee shares no code, and no bug, with Rookery's own board.

mod adjudication;
mod clock;
mod engine;
mod game;
mod limit;
mod player;
mod process;
mod pv;
mod referee;
mod reply;
pub mod scoresheet;
mod verdict;

pub use adjudication::{Adjudicator, DrawRule, ResignRule};
pub use clock::{ParseTimeError, SearchLimit, TimeControl, parse_seconds};
pub use engine::{Engine, EngineConfig, EngineError};
pub use game::{Ending, RefereedGame};
pub use limit::Limit;
pub use player::Player;
pub use process::{ProcessError, StopFlag};
pub use pv::{BadPv, check_line, check_reply};
pub use referee::{GameRecord, PlayedMove, Referee};
pub use reply::{Info, Reply};
pub use verdict::{Fault, Incident, Termination};
