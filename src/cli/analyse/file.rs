//! Files of games or positions, with one position on each thread.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::arguments::Arguments;
use super::position;
use crate::chess::Variant;
use crate::cli::destination::{Destination, is_pipe};
use crate::cli::{Progress, terminal};
use crate::engine::Engine;
use crate::review::{Checkpoint, DEFAULT_DEPTH, Ending, EnginePool, Input, InputFile, Item, Replay};

/// What the items of a run come to.
#[derive(Default)]
struct Totals {
    positions: u64,
    broken: u64,
    has_player: bool,
}

impl Totals {
    fn add(&mut self, item: &Item) {
        self.positions += item.task().map_or(0, |task| task.searched_nodes as u64);
        self.broken += u64::from(item.has_fault());
        self.has_player |= item.task().is_some_and(|task| task.player.is_some());
    }

    /// A shard may rightly have no game of the player.
    fn check_player(&self, arguments: &Arguments) -> Result<()> {
        match arguments.review().player {
            Some(name) if !self.has_player && arguments.shard.is_whole() => {
                bail!("there is no game of {name:?}")
            }
            _ => Ok(()),
        }
    }
}

pub fn analyse(arguments: &Arguments, engine: Engine, output: Destination) -> Result<()> {
    check_files(arguments)?;
    let mut input = open(arguments, engine.variant());
    input.is_in_place = output.is_in_place;
    let first: Vec<_> = input.by_ref().take(2).collect::<io::Result<_>>()?;
    let first = match <[Item; 1]>::try_from(first) {
        Ok([Item::Task(task)])
            if task.nodes.len() == 1 && arguments.shard.has(1) && arguments.review().player.is_none() =>
        {
            let game = task.game_at(0);
            return position::analyse(arguments, *task, &game, engine, output);
        }
        Ok(only) => only.into(),
        Err(first) => first,
    };
    let totals = analyse_items(
        arguments,
        in_shard(arguments, first.into_iter().map(Ok).chain(input)),
        engine,
        output,
    )?;
    totals.check_player(arguments)?;
    ensure!(totals.broken == 0, "games or positions that could not be analysed in full: {}", totals.broken);
    Ok(())
}

fn analyse_items(
    arguments: &Arguments,
    items: impl Iterator<Item = io::Result<Item>> + Send,
    engine: Engine,
    output: Destination,
) -> Result<Totals> {
    let progress = progress(arguments, engine.variant())?;
    let checkpoint =
        arguments.checkpoint.as_ref().map(|path| open_checkpoint(path, arguments, &engine)).transpose()?;
    let warn = |cause: String| progress.warn(cause);
    let (limits, control) = (&arguments.limits(DEFAULT_DEPTH), &terminal::interruptible()?);
    let pool = EnginePool {
        engines: engines(arguments, engine)?,
        limits,
        schedule: arguments.schedule(),
        control,
        on_warning: &warn,
        on_progress: &|| progress.advance(1),
    };

    let (mut totals, replaces_file) = (Totals::default(), output.replaces_file());
    output.write(|writer| {
        let ending = pool.analyse(items, checkpoint, |item, results| {
            totals.add(item);
            item.warnings().iter().cloned().for_each(warn);
            progress.suspend(|| writer.write(item, results))
        })?;
        match (ending, &arguments.checkpoint) {
            (Ending::Complete, _) => {}
            (Ending::Interrupted, Some(_)) => bail!("interrupted; the same command goes on from here"),
            (Ending::Interrupted, None) => bail!("interrupted; --checkpoint would let a run go on"),
        }
        ensure!(totals.positions > 0 || !replaces_file, "nothing was analysed");
        if arguments.review().exercises && writer.exercises == 0 {
            warn("there are no exercises: no mistake had one clearly best move".into());
        }
        if let Some(report) = writer.separate_player_report() {
            progress.suspend(|| terminal::inform(report.trim_end()));
        }
        Ok(Ending::Complete)
    })?;
    Ok(totals)
}

/// Fails before any work if a file is missing or is not text. Pipes can be opened only once.
fn check_files(arguments: &Arguments) -> Result<()> {
    for path in arguments.files.iter().filter(|path| !is_pipe(path)) {
        InputFile::open(path, arguments.encoding.encoding)?;
    }
    Ok(())
}

fn open(arguments: &Arguments, variant: Variant) -> Input {
    Input::new(arguments.files.clone(), arguments.encoding.encoding, variant, arguments.review())
}

fn in_shard(
    arguments: &Arguments,
    items: impl Iterator<Item = io::Result<Item>> + Send,
) -> impl Iterator<Item = io::Result<Item>> + Send {
    items.filter(|item| item.as_ref().ok().is_none_or(|item| arguments.shard.has(item.number())))
}

/// Where the files can be read twice, a first pass counts the positions and finds a mistyped `--player`.
fn progress(arguments: &Arguments, variant: Variant) -> Result<Progress> {
    let counter = Progress::counter("positions");
    let needs_total = counter.is_live() || arguments.review().player.is_some();
    if !needs_total || arguments.files.iter().any(|path| is_pipe(path)) {
        return Ok(counter);
    }
    let mut totals = Totals::default();
    in_shard(arguments, open(arguments, variant)).map_while(Result::ok).for_each(|item| totals.add(&item));
    totals.check_player(arguments)?;
    Ok(Progress::new(totals.positions, "positions"))
}

fn open_checkpoint(path: &Path, arguments: &Arguments, engine: &Engine) -> Result<(Checkpoint, Replay)> {
    let name = path.display();
    let settings =
        (&*arguments.settings(&arguments.engine.options.settings), arguments.settings_checksum(engine));
    let (checkpoint, replay) = Checkpoint::open(path, settings, engine.evaluation_id().checkpoint_stamp())
        .with_context(|| name.to_string())?;
    if checkpoint.began_with_other_evaluation {
        terminal::warn(format!(
            "{name} was begun with another network, style or tablebases; delete it to analyse its positions again"
        ));
    }
    if let Some(line) = checkpoint.damaged_line {
        terminal::warn(format!(
            "{name}: line {line} is damaged, so the positions from there on are searched again"
        ));
    }
    Ok((checkpoint, replay))
}

fn engines(arguments: &Arguments, first: Engine) -> Result<Vec<Engine>> {
    let mut engines = arguments.engine.workers(first)?;
    for engine in &mut engines {
        arguments.multipv.map(|lines| engine.set_multi_pv(lines)).transpose()?;
    }
    Ok(engines)
}
