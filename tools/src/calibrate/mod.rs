//! `calibrate`: measures the levels of `UCI_Elo` and fits their calibration, or measures the personalities.

mod fit;
mod ladder;
mod personalities;

use std::num::{NonZeroU32, NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;
use rookery::internal::client::{Adjudicator, GameRecord, Limit, SearchLimit, StopFlag, TimeControl};

use crate::engines::Entrant;
use crate::limits::Patience;
use crate::matches::Tournament;
use crate::matches::schedule::{self, Fixture, Schedule};
use crate::matches::standings::Standings;
use crate::stats::Estimate;
use rookery::internal::cli::{Force, Progress};

/// A limit that never applies, because every level has a far lower node limit of its own.
const NO_LIMIT: SearchLimit = SearchLimit::Fixed(Limit::Nodes(100_000_000));

#[derive(Args)]
pub struct Options {
    /// Rookery, built from this source tree
    #[arg(long, value_name = "PROGRAM")]
    engine: PathBuf,
    /// An EPD or FEN file of starting positions
    #[arg(long, value_name = "FILE")]
    openings: PathBuf,
    /// Games for each personality, or for each step of the ladder; three times as many below 2200
    #[arg(long, default_value = "200")]
    games: NonZeroU32,
    /// Stockfish, whose UCI_Elo 1500, 2000 and 2500 anchor the scale [default: the present levels' mean]
    #[arg(long, value_name = "PROGRAM", conflicts_with = "personalities")]
    anchor: Option<PathBuf>,
    /// Games against each of its levels
    #[arg(long, value_name = "GAMES", default_value = "100")]
    anchor_games: NonZeroU32,
    /// Its clock
    #[arg(long, value_name = "CLOCK", default_value = "2+0.02")]
    anchor_tc: TimeControl,
    /// Write the fitted calibration to this Rust file; the built-in one is src/personality/calibration.rs
    #[arg(long, value_name = "FILE", conflicts_with = "personalities")]
    output: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
    /// Measure these built-in personalities, or all, instead of the ladder
    #[arg(long, value_name = "NAME", num_args = 0..)]
    personalities: Option<Vec<String>>,
    /// Nodes a move for the personalities that play at full strength
    #[arg(long, default_value = "5000")]
    nodes: NonZeroU64,
    /// Decides the order of the openings
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Games played at once
    #[arg(long, default_value = "1")]
    concurrency: NonZeroUsize,
    #[command(flatten)]
    patience: Patience,
}

pub fn run(options: &Options, stop: &StopFlag) -> Result<()> {
    match &options.personalities {
        Some(names) => personalities::measure(options, names, stop),
        None => ladder::measure(options, stop),
    }
}

fn entrant(program: &Path, name: &str, elo: Option<i32>, search_limit: SearchLimit) -> Entrant {
    let mut entrant = Entrant { name: name.into(), search_limit: Some(search_limit), ..Entrant::default() };
    entrant.config.program = program.into();
    if let Some(elo) = elo {
        entrant.config.set_option("UCI_LimitStrength", "true");
        entrant.config.set_option("UCI_Elo", &elo.to_string());
    }
    entrant
}

impl Options {
    /// Plays each of `duels`, and returns its first player's lead in Elo. Once stopped, there may be none.
    fn play(
        &self,
        duels: &[[Entrant; 2]],
        games: NonZeroU32,
        stop: &StopFlag,
        mut on_game: impl FnMut(&Fixture, &GameRecord),
    ) -> Result<Vec<Option<Estimate>>> {
        let entrants = duels.as_flattened();
        if stop.is_raised() {
            return Ok(vec![None; duels.len()]);
        }
        entrants.iter().try_for_each(|entrant| entrant.start(stop).map(drop))?;
        let search_limits: Vec<_> =
            entrants.iter().map(|entrant| entrant.search_limit.unwrap_or(NO_LIMIT)).collect();
        let pairings: Vec<_> = (0..duels.len()).map(|duel| (2 * duel, 2 * duel + 1)).collect();
        let openings = schedule::load_openings(Some(&self.openings), false, self.seed)?;
        let schedule = &Schedule::new(openings, pairings.clone(), games.get().div_ceil(2));
        // Weak players let won games slip, and that is a part of their strength.
        let adjudicator = Adjudicator::default();
        let tournament = Tournament {
            entrants,
            search_limits: &search_limits,
            schedule,
            adjudicator,
            patience: self.patience.time,
            concurrency: self.concurrency,
        };
        let (mut standings, progress) =
            (Standings::new(entrants.len()), Progress::new(schedule.games(), "games"));
        tournament.play(stop, |fixture, record| {
            for incident in record
                .incidents
                .iter()
                .filter(|incident| entrants[fixture.engines[incident.side]].config.program == self.engine)
            {
                progress.warn(format_args!(
                    "warning: {}: {}\n  {}",
                    incident.fault, incident.detail, incident.position_command
                ));
            }
            standings.add_game(&fixture, record.termination.outcome());
            progress.update(standings.games(), "");
            on_game(&fixture, &record);
            Ok(())
        })?;
        Ok(pairings
            .into_iter()
            .map(|(first, second)| standings.head_to_head(first, second).pairs.elo())
            .collect())
    }
}

fn cell(estimate: Option<Estimate>) -> String {
    estimate.map_or("?".into(), |estimate| format!("{estimate:+.0}"))
}
