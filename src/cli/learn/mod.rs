//! `rookery learn`.

mod games;
mod weights;

use anyhow::Result;
use clap::Subcommand;

#[derive(Subcommand)]
pub enum Command {
    /// Add the lessons of lost games to an experience file
    Games(games::Arguments),
    /// Play games, and learn the classical evaluation's weights from them by TD-Leaf
    Weights(weights::Arguments),
}

pub fn run(command: &Command) -> Result<()> {
    match command {
        Command::Games(arguments) => games::run(arguments),
        Command::Weights(arguments) => weights::run(arguments),
    }
}
