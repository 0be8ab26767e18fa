//! Trees of each format version.

use serde_json::json;

use super::{Trees, find, list, number};
use crate::driver::Gui;
use crate::in_repository;

fn with_fixture(name: &str) -> Trees {
    let trees = Trees::new();
    trees.0.write("t", std::fs::read(in_repository(&format!("tests/fixtures/{name}.tree"))).unwrap());
    trees
}

#[test]
fn format_version_1_opens_whole_and_grows() {
    let trees = with_fixture("version-1");
    trees.assert_sound("t");
    let shown = trees.json("show t");
    let (best, kinds) = (&shown["moves"][0], list(&shown["steering"]).iter().map(|order| &order["kind"]));
    assert_eq!(
        [&best["move"], &best["own_score"], &best["nodes"]],
        [&json!("g1f3"), &json!({ "cp": 22 }), &json!(14_000)]
    );
    assert_eq!(find(&shown, "f1a6")["score"], json!({ "cp": -377 }));
    assert_eq!(json!(kinds.collect::<Vec<_>>()), json!(["exclude", "try", "threat"]));
    assert!(
        shown["positions"] == 20 && shown["side"] == "white" && shown["threat"]["move"] == "g8f6",
        "{shown}"
    );
    assert_eq!(shown["unsearched"], json!([{ "move": "h2h4", "imported_score": { "cp": -60 } }]));
    assert_eq!(find(&trees.json("show t --moves Bc4 Nc6 Qh5"), "g8f6")["score"], json!({ "mate": -1 }));
    // Its searches were made between these two seconds.
    let changes = |since: &str| list(&trees.json(&format!("changes t --since {since}"))["changes"]).len();
    assert_eq!(["2026-12-29T03:36:03", "2026-12-29T03:36:04"].map(changes), [1, 0]);
    assert!(number(&trees.json("grow t --nodes 50000")["nodes"]) > number(&shown["nodes"]));
    trees.assert_sound("t");
}

#[test]
fn format_version_2_opens_whole() {
    let trees = with_fixture("version-2");
    trees.assert_sound("t");
    let shown = trees.json("show t");
    assert_eq!(
        [&shown["moves"][0]["score"], &shown["moves"][0]["solved"]],
        [&json!({ "cp": 20_000 }), &json!(true)]
    );
    let late = trees.json(&format!("show t {}", super::fen_flag("8/8/8/8/3k4/8/8/KB5N w - - 49 80")));
    assert_eq!(
        [&late["moves"][0]["score"], &late["moves"][0]["end"]],
        [&json!({ "cp": 0 }), &json!("fifty moves")]
    );
}

#[test]
fn reading_leaves_an_old_file_as_it_is_and_writing_loses_no_search() {
    let trees = with_fixture("najdorf");
    let made = "SELECT count(*) * 1000000 + sum(score) + sum(length(line)) FROM search WHERE source < 2";
    let (bytes, before, shown) = (trees.0.read("t"), trees.number("t", made), trees.json("show t"));
    ["export t", "changes t", "audit t --nodes 0", "merge copy t"]
        .iter()
        .for_each(|verb| _ = trees.text(verb));
    assert!(trees.0.read("t") == bytes);
    assert_eq!(trees.json("grow t --nodes 0"), shown);
    assert_eq!((trees.number("t", "PRAGMA user_version"), trees.number("t", made)), (2, before));
    trees.assert_sound("t");
}

/// A leaf of 200,000 nodes used to halve the score that 5.5 million had found at depth 26.
#[test]
fn the_long_search_of_an_old_tree_stands_and_the_short_one_is_a_doubt() {
    let trees = with_fixture("najdorf");
    let best = &trees.json("show t")["moves"][0];
    assert_eq!(
        json!([best["move"], best["score"], best["depth"], best["doubt"]]),
        json!(["f5e6", { "cp": 46 }, 26, true])
    );
    assert!(trees.text("show t").lines().all(|line| line.chars().count() <= 100));
}

/// The fixture was left by three looks of depth 4 along 1. Nf6+ gxf6, after which a search showed depth 245.
#[test]
fn no_depth_that_version_1_invented_counts() {
    let trees = with_fixture("invented-depth");
    assert_eq!(trees.number("t", "SELECT max(depth) FROM search"), 245);
    assert!(list(&trees.json("show t")["moves"]).iter().all(|shown| number(&shown["depth"]) <= 10));
    let mut gui = Gui::start();
    gui.set("TreeFile", trees.0.path("t").display()).position(super::evidence::KNIGHT_CHECK, "");
    assert!(gui.go("nodes 300000 searchmoves h5f6").score().centipawns() > 250);
}

#[test]
fn scores_from_another_fit_of_the_same_network_are_converted_and_stay_valid() {
    let trees = with_fixture("classical-midpoint");
    let grown = |flags: String| trees.json(&format!("grow t {flags}"))["moves"][0].clone();
    let before = grown("--nodes 0".into());
    let after =
        grown(format!("--nodes 1 --option EvalFile={}", in_repository("networks/version-2.nnue").display()));
    assert_eq!(number(&after["score"]["cp"]), number(&before["score"]["cp"]) * 118 / 102);
    assert!(after["depth"] == before["depth"] && after["outdated"] == false, "{after}");
}
