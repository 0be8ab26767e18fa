//! The option `TreeFile`.

use rookery::Score;
use serde_json::{Value, json};

use super::{HANGING_QUEEN, MORPHY, Trees, fen_flag, find, list, number};
use crate::driver::{Gui, START, assert_says};

pub fn gui_on(trees: &Trees) -> Gui {
    let mut gui = Gui::start();
    gui.set("TreeFile", trees.0.path("t").display());
    gui
}

#[test]
fn the_lines_of_the_tree_appear_at_once_under_any_multi_pv() {
    let trees = Trees::new();
    let shown = trees.json("grow t --nodes 500000 --try a3");
    for lines in [1, 2, 20] {
        let mut gui = gui_on(&trees);
        gui.set("MultiPV", lines).ask("ucinewgame\nsetoption name Clear Hash");
        let answer = gui.go("depth 2");
        for listed in list(&shown["moves"]).iter().filter(|listed| listed["bound"].is_null()).take(lines) {
            let info = answer.last_block().iter().find(|info| info.pv[0] == listed["move"]).unwrap();
            let score = Score::Centipawns(number(&listed["score"]["cp"]) as i32);
            assert_eq!((info.score, json!(info.pv)), (Some(score), listed["pv"].clone()));
        }
        assert!(lines == 20 || answer.number("nodes") == 0);
    }
}

#[test]
fn iterations_and_mate_proofs_go_into_the_tree_and_reach_the_root() {
    let trees = Trees::new();
    let mut gui = gui_on(&trees);
    let answer = gui.set("MultiPV", 3).position(MORPHY, "").go("depth 3 searchmoves c8d7 c8d8 a1a2");
    let shown = trees.json("show t");
    assert!(find(&shown, &answer.best_move)["plies_in_tree"] == 1, "{shown}");
    gui.set("MultiPV", 1).position(MORPHY, "a1a6").go("mate 1");
    let best = &trees.json("show t")["moves"][0];
    assert_eq!((&best["move"], &best["score"]), (&json!("a1a6"), &json!({ "mate": 2 })));
    assert_eq!(gui_on(&trees).position(MORPHY, "").go("depth 1").score(), Score::Mate(2));
    trees.assert_sound("t");
}

#[test]
fn every_line_of_an_iteration_is_kept() {
    let trees = Trees::new();
    let answer = gui_on(&trees).set("MultiPV", 3).go("depth 8");
    let lines: Value = answer.last_block().iter().map(|info| json!(info.pv)).collect();
    assert_eq!(
        list(&trees.json("show t")["moves"])[..3]
            .iter()
            .map(|listed| listed["pv"].clone())
            .collect::<Value>(),
        lines
    );
}

#[test]
fn a_refutation_several_plies_on_holds_in_another_process() {
    let trees = Trees::new();
    let mut gui = gui_on(&trees);
    gui.go("depth 6");
    gui.position(START, "f2f3 e7e5 g2g4").go("depth 4");
    drop(gui);
    assert_eq!(find(&trees.json("show t --moves f3 e5"), "g2g4")["score"], json!({ "mate": -1 }));
    // One bad move does not make 1. f3 a forced loss.
    assert_eq!(trees.json("show t")["unsearched"][0]["move"], "f2f3");
    assert!(number(&find(&trees.json("grow t --nodes 20000"), "f2f3")["score"]["cp"]) > -300);
}

#[test]
fn the_search_obeys_an_exclusion() {
    let trees = Trees::new();
    trees.json(&format!("grow t {} --exclude Nxh4 --nodes 0", fen_flag(HANGING_QUEEN)));
    let mut gui = gui_on(&trees);
    let answer = gui.position(HANGING_QUEEN, "").go("depth 6");
    assert_says(&answer.text, &["The tree excludes f3h4"]);
    assert_ne!(answer.best_move, "f3h4");
    assert_eq!(gui.go("depth 6 searchmoves f3h4").best_move, "f3h4");
}

#[test]
fn games_on_a_clock_weakened_play_and_draws_by_history_are_not_written() {
    let trees = Trees::new();
    let mut gui = gui_on(&trees);
    gui.go("wtime 1000 btime 1000");
    gui.set("UCI_LimitStrength", true).go("depth 4");
    assert_eq!(trees.number("t", "SELECT count(*) FROM position"), 0);
    gui.set("UCI_LimitStrength", false).position(START, "g1f3 g8f6 f3g1 f6g8").go("depth 6");
    assert_eq!(trees.number("t", "SELECT count(*) FROM search WHERE source = 1"), 0);
}

#[test]
fn a_foreign_file_is_refused_and_the_tree_in_use_stays() {
    let trees = Trees::new();
    let (mut gui, games) = (gui_on(&trees), trees.0.write("games.pgn", "1. e4 *"));
    let said = gui.ask(format!("setoption name TreeFile value {}", games.display()));
    assert_says(&said, &["ERROR", "not a Rookery tree"]);
    gui.go("depth 5");
    assert!(trees.0.read("games.pgn") == b"1. e4 *" && trees.json("show t")["moves"] != json!([]));
}

#[test]
fn an_exclusion_below_the_root_holds_at_any_depth() {
    let (trees, fen) = (Trees::new(), "6k1/ppp2pp1/2n4p/4r3/8/5N1P/PPP2PP1/3R2K1 w - - 0 1");
    trees.json(&format!("grow t {} --nodes 2000", fen_flag(fen)));
    trees.json("grow t --moves Nxe5 --exclude Nxe5 --nodes 4000");
    let before = trees.json("show t");
    let answer = gui_on(&trees).position(fen, "").go("nodes 200000");
    assert_says(&answer.text, &["this search does not go into it"]);
    assert!(answer.number("seldepth") > 10 && trees.json("show t") == before);
    let pv = &answer.last_block()[0].pv;
    assert!(pv[0] == "f3e5" && pv[1] != "c6e5", "{pv:?}");
}

#[test]
fn the_default_options_warn_once_that_they_outdate_another_evaluation() {
    let trees = Trees::new();
    trees.json("grow t --nodes 2000 --option Evaluation=Classical");
    let mut gui = gui_on(&trees);
    let warns = |_| gui.go("nodes 20000").text.iter().any(|line| line.contains("last grown with another"));
    assert_eq!([0, 1].map(warns), [true, false]);
}

#[test]
fn another_evaluation_or_a_style_shares_only_mates() {
    let trees = Trees::new();
    let before = trees.json("grow t --nodes 20000");
    for (option, value) in [("Evaluation", "Classical"), ("Contempt", "50")] {
        let answer = gui_on(&trees).set(option, value).go("nodes 50000");
        assert_says(&answer.text, &["only mates are shared"]);
        assert_eq!(answer.blocks[0][0].depth, Some(1));
        assert_eq!(trees.json("show t"), before);
    }
}
