//! `rookery analyse`.

mod arguments;
mod file;
mod position;

pub use arguments::Arguments;

use anyhow::{Context, Result, ensure};

use super::destination::{Destination, Job};
use super::terminal;
use crate::chess::Game;
use crate::engine::Engine;
use crate::notation;
use crate::platform::{self, is_same_file};
use crate::review::ReviewTask;

pub fn run(arguments: &Arguments) -> Result<()> {
    let engine = arguments.engine.engine_with_options()?;
    let output = claim_output(arguments, &engine)?;
    engine.limit_on_analysis().into_iter().for_each(terminal::warn);
    if !arguments.files.is_empty() {
        return file::analyse(arguments, engine, output);
    }
    let mut game = Game::new(arguments.position.read(engine.variant())?);
    for mv in notation::parse_moves(game.position(), &arguments.moves.join(" ")).context("--moves")? {
        game.play(mv)?;
    }
    let task = ReviewTask::of_position(1, game.position().clone(), engine.variant());
    position::analyse(arguments, task, &game, engine, output)?;
    if has_unread_input() {
        terminal::warn("standard input was not read; to analyse its games or positions, give - as the file");
    }
    Ok(())
}

fn claim_output<'a>(arguments: &'a Arguments, engine: &Engine) -> Result<Destination<'a>> {
    let Arguments { files, encoding, position, moves, searchmoves, output, checkpoint, .. } = arguments;
    let is_checkpoint =
        output.path.as_ref().zip(checkpoint.as_ref()).is_some_and(|(path, other)| is_same_file(path, other));
    ensure!(!is_checkpoint, "--output and --checkpoint are the same file");
    let options = arguments.review();
    let subject = format!("{:?} {moves:?} {searchmoves:?} {:?}", position.fen, options.player);
    let job = Job {
        files,
        other_files: &[],
        encoding,
        settings: platform::crc32(arguments.settings_checksum(engine), subject.as_bytes())?,
        is_partial: !arguments.shard.is_whole() || options.exercises,
        options,
    };
    Destination::claim(output, &job)
}

/// Whether a pipe or a file waits on standard input. It is not read unasked, because a script's may never end.
#[cfg(unix)]
fn has_unread_input() -> bool {
    use std::io::IsTerminal;
    let input = std::io::stdin();
    !input.is_terminal() && rustix::io::ioctl_fionread(&input).is_ok_and(|bytes| bytes > 0)
}

#[cfg(not(unix))]
fn has_unread_input() -> bool {
    !std::io::IsTerminal::is_terminal(&std::io::stdin())
}
