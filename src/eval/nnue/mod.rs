//! NNUE: a feature transformer, whose accumulators the search updates move by move, and a head that turns
//! the two accumulators into a value.
//!
//! All architectures share the feature transformer and the accumulator stack. They differ in the head: format
//! version 1 (`single_layer`), versions 2 and 3 (`multi_layer`) and Stockfish's (`stockfish`). They also differ in the
//! inputs beside the pieces: version 2 has `threats`, version 3 also `pawn_pairs`, and Stockfish 19 has `full_threats`
//! and `pawn_pairs`.

mod accumulators;
mod board;
mod changes;
pub mod features;
mod file;
mod full_threats;
mod kernels;
pub mod multi_layer;
mod network;
pub mod packed;
pub mod pairing;
pub mod pawn_pairs;
mod refresh_cache;
pub mod single_layer;
mod stockfish;
mod stockfish_file;
pub mod threats;
mod transformer;

pub use accumulators::Accumulators;
pub use network::{Head, Network};
pub use transformer::{ACCUMULATOR_ONE, FeatureTransformer, MAX_WIDTH, ThreatInputs, Threats};

#[cfg(test)]
mod tests;
