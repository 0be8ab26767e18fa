//! From results to estimates. Every margin is half of a 95% confidence interval.

mod estimate;
mod pentanomial;
mod sprt;

pub use estimate::Estimate;
pub use pentanomial::Pentanomial;
pub use sprt::{Hypothesis, Sprt};
