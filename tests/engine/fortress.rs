//! Fortresses, which a long analysis proves.

use std::time::Duration;

use rookery::{Clock, Control, Engine, Event, Game, Limits, Score};

use crate::search::{engine_with_version_2, search};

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
        let score = |nodes| centipawns(&mut engine_with_version_2(), fen, &Limits::nodes(nodes));
        assert!(score(100_000).abs() > 100, "{fen}");
        assert_eq!(score(1_500_000), 0, "{fen}");
    }
}

#[test]
fn a_proof_outdates_the_kept_lines_that_lead_into_its_fortress() {
    let mut engine = engine_with_version_2();
    let next = "4k3/1r6/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/4K3 w - - 1 2";
    assert!(centipawns(&mut engine, next, &Limits::nodes(240_000)) < -100);
    assert_eq!(centipawns(&mut engine, ROOK_BEHIND_A_WALL, &Limits::nodes(1_500_000)), 0);
    assert_eq!(centipawns(&mut engine, next, &Limits::depth(10)), 0);
}

#[test]
fn two_threads_show_a_draw_in_two_lines() {
    let mut engine = engine_with_version_2();
    engine.set_option("Threads", "2").unwrap();
    engine.set_option("MultiPV", "2").unwrap();
    let report = search(&mut engine, ROOK_BEHIND_A_WALL, &Limits::nodes(6_000_000));
    assert_eq!(Vec::from_iter(report.lines.iter().map(|line| line.score())), [Score::Centipawns(0); 2]);
}

#[test]
fn the_user_is_told_of_a_fortress_and_contempt_does_not_hide_it() {
    let (mut engine, mut notices) = (engine_with_version_2(), Vec::new());
    engine.set_option("Contempt", "50").unwrap();
    let game = Game::new(WALLED_IN_KING.parse().unwrap());
    let report = engine.search(&game, &Limits::nodes(1_000_000), &Control::new(), |event| {
        if let Event::Notice(text) = event {
            notices.push(text);
        }
    });
    assert!(notices[0].starts_with("Fortress: Black makes no progress in "), "{notices:?}");
    assert_eq!(report.lines[0].score(), Score::Centipawns(-50));
}

#[test]
fn a_fortress_is_saved_and_cleared_with_the_table() {
    let (folder, short) = (tempfile::tempdir().unwrap(), Limits::nodes(100_000));
    let [mut first, mut second] = [(); 2].map(|()| {
        let mut engine = engine_with_version_2();
        engine.set_option("HashFile", &folder.path().join("fortress.hash").display().to_string()).unwrap();
        engine
    });
    assert_eq!(centipawns(&mut first, WALLED_IN_KING, &Limits::nodes(1_000_000)), 0);
    first.set_option("Save Hash", "").unwrap();
    second.set_option("Load Hash", "").unwrap();
    second.set_option("Hash", "32").unwrap();
    // The table has no ordinary entries for this halfmove clock.
    let later = WALLED_IN_KING.replace(" 0 1", " 40 1");
    assert_eq!(centipawns(&mut second, &later, &short), 0);
    second.set_option("Clear Hash", "").unwrap();
    assert!(centipawns(&mut second, &later, &short) < -100);
}

#[test]
fn a_search_on_the_clock_proves_no_fortress() {
    let mut limits = Limits::nodes(500_000);
    assert_eq!(centipawns(&mut engine_with_version_2(), WALLED_IN_KING, &limits), 0);
    limits.clock = Some(Clock::new(Duration::from_secs(100_000), Duration::ZERO));
    assert!(centipawns(&mut engine_with_version_2(), WALLED_IN_KING, &limits) < -100);
}
