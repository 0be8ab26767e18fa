//! One position on all threads, with a live table of its lines.

use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Arguments, with_output};
use crate::analysis::{self, Finding, Item, Study};
use crate::chess::Game;
use crate::cli::terminal;
use crate::engine::{Engine, Event};
use crate::search::Control;

const DEFAULT_DEPTH: u32 = 22;
const DEFAULT_HASH: u32 = 256;
/// As many as fit a terminal's line.
const LIVE_PLIES: usize = 10;

/// An interrupt ends the search as a limit would.
pub fn analyse(arguments: &Arguments, study: Study, mut engine: Engine, control: &Control) -> Result<()> {
    arguments.configure(&mut engine, arguments.threads(), DEFAULT_HASH)?;
    if let Some(path) = &arguments.checkpoint {
        engine.set_option("HashFile", path.to_str().context("--checkpoint is not UTF-8")?)?;
        engine.set_option("Autosave Minutes", "1")?;
        // Saving first shows now, and not after the work, whether the file can be written.
        let is_saved = path.metadata().is_ok_and(|file| file.len() > 0);
        engine.set_option(if is_saved { "Load Hash" } else { "Save Hash" }, "")?;
    }
    with_output(arguments, |output| {
        let (position, variant) = (study.start.clone(), study.variant);
        let live = ProgressBar::new_spinner()
            .with_style(ProgressStyle::with_template("{spinner} {elapsed_precise} {msg}")?);
        live.enable_steady_tick(Duration::from_millis(250));
        let report =
            engine.search(&Game::new(position.clone()), &arguments.limits(DEFAULT_DEPTH), control, |event| {
                match event {
                    Event::Lines(report) => live.set_message(analysis::lines_table(
                        &position,
                        &Finding::new(&position, variant, &report),
                        LIVE_PLIES,
                    )),
                    Event::Warning(cause) => live.suspend(|| terminal::warn(cause)),
                    _ => {}
                }
            });
        live.finish_and_clear();
        if arguments.checkpoint.is_some()
            && let Err(error) = engine.set_option("Save Hash", "")
        {
            terminal::warn(error);
        }
        Ok(arguments.format().write(
            &Item::Study(study.into()),
            &[Finding::new(&position, variant, &report)],
            output,
        )?)
    })
}
