//! The command line.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Args, Parser, Subcommand, value_parser};

use crate::chess::{self, MAX_PERFT_DEPTH, Position, Variant};
use crate::engine::bench::{self, Bench};
use crate::eval::score::MAX_PLY;
use crate::platform::Backend;
use crate::search::Control;
use crate::uci::{self, output};

/// A chess analysis engine. Without a subcommand it speaks UCI on standard input and output.
#[derive(Parser)]
#[command(name = "rookery", version)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Search a fixed set of positions, and print the nodes and the speed
    Bench(BenchArguments),
    /// Count the positions a number of plies ahead, for each move
    Perft(PerftArguments),
}

#[derive(Args)]
struct BenchArguments {
    /// Plies to search in each position
    #[arg(long, default_value_t = bench::DEFAULT_DEPTH, value_parser = value_parser!(u32).range(1..MAX_PLY as i64))]
    depth: u32,
    /// Search threads; 0 for every logical core
    #[arg(long, default_value_t = 1)]
    threads: u32,
    /// Size of the hash table
    #[arg(long, default_value_t = 16, value_name = "MB")]
    hash: u32,
    /// Code path to run, such as portable [default: the fastest that this processor has]
    #[arg(long, value_parser = backend_named)]
    backend: Option<Backend>,
}

#[derive(Args)]
struct PerftArguments {
    /// Plies to look ahead
    #[arg(value_parser = value_parser!(u32).range(..=i64::from(MAX_PERFT_DEPTH)))]
    depth: u32,
    /// Position to start from [default: the starting position]
    #[arg(long)]
    fen: Option<String>,
    /// Read KQkq as the outermost rooks, and write castling as the king taking its rook
    #[arg(long)]
    chess960: bool,
}

pub fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        None => uci::run().map_err(anyhow::Error::from_boxed),
        Some(Command::Bench(arguments)) => run_bench(&arguments),
        Some(Command::Perft(arguments)) => run_perft(&arguments),
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            let _ = writeln!(io::stderr(), "error: {error:#}");
            ExitCode::FAILURE
        }
        _ => ExitCode::SUCCESS,
    }
}

fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn backend_named(name: &str) -> Result<Backend, String> {
    let backends = Backend::available();
    backends.iter().copied().find(|backend| backend.to_string().eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<_> = backends.iter().map(ToString::to_string).collect();
        format!("this processor runs {}", names.join(" and "))
    })
}

fn run_bench(arguments: &BenchArguments) -> Result<()> {
    let backend = arguments.backend.unwrap_or_else(Backend::fastest);
    let mut bench = Bench::new(backend)?;
    bench.resize(arguments.threads, arguments.hash)?;
    writeln!(io::stdout(), "{}", output::code_path(backend))?;
    let control = Control::new();
    let total = bench.run(arguments.depth, &control, |position, report| {
        // The last line then fails in the same way, and that is the error returned.
        if writeln!(io::stdout(), "{}", output::bench_row(position, report)).is_err() {
            control.stop();
        }
    });
    Ok(writeln!(io::stdout(), "{}", output::bench_total(total))?)
}

fn run_perft(arguments: &PerftArguments) -> Result<()> {
    let variant = if arguments.chess960 { Variant::Chess960 } else { Variant::Standard };
    let (position, repairs) = match &arguments.fen {
        Some(fen) => Position::from_fen(fen, variant).context("--fen")?,
        None => (Position::default(), Vec::new()),
    };
    for repair in repairs {
        writeln!(io::stderr(), "warning: {repair}")?;
    }
    let counts = chess::perft(Backend::fastest(), &position, arguments.depth, &|| false)
        .context("perft was stopped")?;
    Ok(writeln!(io::stdout(), "{}", output::perft(&counts, variant))?)
}
