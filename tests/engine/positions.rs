//! `position`: what is accepted, repaired and refused, and the draws that depend on history.

use rookery::Score;

use crate::driver::{Gui, MATE_IN_ONE, START, assert_says, number};

const DRAW: Score = Score::Centipawns(0);

#[test]
fn positions_are_read_as_guis_write_them() {
    let mut gui = Gui::start();
    let castled = "r3k2r/8/8/8/8/8/8/R4RK1 b kq - 1 1";
    for (command, fen) in [
        ("startpos moves", START),
        ("fen 4k3/8/8/8/8/8/8/4K2R w K -", "4k3/8/8/8/8/8/8/4K2R w K - 0 1"),
        ("fen 4k3/8/8/8/8/8/8/4K2R b - - 7", "4k3/8/8/8/8/8/8/4K2R b - - 7 1"),
        ("fen r3k2r/8/8/8/8/8/8/R3K2R w AHah - 0 1 moves e1h1", castled),
        ("\tFEN  r3k2r/8/8/8/8/8/8/R3K2R\tw KQkq - 0 1   Moves E1G1 \r", castled),
        ("fen 8/P6k/8/8/8/8/8/K7 w - - 0 1 moves a7a8Q", "Q7/7k/8/8/8/8/8/K7 b - - 0 1"),
        ("startpos moves 0000 e7e5", "rnbqkbnr/pppp1ppp/8/4p3/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 2"),
        ("fen k7/8/8/8/8/8/8/5K1R w H - 0 1 moves f1g1", "k7/8/8/8/8/8/8/6KR b - - 1 1"),
        ("fen k7/8/8/8/8/8/8/5K1R w H - 0 1 moves f1h1", "k7/8/8/8/8/8/8/5RK1 b - - 1 1"),
        ("fen k7/8/8/8/8/8/8/1K5R w H - 0 1 moves b1g1", "k7/8/8/8/8/8/8/5RK1 b - - 1 1"),
        ("fen k7/8/8/8/8/8/8/K7 b - - 99999999 99999999 moves a8a7", "8/k7/8/8/8/8/8/K7 w - - 65535 65535"),
    ] {
        assert_eq!(gui.ask(format!("position {command}")), [""; 0], "{command}");
        assert_eq!(gui.fen(), fen, "{command}");
    }
}

#[test]
fn rights_that_the_board_contradicts_are_dropped() {
    let mut gui = Gui::start();
    for (board, claims) in [
        ("4k3/8/8/8/8/8/4P3/4K3", "KQkq -"),
        ("4k3/8/8/8/8/8/4P3/3K3R", "K -"),
        ("4k3/8/8/8/8/8/4P3/4K1R1", "K -"),
        ("4k3/8/8/8/8/8/4K3/7R", "H -"),
        ("4k3/8/8/4P3/8/8/8/4K3", "- d6"),
        ("4k3/8/8/3pP3/8/8/8/4K3", "- d3"),
        ("4k3/3n4/8/3pP3/8/8/8/4K3", "- d6"),
    ] {
        assert_says(
            &gui.ask(format!("position fen {board} w {claims} 0 1")),
            &["info string WARNING", "dropped"],
        );
        let repaired = format!("{board} w - - 0 1");
        assert_eq!(gui.fen(), repaired);
        assert_ne!(gui.expect_position(&repaired, "").go("depth 3").best_move, "(none)");
    }
}

#[test]
fn x_fen_names_the_outermost_rook_in_chess960() {
    let mut gui = Gui::start();
    gui.set("UCI_Chess960", true).send("position fen rrk5/8/8/8/8/8/8/3K1RR1 w Kb - 0 1");
    assert_eq!(gui.fen(), "rrk5/8/8/8/8/8/8/3K1RR1 w Gb - 0 1");
}

#[test]
fn a_refused_position_names_its_cause_and_is_not_replaced_by_another() {
    let mut gui = Gui::start();
    let endless = format!("startpos moves {}", "g1f3 g8f6 f3g1 f6g8 ".repeat(60_000));
    for (command, cause) in [
        ("fen 4k3/8/8/8/8/8/4R3/4K3 w - - 0 1", "the side not to move is in check"),
        ("fen 8/8/8/8/8/8/8/4K3 w - - 0 1", "Black has 0 kings"),
        ("fen k7/8/8/8/8/8/8/K3K3 w - - 0 1", "White has 2 kings"),
        ("fen k6P/8/8/8/8/8/8/K7 w - - 0 1", "pawn on h8"),
        ("fen k7/8/8/8/8/8/8/K8 w - - 0 1", "rank 1"),
        ("fen k7/8/8/8/8/8/K7 w - - 0 1", "7 ranks"),
        ("fen k7/8/8/8/8/8/8/KX6 w - - 0 1", "'X'"),
        ("fen k7/8/8/8/8/8/8/K7 w", "fields"),
        ("fen k7/8/8/8/8/8/8/K7 x - -", "side to move"),
        ("fen k7/8/8/8/8/8/8/K7 w - - -1 1", "halfmove clock"),
        ("startpos moves e2e4 e2e4", "illegal move e2e4"),
        ("startpos e2e4", "moves"),
        ("fen k7/8/8/8/8/8/8/K6r w - - moves 0000", "illegal move 0000"),
        ("", "startpos"),
        (&endless, "more than 1048576 bytes"),
    ] {
        assert_says(
            &gui.ask(format!("position startpos\nposition {command}")),
            &["info string ERROR", cause],
        );
        assert_eq!(gui.go("depth 1").best_move, "(none)", "{cause}");
    }
    assert_ne!(gui.position(START, "").go("depth 1").best_move, "(none)");
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let mut gui = Gui::start();
    for (fen, score) in
        [("R5k1/5ppp/8/8/8/8/8/6K1 b - - 1 1", "mate 0"), ("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1", "cp 0")]
    {
        assert_eq!(
            gui.position(fen, "").go("depth 5").text,
            [&format!("info depth 0 score {score}"), "bestmove (none)"]
        );
    }
}

#[test]
fn composed_positions_are_searched() {
    let mut gui = Gui::start();
    gui.set("MultiPV", 256)
        .send("position fen R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1\ngo depth 2");
    assert_says(&gui.read_until("bestmove"), &["multipv 218 "]);
    let crowded = "QQQQQQBk/Q5RB/Q6Q/Q6Q/Q6Q/Q6Q/Q6Q/KQQQQQQQ w - - 0 1";
    // The driver's move generator cannot hold this many moves, so the lines go unchecked.
    gui.send(format!("position fen {crowded}\ngo depth 2"));
    assert_says(&gui.read_until("bestmove"), &["multipv 256 "]);
    let melee = "qqqqkqqq/qqqqqqqq/qqqqqqqq/8/8/QQQQQQQQ/QQQQQQQQ/QQQQKQQQ w - - 0 1";
    let said = gui.send(format!("position fen {melee}\ngo nodes 1")).read_until("bestmove");
    assert!(number(&said[0], "nodes") < 10_000);
}

#[test]
fn castling_is_printed_as_the_option_says() {
    let mut gui = Gui::start();
    let answer = gui.position("8/8/8/8/8/8/7R/k3K2R w K - 0 1", "").go("depth 5");
    assert_eq!((answer.score(), answer.best_move.as_str()), (Score::Mate(1), "e1g1"));
    assert_eq!(gui.set("UCI_Chess960", true).go("depth 5").best_move, "e1h1");
}

#[test]
fn a_very_long_game_gets_a_move() {
    let moves = "g1f3 g8f6 f3g1 f6g8 ".repeat(500);
    let mut gui = Gui::start();
    assert_ne!(gui.position(START, &format!("{moves} e2e4")).go("depth 5").best_move, "(none)");
    gui.send(format!("position startpos moves {moves}\ngo depth 5 searchmoves b1c3"));
    assert_says(&gui.read_until("bestmove b1c3"), &["depth 5", "score cp 0"]);
}

#[test]
fn mate_beats_the_fifty_move_rule_only_if_it_comes_in_time() {
    let mut gui = Gui::start();
    assert_eq!(gui.position(&MATE_IN_ONE.replace(" 0 ", " 99 "), "").go("depth 5").score(), Score::Mate(1));
    for (clock, score) in [(0, Score::Mate(2)), (98, DRAW), (97, Score::Mate(2))] {
        assert_eq!(
            gui.position(&format!("7k/8/5K2/8/8/8/8/R7 w - - {clock} 1"), "").go("depth 12").score(),
            score
        );
    }
}

#[test]
fn a_position_from_before_the_root_draws_only_the_third_time() {
    // The capture en passant is illegal, so the position after d7d5 is the first of the three.
    let pinned = "4r1k1/3p4/8/4P3/8/8/q7/4K1N1 b - - 0 1";
    let mut gui = Gui::start();
    assert_ne!(gui.position(pinned, "d7d5 g1f3 g8h8 f3g1").go("depth 8 searchmoves h8g8").score(), DRAW);
    let answer =
        gui.position(pinned, "d7d5 g1f3 g8h8 f3g1 h8g8 g1f3 g8h8 f3g1").go("depth 8 searchmoves h8g8");
    assert_eq!(answer.score(), DRAW);
}

#[test]
fn perpetual_check_is_a_draw() {
    assert_eq!(
        Gui::start().position("7k/3p2p1/4Q3/8/4p3/P2q4/PP1r4/K7 w - - 0 1", "").go("depth 12").score(),
        DRAW
    );
}
