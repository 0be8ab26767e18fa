//! `rookery play`: a game in the terminal.

mod board;
mod game_loop;
mod keyboard;
mod move_input;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use clap::{Args, ValueEnum};
use shakmaty::{ByColor, Color};

use self::game_loop::GameLoop;
use self::keyboard::Keyboard;
use super::arguments::{StartingPosition, parse_duration};
use super::engine_flags::{EngineFlags, defaults};
use super::terminal;
use crate::client::scoresheet::{ClockSetting, Scoresheet};
use crate::engine::{DEFAULT_HASH, Engine};
use crate::notation::words::is_same_name;
use crate::notation::{self, pgn};
use crate::personality::built_in;

#[derive(Args)]
#[command(mut_args = defaults("1", "16"))]
pub struct Arguments {
    /// A built-in personality, or a personality file; `list` describes the built-in ones
    #[arg(long, value_name = "NAME")]
    personality: Option<String>,
    /// The engine's strength, from 600 to 2800 [default: the personality's, or full strength]
    #[arg(long)]
    elo: Option<u32>,
    /// Your side; none lets the engine play itself
    #[arg(long, alias = "color", default_value = "white", ignore_case = true)]
    colour: Side,
    /// Minutes for each side, and seconds added after each move [default: no clock]
    #[arg(long, value_name = "5+3")]
    clock: Option<ClockSetting>,
    /// The most that the engine thinks about a move when there is no clock: seconds, or such as 2min
    #[arg(long, default_value = "1", value_parser = parse_duration, conflicts_with = "clock")]
    time: Duration,
    /// Add the game to this file [default: print it]
    #[arg(long, value_name = "FILE")]
    pgn: Option<PathBuf>,
    #[command(flatten)]
    position: StartingPosition,
    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    White,
    Black,
    None,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    if arguments.personality.as_ref().is_some_and(|name| is_same_name(name, "list")) {
        return Ok(io::stdout().write_all(personalities().as_bytes())?);
    }
    let (engine, name) = opponent(arguments)?;
    let start = notation::to_shakmaty(&arguments.position.read(engine.variant())?);
    let start = start.context("--fen: a game cannot be played from this position")?;
    // Check now that the file is writable, rather than after the game.
    arguments.pgn.as_deref().map(|path| pgn::append(path, "")).transpose()?;

    let human = match arguments.colour {
        Side::White => Some(Color::White),
        Side::Black => Some(Color::Black),
        Side::None => None,
    };
    let names = ByColor::new_with(|side| if Some(side) == human { "Player".into() } else { name.clone() });
    let sheet = Scoresheet::new(start, names, arguments.clock);
    let mut game_loop = GameLoop::new(sheet, engine, human, arguments.time, Keyboard::listen()?);
    let played = game_loop.play();
    keep(&game_loop.sheet, arguments.pgn.as_deref()).and(played)?;
    game_loop.engine.end_game().into_iter().for_each(terminal::show_warning);
    Ok(())
}

fn personalities() -> String {
    let row = |one: &built_in::BuiltIn| format!("{:<8} {:<11} {}\n", one.folder, one.name, one.description());
    built_in::ALL.iter().map(row).collect()
}

/// The engine, and its name on the scoresheet.
fn opponent(arguments: &Arguments) -> Result<(Engine, String)> {
    let (mut engine, mut name) = (Engine::new()?, "Rookery".to_owned());
    engine.load_preferences().into_iter().for_each(terminal::warn);
    engine.suggest("OwnBook", "true")?;
    if arguments.engine.options.sets("UCI_Elo") {
        engine.suggest("UCI_LimitStrength", "true")?;
    }
    if let Some(wanted) = &arguments.personality {
        let (option, title) = match built_in::NAMES.iter().find(|known| is_same_name(known, wanted)) {
            Some(known) => ("Personality", (*known).into()),
            None if Path::new(wanted).exists() => {
                ("PersonalityFile", Path::new(wanted).file_stem().unwrap_or_default().to_string_lossy())
            }
            None => bail!(
                "there is no personality or file {wanted:?}; --personality list shows the built-in ones"
            ),
        };
        engine.set_option(option, wanted)?.into_iter().for_each(terminal::show_warning);
        name += &format!(" {title}");
    }
    arguments.engine.options.apply(&mut engine)?;
    arguments.engine.size(&mut engine, 1, DEFAULT_HASH)?;
    if let Some(elo) = arguments.elo {
        engine.insist_on_elo(elo).context("--elo")?;
        name += &format!(" ({elo})");
    }
    Ok((engine, name))
}

/// Saves the game, or prints it if there is no file or the file fails.
fn keep(sheet: &Scoresheet, path: Option<&Path>) -> Result<()> {
    let Some(game) = sheet.to_pgn() else { return Ok(()) };
    let saved = path.map(|path| pgn::append(path, &game).map(|()| path)).transpose();
    match &saved {
        Ok(Some(path)) => writeln!(io::stdout(), "The game is saved in {}.", path.display())?,
        _ => write!(io::stdout(), "\n{game}")?,
    }
    Ok(saved.map(drop)?)
}
