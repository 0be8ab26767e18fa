//! One position on all threads, with a live table of its lines.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result};

use super::arguments::Arguments;
use crate::chess::Game;
use crate::cli::destination::Destination;
use crate::cli::engine_flags::ALL_CORES;
use crate::cli::{Progress, terminal};
use crate::engine::{self, Engine, Event};
use crate::notation;
use crate::review::{self, Ending, Item, PositionResult, ReviewTask};
use crate::search::Limits;

const DEFAULT_DEPTH: u32 = 22;
const DEFAULT_HASH: usize = 256;
/// This many plies fit a terminal's line.
const LIVE_PLIES: usize = 10;

/// `game` is the task's position with its history. An interrupt ends the search as a limit would.
pub fn analyse(
    arguments: &Arguments,
    task: ReviewTask,
    game: &Game,
    mut engine: Engine,
    output: Destination,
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
    let mut saved = Ok(());
    output.write(|writer| {
        let live = Progress::timer();
        let report = engine.search(game, &limits, &control, |event| match event {
            Event::Lines(report) => {
                let result = PositionResult::new(position, variant, &report);
                live.set_status(review::lines_table(position, &result, LIVE_PLIES));
            }
            Event::Notice(_) | Event::Warning(_) => live.suspend(|| messages.show(event)),
            _ => {}
        });
        drop(live);
        if arguments.checkpoint.is_some() {
            // An autosave may have outlasted the search.
            engine.end_game().into_iter().for_each(|event| messages.show(event));
            saved =
                engine.save_hash().map(|events| events.into_iter().for_each(|event| messages.show(event)));
        }
        writer.write(&Item::Task(task.into()), &[PositionResult::new(position, variant, &report)])?;
        // With a checkpoint the search has gone on from the earlier result, so it is at least as deep.
        Ok(if control.is_stopped() && arguments.checkpoint.is_none() {
            Ending::Interrupted
        } else {
            Ending::Complete
        })
    })?;
    saved.context("--checkpoint was not saved")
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
    arguments.engine.size(engine, ALL_CORES, hash)?;
    engine.set_analyse_mode()?;
    arguments.multipv.map(|lines| engine.set_multi_pv(lines)).transpose()?;
    let Some(path) = &arguments.checkpoint else { return Ok(Vec::new()) };
    Ok(engine.keep_analysis_in(path, saved.is_none())?)
}
