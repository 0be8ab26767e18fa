//! `suite`: engines try the problems of an EPD file.

mod grade;
mod report;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use rookery::internal::cli::{Progress, terminal};
use rookery::internal::client::{EngineError, Limit, Player, ProcessError, RefereedGame, StopFlag};
use rookery::internal::notation::epd::{self, Entry};
use shakmaty::Position;

use self::grade::Grade;
use self::report::Report;
use crate::engines::EngineOptions;
use crate::limits::{LimitOptions, Patience};
use crate::workers;

const DEFAULT_LIMIT: Limit = Limit::MoveTime(Duration::from_secs(1));

#[derive(Args)]
pub struct Options {
    /// An EPD file whose positions have `bm`, `am` or `bm #N`; give it before --engine
    file: PathBuf,
    #[command(flatten)]
    engines: EngineOptions,
    #[command(flatten)]
    limit: LimitOptions,
    /// Add `mate N` to the limit for each `bm #N`, so that an engine stops when it has found the mate
    #[arg(long)]
    go_mate: bool,
    /// Searches run at once
    #[arg(long, default_value = "1")]
    concurrency: NonZeroUsize,
    #[command(flatten)]
    patience: Patience,
}

pub fn run(options: &Options, stop: &StopFlag) -> Result<()> {
    let problems = epd::read(&options.file)?;
    for problem in &problems {
        let has_answer =
            problem.mate.is_some() || !problem.best_moves.is_empty() || !problem.avoid_moves.is_empty();
        ensure!(has_answer, "{}: line {}: no `bm` or `am` to test for", options.file.display(), problem.line);
    }
    let entrants = options.engines.entrants(stop)?;
    if problems.iter().any(|problem| problem.position.castles().mode().is_chess960()) {
        entrants.iter().try_for_each(|entrant| entrant.require_chess960(stop))?;
    }
    let default_limit = options.limit.limit().unwrap_or(DEFAULT_LIMIT);
    let limits =
        entrants.iter().map(|entrant| entrant.limit_or(default_limit)).collect::<Result<Vec<_>>>()?;

    let (attempts, attempts_taken) = (problems.len() * entrants.len(), AtomicUsize::new(0));
    let work = |finished: &dyn Fn(_)| {
        let mut players: Vec<_> =
            entrants.iter().map(|entrant| Player::new(entrant.config.clone(), stop)).collect();
        loop {
            // The engines take turns at each problem, so that they meet the same load on the machine.
            let index = attempts_taken.fetch_add(1, Ordering::Relaxed);
            let (problem, engine) = (index / entrants.len(), index % entrants.len());
            let Some(entry) = problems.get(problem) else { return Ok(()) };
            let grade = match attempt(&mut players[engine], entry, limits[engine], options) {
                Err(EngineError::Process(ProcessError::Interrupted)) => return Ok(()),
                result => result.unwrap_or_else(|error| Grade::fault(format!("the engine {error}"))),
            };
            finished((engine, problem, grade));
        }
    };
    let mut report = Report::new(&entrants, &problems);
    let progress = Progress::new(attempts as u64, "searches");
    workers::run(options.concurrency, stop, work, |(engine, problem, grade)| {
        report.add(engine, problem, grade);
        progress.update(report.attempts() as u64, report.running_score());
        Ok(())
    })?;
    drop(progress);
    Ok(terminal::print(report)?)
}

fn attempt(
    player: &mut Player,
    problem: &Entry,
    limit: Limit,
    options: &Options,
) -> Result<Grade, EngineError> {
    let game = RefereedGame::new(problem.position.clone());
    let limits = match problem.mate {
        Some(moves) if options.go_mate => format!("mate {} {limit}", moves.abs()),
        _ => limit.to_string(),
    };
    player.new_game(&game)?;
    let reply = player.search(&game, limits, limit.timeout(options.patience.time))?;
    Ok(Grade::of(problem, &reply))
}
