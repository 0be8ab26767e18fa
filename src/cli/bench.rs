//! `rookery bench`.

use std::io::{self, Write};

use anyhow::Result;
use clap::{Args, value_parser};

use super::engine_flags::{EngineFlags, defaults};
use crate::engine::bench::{self, Bench};
use crate::engine::{DEFAULT_HASH, Report};
use crate::eval::score::MAX_PLY;
use crate::platform::Backend;
use crate::search::{Control, Counter, Counters};
use crate::uci::display;

#[derive(Args)]
#[command(mut_args = defaults("1", "16"))]
pub struct Arguments {
    /// Plies to search in each position
    #[arg(long, default_value_t = bench::DEFAULT_DEPTH, value_parser = value_parser!(u32).range(1..MAX_PLY as i64))]
    depth: u32,
    /// Back end to run, such as portable [default: the fastest that this processor has]
    #[arg(long, value_parser = backend_named)]
    backend: Option<Backend>,
    /// Also show how often each pruning fired, the hash hit rate and the branching factor
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    engine: EngineFlags,
}

fn backend_named(name: &str) -> Result<Backend, String> {
    let backends = Backend::available();
    backends.iter().copied().find(|backend| backend.to_string().eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<_> = backends.iter().map(ToString::to_string).collect();
        format!("this processor runs {}", names.join(" and "))
    })
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let backend = arguments.backend.unwrap_or_else(Backend::fastest);
    let mut bench = Bench::new(backend)?;
    arguments.engine.options.apply(bench.engine())?;
    arguments.engine.size(bench.engine(), 1, DEFAULT_HASH)?;
    writeln!(io::stdout(), "{}", display::in_use(&bench.engine().evaluation_name(), backend))?;
    let control = Control::new();
    let mut reports = Vec::new();
    let total = bench.run(arguments.depth, &control, |position, report| {
        reports.push(report.clone());
        // The last line then fails in the same way, and that is the error returned.
        if writeln!(io::stdout(), "{}", display::bench_row(position, report)).is_err() {
            control.stop();
        }
    });
    if arguments.stats {
        writeln!(io::stdout(), "{}", statistics(&reports))?;
    }
    Ok(writeln!(io::stdout(), "{}", display::bench_total(total))?)
}

fn statistics(reports: &[Report]) -> String {
    let mut counters = Counters::default();
    reports.iter().for_each(|report| counters += report.counters);
    let nodes: u64 = reports.iter().map(|report| report.statistics.nodes).sum();
    let mut text = format!("\n{:<24}{:>12}{:>16}\n", "", "times", "per 1000 nodes");
    for &(counter, label) in Counter::ALL {
        let rate = 1000.0 * counters[counter] as f64 / nodes as f64;
        text += &format!("{label:<24}{:>12}{rate:>16.1}\n", counters[counter]);
    }
    let hit_rate = 100.0 * counters[Counter::TtHit] as f64 / counters[Counter::TtProbe] as f64;
    // The factor by which the tree would have to grow at every ply to reach its size.
    let growth: f64 =
        reports.iter().map(|report| (report.statistics.nodes as f64).ln() / f64::from(report.depth)).sum();
    text + &format!(
        "\nhash hit rate {hit_rate:.1}%\nbranching factor {:.2}\n",
        (growth / reports.len() as f64).exp()
    )
}
