//! `rookery solve`.

mod input;
mod json;
mod pgn;
mod stipulation;
mod text;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::{Arg, Args, ValueEnum, value_parser};

use self::input::Entry;
use super::arguments::parse_duration;
use super::engine_flags::{ALL_CORES, EngineFlags, defaults};
use super::game_files::GameFiles;
use super::{Progress, terminal};
use crate::problem::{self, Settings, Solution};
use crate::search::{Control, MAX_MATE, MateProver};

#[derive(Args)]
#[command(mut_arg("files", problem_files), mut_args = defaults("all", "1 for a mate in 1 or 2, 16 in 3, and 128 for longer ones"))]
pub struct Arguments {
    #[command(flatten)]
    files: GameFiles,
    /// One problem
    #[arg(long, requires = "mate")]
    fen: Option<String>,
    /// The side to move mates in at most this many moves [default: the stipulation in the file]
    #[arg(long, value_name = "MOVES", value_parser = value_parser!(u32).range(1..=i64::from(MAX_MATE)))]
    mate: Option<u32>,
    #[arg(long, ignore_case = true, default_value = "text")]
    format: Format,
    /// List all variations, and so the duals, for this many of the attacker's moves after the key
    #[arg(long, value_name = "MOVES", default_value_t = 2, value_parser = value_parser!(u32).range(1..=i64::from(MAX_MATE)))]
    variations: u32,
    /// The most refutations that a try may have
    #[arg(long, value_name = "N", default_value_t = 1)]
    refutations: usize,
    /// Time for each problem, after which it is reported as unproven: seconds, or such as 5min [default: no limit]
    #[arg(long, value_parser = parse_duration)]
    time: Option<Duration>,
    #[command(flatten)]
    engine: EngineFlags,
}

/// Unlike other subcommands' files, these may be EPD, and `--fen` can take their place.
fn problem_files(files: Arg) -> Arg {
    files
        .help("EPD, FEN or PGN files of problems, which may be compressed with gzip or zstd; - is standard input")
        .value_name("FILE")
        .required(false)
        .required_unless_present("fen")
        .conflicts_with("fen")
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    Text,
    Json,
    Pgn,
}

/// A solved problem, ready to be written.
struct Report {
    entry: Entry,
    solution: Solution,
    nodes: u64,
    time: Duration,
}

/// Ctrl-C writes what is proven of the present problem, and leaves out the rest.
pub fn run(arguments: &Arguments) -> Result<()> {
    for (name, _) in arguments.engine.options.others() {
        terminal::warn(format_args!("--option {name} has no effect: the solver uses only Threads and Hash"));
    }
    let entries = input::read(&arguments.files, arguments.fen.as_deref(), arguments.mate)?;
    let control = terminal::interruptible()?;
    let unreadable = entries
        .iter()
        .filter_map(|entry| entry.as_ref().err())
        .inspect(|cause| terminal::warn(cause))
        .count();
    for entry in entries.into_iter().flatten() {
        let report = solve(arguments, entry, &control)?;
        io::stdout().write_all(&match arguments.format {
            Format::Text => text::write(&report).into_bytes(),
            Format::Json => json::write(&report).into_bytes(),
            Format::Pgn => pgn::write(&report),
        })?;
        ensure!(!control.is_stopped(), "interrupted");
    }
    ensure!(unreadable == 0, "{unreadable} of the problems could not be checked");
    Ok(())
}

fn solve(arguments: &Arguments, entry: Entry, control: &Control) -> Result<Report> {
    let (started, moves) = (Instant::now(), entry.problem.moves);
    let should_stop =
        || control.is_stopped() || arguments.time.is_some_and(|limit| started.elapsed() >= limit);
    // Clearing a large table would take longer than solving a short problem.
    let megabytes = arguments.engine.megabytes(match moves {
        ..=2 => 1,
        3 => 16,
        _ => 128,
    })?;
    let prover =
        MateProver::new(moves, megabytes, &should_stop).with_context(|| format!("--hash {megabytes}"))?;
    let settings = Settings {
        threads: arguments.engine.threads(ALL_CORES)?,
        variation_depth: arguments.variations,
        max_refutations: arguments.refutations,
    };
    let _progress = Progress::timer();
    let solution = problem::solve(&entry.problem, settings, &prover)?;
    Ok(Report { entry, solution, nodes: prover.nodes(), time: started.elapsed() })
}

impl Report {
    /// The result in one sentence.
    fn verdict(&self) -> String {
        let (solution, moves) = (&self.solution, self.entry.problem.moves);
        let mut findings = vec![match (solution.keys.len(), solution.proven) {
            (0, true) => "no solution".into(),
            (0, false) => "no key found".into(),
            (1, _) => "1 key".into(),
            (keys, _) => format!("cooked, {keys} keys"),
        }];
        findings.extend(
            solution
                .shortest()
                .filter(|&shortest| shortest < moves)
                .map(|shortest| format!("a short mate in {shortest}")),
        );
        findings.extend(match solution.duals().len() {
            0 => None,
            1 => Some("1 dual".into()),
            duals => Some(format!("{duals} duals")),
        });
        if !solution.proven {
            findings.push("unproven: stopped before every first move was solved".into());
        } else if !solution.complete {
            findings.push("stopped before all variations and tries were found".into());
        }
        format!("Mate in {moves}: {}.", findings.join("; "))
    }
}
