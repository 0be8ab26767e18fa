//! What a position is worth without searching it.

pub mod classical;
mod evaluation;
mod evaluator;
pub mod nnue;
pub mod outlook;
pub mod score;

pub use evaluation::Evaluation;
pub use evaluator::Evaluator;
