//! The UCI front end: text in, commands to the engine, events out as text.
#![allow(clippy::disallowed_methods)]

pub mod command;
pub mod display;
pub mod go;
mod inbox;
pub mod input;
pub mod output;
mod session;

pub use session::run;
