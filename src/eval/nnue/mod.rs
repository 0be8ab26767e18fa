//! The neural network: pieces on squares, as each side sees them, into one hidden layer, into one value.
//!
//! A move changes few inputs, so a search keeps the hidden layer's sums and updates them.

mod accumulators;
mod file;
pub mod inputs;
mod network;

pub use accumulators::Accumulators;
pub use file::WIDEST;
pub use network::{HIDDEN_ONE, Network, OUTPUT_ONE};

#[cfg(test)]
mod tests;
