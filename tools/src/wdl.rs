//! `wdl`: fits the model of wins, draws and losses to games that Rookery played against itself.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use rookery::eval::{classical, wdl};
use rookery::{Position, Variant};

use crate::{console, data};

/// Beyond this the result is certain, and adjudication has had a hand in it.
const LARGEST_LEAD: i16 = 600;

#[derive(Args)]
pub struct Options {
    /// Folder of chunks that datagen made with the engine of this source tree
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
}

/// For White.
struct Observation {
    lead: f64,
    phase: i32,
    points: f32,
}

/// The midpoint, and the widths in the endgame and the middlegame.
type Curve = [f64; 3];

pub fn run(options: &Options) -> Result<()> {
    let mut observations = Vec::new();
    for path in data::list_chunks(&options.data)? {
        for record in data::read_chunk(&path)?.records {
            if (-LARGEST_LEAD..=LARGEST_LEAD).contains(&record.white_score())
                && let Some(points) = record.white_result()
            {
                let phase = classical::phase(&Position::from_fen(&record.fen(), Variant::Chess960)?.0);
                observations.push(Observation { lead: record.white_score().into(), phase, points });
            }
        }
    }
    ensure!(!observations.is_empty(), "{} has no positions", options.data.display());
    let [midpoint, endgame, middlegame] = fit(&observations);
    // The games' scores were on the present scale, which the new midpoint replaces.
    Ok(console::print(format_args!(
        "From {} positions, for src/eval/wdl.rs:\nMIDPOINT = {:.0}\nWIDTH_IN_ENDGAME = {:.1}\nWIDTH_IN_MIDDLEGAME = {:.1}",
        observations.len(),
        midpoint * f64::from(wdl::MIDPOINT) / 100.0,
        endgame * 100.0 / midpoint,
        middlegame * 100.0 / midpoint,
    ))?)
}

fn log_likelihood([midpoint, endgame, middlegame]: Curve, observations: &[Observation]) -> f64 {
    let likelihood = |&Observation { lead, phase, points }: &Observation| {
        let [win, loss] =
            [lead, -lead].map(|lead| wdl::chance_to_win(lead, phase, midpoint, [endgame, middlegame]));
        [loss, 1.0 - win - loss, win][(2.0 * points) as usize].max(1e-9)
    };
    observations.iter().map(|observation| likelihood(observation).ln()).sum()
}

/// With three parameters it is enough to try each in turn, in ever smaller steps.
fn fit(observations: &[Observation]) -> Curve {
    let mut curve = [100.0; 3];
    let (mut best, mut step) = (log_likelihood(curve, observations), 1.5_f64);
    while step > 1.001 {
        let before = best;
        for (parameter, factor) in (0..3).flat_map(|parameter| [(parameter, step), (parameter, 1.0 / step)]) {
            let mut tried = curve;
            tried[parameter] *= factor;
            let fit = log_likelihood(tried, observations);
            if fit > best + 1e-6 {
                (curve, best) = (tried, fit);
            }
        }
        if best == before {
            step = step.sqrt();
        }
    }
    curve
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn the_fit_finds_the_curve_that_made_the_games() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let game = |_| {
            let (lead, phase) = (random.random_range(-400.0..400.0), random.random_range(0..=24));
            let [win, loss] = [lead, -lead].map(|lead| wdl::chance_to_win(lead, phase, 170.0, [40.0, 90.0]));
            let luck: f64 = random.random();
            Observation {
                lead,
                phase,
                points: if luck < win { 1.0 } else { 0.5 * f32::from(luck > win + loss) },
            }
        };
        let curve = fit(&(0..20_000).map(game).collect::<Vec<_>>());
        assert!(
            curve.iter().zip([170.0, 40.0, 90.0]).all(|(found, made)| (found - made).abs() < 5.0),
            "{curve:?}"
        );
    }
}
