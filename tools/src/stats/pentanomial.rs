//! Results counted by pairs of games.
//!
//! The two games from one opening are not independent: an opening that favours White tends to give each
//! player one win. Taking the pair as the sample cancels that, and gives a narrower and truer margin.

use super::estimate::{Estimate, Z_95};

/// The share of the points that each kind of pair earns.
pub(super) const PAIR_SCORES: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

/// How many pairs earned 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Pentanomial(pub [u32; 5]);

impl Pentanomial {
    pub fn pairs(&self) -> u32 {
        self.0.iter().sum()
    }

    /// The logistic Elo difference, once there is a pair.
    pub fn elo(&self) -> Option<Estimate> {
        (self.pairs() > 0).then(|| {
            let mean = self.average(|score| score);
            let variance = self.average(|score| (score - mean).powi(2));
            let spread = Z_95 * (variance / f64::from(self.pairs())).sqrt();
            let margin = (elo_of_score(mean + spread) - elo_of_score(mean - spread)) / 2.0;
            Estimate { value: elo_of_score(mean), margin: (variance > 0.0).then_some(margin) }
        })
    }

    fn average(&self, of: impl Fn(f64) -> f64) -> f64 {
        let total: f64 =
            self.0.iter().zip(PAIR_SCORES).map(|(&count, score)| f64::from(count) * of(score)).sum();
        total / f64::from(self.pairs())
    }
}

fn elo_of_score(score: f64) -> f64 {
    let score = score.clamp(0.0, 1.0);
    400.0 * (score / (1.0 - score)).log10()
}

pub(super) fn score_of_elo(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn elo(counts: [u32; 5]) -> Option<String> {
        Pentanomial(counts).elo().map(|elo| format!("{elo:+.2}"))
    }

    /// The expected figures are from NumPy's mean and deviation of the pairs listed one by one.
    #[test]
    fn elo_and_margin_match_worked_values() {
        assert_eq!(elo([5, 40, 100, 60, 15]).unwrap(), "+31.67 ± 20.53");
        assert_eq!(elo([30, 25, 20, 4, 1]).unwrap(), "-187.97 ± 49.30");
    }

    #[test]
    fn results_without_spread_claim_no_margin() {
        assert_eq!(elo([0; 5]), None);
        assert_eq!(elo([0, 0, 9, 0, 0]).unwrap(), "+0.00");
        assert_eq!(elo([0, 0, 0, 0, 9]).unwrap(), "+inf");
    }
}
