//! The Adam optimiser, which gives rare terms steps as large as common ones get.

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;

pub struct Adam {
    /// For each parameter, the running means of its gradient and of the gradient's square.
    moments: Vec<(f32, f32)>,
    steps: i32,
}

impl Adam {
    pub fn new(parameters: usize) -> Self {
        Self { moments: vec![(0.0, 0.0); parameters], steps: 0 }
    }

    pub fn steps(&self) -> i32 {
        self.steps
    }

    pub fn step(&mut self, parameters: &mut [f32], gradient: &[f32], rate: f32) {
        self.steps += 1;
        // The means start at zero, which would bias the first steps.
        let rate = rate * (1.0 - SQUARE_DECAY.powi(self.steps)).sqrt() / (1.0 - MEAN_DECAY.powi(self.steps));
        for ((parameter, slope), (mean, square)) in parameters.iter_mut().zip(gradient).zip(&mut self.moments)
        {
            *mean += (1.0 - MEAN_DECAY) * (slope - *mean);
            *square += (1.0 - SQUARE_DECAY) * (slope * slope - *square);
            *parameter -= rate * *mean / (square.sqrt() + 1e-12);
        }
    }
}
