//! The bench's node count, which is the signature of the search and the evaluation.

use crate::cli::printed;

/// A commit that changes this number ends with `Bench: <nodes>`.
const BENCH_NODES: u64 = 895_115;

#[test]
fn the_bench_searches_the_pinned_number_of_nodes() {
    let text = printed(&["bench"]);
    let total = text.lines().last().unwrap();
    assert!(total.starts_with(&format!("{BENCH_NODES} nodes ")), "{total}");
}
