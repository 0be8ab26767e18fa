//! `style`: what the players of a PGN file do in their games.

mod traits;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use rookery::internal::cli::terminal;
use rookery::internal::client::StopFlag;
use rookery::internal::notation::games::{self, Variations};
use shakmaty::{Chess, Color, Move};

use self::traits::{COLUMNS, Figures};
use crate::stats::Estimate;
use crate::table::Table;

#[derive(Args)]
pub struct Options {
    /// PGN files
    #[arg(required = true)]
    files: Vec<PathBuf>,
}

/// One player's figures, game by game.
#[derive(Clone, Default)]
pub struct Profile(Vec<Figures>);

impl Profile {
    pub fn headings() -> impl Iterator<Item = &'static str> {
        COLUMNS.iter().map(|&(heading, _)| heading)
    }

    pub fn add_game(&mut self, start: &Chess, moves: &[Move], side: Color) {
        self.0.push(traits::measure(start, moves, side));
    }

    /// The means, under [`Self::headings`].
    pub fn cells(&self) -> impl Iterator<Item = String> {
        COLUMNS.iter().enumerate().map(|(column, &(_, digits))| {
            format!("{:.digits$}", Estimate::mean_of(self.0.iter().map(|figures| figures[column])))
        })
    }
}

pub fn run(options: &Options, stop: &StopFlag) -> Result<()> {
    let mut profiles = BTreeMap::<String, Profile>::new();
    for path in &options.files {
        games::read_file(path, Variations::Skip, |game| {
            match game {
                Ok(game) => {
                    let (moves, start) =
                        (Vec::from_iter(game.moves()), game.steps.first().map(|step| &step.before));
                    for (side, start) in Color::ALL.into_iter().zip(start.into_iter().cycle()) {
                        let name = Some(game.player(side).replace(char::is_control, " "))
                            .filter(|name| !name.is_empty());
                        profiles.entry(name.unwrap_or("?".into())).or_default().add_game(start, &moves, side);
                    }
                }
                Err(warning) => terminal::inform(format_args!("warning: {warning}")),
            }
            if stop.is_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
    }
    let mut table = Table::new(["Player", "Games"].into_iter().chain(Profile::headings()));
    for (name, profile) in profiles {
        table.add_row([name, profile.0.len().to_string()].into_iter().chain(profile.cells()));
    }
    Ok(terminal::print(table)?)
}
