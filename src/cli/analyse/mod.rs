//! `rookery analyse`.

mod arguments;
mod file;
mod output;
mod position;

pub use arguments::Arguments;

use anyhow::{Context, Result};

use self::output::Destination;
use super::terminal;
use crate::chess::Game;
use crate::notation;
use crate::review::AnalysisTask;

pub fn run(arguments: &Arguments) -> Result<()> {
    let engine = arguments.engine.engine_with_options()?;
    let output = Destination::claim(arguments, &engine)?;
    engine.limit_on_analysis().into_iter().for_each(terminal::warn);
    if !arguments.files.is_empty() {
        return file::analyse(arguments, engine, output);
    }
    let mut game = Game::new(arguments.position.read(engine.variant())?);
    for mv in notation::parse_moves(game.position(), &arguments.moves.join(" ")).context("--moves")? {
        game.play(mv)?;
    }
    let task = AnalysisTask::of_position(1, game.position().clone(), engine.variant());
    position::analyse(arguments, task, &game, engine, output)?;
    if has_unread_input() {
        terminal::warn("standard input was not read; to analyse its games or positions, give - as the file");
    }
    Ok(())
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
