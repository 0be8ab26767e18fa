//! The UCI front end: text in, commands to the engine, events out as text.

mod command;
mod go;
mod inbox;
mod input;
pub mod output;
mod session;

pub use session::run;
