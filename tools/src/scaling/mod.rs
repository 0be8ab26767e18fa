//! `scaling`: what engines gain from more threads.

mod curves;
mod plot;
mod positions;

use std::iter;
use std::num::{NonZeroU32, NonZeroUsize};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Args;
use rookery::internal::cli::{Force, Progress, terminal};
use rookery::internal::client::{Engine, Limit, RefereedGame, StopFlag};
use rookery::internal::notation::epd;
use rookery::internal::platform::{Existing, Output};
use shakmaty::Chess;

use self::curves::{Curves, Sample};
use crate::engines::{EngineOptions, Entrant};
use crate::workers;

const THREADS_OPTION: &str = "Threads";
const PATIENCE: Duration = Duration::from_secs(3600);

#[derive(Args)]
pub struct Options {
    #[command(flatten)]
    engines: EngineOptions,
    /// The most threads; the counts below it are the powers of two
    #[arg(long, default_value_t = workers::all_cores())]
    threads: NonZeroUsize,
    /// Depth of each search
    #[arg(long, default_value = "16")]
    depth: NonZeroU32,
    /// How often the whole measurement is made
    #[arg(long, default_value = "5")]
    repeats: NonZeroU32,
    /// An EPD or FEN file to search in place of the built-in positions
    #[arg(long, value_name = "FILE")]
    positions: Option<PathBuf>,
    /// Draw the curves in this file
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    #[command(flatten)]
    force: Force,
}

struct Subject {
    entrant: Entrant,
    limit: Limit,
    has_threads: bool,
}

pub fn run(options: &Options, stop: &StopFlag) -> Result<()> {
    // No two runs measure the same, so an earlier plot is another job's.
    let claim = |path| Output::claim(path, "plot", options.force.is_given, |_| Ok(Existing::Foreign));
    let svg = options.svg.as_deref().map(claim).transpose()?;
    let positions = match &options.positions {
        Some(path) => epd::read(path)?.into_iter().map(|entry| entry.position).collect(),
        None => positions::built_in(),
    };
    let entrants = options.engines.entrants(stop)?;
    let subjects = entrants.into_iter().map(|entrant| Subject::new(entrant, options, stop));
    let subjects = subjects.collect::<Result<Vec<_>>>()?;
    let thread_counts = thread_counts(options.threads.get());

    let mut curves = Curves::new(subjects.iter().map(|subject| subject.entrant.name.clone()).collect());
    let steps = u64::from(options.repeats.get()) * (thread_counts.len() * positions.len()) as u64;
    let (progress, mut steps_done) = (Progress::new(steps, "positions"), 0);
    let mut passes = (0..options.repeats.get()).flat_map(|_| &thread_counts);
    let measured = passes.try_for_each(|&threads| {
        let samples = measure(&subjects, threads, &positions, stop, || {
            steps_done += 1;
            progress.update(steps_done, format_args!("threads: {threads}"));
        })?;
        curves.add(threads, samples);
        Ok(())
    });
    drop(progress);

    // A failure late in a long run still leaves the passes before it worth having.
    if !curves.is_empty() {
        let drawn = svg.map_or(anyhow::Ok(()), |mut svg| Ok(svg.write(plot::svg(&curves)?)?));
        let printed = terminal::print(curves.table());
        drawn?;
        printed?;
    }
    workers::unless_interrupted(measured)
}

fn thread_counts(max_threads: usize) -> Vec<usize> {
    iter::successors(Some(1), |&threads: &usize| {
        (threads < max_threads).then(|| threads.saturating_mul(2).min(max_threads))
    })
    .collect()
}

/// One pass of every engine over the positions. They take turns at each position, so that a change in the
/// machine's load or clock speed touches them alike.
fn measure(
    subjects: &[Subject],
    threads: usize,
    positions: &[Chess],
    stop: &StopFlag,
    mut position_done: impl FnMut(),
) -> Result<Vec<Sample>> {
    let mut engines =
        subjects.iter().map(|subject| subject.start(threads, stop)).collect::<Result<Vec<_>>>()?;
    let mut samples = vec![Sample::default(); subjects.len()];
    for position in positions {
        let game = RefereedGame::new(position.clone());
        for ((subject, engine), sample) in subjects.iter().zip(&mut engines).zip(&mut samples) {
            let searched = subject.search(engine, &game, sample);
            searched.with_context(|| format!("{} at `{}`", subject.entrant.name, game.position_command()))?;
        }
        position_done();
    }
    Ok(samples)
}

impl Subject {
    fn new(entrant: Entrant, options: &Options, stop: &StopFlag) -> Result<Self> {
        let limit = entrant.limit_or(Limit::Depth(options.depth.get()))?;
        ensure!(
            matches!(limit, Limit::Depth(_)),
            "{}: time to depth needs a depth as its limit",
            entrant.name
        );
        let has_threads = entrant.start(stop)?.has_option(THREADS_OPTION);
        let is_able = has_threads || options.threads.get() == 1;
        ensure!(is_able, "{} has no option named `{THREADS_OPTION}`: pass --threads 1", entrant.name);
        Ok(Self { entrant, limit, has_threads })
    }

    fn start(&self, threads: usize, stop: &StopFlag) -> Result<Engine> {
        let mut entrant = self.entrant.clone();
        if self.has_threads {
            entrant.config.set_option(THREADS_OPTION, &threads.to_string());
        }
        entrant.start(stop)
    }

    fn search(&self, engine: &mut Engine, game: &RefereedGame, sample: &mut Sample) -> Result<()> {
        engine.new_game(game)?;
        let reply = engine.timed_search(game, self.limit, PATIENCE)?;
        sample.nodes += reply.nodes.context("reported no node count")? as f64;
        sample.seconds += reply.elapsed.as_secs_f64();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threads_double_up_to_the_maximum() {
        assert_eq!([1, 8, 12].map(thread_counts), [vec![1], vec![1, 2, 4, 8], vec![1, 2, 4, 8, 12]]);
    }
}
