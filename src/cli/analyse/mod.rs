//! `rookery analyse`.

mod arguments;
mod file;
mod position;

pub use arguments::Arguments;

use std::fs::File;
use std::io::{self, BufWriter, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::terminal;
use crate::analysis::Study;
use crate::engine::Engine;
use crate::platform::{self, is_same_file};

pub fn run(arguments: &Arguments) -> Result<()> {
    let control = terminal::interruptible()?;
    let files = arguments.output.as_ref().zip(arguments.checkpoint.as_ref());
    ensure!(
        !files.is_some_and(|(output, checkpoint)| is_same_file(output, checkpoint)),
        "--output and --checkpoint are the same file"
    );
    if let Some(output) = arguments
        .output
        .as_ref()
        .filter(|output| !arguments.file.as_ref().is_some_and(|input| is_same_file(input, output)))
    {
        ensure!(
            !is_users_own(output),
            "{} is not an earlier analysis, so it is not overwritten",
            output.display()
        );
    }
    let mut engine = Engine::new()?;
    arguments.options.apply(&mut engine)?;
    engine.limit_on_analysis().into_iter().for_each(terminal::warn);
    match &arguments.file {
        Some(path) => file::analyse(arguments, path, engine, &control),
        None => {
            let study =
                Study::of_position(1, arguments.position.read(engine.variant())?, engine.variant(), None);
            position::analyse(arguments, study, engine, &control)
        }
    }
}

/// Games, positions, a book or a saved table: what a forgotten argument would otherwise cost.
fn is_users_own(path: &Path) -> bool {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(1 << 16).read_to_end(&mut start));
    }
    let is_source = path
        .extension()
        .is_some_and(|found| ["pgn", "epd", "fen"].iter().any(|kind| found.eq_ignore_ascii_case(kind)));
    // Lichess's exports have evaluations too, but none with a depth.
    let text = String::from_utf8_lossy(&start);
    let has_depth =
        |comment: &str| comment.split(']').next().is_some_and(|evaluation| evaluation.contains(','));
    start.contains(&0) || (is_source && !start.is_empty() && !text.split("[%eval").skip(1).any(has_depth))
}

/// Lets `write` fill the output. A file is put in place only if that succeeds.
fn with_output(arguments: &Arguments, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let format = arguments.format();
    let write_all = |output: &mut dyn Write| {
        let mut output = BufWriter::new(output);
        output.write_all(format.opening().as_bytes())?;
        write(&mut output)?;
        output.write_all(format.closing().as_bytes())?;
        anyhow::Ok(output.flush()?)
    };
    let Some(path) = &arguments.output else { return write_all(&mut io::stdout()) };
    platform::replace_file(path, |file| {
        write_all(file).map_err(|error| io::Error::other(format!("{error:#}")))
    })
    .with_context(|| format!("{} was not written", path.display()))
}
