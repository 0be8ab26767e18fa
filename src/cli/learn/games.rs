//! `rookery learn games`.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};

use crate::chess::{Color, Game};
use crate::cli::engine_flags::{EngineFlags, defaults};
use crate::cli::game_files::GameFiles;
use crate::cli::terminal;
use crate::engine::DEFAULT_HASH;
use crate::learning::experience::{self, ExperienceEntry};
use crate::notation;
use crate::notation::games::{self, Variations};
use crate::platform;

const LOCK_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Args)]
#[command(mut_args = defaults("1", "16"))]
pub struct Arguments {
    #[command(flatten)]
    files: GameFiles,
    /// The file to create or add to
    #[arg(long, value_name = "FILE")]
    experience: PathBuf,
    /// Learn only for players with this in their names [default: for whoever did not win]
    #[arg(long, value_name = "NAME", default_value = "", hide_default_value = true)]
    player: String,
    /// Nodes for each search
    #[arg(long, default_value_t = 100_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (control, mut engine) = (terminal::interruptible()?, arguments.engine.engine(1, DEFAULT_HASH)?);
    let name = arguments.experience.display();
    let left_alone = || format!("{name} is left alone");
    let add = |entries: &[ExperienceEntry]| {
        experience::add(&arguments.experience, entries, LOCK_TIMEOUT).with_context(left_alone)
    };
    let stored = platform::check_writable(&arguments.experience)
        .and_then(|()| experience::read(&arguments.experience));
    let (mut known, mut learnt, mut failure) = (stored.with_context(left_alone)?.len(), 0, None);
    let (player, mut has_played) = (arguments.player.to_lowercase(), false);
    let games = arguments.files.read(Variations::Skip, |game| {
        let mut entries = Vec::new();
        for (side, own) in [shakmaty::Color::White, shakmaty::Color::Black].into_iter().zip(Color::ALL) {
            let is_learner = game.player(side).to_lowercase().contains(&player);
            has_played |= is_learner;
            if is_learner && game.outcome.winner() != Some(side) {
                entries.extend(
                    main_line(game)
                        .iter()
                        .flat_map(|game| engine.lessons(game, own, arguments.nodes, &control)),
                );
            }
        }
        if control.is_stopped() {
            return ControlFlow::Break(());
        } else if !entries.is_empty() {
            match add(&entries) {
                Ok(all) => (known, learnt) = (all.len(), learnt + entries.len()),
                Err(error) => failure = Some(error),
            }
        }
        if failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    failure.map_or(Ok(()), Err)?;
    ensure!(has_played, "there is no game of {:?}", arguments.player);
    terminal::print(format_args!("{learnt} lessons from {games} games; {name} has {known} positions"))?;
    ensure!(!control.is_stopped(), "interrupted; the lessons so far are saved");
    Ok(())
}

fn main_line(record: &games::ReplayedGame) -> Option<Game> {
    let mut game = Game::new(record.start.clone());
    for chess_move in record.moves() {
        game.play(notation::from_shakmaty_move(game.position(), chess_move)?).ok()?;
    }
    Some(game)
}
