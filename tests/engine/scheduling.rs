//! When commands take effect.

use std::thread;
use std::time::Duration;

use crate::driver::{Gui, MATE_IN_ONE, START, assert_says, count};

/// Long enough for a wrong `bestmove` to come.
fn pause() {
    thread::sleep(Duration::from_millis(400));
}

#[test]
fn a_stop_ends_earlier_searches_and_no_later_one() {
    let mut gui = Gui::start();
    gui.send("stop\ngo infinite\nstop\nposition startpos moves e2e4\ngo depth 9").answer();
    assert_eq!(gui.expect_position(START, "e2e4").answer().number("depth"), 9);
}

#[test]
fn a_stop_ends_searches_that_have_not_started() {
    let mut gui = Gui::start();
    gui.send("go depth 200\ngo depth 200\ngo depth 200\nstop");
    assert_eq!(count(&gui.ask(""), "bestmove"), 3);
}

#[test]
fn a_new_go_ends_an_infinite_search() {
    let mut gui = Gui::start();
    // With `searchmoves`, the last search cannot resume a deeper result of the others.
    gui.send("go infinite\ngo ponder wtime 100\ngo\ngo depth 7 searchmoves e2e4");
    let depths = [0; 4].map(|_| gui.answer().number("depth"));
    assert_eq!((depths[3], gui.ask("")), (7, Vec::new()));
}

#[test]
fn a_ponderhit_in_the_same_write_is_not_lost() {
    let mut gui = Gui::start();
    gui.send("go ponder wtime 1000 btime 1000\nponderhit").answer();
    assert_eq!(gui.ask(""), [""; 0]);
}

#[test]
fn pondering_holds_the_move_until_the_hit() {
    for limit in ["movetime 100", "wtime 100 btime 100", "depth 2", "nodes 10"] {
        let mut gui = Gui::start();
        gui.send(format!("go ponder {limit}"));
        pause();
        let before = gui.ask("");
        assert_eq!(count(&before, "bestmove"), 0, "{limit}");
        gui.send("ponderhit").answer_after(before);
    }
}

#[test]
fn an_infinite_search_holds_the_move_when_nothing_is_left_to_search() {
    for fen in [MATE_IN_ONE, "R5k1/5ppp/8/8/8/8/8/6K1 b - - 1 1", "8/8/4k3/8/8/4K3/8/8 w - - 0 1"] {
        let mut gui = Gui::start();
        gui.position(fen, "").send("go infinite");
        pause();
        let before = gui.ask("ponderhit");
        assert_eq!(count(&before, "bestmove"), 0, "{fen}");
        gui.send("stop").answer_after(before);
    }
}

#[test]
fn other_commands_wait_for_the_end_of_the_search() {
    let mut gui = Gui::start();
    let during = gui.ask("go infinite\nsetoption name Hash value 32\nsetoption name MultiPV value 2\nd");
    assert_eq!(count(&during, "Fen"), 0);
    assert_eq!(gui.send("stop").answer_after(during).last_block().len(), 1);
    assert_says(&gui.ask(""), &["Fen"]);
    assert_eq!(gui.go("depth 3").last_block().len(), 2);
}

#[test]
fn every_isready_gets_one_answer() {
    let mut gui = Gui::start();
    gui.send("uci\ngo infinite\nstop\nisready\ngo infinite\nisready\nisready");
    let said = [0; 3].map(|_| gui.read_until("readyok")).concat();
    assert_eq!((count(&said, "uciok"), count(&said, "bestmove")), (1, 1));
    let rest = gui.send("quit").exit();
    assert_eq!((count(&rest, "readyok"), count(&rest, "bestmove")), (0, 1));
}

#[test]
fn after_bestmove_the_engine_is_idle() {
    let mut gui = Gui::start();
    for _ in 0..300 {
        gui.go("depth 1");
        assert_says(&gui.ask("d"), &["Fen"]);
    }
}

#[test]
fn the_end_of_input_finishes_a_finite_search_and_stops_an_infinite_one() {
    let mut gui = Gui::start();
    assert_eq!(gui.send("go depth 10\ngo infinite").close_input().answer().number("depth"), 10);
    assert_eq!(count(&gui.exit(), "bestmove"), 1);
}

#[test]
fn stop_and_quit_end_perft() {
    let mut gui = Gui::start();
    assert_says(&gui.ask("go perft 20\nstop"), &["WARNING", "stopped"]);
    assert_eq!(count(&gui.send("go perft 20\nquit").exit(), "Nodes"), 0);
}

#[test]
fn far_more_threads_than_cores_still_answer() {
    let mut gui = Gui::start();
    let before = gui.set("Threads", 256).send("go infinite").read_until(" pv ");
    assert_ne!(gui.send("stop").answer_after(before).best_move, "(none)");
    assert_eq!(gui.set("Threads", 0).send("ucinewgame").go("depth 5").number("depth"), 5);
}
