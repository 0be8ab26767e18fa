//! The output of the non-standard commands `d`, `eval`, `go perft`, `bench` and `compiler`. The command line shares it.

use std::env::consts::OS;

use crate::chess::{Color, PerftCounts, Position, Square, Variant};
use crate::engine::{Report, Statistics};
use crate::platform::Backend;
use crate::platform::build::{COMPILER, TARGET};

/// `evaluation` is an engine's `evaluation_name`.
pub fn in_use(evaluation: &str, backend: Backend) -> String {
    format!("Using {evaluation} and the {backend} back end")
}

/// The labels are those of Stockfish's `compiler`, which testers' scripts read.
pub fn compiler() -> String {
    let backend = Backend::fastest();
    let switches = [
        (cfg!(feature = "mpi"), " MPI"),
        (cfg!(feature = "tunable"), " TUNABLE"),
        (cfg!(debug_assertions), " DEBUG"),
    ];
    let switches: String = switches.into_iter().filter_map(|(is_on, name)| is_on.then_some(name)).collect();
    format!(
        "Compiled by                : {COMPILER} on {OS}\n\
         Compilation architecture   : {TARGET}\n\
         Compilation settings       : 64bit {backend}{switches}"
    )
}

pub fn diagram(position: &Position) -> String {
    let mut text = String::new();
    for rank in (0..8).rev() {
        text += &format!("{} ", rank + 1);
        for file in 0..8 {
            text.extend([
                ' ',
                position.piece_on(Square::new(file, rank)).map_or('.', |piece| piece.letter()),
            ]);
        }
        text.push('\n');
    }
    text + &format!("   a b c d e f g h\n\nFen: {position}")
}

pub fn evaluation(centipawns: i32, turn: Color) -> String {
    format!("Static evaluation: {:+.2} (from White's side)", f64::from(centipawns * turn.sign()) / 100.0)
}

pub fn perft(counts: &PerftCounts, variant: Variant) -> String {
    let rows: String =
        counts.by_move.iter().map(|(mv, leaves)| format!("{}: {leaves}\n", mv.to_uci(variant))).collect();
    format!("{rows}\nNodes searched: {}", counts.total)
}

pub fn bench_row(position: &Position, report: &Report) -> String {
    format!("{:>10}  {position}", report.statistics.nodes)
}

pub fn bench_total(total: Statistics) -> String {
    format!("{} nodes {} nps", total.nodes, total.nodes_per_second())
}
