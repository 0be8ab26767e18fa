//! What a position is worth without searching it.

pub mod classical;
mod evaluation;
mod evaluator;
pub mod nnue;
pub mod score;
pub mod wdl;

pub use evaluation::Evaluation;
pub use evaluator::Evaluator;
