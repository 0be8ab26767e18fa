//! Rookery's strength laboratory: one module for each subcommand, and what they share.

mod adam;
pub mod calibrate;
mod chess960;
pub mod console;
pub mod data;
pub mod datagen;
mod engines;
mod files;
mod limits;
pub mod matches;
pub mod scaling;
mod share;
pub mod spsa;
mod stats;
pub mod style;
pub mod suite;
mod table;
pub mod train;
pub mod tune;
pub mod wdl;
mod workers;
