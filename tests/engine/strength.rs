//! `UCI_LimitStrength`. The driver checks that each reported line is the move played.

use std::collections::HashSet;

use rookery::Score;

use crate::driver::{Gui, MATE_IN_ONE, START, assert_says, count};

fn at(elo: u32, seed: u32) -> Gui {
    let mut gui = Gui::start();
    gui.set("UCI_Elo", elo).set("UCI_LimitStrength", true).set("Seed", seed);
    gui
}

fn game(gui: &mut Gui, limits: &str) -> String {
    let mut moves = String::new();
    while !gui.position(START, &moves).is_game_over() && moves.len() < 400 {
        moves += &format!(" {}", gui.go(limits).best_move);
    }
    moves
}

#[test]
fn a_level_plays_the_same_game_with_any_threads_and_clock() {
    let expected = game(&mut at(1700, 5), "wtime 60000 btime 60000");
    assert_eq!(game(at(1700, 5).set("Threads", 3), "wtime 9000000 btime 9000000"), expected);
    assert_ne!(game(&mut at(1700, 6), "wtime 60000 btime 60000"), expected);
}

#[test]
fn a_higher_level_looks_further_and_the_elo_alone_limits_nothing() {
    let nodes = [600, 1500, 2200, 2800].map(|elo| at(elo, 1).go("depth 100").number("nodes"));
    assert!(nodes.is_sorted_by(|lower, higher| lower < higher), "{nodes:?}");
    assert_eq!(Gui::start().set("UCI_Elo", 600).go("depth 9").number("depth"), 9);
}

#[test]
fn a_beginner_varies_but_mates_in_one_and_recaptures() {
    let mut gui = at(600, 1);
    // So many games show nearly every move that the level ever plays, whatever the seed.
    let first_moves: HashSet<_> = (0..400).map(|_| gui.go("depth 9").best_move).collect();
    assert!(first_moves.len() >= 12, "{first_moves:?}");
    for _ in 0..60 {
        assert_eq!(gui.position(MATE_IN_ONE, "").go("depth 9").score(), Score::Mate(1));
        assert_eq!(
            gui.position(START, "e2e4 e7e5 g1f3 b8c6 f1b5 a7a6 b5c6").go("depth 9").best_move[2..],
            *"c6"
        );
    }
}

#[test]
fn the_reported_score_is_that_of_the_move_without_its_bias() {
    let mut gui = at(600, 1);
    for _ in 0..30 {
        assert_eq!(
            gui.position("8/8/4k3/8/8/4KN2/8/8 w - - 0 1", "").go("depth 9").score(),
            Score::Centipawns(0)
        );
    }
}

#[test]
fn analysis_at_a_level_keeps_to_the_protocol() {
    let mut gui = at(900, 1);
    game(gui.set("MultiPV", 3), "depth 9");
    let before = gui.position(START, "").send("go").read_until(" pv ");
    assert_says(&before, &["limited to 900 Elo"]);
    assert_eq!(count(&gui.ask(""), "bestmove"), 0);
    assert_eq!(count(&[before, gui.send("stop").read_until("bestmove")].concat(), "bestmove"), 1);
}

#[test]
fn a_beginner_sometimes_leaves_a_piece_hanging_and_a_club_player_does_not() {
    let knight_losses = |elo| {
        let mut gui = at(elo, 1);
        gui.position("4k3/pp4pp/8/4p3/3N4/8/PP4PP/4K3 w - - 0 1", "");
        (0..200).filter(|_| !gui.go("depth 9").best_move.starts_with("d4")).count()
    };
    assert!((1..40).contains(&knight_losses(600)));
    assert_eq!(knight_losses(1500), 0);
}

#[test]
fn a_beginner_knows_less_theory_than_a_master() {
    let book_moves = |elo, moves| {
        count(
            &at(elo, 1).set("OwnBook", true).position(START, moves).go("depth 9").text,
            "info string Book move",
        )
    };
    let third_move = "e2e4 e7e5 g1f3 b8c6";
    assert_eq!(
        [book_moves(600, "e2e4 e7e5"), book_moves(600, third_move), book_moves(2200, third_move)],
        [1, 0, 1]
    );
}
