//! `Learning`, and `rookery learn games`.

use std::collections::HashSet;

use crate::driver::{Gui, START, assert_says, count};
use crate::folder::Folder;

/// A game of `learner` as White, at `limits`, against an engine that looks much further.
fn game(learner: &mut Gui, limits: &str) -> String {
    let (mut opponent, mut moves) = (Gui::start(), String::new());
    for ply in 0..160 {
        let (player, limits) =
            if ply % 2 == 0 { (&mut *learner, limits) } else { (&mut opponent, "nodes 10000") };
        if player.position(START, &moves).is_game_over() {
            break;
        }
        moves += &format!(" {}", player.go(limits).best_move);
    }
    moves
}

fn is_lost(moves: &str) -> bool {
    let mut game = rookery::Game::default();
    for text in moves.split_whitespace() {
        game.play(game.position().parse_move(text).unwrap()).unwrap();
    }
    game.position().is_checkmate() && game.position().turn() == rookery::Color::White
}

fn learner(folder: &Folder) -> Gui {
    let mut gui = Gui::start();
    gui.set("Learning", true).set("ExperienceFile", folder.path("lessons").display());
    gui
}

#[test]
fn without_learning_a_loss_repeats_itself_and_nothing_is_written() {
    let (mut gui, folder) = (Gui::start(), Folder::new());
    let first = game(gui.set("ExperienceFile", folder.path("lessons").display()), "depth 2");
    assert_eq!(game(gui.send("ucinewgame"), "depth 2"), first);
    assert!(!folder.path("lessons").exists());
}

#[test]
fn a_lost_game_is_not_played_again_even_after_a_restart() {
    for limits in ["depth 1", "nodes 500"] {
        let (folder, mut losses) = (Folder::new(), HashSet::new());
        for _ in 0..3 {
            let mut gui = learner(&folder);
            let played = [game(&mut gui, limits), game(gui.send("ucinewgame"), limits)];
            for moves in played.into_iter().filter(|moves| is_lost(moves)) {
                assert!(losses.insert(moves), "{limits}");
            }
            assert_eq!(gui.send("quit").exit(), [""; 0]);
        }
        assert!(losses.len() >= 3, "{limits}");
    }
}

#[test]
fn a_damaged_file_is_reported_once_and_never_overwritten() {
    let (mut gui, folder) = (Gui::start(), Folder::new());
    let damaged = &include_bytes!("../fixtures/version-1.experience")[..20];
    let said = gui
        .set("Learning", true)
        .ask(format!("setoption name ExperienceFile value {}", folder.write("lessons", damaged).display()));
    assert_says(&said, &["WARNING", "lessons", "damaged"]);
    let first = game(&mut gui, "depth 2");
    assert_eq!(count(&gui.ask("ucinewgame"), "info string"), 0);
    assert_ne!(game(&mut gui, "depth 2"), first);
    gui.send("quit").exit();
    folder.write("games.pgn", "1. e4 *");
    folder.assert_fails("learn games games.pgn --experience lessons", "damaged");
    assert_eq!(folder.read("lessons"), damaged);
    folder.assert_fails("learn games games.pgn --experience games.pgn", "left alone");
    folder.assert_fails("learn games games.pgn --experience new --player Nobody", "no game of");
    assert!(!folder.path("games.pgn.lock").exists() && !folder.path("new").exists());
}

#[test]
fn experience_from_a_pgn_file_changes_play_but_not_analysis() {
    let folder = Folder::new();
    folder.write("games.pgn", "[White \"Ann\"]\n[Black \"Bob\"]\n\n1. e4 e5 2. Nf3 d6 3. Bc4 Bg4 4. Nc3 g6 5. Nxe5 Bxd1 6. Bxf7+ Ke7 7. Nd5# 1-0");
    let trap = "e2e4 e7e5 g1f3 d7d6 f1c4 c8g4 b1c3 g7g6 f3e5";
    assert!(
        folder
            .run("learn games games.pgn --experience lessons --nodes 5000 --player ann")
            .0
            .starts_with("0 lessons from 1 games")
    );
    assert_eq!(learner(&folder).position(START, trap).go("depth 1").best_move, "g4d1");
    folder.run("learn games games.pgn --experience lessons --nodes 5000");
    assert_ne!(learner(&folder).position(START, trap).go("depth 1").best_move, "g4d1");
    assert_eq!(
        learner(&folder).set("UCI_AnalyseMode", true).position(START, trap).go("depth 1").best_move,
        "g4d1"
    );
}
