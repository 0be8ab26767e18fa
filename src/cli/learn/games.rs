//! `rookery learn games`.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};

use crate::chess::{Color, Game};
use crate::cli::arguments::EngineOptions;
use crate::cli::game_files::GameFiles;
use crate::cli::terminal;
use crate::engine::Engine;
use crate::learning::experience::{self, ExperienceEntry};
use crate::learning::review::{self, PlayedMove, SearchFn};
use crate::notation;
use crate::notation::games::{self, Variations};
use crate::platform;
use crate::search::Request;
use crate::smp::Pool;

const HASH_MEGABYTES: usize = 16;
const LOCK_TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Args)]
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
    options: EngineOptions,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (control, mut pool) = (terminal::interruptible()?, Pool::new(HASH_MEGABYTES)?);
    let mut engine = Engine::new()?;
    arguments.options.apply(&mut engine)?;
    let name = arguments.experience.display();
    let left_alone = || format!("{name} is left alone");
    let add = |entries: &[ExperienceEntry]| {
        experience::add(&arguments.experience, entries, LOCK_TIMEOUT).with_context(left_alone)
    };
    let stored = platform::check_writable(&arguments.experience)
        .and_then(|()| experience::read(&arguments.experience));
    let (mut known, mut learnt, mut failure) = (stored.with_context(left_alone)?.len(), 0, None);
    let search = &mut |side: Color, mut request: Request| {
        request.resources.evaluation = engine.evaluation(side);
        (request.parameters.limits.nodes, request.resources.control) =
            (Some(arguments.nodes), control.clone());
        Some(pool.search(request).best().value).filter(|_| !control.is_stopped())
    };
    let (player, mut has_played) = (arguments.player.to_lowercase(), false);
    let games = arguments.files.read(Variations::Skip, |game| {
        let is_learner = shakmaty::Color::ALL.map(|side| game.player(side).to_lowercase().contains(&player));
        has_played |= is_learner.contains(&true);
        let entries = entries_of_game(game, is_learner, search);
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
    writeln!(io::stdout(), "{learnt} lessons from {games} games; {name} has {known} positions")?;
    ensure!(!control.is_stopped(), "interrupted; the lessons so far are saved");
    Ok(())
}

fn entries_of_game(
    game: &games::Game,
    is_learner: [bool; 2],
    search_for: &mut impl FnMut(Color, Request) -> Option<i32>,
) -> Vec<ExperienceEntry> {
    let mut entries = Vec::new();
    for side in Color::ALL {
        let has_won = game.outcome.winner().is_some_and(|winner| winner.is_white() == (side == Color::White));
        if !has_won && is_learner[side.index()] {
            let search: &mut SearchFn = &mut |request| search_for(side, request);
            entries.extend(
                played_moves(game, side, search)
                    .and_then(|moves| review::entries_from(&moves, search))
                    .unwrap_or_default(),
            );
        }
    }
    entries
}

/// One side's moves, each with its score by a search.
fn played_moves(record: &games::Game, side: Color, search: &mut SearchFn) -> Option<Vec<PlayedMove>> {
    let (mut game, mut moves) = (Game::new(record.start.clone()), Vec::new());
    for chess_move in record.moves() {
        let played = notation::from_shakmaty_move(game.position(), chess_move)?;
        if game.position().turn() == side {
            let mv = PlayedMove { game: game.clone(), played, value: 0 };
            moves.push(PlayedMove { value: review::value_after_move(&mv, search)?, ..mv });
        }
        game.play(played).ok()?;
    }
    Some(moves)
}
