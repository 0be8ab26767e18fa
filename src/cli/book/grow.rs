//! `rookery book grow`.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::{Args, value_parser};

use super::output::save;
use crate::book::{self, Book};
use crate::cli::arguments::{Force, StartingPosition};
use crate::cli::engine_flags::{EngineFlags, defaults};
use crate::cli::{Progress, terminal};
use crate::eval::score::MAX_PLY;
use crate::platform::{Output, is_same_file};
use crate::training::checkpoint::Checkpoint;
use crate::training::growth::{BookGrower, CachedSearches, Settings};

/// About the most work that a kill can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);

#[derive(Args)]
#[command(mut_args = defaults("all", "16 for each thread"))]
pub struct Arguments {
    /// The seed book [default: an empty one]
    #[arg(default_value = book::NONE, hide_default_value = true)]
    book: PathBuf,
    /// The book to write
    #[arg(long, value_name = "BOOK")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    #[command(flatten)]
    root: StartingPosition,
    /// The total of searches, including those of earlier runs. Each seed position that is reached takes one
    #[arg(long, value_name = "N", default_value_t = 1000)]
    searches: usize,
    /// Plies for each search
    #[arg(long, default_value_t = 16, value_parser = value_parser!(u32).range(1..MAX_PLY as i64))]
    depth: u32,
    /// Search no further from the start than this. The seed book's longer lines are kept, unsearched
    #[arg(long, value_name = "N", default_value_t = 32, value_parser = value_parser!(u8).range(1..))]
    max_ply: u8,
    /// Drop moves that lead further than this from level, or that are this much worse than the best
    #[arg(long, value_name = "CENTIPAWNS", default_value_t = 70, value_parser = value_parser!(i32).range(0..=10_000))]
    limit: i32,
    /// Where the searches are kept, so that a run can go on [default: the output's name and .checkpoint]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
    #[command(flatten)]
    engine: EngineFlags,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (control, seed) = (terminal::interruptible()?, Book::load(&arguments.book)?);
    let engine = arguments.engine.engine_with_options()?;
    let root = arguments.root.read(engine.variant())?;
    ensure!(
        !is_same_file(&arguments.book, &arguments.output),
        "--output must not be the first book, which a run needs in order to go on"
    );
    let checkpoint =
        arguments.checkpoint.clone().map_or_else(|| Checkpoint::beside(&arguments.output), Ok)?;
    ensure!(!is_same_file(&checkpoint, &arguments.output), "--output and --checkpoint are the same file");
    engine.limit_on_analysis().into_iter().for_each(terminal::warn);
    let Arguments { depth, max_ply, limit, .. } = arguments;
    let settings = format!("{root} {depth} {max_ply} {limit}");
    let job =
        crc32fast::hash(&[settings.into_bytes(), book::encode(seed.entries().collect()).bytes].concat());
    let engines = arguments.engine.workers(engine)?;
    let mut searches = CachedSearches::open(arguments.depth, engines, Checkpoint::lock(&checkpoint)?)?;
    let mut output = Output::claim(&arguments.output, "book", arguments.force.is_given, |path| {
        searches.books().judge(job, path)
    })?;

    let mut growth =
        BookGrower::new(&seed, root, Settings { max_ply: arguments.max_ply.into(), limit: arguments.limit });
    let (progress, mut last_saved) = (Progress::new(arguments.searches as u64, "searches"), Instant::now());
    searches.save()?;
    while let made @ 1.. =
        growth.advance(arguments.searches - progress.done() as usize, &mut searches, &control)
    {
        progress.advance(made as u64);
        searches.warnings.drain(..).for_each(|cause| progress.warn(cause));
        if last_saved.elapsed() >= SAVE_INTERVAL {
            searches.save()?;
            last_saved = Instant::now();
        }
    }
    drop(progress);
    let book = book::encode(growth.entries());
    searches.books().add(job, &book.bytes);
    searches.save()?;
    save(&mut output, book)?;
    ensure!(!control.is_stopped(), "interrupted; the same command goes on from here");
    if let unreached @ 1.. = growth.unreached_seed_positions() {
        terminal::warn(format!(
            "{unreached} of the seed book's positions were not reached and stay as they were; \
             --fen sets the start, and --max-ply and --searches how far the search goes"
        ));
    }
    Ok(())
}
