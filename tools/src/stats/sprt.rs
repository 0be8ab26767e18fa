//! The generalised sequential probability ratio test (SPRT): play until the results tell two Elo differences
//! apart.

use anyhow::{Result, ensure};

use super::pentanomial::{PAIR_SCORES, Pentanomial, score_of_elo};

/// Replaces a count of zero, since a pair result that has not occurred is still possible.
const UNSEEN_COUNT: f64 = 1e-3;
const BISECTIONS: usize = 60;
const MAX_ELO: f64 = 1000.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hypothesis {
    /// The difference is `elo0` or less.
    H0,
    /// The difference is `elo1` or more.
    H1,
}

#[derive(Clone, Copy, Debug)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// The log-likelihood ratios at which H0 and H1 are accepted.
    pub bounds: (f64, f64),
}

impl Sprt {
    /// `alpha` is the chance of wrongly accepting H1, and `beta` of wrongly accepting H0.
    pub fn new(elo0: f64, elo1: f64, alpha: f64, beta: f64) -> Result<Self> {
        ensure!(
            -MAX_ELO <= elo0 && elo0 < elo1 && elo1 <= MAX_ELO,
            "SPRT needs ELO0 below ELO1, both within ±{MAX_ELO}"
        );
        ensure!(
            [alpha, beta].iter().all(|&rate| 0.0 < rate && rate < 0.5),
            "SPRT needs error rates between 0 and 0.5"
        );
        Ok(Self { elo0, elo1, bounds: ((beta / (1.0 - alpha)).ln(), ((1.0 - beta) / alpha).ln()) })
    }

    pub fn log_likelihood_ratio(&self, results: Pentanomial) -> f64 {
        let counts = results.0.map(|count| f64::from(count).max(UNSEEN_COUNT));
        best_log_likelihood(counts, score_of_elo(self.elo1))
            - best_log_likelihood(counts, score_of_elo(self.elo0))
    }

    pub fn accepted(&self, results: Pentanomial) -> Option<Hypothesis> {
        match self.log_likelihood_ratio(results) {
            ratio if ratio <= self.bounds.0 => Some(Hypothesis::H0),
            ratio if ratio >= self.bounds.1 => Some(Hypothesis::H1),
            _ => None,
        }
    }
}

/// Up to a constant, the log-likelihood of the counts under the distribution that suits them best among
/// those with this mean score.
///
/// By Lagrange multipliers that distribution is `frequency / (1 + lambda * (score - mean))`, for the one
/// lambda that gives it the right mean. The usual normal approximation is shorter, but overconfident in a
/// test's first few pairs.
fn best_log_likelihood(counts: [f64; 5], mean: f64) -> f64 {
    let terms = || counts.into_iter().zip(PAIR_SCORES.map(|score| score - mean));
    // Outside this range a probability would be negative.
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..BISECTIONS {
        let lambda = f64::midpoint(low, high);
        let excess: f64 = terms().map(|(count, offset)| count * offset / (1.0 + lambda * offset)).sum();
        if excess > 0.0 { low = lambda } else { high = lambda }
    }
    -terms().map(|(count, offset)| count * (low * offset).ln_1p()).sum::<f64>()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected ratios are from maximising both likelihoods directly, with SciPy's SLSQP.
    #[test]
    fn ratios_and_decisions_match_worked_values() {
        for (counts, elo0, elo1, ratio, accepted) in [
            ([5, 40, 100, 60, 15], 0.0, 5.0, 1.3150, None),
            ([50, 400, 1000, 600, 150], 0.0, 5.0, 13.1505, Some(Hypothesis::H1)),
            ([30, 25, 20, 4, 1], -10.0, 10.0, -4.3751, Some(Hypothesis::H0)),
        ] {
            let (sprt, results) = (Sprt::new(elo0, elo1, 0.05, 0.05).unwrap(), Pentanomial(counts));
            assert!((sprt.log_likelihood_ratio(results) - ratio).abs() < 1e-3, "{counts:?}");
            assert_eq!(sprt.accepted(results), accepted);
        }
    }

    #[test]
    fn bounds_follow_the_error_rates() {
        let (lower, upper) = Sprt::new(0.0, 5.0, 0.05, 0.1).unwrap().bounds;
        assert_eq!(format!("{lower:.3} {upper:.3}"), "-2.251 2.890");
    }

    #[test]
    fn a_few_wins_decide_nothing_but_many_do() {
        let sprt = Sprt::new(0.0, 10.0, 0.05, 0.05).unwrap();
        assert_eq!(sprt.accepted(Pentanomial([0, 0, 0, 1, 8])), None);
        assert_eq!(sprt.accepted(Pentanomial([0, 0, 0, 0, 200])), Some(Hypothesis::H1));
    }
}
