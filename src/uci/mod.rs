//! The UCI front end: text in, commands to the engine, events out as text.
#![allow(clippy::disallowed_methods)]

mod command;
pub mod display;
mod go;
mod inbox;
mod input;
mod output;
mod session;

pub use session::run;
