//! What a position is worth without searching it.

pub mod classical;
mod evaluator;
pub mod outlook;
pub mod score;

pub use evaluator::{Evaluation, Evaluator};
