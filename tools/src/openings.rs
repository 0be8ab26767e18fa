//! Starting positions, varied enough that no two games are alike.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rand::prelude::*;
use rookery::internal::notation::epd;
use shakmaty::{Chess, Position};

use crate::chess960::{self, ARRANGEMENTS};
use crate::data::OpeningSettings;
use crate::share::parse_share;

#[derive(Args)]
pub struct OpeningOptions {
    /// An EPD or FEN file of starting positions [default: the initial position]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,
    /// Random plies before the engine takes over; half the games get one more
    #[arg(long, value_name = "PLIES", default_value_t = 4, value_parser = clap::value_parser!(u32).range(..=100))]
    random_plies: u32,
    /// The share of games from double Chess960, where each side has its own arrangement
    #[arg(long, value_name = "SHARE", default_value_t = 0.1, value_parser = parse_share)]
    chess960_share: f64,
    /// Drop openings that the engine scores beyond this
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = 300, value_parser = clap::value_parser!(i32).range(0..))]
    max_opening_score: i32,
}

impl OpeningOptions {
    pub fn settings(&self) -> OpeningSettings {
        let book = self.openings.as_ref().and_then(|path| path.file_name());
        OpeningSettings {
            book: book.map(|name| name.to_string_lossy().into_owned()),
            random_plies: self.random_plies,
            chess960_share: self.chess960_share,
            max_score: self.max_opening_score,
        }
    }
}

pub struct Openings {
    pub settings: OpeningSettings,
    book: Vec<Chess>,
}

impl Openings {
    pub fn load(options: &OpeningOptions) -> Result<Self> {
        let entries = options.openings.as_deref().map(epd::read).transpose()?.unwrap_or_default();
        Ok(Self {
            settings: options.settings(),
            book: entries.into_iter().map(|entry| entry.position).collect(),
        })
    }

    pub fn pick(&self, rng: &mut impl Rng) -> Chess {
        let mut position = if rng.random_bool(self.settings.chess960_share) {
            chess960::start(rng.random_range(0..ARRANGEMENTS), rng.random_range(0..ARRANGEMENTS))
        } else {
            self.book.choose(rng).cloned().unwrap_or_default()
        };
        // With a fixed number, the same side would always get to punish the last random move.
        for _ in 0..self.settings.random_plies + rng.random_range(0..=1) {
            if let Some(&chess_move) = position.legal_moves().choose(rng) {
                position.play_unchecked(chess_move);
            }
        }
        position
    }
}
