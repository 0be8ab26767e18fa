//! Rookery's strength laboratory: one module for each subcommand, and what they share.

pub mod calibrate;
pub mod chess960;
pub mod console;
pub mod data;
pub mod datagen;
pub mod engines;
pub mod files;
pub mod limits;
pub mod matches;
pub mod scaling;
pub mod stats;
pub mod style;
pub mod suite;
pub mod table;
pub mod tune;
pub mod wdl;
pub mod workers;
