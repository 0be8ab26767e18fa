//! Fits the skill values that would put the levels an even 200 Elo apart.

use rookery::internal::personality::level::{ELO_STEP, LOWEST_ELO};

/// `steps` are the measured Elo gains from each of the `present` skill values to the next. `anchors` pair a
/// `UCI_Elo` with its measured lead over a reference player of that Elo. `None` if strength does not rise
/// with skill.
pub fn skills(present: &[i32], steps: &[f64], anchors: &[(f64, f64)]) -> Option<Vec<i32>> {
    let present: Vec<_> = present.iter().copied().map(f64::from).collect();
    let nominal: Vec<_> =
        (0..present.len() as i32).map(|level| f64::from(LOWEST_ELO + level * ELO_STEP)).collect();
    let widths: Vec<_> = present.windows(2).map(|pair| pair[1] - pair[0]).collect();

    // Elo per skill point changes slowly, so each step is smoothed with its neighbours to reduce noise.
    let mut strengths = vec![0.0];
    for (step, width) in widths.iter().enumerate() {
        let around = |values: &[f64]| {
            values[step.saturating_sub(1)] + 2.0 * values[step] + values[(step + 1).min(values.len() - 1)]
        };
        let gain = Some(width * around(steps) / around(&widths)).filter(|&gain| gain > 0.0)?;
        strengths.push(strengths[step] + gain);
    }

    let unanchored: Vec<_> = nominal.iter().map(|&elo| (elo, 0.0)).collect();
    let anchors = if anchors.is_empty() { &unanchored } else { anchors };
    let offsets = anchors.iter().map(|&(elo, lead)| elo + lead - interpolate(&nominal, &strengths, elo));
    let offset = offsets.sum::<f64>() / anchors.len() as f64;
    Some(nominal.iter().map(|elo| interpolate(&strengths, &present, elo - offset).round() as i32).collect())
}

/// Piecewise linear interpolation, which extrapolates beyond the ends. `xs` must rise.
fn interpolate(xs: &[f64], ys: &[f64], x: f64) -> f64 {
    let left = xs.partition_point(|&known| known <= x).clamp(1, xs.len() - 1) - 1;
    ys[left] + (ys[left + 1] - ys[left]) * (x - xs[left]) / (xs[left + 1] - xs[left])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_correct_calibration_is_unchanged() {
        assert_eq!(skills(&[0, 100, 200, 300], &[200.0; 3], &[]).unwrap(), [0, 100, 200, 300]);
    }

    #[test]
    fn wide_steps_are_narrowed_around_the_anchor() {
        // A skill point is worth 2 Elo, and skill 200 plays at 900.
        assert_eq!(skills(&[0, 200, 400, 600], &[400.0; 3], &[(800.0, 100.0)]).unwrap(), [50, 150, 250, 350]);
    }

    #[test]
    fn a_ladder_that_does_not_rise_has_no_fit() {
        assert_eq!(skills(&[0, 100, 200], &[-50.0, 20.0], &[]), None);
    }
}
