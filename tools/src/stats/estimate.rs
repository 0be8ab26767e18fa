//! A figure with its margin of error.

use std::fmt;

use statrs::distribution::{ContinuousCDF, StudentsT};

/// The 97.5th percentile of the normal distribution.
pub(super) const Z_95: f64 = 1.959_964;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    /// Absent when the data cannot give one.
    pub margin: Option<f64>,
}

impl Estimate {
    /// The mean of one or more independent measurements.
    pub fn mean_of(samples: impl Iterator<Item = f64>) -> Self {
        let samples: Vec<_> = samples.collect();
        let count = samples.len() as f64;
        let value = samples.iter().sum::<f64>() / count;
        let margin = (samples.len() > 1).then(|| {
            let variance = samples.iter().map(|sample| (sample - value).powi(2)).sum::<f64>() / (count - 1.0);
            student_t(samples.len() - 1) * (variance / count).sqrt()
        });
        Self { value, margin }
    }
}

/// The 97.5th percentile of Student's t distribution.
fn student_t(freedom: usize) -> f64 {
    StudentsT::new(0.0, 1.0, freedom as f64).map_or(f64::NAN, |distribution| distribution.inverse_cdf(0.975))
}

/// The format's sign applies to the value, and its precision to both numbers.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.value.fmt(f)?;
        let digits = f.precision().unwrap_or(1);
        self.margin.map_or(Ok(()), |margin| write!(f, " ± {margin:.digits$}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected figures are SciPy's `t.interval`.
    #[test]
    fn margins_follow_students_distribution() {
        let mean = |samples: &[f64]| format!("{:.2}", Estimate::mean_of(samples.iter().copied()));
        assert_eq!(mean(&[10.0, 12.0, 17.0]), "13.00 ± 8.96");
        assert_eq!(mean(&(1..=20).map(f64::from).collect::<Vec<_>>()), "10.50 ± 2.77");
        assert_eq!(mean(&[4.0]), "4.00");
    }
}
