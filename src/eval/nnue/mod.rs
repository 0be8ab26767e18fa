//! NNUE: a feature transformer, whose accumulators the search updates move by move, and a head that turns
//! the two accumulators into a value.
//!
//! Three architectures share the feature transformer and differ in the head: format version 1 (`single_layer`),
//! version 2 (`multi_layer`) and Stockfish 17.1's large network (`stockfish`). Version 2 also has threat inputs (`threats`).

mod accumulators;
pub mod features;
mod file;
mod kernels;
pub mod multi_layer;
mod network;
pub mod packed;
pub mod single_layer;
mod stockfish;
mod threat_stack;
pub mod threats;

pub use accumulators::Accumulators;
pub use network::{ACCUMULATOR_ONE, FeatureTransformer, Head, MAX_WIDTH, Network};

#[cfg(test)]
mod tests;
