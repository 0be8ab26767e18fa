//! Fortresses, which a long analysis proves.

use std::time::Duration;

use rookery::{Clock, Engine, Limits, Score};

use crate::search::{engine_with_fixed_network, search};

/// Black's king is walled in, and the queen alone can only stalemate.
const WALLED_IN_KING: &str = "1q6/8/8/6pp/3B2pk/6p1/6P1/7K w - - 0 1";
const ROOK_BEHIND_A_WALL: &str = "4k3/r7/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 b - - 0 1";

fn centipawns(engine: &mut Engine, fen: &str, limits: &Limits) -> i32 {
    match search(engine, fen, limits).lines[0].score() {
        Score::Centipawns(value) => value,
        other => panic!("{fen}: {other:?}"),
    }
}

#[test]
fn a_fortress_is_a_draw_once_the_search_is_long_enough_to_prove_it() {
    for fen in [WALLED_IN_KING, ROOK_BEHIND_A_WALL] {
        let score = |nodes| centipawns(&mut engine_with_fixed_network(), fen, &Limits::nodes(nodes));
        assert!(score(100_000).abs() > 100, "{fen}");
        assert_eq!(score(1_500_000), 0, "{fen}");
    }
}

#[test]
fn every_thread_and_every_line_sees_the_fortress() {
    let mut engine = engine_with_fixed_network();
    engine.set_option("Threads", "2").unwrap();
    engine.set_option("MultiPV", "2").unwrap();
    let report = search(&mut engine, ROOK_BEHIND_A_WALL, &Limits::nodes(6_000_000));
    assert_eq!(Vec::from_iter(report.lines.iter().map(|line| line.score())), [Score::Centipawns(0); 2]);
}

/// The rook takes a pawn at the wall, and the pawns behind it get through.
#[test]
fn a_wall_that_a_sacrifice_breaks_is_no_fortress() {
    let fen = "8/6k1/8/1p1p1p1p/pPpP1PpP/P1P3P1/2K5/6R1 w - - 0 1";
    let score = search(&mut engine_with_fixed_network(), fen, &Limits::nodes(1_000_000)).lines[0].score();
    assert!(matches!(score, Score::Centipawns(500..) | Score::Mate(1..)), "{score:?}");
}

#[test]
fn later_analysis_keeps_the_fortress_until_the_table_is_cleared() {
    let (mut engine, short) = (engine_with_fixed_network(), Limits::nodes(100_000));
    assert_eq!(centipawns(&mut engine, WALLED_IN_KING, &Limits::nodes(1_000_000)), 0);
    // The table has no entries for this halfmove clock.
    let later = WALLED_IN_KING.replace(" 0 1", " 40 1");
    assert_eq!(centipawns(&mut engine, &later, &short), 0);
    engine.set_option("Clear Hash", "").unwrap();
    assert!(centipawns(&mut engine, &later, &short) < -100);
}

#[test]
fn a_search_on_the_clock_proves_no_fortress() {
    let mut limits = Limits::nodes(500_000);
    assert_eq!(centipawns(&mut engine_with_fixed_network(), WALLED_IN_KING, &limits), 0);
    limits.clock = Some(Clock::new(Duration::from_secs(100_000), Duration::ZERO));
    assert!(centipawns(&mut engine_with_fixed_network(), WALLED_IN_KING, &limits) < -100);
}
