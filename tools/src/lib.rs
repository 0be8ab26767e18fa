//! Rookery's strength laboratory: one module for each subcommand, and what they share.

mod adam;
mod adjudication;
pub mod calibrate;
mod chess960;
pub mod data;
pub mod datagen;
pub mod distil;
mod engines;
mod files;
mod king_buckets;
mod limits;
pub mod matches;
mod openings;
mod rollout;
pub mod scaling;
mod share;
pub mod spsa;
mod stats;
pub mod style;
pub mod suite;
mod table;
mod teacher;
pub mod tune;
pub mod wdl;
mod workers;
