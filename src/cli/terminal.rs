//! What the long-running subcommands share: Ctrl-C, progress and warnings.

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

use crate::engine::Event;
use crate::notation::games::{self, Game, Variations};
use crate::search::Control;

/// A control that Ctrl-C stops.
pub fn interruptible() -> Result<Control> {
    let control = Control::new();
    let interrupt = control.clone();
    ctrlc::set_handler(move || interrupt.stop())?;
    Ok(control)
}

/// Shown on a terminal only, and cleared when it is dropped.
pub fn progress_bar(length: u64, unit: &str) -> Result<ProgressBar> {
    let template = format!("{{bar:12}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left  {{wide_msg}}");
    Ok(ProgressBar::new(length).with_style(ProgressStyle::with_template(&template)?))
}

pub fn warn(cause: impl Display) {
    // With standard error gone there is nowhere left to complain.
    let _ = writeln!(io::stderr(), "warning: {cause}");
}

/// Prints a warning event, and ignores every other kind.
pub fn show_warning(event: Event) {
    if let Event::Warning(cause) = event {
        warn(cause);
    }
}

/// Calls `on_game` for each valid game of `files` until it breaks, and warns of invalid games. Returns the
/// number of games passed on.
pub fn read_games(
    files: &[PathBuf],
    variations: Variations,
    mut on_game: impl FnMut(&Game) -> ControlFlow<()>,
) -> Result<u64> {
    let counter =
        ProgressBar::new_spinner().with_style(ProgressStyle::with_template("{spinner} {human_pos} games")?);
    let mut flow = ControlFlow::Continue(());
    for path in files {
        if flow.is_continue() {
            games::read_file(path, variations, |game| {
                match game {
                    Ok(game) => flow = on_game(game).map_continue(|()| counter.inc(1)),
                    Err(warning) => counter.suspend(|| warn(format_args!("{warning}; the game is left out"))),
                }
                flow
            })?;
        }
    }
    Ok(counter.position())
}
