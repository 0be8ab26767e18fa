//! `match`: engines play each other from paired openings.

mod options;
mod pgn_file;
mod report;
pub mod schedule;
pub mod standings;
mod tournament;

use anyhow::{Context, Result, ensure};
use rookery::internal::client::StopFlag;

pub use self::options::Options;
use self::pgn_file::PgnFile;
use self::report::Report;
use self::schedule::Schedule;
use self::standings::Standings;
pub use self::tournament::Tournament;
use rookery::internal::cli::{Progress, terminal};

/// How many faults of each kind are logged for each engine. One bug could otherwise fill the log.
const INCIDENTS_SHOWN: u32 = 3;

pub fn run(options: &Options, stop: &StopFlag) -> Result<()> {
    let entrants = options.engines.entrants(stop)?;
    let sprt = options.sprt()?;
    ensure!(entrants.len() >= 2, "a match needs --engine at least twice");
    ensure!(entrants.len() == 2 || sprt.is_none(), "--sprt needs exactly two engines");
    let search_limits = entrants
        .iter()
        .map(|entrant| entrant.search_limit.or(options.search_limit()))
        .collect::<Option<Vec<_>>>();
    let search_limits = search_limits.context("give a limit: --tc, --movetime, --nodes or --depth")?;
    let openings = schedule::load_openings(options.openings.as_deref(), options.chess960, options.seed)?;
    let schedule = Schedule::new(openings, schedule::pairings(entrants.len()).collect(), options.rounds());
    if schedule.has_chess960() {
        entrants.iter().try_for_each(|entrant| entrant.require_chess960(stop))?;
    }

    let mut pgn_file =
        options.pgn.as_deref().map(|path| PgnFile::create(path, &entrants, &search_limits)).transpose()?;
    let progress = Progress::new(schedule.games(), "games");
    let mut report =
        Report { entrants: &entrants, standings: Standings::new(entrants.len()), sprt, accepted: None };
    let tournament = Tournament {
        entrants: &entrants,
        search_limits: &search_limits,
        schedule: &schedule,
        adjudicator: options.adjudication.adjudicator(),
        patience: options.patience.time,
        concurrency: options.concurrency,
    };
    let played = tournament.play(stop, |fixture, record| {
        for incident in &record.incidents {
            let engine = fixture.engines[incident.side];
            if report.standings.add_fault(engine, incident.fault) <= INCIDENTS_SHOWN {
                let (game, name, fault) = (fixture.number, &entrants[engine].name, incident.fault);
                let (detail, position) = (&incident.detail, &incident.position_command);
                progress.warn(format_args!("game {game}: {name}: {fault}: {detail}\n  {position}"));
            }
        }
        report.add_game(&fixture, record.termination.outcome());
        progress.update(report.standings.games(), report.running_score());
        if report.accepted.is_some() {
            stop.raise();
        }
        pgn_file.as_mut().map_or(Ok(()), |pgn_file| pgn_file.add(&fixture, &record))
    });
    drop(progress);

    // Neither a full disk nor a closed pipe may cost the other output.
    let saved = pgn_file.map_or(Ok(()), PgnFile::finish);
    let printed = terminal::print(report);
    played.and(saved).and(printed.map_err(Into::into))
}
