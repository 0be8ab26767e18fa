//! `wdl`: fits the model of wins, draws and losses to games that Rookery played against itself.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use clap::{ArgGroup, Args};
use rookery::internal::cli::terminal;
use rookery::internal::eval::nnue::Network;
use rookery::internal::eval::{Evaluation, classical, wdl};
use rookery::internal::notation::games::{self, ReplayedGame, Variations};
use rookery::{Position, Variant};
use shakmaty::fen::Fen;
use shakmaty::{EnPassantMode, Position as _};

use crate::{data, files};

/// Beyond this the result is certain, and adjudication has had a hand in it.
const LARGEST_LEAD: f64 = 600.0;

#[derive(Args)]
#[command(group = ArgGroup::new("games").args(["data", "pgn"]).required(true).multiple(true))]
pub struct Options {
    /// Folder of chunks that datagen made with the engine of this source tree
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Games that `match` played between engines of this source tree
    #[arg(long, value_name = "FILE", num_args = 1..)]
    pgn: Vec<PathBuf>,
    /// The EvalFile that the games were played with [default: the built-in network]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
    /// The games were played with the classical evaluation
    #[arg(long, conflicts_with = "network")]
    classical: bool,
}

/// A position's score and phase, and the points that the side with that score went on to get.
struct Observation {
    lead: f64,
    phase: i32,
    points: f32,
}

/// The midpoint, and the widths in the endgame and the middlegame.
type Curve = [f64; 3];

pub fn run(options: &Options) -> Result<()> {
    let network = options.network.as_deref().map(files::read_network).transpose()?;
    let network = (!options.classical).then(|| network.map_or_else(Network::built_in, Arc::new));
    let model = Evaluation { network, ..Evaluation::default() }.wdl_model();
    let mut observations = Vec::new();
    if let Some(folder) = &options.data {
        observe_chunks(folder, &mut observations)?;
    }
    for path in &options.pgn {
        games::read_file(path, Variations::Skip, |game| {
            match game {
                Ok(game) => observations.extend(observe_game(game)),
                Err(warning) => terminal::inform(format_args!("warning: {warning}")),
            }
            ControlFlow::Continue(())
        })?;
    }
    observations.retain(|observation| observation.lead.abs() <= LARGEST_LEAD);
    ensure!(!observations.is_empty(), "there are no positions with a score and a result");
    let [midpoint, endgame, middlegame] = fit(&observations);
    // The games' scores were on the present scale, which the new midpoint replaces.
    Ok(terminal::print(format_args!(
        "From {} positions, for src/eval/wdl.rs:\nmidpoint: {:.0}, widths: [{:.1}, {:.1}]\nThe midpoint in use is {}",
        observations.len(),
        model.value_of(midpoint),
        endgame * 100.0 / midpoint,
        middlegame * 100.0 / midpoint,
        model.midpoint,
    ))?)
}

fn observe_chunks(folder: &Path, observations: &mut Vec<Observation>) -> Result<()> {
    for path in data::list_chunks(folder)? {
        for record in data::read_chunk(&path)?.records {
            if let Some(points) = record.white_result() {
                let phase = phase_of(&record.fen())?;
                observations.push(Observation { lead: record.white_score().into(), phase, points });
            }
        }
    }
    Ok(())
}

/// A move's comment begins with its player's score in pawns, as in `+0.25/12`. A forfeit says nothing of the scores.
fn observe_game<'a>(game: &'a ReplayedGame) -> impl Iterator<Item = Observation> + 'a {
    let is_played_out =
        game.tag("Termination").is_none_or(|end| ["normal", "adjudication"].contains(&&*end.to_lowercase()));
    game.steps.iter().filter(move |_| is_played_out).filter_map(|step| {
        let pawns: f64 = game.comment(step)?.split_once('/')?.0.trim().parse().ok()?;
        let points = game.outcome.known()?.winner().map_or(0.5, |side| f32::from(side == step.before.turn()));
        let phase = phase_of(&Fen::from_position(&step.before, EnPassantMode::Legal).to_string()).ok()?;
        Some(Observation { lead: 100.0 * pawns, phase, points })
    })
}

fn phase_of(fen: &str) -> Result<i32> {
    Ok(classical::phase(&Position::from_fen(fen, Variant::Chess960)?.0))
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
