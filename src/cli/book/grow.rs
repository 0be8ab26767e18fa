//! `rookery book grow`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};

use super::{check_output, save};
use crate::book::{self, Book};
use crate::chess::Variant;
use crate::cli::arguments::StartingPosition;
use crate::cli::terminal;
use crate::eval::score::MAX_PLY;
use crate::learning::growth::{BookGrower, CachedSearches, Settings};
use crate::platform::is_same_file;

/// About the most work that a kill can lose.
const SAVE_INTERVAL: Duration = Duration::from_secs(20);

#[derive(Args)]
pub struct Arguments {
    /// The seed book [default: an empty one]
    #[arg(default_value = book::NONE, hide_default_value = true)]
    book: PathBuf,
    /// The book to write
    #[arg(long, value_name = "BOOK")]
    output: PathBuf,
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
    /// Searches at once [default: all cores]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// Where the searches are kept, so that a run can go on [default: the output's name and .checkpoint]
    #[arg(long, value_name = "FILE")]
    checkpoint: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let (control, seed) = (terminal::interruptible()?, Book::load(&arguments.book)?);
    let root = arguments.root.read(Variant::Standard)?;
    check_output(&arguments.output)?;
    ensure!(
        !is_same_file(&arguments.book, &arguments.output),
        "--output must not be the first book, which a run needs in order to go on"
    );
    let checkpoint =
        arguments.checkpoint.clone().unwrap_or(arguments.output.with_added_extension("checkpoint"));
    let named = || checkpoint.display().to_string();
    let mut searches = CachedSearches::new(
        arguments.depth,
        arguments.threads.map_or_else(crate::platform::numa::logical_cores, NonZeroUsize::get).min(1024),
    )?;
    searches.load(&checkpoint).and_then(|()| searches.save(&checkpoint)).with_context(named)?;

    let mut growth =
        BookGrower::new(&seed, root, Settings { max_ply: arguments.max_ply.into(), limit: arguments.limit });
    let (bar, mut last_saved) =
        (terminal::progress_bar(arguments.searches as u64, "searches")?, Instant::now());
    while let made @ 1.. =
        growth.advance(arguments.searches - bar.position() as usize, &mut searches, &control)
    {
        bar.inc(made as u64);
        if last_saved.elapsed() >= SAVE_INTERVAL {
            searches.save(&checkpoint).with_context(named)?;
            last_saved = Instant::now();
        }
    }
    bar.finish_and_clear();
    searches.save(&checkpoint).with_context(named)?;
    save(&arguments.output, growth.entries())?;
    ensure!(!control.is_stopped(), "interrupted; the same command goes on from here");
    if let unreached @ 1.. = growth.unreached_seed_positions() {
        terminal::warn(format!(
            "{unreached} of the seed book's positions were not reached and stay as they were; \
             --fen sets the start, and --max-ply and --searches how far the search goes"
        ));
    }
    Ok(())
}
