//! `spsa`: tunes the search's parameters by playing.
//!
//! For each pair of games, every parameter is nudged up or down at random for one player, and the other way
//! for its opponent. All of them then move a little towards the winner's.

use std::collections::BTreeMap;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use parking_lot::Mutex;
use rand::prelude::*;
use rookery::internal::cli::Checkpoint;
use rookery::internal::cli::{Progress, terminal};
use rookery::internal::client::{Player, Referee, SearchLimit, StopFlag, TimeControl};
use rookery::internal::search::{TUNABLES, Tunable};
use serde::{Deserialize, Serialize};
use shakmaty::{ByColor, Chess, Color};

use crate::adjudication::AdjudicationOptions;
use crate::engines::EngineOptions;
use crate::limits::{LimitOptions, Patience};
use crate::matches::schedule;
use crate::table::Table;
use crate::workers;

const FORMAT_VERSION: u64 = 1;
/// A checkpoint may store a parameter under the first of these names, which is now the second.
const RENAMED: [(&str, &str); 10] = [
    ("unsorted_node_depth", "iir_depth"),
    ("settled_node_depth", "alpha_reduction_depth"),
    ("quiet_exchange_margin", "quiet_see_margin"),
    ("noisy_exchange_margin", "noisy_see_margin"),
    ("quiescence_exchange_margin", "quiescence_see_margin"),
    ("reduction_if_hash_move_noisy", "reduction_if_tt_move_noisy"),
    ("arrival_bonus_percent", "previous_move_bonus_percent"),
    ("late_arrival_rank", "late_previous_move_count"),
    ("arrival_surprise_margin", "unexpected_fail_low_margin"),
    ("time_permille_per_centipawn_lost", "time_permille_per_score_drop"),
];
/// A nudge is this many of a parameter's steps. A run of some thousand games can only feel large nudges.
const NUDGE: f64 = 3.0;

#[derive(Args)]
pub struct Options {
    /// Parameters of src/search/params.rs
    #[arg(value_name = "NAME", required = true, value_parser = tunable_named)]
    parameters: Vec<&'static Tunable>,
    #[command(flatten)]
    engine: EngineOptions,
    /// The clock, as [MOVES/]SECONDS[+INCREMENT]
    #[arg(long, value_name = "CLOCK", conflicts_with = "limit")]
    tc: Option<TimeControl>,
    #[command(flatten)]
    limit: LimitOptions,
    /// Games in all, those of earlier runs included
    #[arg(long, default_value = "10000")]
    games: NonZeroU32,
    /// An EPD or FEN file of starting positions
    #[arg(long, value_name = "FILE")]
    openings: PathBuf,
    /// The share of a nudge that a won game earns at first; it falls to zero
    #[arg(long, default_value_t = 0.015, value_parser = crate::share::parse_share)]
    rate: f64,
    /// Keeps the values; the same command goes on from them
    #[arg(long, value_name = "FILE")]
    checkpoint: PathBuf,
    /// Games played at once
    #[arg(long, default_value = "1")]
    concurrency: NonZeroUsize,
    #[command(flatten)]
    patience: Patience,
    #[command(flatten)]
    adjudication: AdjudicationOptions,
}

fn tunable_named(name: &str) -> Result<&'static Tunable> {
    TUNABLES.iter().find(|tunable| tunable.name == name).context("src/search/params.rs has no such parameter")
}

#[derive(Clone, Serialize, Deserialize)]
struct Run {
    rookery_spsa: u64,
    games: u32,
    values: BTreeMap<String, f64>,
}

type Nudges = Vec<(&'static Tunable, f64)>;

impl Run {
    /// A value under the present name is the later one, and stays.
    fn migrated(mut self) -> Self {
        for (former, present) in RENAMED {
            if let Some(value) = self.values.remove(former) {
                self.values.entry(present.into()).or_insert(value);
            }
        }
        self
    }

    fn value(&self, tunable: &Tunable) -> f64 {
        self.values.get(tunable.name).copied().unwrap_or(tunable.default.into())
    }

    fn moved(&self, tunable: &Tunable, by: f64) -> f64 {
        (self.value(tunable) + by).clamp((*tunable.range.start()).into(), (*tunable.range.end()).into())
    }

    /// `lead` is the wins less the losses of the player that had the nudges added.
    fn learn(&mut self, nudges: &Nudges, lead: i32, rate: f64) {
        for &(tunable, nudge) in nudges {
            self.values.insert(tunable.name.into(), self.moved(tunable, rate * f64::from(lead) * nudge));
        }
        self.games += 2;
    }
}

pub fn run(options: &Options, stop: &StopFlag) -> Result<()> {
    let [entrant] = &options.engine.entrants(stop)?[..] else { bail!("give --engine once") };
    let is_tunable = entrant.start(stop)?.has_option(options.parameters[0].name);
    ensure!(is_tunable, "{} was not built with `--features tunable`", entrant.name);
    let search_limit = entrant
        .search_limit
        .or(options.tc.map(SearchLimit::Clock))
        .or(options.limit.limit().map(SearchLimit::Fixed));
    let search_limit = search_limit.context("give a limit: --tc, --movetime, --nodes or --depth")?;
    let referee = Referee {
        search_limits: ByColor::new_with(|_| search_limit),
        adjudicator: options.adjudication.adjudicator(),
        patience: options.patience.time,
    };
    let openings = schedule::load_openings(Some(&options.openings), false, 1)?;
    let (checkpoint, games) = (Checkpoint::lock(&options.checkpoint)?, options.games.get());
    let saved = checkpoint.load("rookery_spsa", FORMAT_VERSION)?;
    let run =
        saved.map_or(Run { rookery_spsa: FORMAT_VERSION, games: 0, values: BTreeMap::new() }, Run::migrated);

    let progress = Progress::new(games.into(), "games").resumed_at(run.games.into());
    let run = Mutex::new(run);
    let latest = || run.lock().clone();
    let work = |played: &dyn Fn(())| {
        let mut players = [(); 2].map(|()| Player::new(entrant.config.clone(), stop));
        while let before = latest()
            && before.games < games
        {
            let sign = || if rand::random() { 1.0 } else { -1.0 };
            let nudge = |&tunable: &&'static Tunable| (tunable, sign() * NUDGE * f64::from(tunable.step));
            let nudges: Nudges = options.parameters.iter().map(nudge).collect();
            for (player, sign) in players.iter_mut().zip([1.0, -1.0]) {
                for &(tunable, nudge) in &nudges {
                    player
                        .set_option(tunable.name, &format!("{:.0}", before.moved(tunable, sign * nudge)))?;
                }
            }
            let opening = openings.choose(&mut rand::rng()).context("there are no openings")?;
            let Some(lead) = play_pair(&referee, opening, &mut players) else { break };
            let rate = options.rate * f64::from(games - before.games) / f64::from(games);
            run.lock().learn(&nudges, lead, rate);
            played(());
        }
        Ok(())
    };
    workers::run(options.concurrency, stop, work, |()| {
        progress.update(latest().games.into(), "");
        Ok(checkpoint.save(&latest())?)
    })?;
    drop(progress);

    let (run, mut table) = (latest(), Table::new(["Parameter", "Default", "Tuned"]));
    for tunable in &options.parameters {
        table.add_row([
            tunable.name.into(),
            tunable.default.to_string(),
            format!("{:.0}", run.value(tunable)),
        ]);
    }
    Ok(terminal::print(format_args!("After {} games:\n\n{table}", run.games))?)
}

/// The first player's wins less its losses, unless the run is stopped.
fn play_pair(referee: &Referee, opening: &Chess, [first, second]: &mut [Player; 2]) -> Option<i32> {
    let lead_of_white = |white: &mut Player, black: &mut Player| {
        let winner = referee.play(opening, ByColor { white, black })?.termination.outcome().winner();
        Some(winner.map_or(0, |side: Color| side.fold_wb(1, -1)))
    };
    Some(lead_of_white(first, second)? - lead_of_white(second, first)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_checkpoint_s_former_names_keep_their_values() {
        for (former, present) in RENAMED {
            let value = |values: &[(&str, f64)]| {
                let values = values.iter().map(|&(name, value)| (name.into(), value)).collect();
                Run { rookery_spsa: 1, games: 2, values }.migrated().value(tunable_named(present).unwrap())
            };
            assert_eq!([value(&[(former, 0.5)]), value(&[(former, 0.5), (present, 1.5)])], [0.5, 1.5]);
        }
    }
}
