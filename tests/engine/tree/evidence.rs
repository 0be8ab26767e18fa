//! The stronger evidence decides, on the real search.

use assert_cmd::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::gui::gui_on;
use super::{Trees, find, list, number};
use crate::driver::Gui;
use crate::resume::first_depth;

/// 1. Nf6+ wins, which a search of depth 5 does not see.
pub const KNIGHT_CHECK: &str = "r1b2rk1/p4ppp/1p1Qp3/4P2N/1P6/8/P3qPPP/3R1RK1 w - - 0 1";
/// 1. Rh8 wins the rook by a skewer.
const SKEWER: &str = "R7/P4k2/8/8/8/8/r7/6K1 w - - 0 1";

#[test]
fn shallow_looks_along_a_line_spoil_no_search_and_invent_no_depth() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for (fen, line) in [(KNIGHT_CHECK, "h5f6 g7f6 e5f6 g8h8"), (SKEWER, "a8h8 a2a1 g1g2 a1a7")].repeat(4) {
        let (trees, line, mut deepest) = (Trees::new(), line.split(' ').collect::<Vec<_>>(), 0);
        let mut gui = gui_on(&trees);
        for plies in [0, 4, 4, 4, 4, 4].map(|most: usize| random.random_range(0..=most)) {
            let depth = random.random_range(2..=6);
            gui.position(fen, &line[..plies].join(" ")).go(&format!("depth {depth}"));
            deepest = deepest.max(depth + plies as i64);
        }
        assert!(list(&trees.json("show t")["moves"]).iter().all(|shown| number(&shown["depth"]) <= deepest));
        let [with, without] =
            [gui_on(&trees), Gui::start()].map(|mut gui| gui.position(fen, "").go("nodes 100000"));
        assert!(i64::from(first_depth(&with)) <= deepest, "{with:#?}");
        assert_eq!([&with.best_move, &without.best_move], [line[0]; 2]);
        assert!(with.score().centipawns().min(without.score().centipawns()) > 400, "{:#?}", with.text);
        assert!(gui_on(&trees).position(fen, "").go("depth 2").score().centipawns() > 400);
    }
}

#[test]
fn a_search_that_repeats_the_tree_adds_nothing_to_it() {
    let trees = Trees::new();
    let before = trees.json("grow t --nodes 200000");
    let depth = number(&before["moves"][0]["depth"]);
    let answer = gui_on(&trees).go(&format!("depth {}", depth - 1));
    assert!(answer.number("nodes") == 0 && i64::from(first_depth(&answer)) <= depth, "{answer:#?}");
    assert_eq!(trees.json("show t"), before);
}

#[test]
fn a_killed_engine_has_kept_every_iteration_that_it_showed() {
    let trees = Trees::new();
    let mut gui = gui_on(&trees);
    gui.set("MultiPV", 20).send("go infinite");
    // Blocks of this size are throttled, so any one depth may be passed over.
    let mut shown = std::iter::repeat_with(|| gui.read_until(" multipv 20 ").pop().unwrap());
    let depth = shown
        .find_map(|line| Some(crate::driver::number(&line, "depth")).filter(|&depth| depth >= 7))
        .unwrap();
    drop(gui);
    assert!(number(&trees.json("show t")["moves"][0]["depth"]) >= depth as i64);
}

#[test]
fn a_short_search_that_disagrees_changes_no_score_and_grow_settles_it() {
    let trees = Trees::new();
    let long = gui_on(&trees).position(KNIGHT_CHECK, "").go("depth 16");
    let mut gui = Gui::start();
    gui.set("TreeFile", trees.0.path("look").display())
        .position(KNIGHT_CHECK, "")
        .go("depth 1 searchmoves h5f6");
    gui.position(KNIGHT_CHECK, "h5f6").go("depth 3");
    drop(gui);
    trees.json("merge t look");
    let best = &trees.json("show t")["moves"][0];
    assert_eq!(json!([best["score"], best["depth"], best["doubt"]]), json!([long.score(), 16, true]));
    assert!(trees.text("show t").contains("(doubt)") && trees.text("export t").contains("In doubt."));

    let said = String::from_utf8(trees.command("grow t --nodes 100000 --verbose").unwrap().stderr).unwrap();
    let first = said.lines().next().unwrap();
    assert!(first.contains("2 positions") && first.contains("; After 1. Nf6+, depth "), "{said}");
    assert!(number(&find(&trees.json("show t"), "h5f6")["score"]["cp"]) > 250);
}

#[test]
fn a_later_run_has_the_transposition_table_of_the_last() {
    let trees = Trees::new();
    trees.json("grow t --nodes 200000");
    trees.copy("t", "cold");
    trees.copy("t", "damaged");
    trees.0.write("damaged-table", &trees.0.read("t-table")[..1000]);
    let [warm, cold, damaged] =
        ["t", "cold", "damaged"].map(|file| trees.json(&format!("grow {file} --nodes 200000")));
    assert!(warm != cold && damaged == cold);
    std::fs::remove_file(trees.0.path("t")).unwrap();
    assert_eq!(trees.json("grow t --nodes 200000"), trees.json("grow new --nodes 200000"));
}

#[test]
fn excluding_the_best_move_does_not_let_a_shallow_search_count() {
    let (trees, start) = (Trees::new(), crate::driver::START);
    let mut gui = gui_on(&trees);
    let line = gui.go("depth 13").last_block()[0].pv.clone();
    gui.position(start, &format!("{} g8h6", line[0])).go("depth 2 searchmoves c1h6 g2g4");
    gui.position(start, &line[0]).go("depth 1 searchmoves g8h6");
    let before = number(&find(&trees.json("show t"), &line[0])["score"]["cp"]);
    trees.json(&format!("grow t --moves {} --exclude {} --nodes 0", line[0], line[1]));
    let after = find(&trees.json("show t"), &line[0]).clone();
    assert!(number(&after["score"]["cp"]).abs_diff(before) < 30 && after["doubt"] == true, "{after}");
}

const LADDER: &str = "7k/8/8/8/8/8/R7/1R2K3 w - - 0 1";

#[test]
fn a_mate_that_the_history_spoils_does_not_end_the_run() {
    let trees = Trees::new();
    let key = trees.json(&format!("grow t {}", super::fen_flag(LADDER)))["moves"][0]["move"].clone();
    let shuffle =
        if key == "a2a7" { "Ra7 Kg8 Ra2 Kh8 Ra7 Kg8 Ra3 Kh8" } else { "Rb7 Kg8 Rb1 Kh8 Rb7 Kg8 Rb3 Kh8" };
    assert_eq!(trees.json(&format!("grow t --moves {shuffle}"))["moves"][0]["score"], json!({ "mate": 2 }));
}

#[test]
fn an_exclusion_on_the_line_of_a_mate_reaches_the_root() {
    let trees = Trees::new();
    let mate = trees.json(&format!("grow t {}", super::fen_flag(LADDER)))["moves"][0].clone();
    let line: Vec<_> = list(&mate["pv"]).iter().map(|mv| mv.as_str().unwrap()).collect();
    trees.json(&format!("grow t --moves {} {} --exclude {} --nodes 20000", line[0], line[1], line[2]));
    let after = find(&trees.json("show t"), line[0]).clone();
    assert!(after["score"] != mate["score"] && after["depends_on_exclusion"] == true, "{after}");
    assert_eq!(trees.json("grow t --release --nodes 0")["moves"][0]["score"], mate["score"]);
}

#[test]
fn kept_lines_go_into_a_tree_that_is_set_later() {
    let (trees, mut gui) = (Trees::new(), Gui::start());
    gui.go("depth 10");
    assert_eq!(gui.set("TreeFile", trees.0.path("t").display()).go("depth 10").number("nodes"), 0);
    assert_eq!(trees.json("show t")["moves"][0]["depth"], 10);
}

#[test]
fn a_search_is_written_once_another_process_lets_go_of_the_file() {
    let trees = Trees::new();
    let mut gui = gui_on(&trees);
    gui.go("depth 2");
    let writer = trees.sql("t");
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    gui.send("go infinite").read_until("info depth 10 ");
    writer.execute_batch("COMMIT").unwrap();
    gui.send("stop").read_until("bestmove");
    assert!(number(&trees.json("show t")["moves"][0]["depth"]) >= 10);
}

#[test]
fn a_file_of_the_user_under_the_name_of_the_cache_is_kept() {
    let (trees, mut gui) = (Trees::new(), Gui::start());
    trees.0.write("a-table", "precious");
    gui.set("Hash", 1).set("HashFile", trees.0.path("b-table").display()).go("depth 5");
    gui.ask(crate::saved_hash::SAVE);
    for tree in ["a", "b"] {
        let before = trees.0.read(&format!("{tree}-table"));
        let said =
            String::from_utf8(trees.command(&format!("grow {tree} --nodes 20000")).unwrap().stderr).unwrap();
        assert!(
            said.contains("not overwritten") && trees.0.read(&format!("{tree}-table")) == before,
            "{said}"
        );
    }
}
