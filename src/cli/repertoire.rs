//! `rookery repertoire`.

use std::io;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::{Args, ValueEnum};

use super::arguments::LimitFlags;
use super::destination::{Destination, Job, OutputFlags};
use super::engine_flags::{EngineFlags, defaults};
use super::game_files::{EncodingFlag, GameFiles};
use super::{Progress, terminal};
use crate::chess::{Color, Game};
use crate::engine::Engine;
use crate::notation::games::Variations;
use crate::review::repertoire::{self, GameCounts, Repertoire, Report, Searches};
use crate::review::{Ending, EnginePool, Format, Input, Item, Options, Schedule};
use crate::search::Limits;
use crate::tree::Tree;

const DEFAULT_DEPTH: u32 = 16;
/// The depth for a move that may be a hole, unless limits are given.
const DEFAULT_DEEPER_DEPTH: u32 = 20;

#[derive(Args)]
#[command(
    mut_arg("depth", LimitFlags::default_depth("16, and 20 where a move may be a hole")),
    mut_args = defaults("all", "16 for each thread")
)]
pub struct Arguments {
    /// PGN files of the repertoire, with its lines as games or as variations; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The side that you play
    #[arg(long, ignore_case = true)]
    side: Side,
    /// Take the chances of the opponent's moves from these games [default: from the built-in book and the engine]
    #[arg(long, value_name = "PGN", num_args = 1..)]
    games: Vec<PathBuf>,
    /// Count only those of the games in which this player has the other side
    #[arg(long, value_name = "NAME", requires = "games")]
    opponent: Option<String>,
    /// Leave out the gaps that come up in fewer games than this
    #[arg(long, value_name = "PERCENT", default_value = "0.5", value_parser = parse_percent)]
    min_chance: f64,
    /// Read this analysis tree and add to it, so that no search is lost
    #[arg(long, value_name = "FILE")]
    tree: Option<PathBuf>,
    #[command(flatten)]
    encoding: EncodingFlag,
    #[command(flatten)]
    limits: LimitFlags,
    #[command(flatten)]
    output: OutputFlags,
    #[command(flatten)]
    engine: EngineFlags,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Side {
    White,
    Black,
}

fn parse_percent(text: &str) -> Result<f64, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok().filter(|percent| (0.0..=100.0).contains(percent));
    percent.map(|percent: f64| percent / 100.0).ok_or("expected a number from 0 to 100, such as 0.5")
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let engine = arguments.engine.engine_with_options()?;
    let output = claim_output(arguments, &engine)?;
    engine.limit_on_analysis().into_iter().for_each(terminal::warn);
    let items = read(arguments, &engine, output.is_in_place)?;
    let side = match arguments.side {
        Side::White => Color::White,
        Side::Black => Color::Black,
    };
    let repertoire = Repertoire::new(side, items.iter().filter_map(Item::task).collect());
    ensure!(
        repertoire.answers().next().is_some(),
        "there are no moves of {side}'s to check; a repertoire is a PGN file of lines"
    );
    if repertoire.looks_like_other_side() {
        terminal::warn(format_args!(
            "the lines branch mostly at {side}'s moves; is this a repertoire for {}?",
            !side
        ));
    }
    let counts = count_games(arguments, &repertoire)?;
    let report = check(arguments, engine, &repertoire, &counts)?;

    let format = arguments.output.format();
    output.write(|writer| Ok(report.write(&items, format, writer).map(|()| Ending::Complete)?))?;
    if format != Format::Text || arguments.output.path.is_some() {
        terminal::inform(report.totals());
    }
    let faulty = items.iter().filter(|item| item.has_fault()).count();
    ensure!(faulty == 0, "games that could not be checked in full: {faulty}");
    Ok(())
}

fn claim_output<'a>(arguments: &'a Arguments, engine: &Engine) -> Result<Destination<'a>> {
    let Arguments { files, side, games, opponent, min_chance, tree, encoding, limits, output, .. } =
        arguments;
    if let Some((tree, path)) = tree.as_ref().zip(output.path.as_ref()) {
        ensure!(!crate::platform::is_same_file(tree, path), "--output and --tree are the same file");
    }
    let settings =
        format!("repertoire {side:?} {opponent:?} {min_chance} {limits:?} {}", engine.options_checksum());
    let job = Job {
        files,
        other_files: games,
        encoding,
        options: Options::default(),
        settings: crc32fast::hash(settings.as_bytes()),
        is_partial: false,
    };
    Destination::claim(output, &job)
}

/// All that the files hold, without the annotations of an earlier run.
fn read(arguments: &Arguments, engine: &Engine, is_in_place: bool) -> Result<Vec<Item>> {
    let mut input = Input::new(
        arguments.files.clone(),
        arguments.encoding.encoding,
        engine.variant(),
        Options::default(),
    );
    input.is_in_place = is_in_place;
    let mut items = Vec::new();
    for item in input {
        let item = item?;
        ensure!(
            item.task().is_none_or(|task| !task.tokens().is_empty()),
            "a repertoire is a PGN file of lines, and not a file of positions"
        );
        item.warnings().iter().for_each(terminal::warn);
        items.push(item);
    }
    Ok(items)
}

fn count_games<'a>(arguments: &'a Arguments, repertoire: &'a Repertoire) -> Result<GameCounts<'a>> {
    let mut counts = GameCounts::new(repertoire, arguments.opponent.as_deref());
    let files = GameFiles { files: arguments.games.clone(), encoding: arguments.encoding };
    files.read(Variations::Skip, |game| {
        counts.add(game);
        ControlFlow::Continue(())
    })?;
    match &arguments.opponent {
        _ if counts.games > 0 || arguments.games.is_empty() => Ok(counts),
        Some(name) => bail!("--games: no game of {name:?} as {} reaches the repertoire", !repertoire.side),
        None => bail!("--games: no game reaches the repertoire"),
    }
}

/// Gives a new tree its root, which would otherwise be the position whose search ends first.
fn prepare_tree(path: &Path, repertoire: &Repertoire) -> Result<()> {
    let mut tree = Tree::open_or_create(path)?;
    if let (None, Some(start)) = (tree.root()?, repertoire.start()) {
        tree.set_root(&Game::new(start.clone()))?;
    }
    Ok(())
}

fn check<'a>(
    arguments: &Arguments,
    engine: Engine,
    repertoire: &'a Repertoire,
    counts: &'a GameCounts,
) -> Result<Report<'a>> {
    let control = terminal::interruptible()?;
    // A tree that cannot be used fails now, and not after the scans.
    arguments.tree.as_ref().map(|path| prepare_tree(path, repertoire)).transpose().context("--tree")?;
    let (progress, given) = (Progress::new(0, "positions"), arguments.limits.given());
    let searches = Searches {
        deeper_limits: given.is_none().then(|| Limits::depth(DEFAULT_DEEPER_DEPTH)),
        pool: EnginePool {
            engines: arguments.engine.workers(engine)?,
            limits: &given.unwrap_or(Limits::depth(DEFAULT_DEPTH)),
            schedule: Schedule::Even,
            control: &control,
            on_warning: &|cause| progress.warn(cause),
            on_progress: &|| progress.advance(1),
        },
        tree: arguments.tree.as_deref(),
        on_stage: &|name, positions| progress.start_stage(name, positions as u64),
    };
    match (repertoire::check(repertoire, counts, searches, arguments.min_chance), &arguments.tree) {
        (Err(error), Some(tree)) if error.kind() == io::ErrorKind::Interrupted => {
            bail!(
                "interrupted, and nothing was written; {} keeps the searches for the next run",
                tree.display()
            )
        }
        (Err(error), None) if error.kind() == io::ErrorKind::Interrupted => {
            bail!("interrupted, and nothing was written; --tree would keep the searches")
        }
        (report, _) => Ok(report?),
    }
}
