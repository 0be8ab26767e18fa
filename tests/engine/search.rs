//! Positions on which a search goes wrong in ways that matches do not show.

use rookery::{Bound, Control, Engine, Event, Game, Limits, Report, Score, Variant};

pub fn search(engine: &mut Engine, fen: &str, limits: &Limits) -> Report {
    engine.search(&Game::new(fen.parse().unwrap()), limits, &Control::new(), drop)
}

fn depth_within(depth: u32, nodes: u64) -> Limits {
    let mut limits = Limits::depth(depth);
    limits.nodes = Some(nodes);
    limits
}

#[test]
fn a_won_ending_without_time_to_mate_is_a_draw_and_does_not_explode() {
    for fen in [
        "8/8/8/3k4/8/8/8/2B1KN2 w - - 88 1",
        "8/8/8/3k4/8/8/8/2Q1K3 w - - 90 1",
        "2r1k3/8/8/8/3K4/8/8/8 b - - 89 1",
    ] {
        let report = search(&mut Engine::new().unwrap(), fen, &depth_within(14, 1_000_000));
        assert!(report.statistics.nodes < 1_000_000, "{fen}: {report:?}");
        assert_eq!((report.depth, report.lines[0].score()), (14, Score::Centipawns(0)), "{fen}");
    }
}

/// Depth 14, with the plies allowed for extensions, reaches the draw only from the last of these clocks. Before that
/// the win keeps its score, which is what leads the search to the mate.
#[test]
fn a_won_ending_does_not_explode_at_any_halfmove_clock() {
    for pieces in ["2B1KN2", "2B1KB2", "R3K3"] {
        for (clock, scores) in [(70, 500..3000), (76, 500..3000), (80, 500..3000), (84, -30..30)] {
            let fen = format!("8/8/8/3k4/8/8/8/{pieces} w - - {clock} 1");
            let report = search(&mut Engine::new().unwrap(), &fen, &depth_within(14, 1_000_000));
            assert!(report.statistics.nodes < 1_000_000, "{fen}: {report:?}");
            let score = report.lines[0].score();
            assert!(matches!(score, Score::Centipawns(value) if scores.contains(&value)), "{fen}: {score:?}");
        }
    }
}

#[test]
fn a_mate_that_comes_just_in_time_is_found_and_is_a_draw_a_move_later() {
    let mut engine = Engine::new().unwrap();
    for (clock, score) in [(0, Score::Mate(2)), (97, Score::Mate(2)), (98, Score::Centipawns(0))] {
        let fen = format!("k7/8/2K5/8/8/8/8/7R w - - {clock} 90");
        assert_eq!(search(&mut engine, &fen, &Limits::depth(10)).lines[0].score(), score, "{clock}");
    }
}

#[test]
fn bishops_of_one_colour_score_as_a_draw() {
    for fen in ["8/3k4/4p3/8/8/4B3/3B4/4K3 w - -", "4k3/3b4/4b3/5b2/6b1/4P3/3K4/8 w - -"] {
        for evaluation in ["Network", "Classical"] {
            let mut engine = Engine::new().unwrap();
            engine.set_option("Evaluation", evaluation).unwrap();
            let score = search(&mut engine, fen, &Limits::depth(12)).lines[0].score();
            assert!(matches!(score, Score::Centipawns(-20..=20)), "{evaluation} {fen}: {score:?}");
        }
    }
}

/// After Qh5+ Kg8 Qf7+ Kh8 the root is there for the second time, and Qxg7 mates.
#[test]
fn a_return_to_the_root_is_a_draw_only_if_it_is_the_third_occurrence() {
    let score_after = |moves: &str| {
        let mut game = Game::new("r3r2k/2R2Qp1/pp1q1p2/8/3P4/7P/PP3PP1/6K1 w - - 0 1".parse().unwrap());
        moves.split_whitespace().for_each(|mv| game.play_uci(mv).unwrap());
        let mut limits = Limits::depth(10);
        limits.search_moves = game.position().legal_moves();
        limits.search_moves.retain(|mv| mv.to_uci(Variant::Standard) == "f7h5");
        Engine::new().unwrap().search(&game, &limits, &Control::new(), drop).lines[0].score()
    };
    assert_eq!(score_after(""), Score::Mate(3));
    assert!(matches!(score_after("f7h5 h8g8 h5f7 g8h8"), Score::Centipawns(_)));
}

#[test]
fn a_rook_that_checks_for_ever_because_taking_it_stalemates_draws() {
    for fen in ["7k/2R4P/8/1K6/8/2P5/8/5r2 b - - 0 1", "5R2/8/2p5/8/1k6/8/2r4p/7K w - - 0 1"] {
        for mut engine in [Engine::new().unwrap(), crate::engine_with_fixed_network()] {
            let (control, game) = (Control::new(), Game::new(fen.parse().unwrap()));
            engine.search(&game, &Limits::nodes(3_000_000), &control, |event| match event {
                Event::Lines(report)
                    if report.depth > 12 && report.lines[0].score().centipawns().abs() < 60 =>
                {
                    control.stop()
                }
                _ => {}
            });
            assert!(control.is_stopped(), "{fen}");
        }
    }
}

#[test]
fn quiescence_sees_that_a_capture_stalemates() {
    let (fen, mut limits) = ("7k/2R4P/8/8/8/2P5/1K6/1r6 w - - 0 1", Limits::depth(1));
    limits.search_moves = fen.parse::<rookery::Position>().unwrap().legal_moves();
    limits.search_moves.retain(|mv| mv.to_uci(Variant::Standard) == "b2b1");
    assert_eq!(search(&mut Engine::new().unwrap(), fen, &limits).lines[0].score(), Score::Centipawns(0));
}

const QUIET_MATE_IN_THREE: &str = "8/B2p4/3PN2p/1p1K3P/1P3p1k/4pPp1/4P1P1/8 w - - 0 1";

#[test]
fn a_short_mate_with_quiet_moves_is_found_in_a_won_position() {
    for depth in [18, 20] {
        let report = search(&mut Engine::new().unwrap(), QUIET_MATE_IN_THREE, &Limits::depth(depth));
        assert_eq!(report.lines[0].score(), Score::Mate(3), "depth {depth}");
        assert_eq!(report.lines[0].moves().len(), 5);
    }
}

/// Morphy's problem: Ra6 is a quiet sacrifice, in a position that does not look won.
#[test]
fn a_search_to_depth_sixteen_sees_a_mate_in_two() {
    let report = search(&mut Engine::new().unwrap(), "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", &Limits::depth(16));
    assert_eq!(report.lines[0].score(), Score::Mate(2));
}

/// For tests of the search, which a new built-in network must not change.
pub fn engine_with_version_2() -> Engine {
    let mut engine = Engine::new().unwrap();
    engine
        .set_option("EvalFile", &crate::in_repository("networks/version-2.nnue").display().to_string())
        .unwrap();
    engine
}

/// After Rh2+, Be5+ and Bb8, White's new queen is trapped on a8.
#[test]
fn a_sacrifice_that_traps_a_queen_is_found() {
    let fen = "3k3b/Pp6/p5p1/2p5/8/8/6r1/7K b - - 0 1";
    let report = search(&mut engine_with_version_2(), fen, &Limits::nodes(6_000_000));
    assert_eq!(report.best_move().unwrap().to_uci(Variant::Standard), "g2h2");
}

/// After Bf2 Qxf1 bxc2+ Ka1 Bd4, White runs out of moves.
#[test]
fn a_quiet_sacrifice_that_wins_by_zugzwang_is_found() {
    let fen = "8/8/8/8/7P/1pk5/P1P5/1K1Qbq1N b - - 0 1";
    let report = search(&mut engine_with_version_2(), fen, &Limits::nodes(4_000_000));
    assert_eq!(report.best_move().unwrap().to_uci(Variant::Standard), "e1f2");
}

#[test]
fn endless_analysis_shows_a_short_mate_within_a_few_nodes() {
    for (fen, moves) in [
        ("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", 2),
        (QUIET_MATE_IN_THREE, 3),
        ("1B6/3p4/3PN2p/1p1K3P/1P3p1k/4pPp1/4P1P1/8 w - - 0 1", 4),
        ("2B5/3p4/3PN2p/1p1K3P/1P3p1k/4pPp1/4P1P1/8 w - - 0 1", 4),
    ] {
        let (control, game) = (Control::new(), Game::new(fen.parse().unwrap()));
        let report = Engine::new().unwrap().search(&game, &Limits::default(), &control, |event| {
            let is_done = match event {
                Event::Lines(report) => report.lines[0].score() == Score::Mate(moves),
                Event::Progress { statistics, .. } => statistics.nodes > 1_000_000,
                _ => false,
            };
            if is_done {
                control.stop();
            }
        });
        assert_eq!(report.lines[0].score(), Score::Mate(moves), "{fen}");
    }
}

/// Wherever a MultiPV search is stopped, its block is whole and sorted. And the mate has to head it
/// before the iteration that finds it is finished.
#[test]
fn a_finished_line_of_a_stopped_iteration_heads_the_block() {
    let fen = "r1bq2rk/pp3pbp/2p1p1pQ/7P/3P4/2PB1N2/PP3PPR/2KR4 w - - 0 1";
    let run = |limits: &Limits| {
        let mut engine = crate::engine_with_fixed_network();
        engine.set_option("MultiPV", "4").unwrap();
        search(&mut engine, fen, limits)
    };
    let is_mate = |report: &Report| report.lines[0].score() == Score::Mate(2);
    let whole = (1..).map(|depth| run(&Limits::depth(depth))).find(is_mate).unwrap();
    let stopped: Vec<_> =
        (10..20).map(|part| run(&Limits::nodes(whole.statistics.nodes * part / 20))).collect();
    let almost = run(&depth_within(whole.depth, whole.statistics.nodes - 10));
    assert!(is_mate(&almost) && almost.depth < whole.depth, "{almost:?}");
    assert_eq!(almost.best_move().unwrap().to_uci(Variant::Standard), "h6h7");
    for report in stopped.iter().chain([&almost]) {
        let firsts: std::collections::HashSet<_> = report.lines.iter().map(|line| line.moves()[0]).collect();
        let values = report.lines.iter().rev().map(|line| match line.score() {
            Score::Centipawns(centipawns) => centipawns,
            Score::Mate(moves) => moves.signum() * 100_000 - moves,
        });
        assert!(firsts.len() == 4 && values.is_sorted(), "{report:?}");
    }
}

/// Every report of a search of the start position that is stopped after `nodes`.
fn reports_until(engine: &mut Engine, nodes: u64) -> Vec<Report> {
    let mut reports = Vec::new();
    engine.new_game();
    engine.search(&Game::default(), &Limits::nodes(nodes), &Control::new(), |event| {
        if let Event::Lines(report) = event {
            reports.push(report);
        }
    });
    reports
}

fn engine_with_lines(multi_pv: &str) -> Engine {
    let mut engine = crate::engine_with_fixed_network();
    engine.set_option("MultiPV", multi_pv).unwrap();
    engine.set_option("Hash", "1").unwrap();
    engine
}

#[test]
fn a_stopped_search_ends_on_the_bound_of_a_failed_window() {
    for multi_pv in ["1", "3"] {
        let mut engine = engine_with_lines(multi_pv);
        for bound in [Bound::Upper, Bound::Lower] {
            let mut stopped =
                (2000..60_000).step_by(500).filter_map(|nodes| reports_until(&mut engine, nodes).pop());
            let has_bound =
                |report: Report| report.lines[0].depth() > report.depth && report.lines[0].bound() == bound;
            assert!(stopped.any(has_bound), "{multi_pv} lines, {bound:?}");
        }
    }
}

/// The first eight iterations fit into one burst, so the rate limit drops none of them.
#[test]
fn a_line_of_a_stopped_block_is_a_bound_or_as_an_iteration_found_it() {
    let mut engine = engine_with_lines("3");
    let finished = &reports_until(&mut engine, 50_000)[..8];
    let stops = (finished[3].statistics.nodes..finished[7].statistics.nodes).step_by(50);
    let stopped = stops.flat_map(|nodes| reports_until(&mut engine, nodes).pop().unwrap().lines);
    let others: Vec<_> =
        stopped.filter(|line| finished.iter().all(|report| !report.lines.contains(line))).collect();
    assert!(others.iter().all(|line| line.bound() != Bound::Exact), "{others:#?}");
    assert!(others.iter().any(|line| line.bound() == Bound::Upper));
}
