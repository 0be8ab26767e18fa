//! The command line of Rookery's strength laboratory.

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use rookery::internal::cli::terminal;
use rookery::internal::client::StopFlag;
use rookery::internal::platform::build::VERSION;
use rookery_tools::{calibrate, datagen, distil, matches, scaling, spsa, style, suite, tune, wdl};

/// Rookery's strength laboratory
#[derive(Parser)]
#[command(version = VERSION)]
enum Command {
    /// Play games to collect labelled positions for tuning and training
    Datagen(datagen::Options),
    /// Play a match between two engines, or a round robin of several
    Match(matches::Options),
    /// Run engines on an EPD file of tactics or mates
    Suite(suite::Options),
    /// Measure speed and time to depth as threads are added
    Scaling(scaling::Options),
    /// Fit the classical evaluation's weights to labelled positions
    Tune(tune::Options),
    /// Train a network on a stream of positions that a teacher labels
    Distil(distil::Options),
    /// Average the weights of networks that descend from one start
    Average(distil::average::Options),
    /// Tune the search's parameters by playing
    Spsa(spsa::Options),
    /// Fit the model of wins, draws and losses to Rookery's own games
    Wdl(wdl::Options),
    /// Measure the levels of UCI_Elo and fit their calibration, or measure the personalities
    Calibrate(calibrate::Options),
    /// Measure how the players of PGN files play
    Style(style::Options),
}

fn run(command: Command) -> Result<()> {
    let stop = StopFlag::default();
    let raised_by_signal = stop.clone();
    // A fit or a mean has no work to save, so a signal may simply end it.
    if !matches!(command, Command::Wdl(_) | Command::Average(_)) {
        rookery::internal::cli::on_termination(move || raised_by_signal.raise())?;
    }
    match command {
        Command::Datagen(options) => datagen::run(&options, &stop),
        Command::Match(options) => matches::run(&options, &stop),
        Command::Suite(options) => suite::run(&options, &stop),
        Command::Scaling(options) => scaling::run(&options, &stop),
        Command::Tune(options) => tune::run(&options, &stop),
        Command::Distil(options) => distil::run(&options, &stop),
        Command::Average(options) => distil::average::run(&options),
        Command::Spsa(options) => spsa::run(&options, &stop),
        Command::Wdl(options) => wdl::run(&options),
        Command::Calibrate(options) => calibrate::run(&options, &stop),
        Command::Style(options) => style::run(&options, &stop),
    }
}

fn main() -> ExitCode {
    terminal::exit_code(run(Command::parse()))
}
