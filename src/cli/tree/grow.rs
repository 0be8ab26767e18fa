//! `rookery tree grow`.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, ValueEnum, value_parser};

use super::arguments::{DEFAULT_HASH, Format, Location};
use super::show;
use crate::chess::{Color, Game, Position};
use crate::cli::arguments::parse_duration;
use crate::cli::engine_flags::{ALL_CORES, EngineFlags, defaults};
use crate::cli::{Progress, terminal};
use crate::notation::{self, move_name};
use crate::tree::{Growth, GrowthProgress, LOCK_TIMEOUT, Shard, Steering, Tree};
use crate::tree_formats::words;

#[derive(Args)]
#[command(mut_args = defaults("all", "256"))]
pub struct Arguments {
    #[command(flatten)]
    location: Location,
    /// Stop after this time: seconds, or such as 12h
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    /// Stop after this many nodes in all; 0 only steers
    #[arg(long)]
    nodes: Option<u64>,
    /// Make the position the tree's root, as after a move has been played
    #[arg(long)]
    set_root: bool,
    /// Seek one good move for this side, and every defence for the other
    #[arg(long, ignore_case = true)]
    side: Option<Side>,
    /// Give a move no effort and no part in the minimax
    #[arg(long, value_name = "MOVE", num_args = 1..)]
    exclude: Vec<String>,
    /// Search a line from its end backwards until it counts, however bad it looks; repeat it for more
    #[arg(long = "try", value_name = "LINE")]
    tries: Vec<String>,
    /// Analyse what the opponent would do after a pass
    #[arg(long)]
    threat: bool,
    /// Undo the steering of a move or a line, or `threat`; alone, all steering from the position on
    #[arg(long, value_name = "WHAT", num_args = 0..=1, default_missing_value = "all")]
    release: Vec<String>,
    /// Do the Ith of N parts of the work, on a copy that is merged later
    #[arg(long, value_name = "I/N", value_parser = parse_shard)]
    shard: Option<Shard>,
    /// Search each position with this many nodes, so that the tree grows wider and not deeper
    #[arg(long, value_name = "NODES", value_parser = value_parser!(u64).range(100..))]
    search_nodes: Option<u64>,
    /// Write a line of progress for every iteration
    #[arg(long)]
    verbose: bool,
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    White,
    Black,
    Both,
}

fn parse_shard(text: &str) -> Result<Shard, &'static str> {
    crate::cli::arguments::parse_shard(text).map(|(index, count)| Shard { index, count })
}

impl Arguments {
    /// Releases come first, so that one command can replace the steering.
    fn steering(&self, game: &Game) -> Result<Vec<Steering>> {
        let (position, mut steering) = (game.position(), Vec::new());
        ensure!(self.release.is_empty() || self.location.exists(), "--release: there is no tree yet");
        for text in &self.release {
            steering.push(match text.to_ascii_lowercase().as_str() {
                "all" => Steering::ReleaseAll,
                "threat" => Steering::ReleaseThreat,
                _ => Steering::Release(notation::parse_moves(position, text).context("--release")?),
            });
        }
        let excluded =
            notation::parse_alternatives(position, &self.exclude.join(" ")).context("--exclude")?;
        steering.extend(excluded.into_iter().map(Steering::Exclude));
        for text in &self.tries {
            steering.push(Steering::Try(notation::parse_moves(position, text).context("--try")?));
        }
        steering.extend(self.threat.then_some(Steering::Threat));
        steering.extend(self.side.map(|side| match side {
            Side::White => Steering::Side(Some(Color::White)),
            Side::Black => Steering::Side(Some(Color::Black)),
            Side::Both => Steering::Side(None),
        }));
        steering.iter().try_for_each(|step| step.check(game))?;
        Ok(steering)
    }
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (control, game) = (terminal::interruptible()?, arguments.location.game()?);
    let (steering, mut engine) =
        (arguments.steering(&game)?, arguments.engine.engine(ALL_CORES, DEFAULT_HASH)?);
    let mut tree = Tree::open_or_create(&arguments.location.file)?;
    tree.limit_waiting(arguments.time.unwrap_or(LOCK_TIMEOUT).min(LOCK_TIMEOUT), &control);
    tree.steer(&game, &steering)?;
    if arguments.set_root {
        tree.set_root(&game)?;
    }
    let Arguments { nodes, time, search_nodes, shard, .. } = *arguments;
    if nodes != Some(0)
        && let Some(warning) = engine.warn_of_other_evaluation(&mut tree)
    {
        terminal::show_warning(warning);
    }
    let (growth, progress) = (Growth { nodes, time, search_nodes, shard }, Progress::timer());
    let total = engine.grow_tree(&mut tree, &game, &growth, &control, |so_far| {
        let (status, in_hand) = (status(game.position(), so_far), in_hand(game.position(), so_far));
        if arguments.verbose {
            progress.suspend(|| {
                terminal::inform([status].into_iter().chain(in_hand).collect::<Vec<_>>().join("; "))
            })
        } else {
            progress.set_status([status].into_iter().chain(in_hand).collect::<Vec<_>>().join("\n"))
        }
    })?;
    drop(progress);
    conclude(game.position(), &total);
    show::print(&mut tree, &game, &arguments.location, arguments.format)
}

fn status(position: &Position, progress: &GrowthProgress) -> String {
    let best = progress.best.map(|(mv, score)| {
        format!("; best {} {}", move_name(position, mv), words::score_text(score, position.turn()))
    });
    format!(
        "{}, {} nodes in {}; {}{}",
        words::searches(progress.searches),
        words::count(progress.nodes),
        humantime::format_duration(Duration::from_secs(progress.time.as_secs())),
        words::positions(progress.positions),
        best.unwrap_or_default()
    )
}

/// Such as `After 1. e4, depth 12: +0.31 1... c5 2. Nf3`.
fn in_hand(root: &Position, progress: &GrowthProgress) -> Option<String> {
    let search = progress.in_hand.as_ref()?;
    let place = search
        .path
        .as_ref()
        .map_or_else(|| format!("In {}", search.position), |path| words::place(root, path));
    let score = words::score_text(search.score, search.position.turn());
    Some(format!(
        "{place}, depth {}: {score} {}",
        search.depth,
        words::line_within(&search.position, &search.line, 60)
    ))
}

fn conclude(position: &Position, progress: &GrowthProgress) {
    let bookkeeping = 100.0 * (1.0 - progress.search_time.div_duration_f64(progress.time));
    if progress.searches > 0 {
        terminal::inform(format!(
            "{}; bookkeeping {bookkeeping:.1}% of the time",
            status(position, progress)
        ));
    }
    if let Some(cause) = &progress.cache_failure {
        terminal::warn(format_args!("the next run starts with an empty transposition table: {cause}"));
    }
    if progress.is_complete {
        terminal::inform("Nothing is left to search.");
    }
}
