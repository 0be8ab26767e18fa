//! One position on all threads, with a live table of its lines.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Arguments, Output};
use crate::chess::Game;
use crate::cli::terminal;
use crate::engine::{self, Engine, Event};
use crate::notation;
use crate::review::{self, AnalysisTask, Item, PositionResult};
use crate::search::Limits;

const DEFAULT_DEPTH: u32 = 22;
const DEFAULT_HASH: usize = 256;
/// As many as fit a terminal's line.
const LIVE_PLIES: usize = 10;

/// `game` is the task's position with its history. An interrupt ends the search as a limit would.
pub fn analyse(
    arguments: &Arguments,
    task: AnalysisTask,
    game: &Game,
    mut engine: Engine,
    output: &Output,
) -> Result<()> {
    let (control, position, variant) = (terminal::interruptible()?, game.position(), task.variant);
    let search_moves =
        notation::parse_alternatives(position, &arguments.searchmoves.join(" ")).context("--searchmoves")?;
    let limits = Limits { search_moves, ..arguments.limits(DEFAULT_DEPTH) };
    // The caller has already warned of limited strength.
    let shown = engine.limit_on_analysis().into_iter().collect();
    let mut messages = Messages { shows_notices: arguments.checkpoint.is_some(), shown };
    configure(arguments, &mut engine)?.into_iter().for_each(|event| messages.show(event));
    task.warnings.iter().for_each(terminal::warn);
    output.write(|writer| {
        let style = ProgressStyle::with_template("{spinner} {elapsed_precise} {msg}")?;
        let live = ProgressBar::new_spinner().with_style(style);
        live.enable_steady_tick(Duration::from_millis(250));
        let report = engine.search(game, &limits, &control, |event| match event {
            Event::Lines(report) => {
                let result = PositionResult::new(position, variant, &report);
                live.set_message(review::lines_table(position, &result, LIVE_PLIES));
            }
            Event::Notice(_) | Event::Warning(_) => live.suspend(|| messages.show(event)),
            _ => {}
        });
        live.finish_and_clear();
        if arguments.checkpoint.is_some() {
            // An autosave may have outlasted the search.
            engine.end_game().into_iter().for_each(|event| messages.show(event));
            match engine.set_option("Save Hash", "") {
                Ok(events) => events.into_iter().for_each(|event| messages.show(event)),
                Err(error) => terminal::warn(error),
            }
        }
        Ok(writer.write(&Item::Task(task.into()), &[PositionResult::new(position, variant, &report)])?)
    })
}

/// Prints the engine's warnings and, with a checkpoint, its notices, which name the backups that saves make.
struct Messages {
    shows_notices: bool,
    /// Every autosave gives the same notice, so each is printed once.
    shown: HashSet<String>,
}

impl Messages {
    fn show(&mut self, event: Event) {
        match event {
            Event::Notice(text) if self.shows_notices && self.shown.insert(text.clone()) => {
                terminal::inform(text);
            }
            _ => terminal::show_warning(event),
        }
    }
}

/// The checkpoint is a hash file. Without `--hash` its size is kept, so that it loses no entries. Returns the
/// notices and warnings of opening it.
fn configure(arguments: &Arguments, engine: &mut Engine) -> Result<Vec<Event>> {
    let is_saved = |path: &&Path| path.metadata().is_ok_and(|file| file.len() > 0);
    let saved = arguments.checkpoint.as_deref().filter(is_saved);
    let hash = saved.map_or(Ok(DEFAULT_HASH), engine::saved_table_megabytes)?;
    arguments.configure(engine, arguments.threads(), hash)?;
    let Some(path) = &arguments.checkpoint else { return Ok(Vec::new()) };
    engine.set_option("HashFile", path.to_str().context("--checkpoint is not UTF-8")?)?;
    engine.set_option("Autosave Minutes", "1")?;
    // Saving first shows now, and not after the work, whether the file can be written.
    Ok(engine.set_option(if saved.is_some() { "Load Hash" } else { "Save Hash" }, "")?)
}
