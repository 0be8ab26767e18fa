//! A file of games or positions, with one position on each thread.

use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use super::{Arguments, is_same_file, position, with_output};
use crate::analysis::{Crew, Ending, Format, Input, Item, Journal, Replay};
use crate::chess::Variant;
use crate::cli::terminal;
use crate::engine::Engine;
use crate::search::Control;

const DEFAULT_DEPTH: u32 = 14;
const DEFAULT_HASH: u32 = 16;

pub fn analyse(arguments: &Arguments, path: &Path, engine: Engine, control: &Control) -> Result<()> {
    let (name, variant) = (path.display(), engine.variant());
    let mut all = read(path, variant)?;
    if arguments.output.as_ref().is_some_and(|output| is_same_file(output, path)) {
        let keeps_all = arguments.format() == Format::Pgn
            && arguments.shard.is_whole()
            && Input::open(path, variant)?.is_pgn;
        ensure!(keeps_all, "--output would replace {name} by less than it holds");
    }
    let first: Vec<_> = all.by_ref().take(2).collect::<io::Result<_>>()?;
    ensure!(
        first.len() > 1 || !matches!(first[..], [] | [Item::Text(_)]),
        "{name}: the file holds no games or positions"
    );
    let first = match <[Item; 1]>::try_from(first) {
        Ok([Item::Study(study)]) if study.moves.is_empty() && arguments.shard.has(1) => {
            return position::analyse(arguments, *study, engine, control);
        }
        Ok(only) => only.into(),
        Err(first) => first,
    };
    let in_shard =
        |item: &io::Result<Item>| item.as_ref().ok().is_none_or(|item| arguments.shard.has(item.number()));
    let items = first.into_iter().map(Ok).chain(all).filter(in_shard);

    let checkpoint =
        arguments.checkpoint.as_ref().map(|path| open_checkpoint(path, arguments, &engine)).transpose()?;
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template(
        "{wide_bar} {human_pos}/{human_len} positions, {eta} left",
    )?);
    // Counting takes a pass of its own, which a pipe does not allow.
    if !bar.is_hidden() && path.is_file() {
        bar.set_length(
            read(path, variant)?.filter(in_shard).map_while(Result::ok).map(|item| item.positions()).sum(),
        );
    }
    let warn = |cause: String| bar.suspend(|| terminal::warn(cause));
    let (limits, engines) = (&arguments.limits(DEFAULT_DEPTH), engines(arguments, engine)?);
    let crew = Crew { engines, limits, control, on_warning: &warn, on_progress: &|| bar.inc(1) };

    let mut broken = 0;
    let written = with_output(arguments, |output| {
        let ending = crew.analyse(items, checkpoint, |item, findings| {
            if let Item::Broken { message, .. } = item {
                broken += 1;
                warn(format!("{name}: {message}"));
            }
            bar.suspend(|| arguments.format().write(item, findings, output).and_then(|()| output.flush()))
        })?;
        match (ending, &arguments.checkpoint) {
            (Ending::Complete, _) => Ok(()),
            (Ending::Interrupted, Some(_)) => bail!("interrupted; the same command goes on from here"),
            (Ending::Interrupted, None) => bail!("interrupted; --checkpoint would let a run go on"),
        }
    });
    bar.finish_and_clear();
    written?;
    ensure!(broken == 0, "{name}: games or positions that could not be analysed: {broken}");
    Ok(())
}

fn open_checkpoint(path: &Path, arguments: &Arguments, engine: &Engine) -> Result<(Journal, Replay)> {
    let name = path.display();
    let (journal, replay) =
        Journal::open(path, &arguments.signature(), engine.signature()).with_context(|| name.to_string())?;
    if journal.began_with_other_evaluation {
        terminal::warn(format!(
            "{name} was begun with another network, style or tablebases; delete it to analyse its positions again"
        ));
    }
    Ok((journal, replay))
}

fn read(path: &Path, variant: Variant) -> Result<impl Iterator<Item = io::Result<Item>> + Send> {
    let named = move |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
    let mut input = Input::open(path, variant).map_err(named)?;
    Ok(std::iter::from_fn(move || input.next_item().map_err(named).transpose()))
}

fn engines(arguments: &Arguments, first: Engine) -> Result<Vec<Engine>> {
    let mut engines = vec![first];
    for _ in 1..arguments.threads() {
        let mut engine = Engine::new()?;
        // Any warnings were given for the first.
        arguments.options.set_on(&mut engine)?;
        engines.push(engine);
    }
    engines.iter_mut().try_for_each(|engine| arguments.configure(engine, 1, DEFAULT_HASH))?;
    Ok(engines)
}
