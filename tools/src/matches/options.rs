//! The flags of `match`.

use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rookery::internal::client::{SearchLimit, TimeControl};

use crate::adjudication::AdjudicationOptions;
use crate::engines::EngineOptions;
use crate::limits::{LimitOptions, Patience};
use crate::stats::Sprt;

const DEFAULT_GAMES: u32 = 100;
const DEFAULT_GAMES_WITH_SPRT: u32 = 100_000;

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    pub(super) engines: EngineOptions,
    /// The clock, as [MOVES/]SECONDS[+INCREMENT]: 4+0.04, 40/2 or 60
    #[arg(long, value_name = "CLOCK", conflicts_with = "limit")]
    tc: Option<TimeControl>,
    #[command(flatten)]
    limit: LimitOptions,
    /// Games between each two engines, rounded up to whole pairs [default: 100, or 100000 with --sprt]
    #[arg(long)]
    games: Option<NonZeroU32>,
    /// An EPD or FEN file of starting positions [default: the initial position]
    #[arg(long, value_name = "FILE")]
    pub(super) openings: Option<PathBuf>,
    /// Play Chess960, from all 960 arrangements unless there are --openings
    #[arg(long)]
    pub(super) chess960: bool,
    /// Decides the order of the openings
    #[arg(long, default_value_t = 1)]
    pub(super) seed: u64,
    /// Games played at once
    #[arg(long, default_value = "1")]
    pub(super) concurrency: NonZeroUsize,
    /// Add the games to this file
    #[arg(long, value_name = "FILE")]
    pub(super) pgn: Option<PathBuf>,
    #[command(flatten)]
    pub(super) patience: Patience,

    /// Stop once the first engine's lead is known to be nearer one of these Elo differences
    #[arg(long, num_args = 2, value_names = ["ELO0", "ELO1"], allow_negative_numbers = true, action = clap::ArgAction::Set)]
    sprt: Vec<f64>,
    /// The SPRT's chance of wrongly accepting ELO1
    #[arg(long, default_value_t = 0.05)]
    alpha: f64,
    /// The SPRT's chance of wrongly accepting ELO0
    #[arg(long, default_value_t = 0.05)]
    beta: f64,

    #[command(flatten)]
    pub(super) adjudication: AdjudicationOptions,
}

impl Options {
    /// The limit for engines that have none of their own.
    pub(super) fn search_limit(&self) -> Option<SearchLimit> {
        self.tc.map(SearchLimit::Clock).or(self.limit.limit().map(SearchLimit::Fixed))
    }

    /// How many openings each pair of engines plays.
    pub(super) fn rounds(&self) -> u32 {
        let default = if self.sprt.is_empty() { DEFAULT_GAMES } else { DEFAULT_GAMES_WITH_SPRT };
        self.games.map_or(default, NonZeroU32::get).div_ceil(2)
    }

    pub(super) fn sprt(&self) -> Result<Option<Sprt>> {
        self.sprt.first_chunk().map(|&[elo0, elo1]| Sprt::new(elo0, elo1, self.alpha, self.beta)).transpose()
    }
}
