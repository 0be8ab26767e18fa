//! The output of the non-standard commands `d`, `eval`, `go perft` and `bench`. The command line shares it.

use crate::chess::{Color, PerftCounts, Position, Square, Variant};
use crate::engine::{Report, Statistics};
use crate::platform::Backend;

pub fn code_path(backend: Backend) -> String {
    format!("Using the {backend} code path")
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
