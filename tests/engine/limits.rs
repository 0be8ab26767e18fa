//! The arguments of `go`.

use rookery::Score;

use crate::driver::{Gui, START, assert_says};

#[test]
fn odd_limits_give_a_legal_move_at_once() {
    let mut gui = Gui::start();
    for limits in [
        "wtime 100",
        "btime 100000",
        "wtime -78 btime 1000",
        "wtime 0 btime 0 movestogo -5",
        "movetime 0",
        "depth 0",
        "depth -3",
        "nodes 1",
        "mate 0 nodes 0",
        "wtime 99.5 btime 12.25",
        "depth 2 wtime 9223372036854775807 winc 9223372036854775807 movestogo 99999999999999999999",
        "depth 2 movetime 99999999999999999999999 mate 99999999999",
        "frobnicate 3 DEPTH\t2 whatever",
    ] {
        let answer = gui.go(limits);
        assert!(answer.best_move != "(none)" && answer.number("nodes") < 200_000, "{limits}: {answer:#?}");
    }
}

#[test]
fn threads_that_had_no_time_to_search_do_not_give_away_the_queen() {
    let mut gui = Gui::start();
    gui.position(START, "e2e4 e7e5 d1h5 b8c6");
    for threads in [1, 2, 4] {
        for limits in ["nodes 1", "wtime 5 btime 5", "movetime 0"] {
            assert_ne!(gui.set("Threads", threads).go(limits).best_move, "h5e5", "{threads}: {limits}");
        }
    }
}

#[test]
fn all_limits_apply_together() {
    let mut gui = Gui::start();
    assert_eq!(gui.go("depth 4 nodes 100000000 movetime 1000000 wtime 100000000").number("depth"), 4);
    assert_eq!(gui.go("depth 90 nodes 20000 movetime 1000000").number("nodes"), 20_000);
    assert!((20_000..20_200).contains(&gui.go("nodes 20000 mate 30").number("nodes")));
    assert!(gui.go("depth 90 movetime 50 wtime 100000000").number("time") >= 50);
}

#[test]
fn the_opponents_clock_limits_nothing_beside_another_limit() {
    assert_eq!(Gui::start().go("btime 0 depth 9").number("depth"), 9);
}

#[test]
fn a_limit_without_a_number_is_a_warning() {
    assert_says(&Gui::start().go("nodes many depth 2").text, &["WARNING", "nodes"]);
}

#[test]
fn an_overlong_go_still_gets_its_move() {
    assert_says(&Gui::start().go(&"depth 1 ".repeat(200_000)).text, &["ERROR", "bytes"]);
}

#[test]
fn searchmoves_may_stand_anywhere() {
    let mut gui = Gui::start();
    assert_eq!(gui.go("searchmoves a2a3 depth 5").best_move, "a2a3");
    let answer = gui.set("MultiPV", 5).go("depth 5 searchmoves h2h4 G2G4 h2h4 e2e5 nodes 1000000");
    assert_says(&answer.text, &["WARNING", "e2e5"]);
    let mut moves: Vec<_> = answer.last_block().iter().map(|line| &line.pv[0]).collect();
    moves.sort();
    assert_eq!(moves, ["g2g4", "h2h4"]);
}

#[test]
fn go_mate_stops_on_being_mated_and_where_there_is_no_mate() {
    let mut gui = Gui::start();
    let answer = gui.position("7k/8/6K1/8/8/8/8/R7 b - - 0 1", "").go("mate 1");
    assert!(answer.score() == Score::Mate(-1) && answer.number("depth") < 10, "{answer:#?}");
    assert_says(&gui.position(START, "").go("mate 2").text, &["info string There is no mate in 2"]);
}

#[test]
fn a_forced_move_uses_little_of_the_clock() {
    let answer =
        Gui::start().position("k7/8/8/8/8/8/6PP/r1N3qK w - - 0 1", "").go("wtime 100000000 btime 1000");
    assert!(answer.best_move == "h1g1" && answer.number("depth") < 10, "{answer:#?}");
}

#[test]
fn one_thread_repeats_itself_after_ucinewgame() {
    let mut gui = Gui::start();
    let [first, second] = [0; 2].map(|_| gui.send("ucinewgame").go("depth 10"));
    assert_eq!(
        (first.number("nodes"), &first.last_block()[0].pv),
        (second.number("nodes"), &second.last_block()[0].pv)
    );
}
