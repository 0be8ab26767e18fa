//! Leaf counts against the published totals.

use std::fs;

use rookery::internal::chess::perft;
use rookery::internal::platform::Backend;
use rookery::{Position, Variant};

use crate::test_data;

fn leaves(backend: Backend, fen: &str, depth: u32) -> u64 {
    let (position, _) = Position::from_fen(fen, Variant::Chess960).unwrap();
    perft(backend, &position, depth, &|| false).unwrap().total
}

#[test]
fn the_standard_positions_on_every_back_end() {
    let cases = [
        (crate::driver::START, 5, 4_865_609),
        ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -", 4, 4_085_603),
        ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", 6, 11_030_083),
        ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq -", 5, 15_833_292),
        ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ -", 4, 2_103_487),
        ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w - -", 4, 3_894_594),
    ];
    for backend in Backend::available() {
        for (fen, depth, total) in cases {
            assert_eq!(leaves(backend, fen, depth), total, "{fen} on {backend}");
        }
    }
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn the_public_perft_suites_match() {
    const MAX_LEAVES: u64 = 12_000_000;
    for (file, positions) in [("perft/standard.epd", 126), ("perft/chess960.epd", 240)] {
        let text = fs::read_to_string(test_data(file)).unwrap();
        assert_eq!(text.lines().count(), positions);
        for line in text.lines() {
            let (fen, totals) = line.split_once(";D").unwrap();
            let totals = totals.split(";D").map(|pair| pair.trim().split_once(' ').unwrap());
            let totals = totals.map(|(depth, total)| (depth.parse().unwrap(), total.parse::<u64>().unwrap()));
            let (depth, total) = totals.filter(|&(_, total)| total <= MAX_LEAVES).last().unwrap();
            assert_eq!(leaves(Backend::fastest(), fen, depth), total, "{fen}");
        }
    }
}
