//! The UCI front end: text in, commands to the engine, events out as text.

mod command;
pub mod display;
mod go;
mod inbox;
mod input;
mod output;
mod session;

pub use session::run;
