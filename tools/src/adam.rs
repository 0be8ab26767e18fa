//! The Adam optimiser, which gives rare parameters steps as large as common ones get.

use std::f32::consts::PI;

use anyhow::{Result, ensure};

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
/// Added to every gradient, so that the moments never decay to subnormal numbers, which are a hundred times
/// slower on some processors.
const MIN_GRADIENT: f32 = 1e-17;

/// For each parameter, the running means of its gradient and of the gradient's square.
pub struct Adam {
    pub means: Vec<f32>,
    pub squares: Vec<f32>,
}

impl Adam {
    pub fn new(parameters: usize) -> Self {
        Self { means: vec![0.0; parameters], squares: vec![0.0; parameters] }
    }

    /// One update. `steps_taken` is the number of earlier updates. Each new value passes through `constrain`.
    #[inline(always)]
    pub fn step(
        &mut self,
        parameters: &mut [f32],
        gradient: &[f32],
        rate: f32,
        steps_taken: u64,
        constrain: impl Fn(f32) -> f32,
    ) {
        // Bias correction, since the moments start at zero.
        let correction = |decay: f32| 1.0 - decay.powf(steps_taken as f32 + 1.0);
        let rate = rate * correction(SQUARE_DECAY).sqrt() / correction(MEAN_DECAY);
        let moments = self.means.iter_mut().zip(&mut self.squares);
        for ((parameter, slope), (mean, square)) in parameters.iter_mut().zip(gradient).zip(moments) {
            let slope = slope + MIN_GRADIENT;
            *mean += (1.0 - MEAN_DECAY) * (slope - *mean);
            *square += (1.0 - SQUARE_DECAY) * (slope * slope - *square);
            *parameter = constrain(*parameter - rate * *mean / (square.sqrt() + 1e-11));
        }
    }
}

/// Cosine annealing: the factor on the learning rate after `steps_taken` of `steps`.
pub fn schedule(steps_taken: u64, steps: u64) -> f32 {
    (1.0 + (PI * steps_taken as f32 / steps as f32).cos()) / 2.0
}

pub fn parse_rate(text: &str) -> Result<f64> {
    let rate = text.parse()?;
    ensure!(rate > 0.0 && rate <= 1.0, "expected a rate above 0 and up to 1");
    Ok(rate)
}
