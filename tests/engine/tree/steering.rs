//! `--exclude`, `--try`, `--threat`, `--side` and `--release`.

use std::process::Stdio;

use serde_json::json;

use super::{HANGING_QUEEN, MORPHY, Trees, fen_flag, find, list, number};

#[test]
fn an_excluded_move_comes_last_gets_no_effort_and_is_back_after_a_release() {
    let trees = Trees::new();
    let before =
        trees.json(&format!("grow t {} --nodes 100000", fen_flag(HANGING_QUEEN)))["moves"][0].clone();
    let shown = trees.json("grow t --exclude Nxh4 --nodes 100000");
    let last = list(&shown["moves"]).last().unwrap();
    assert!(before["move"] == "f3h4" && last["excluded"] == true, "{shown}");
    assert_eq!(
        [&last["move"], &last["nodes"], &last["score"]],
        [&before["move"], &before["nodes"], &before["score"]]
    );
    assert!(trees.text("show t").contains("Steering: --exclude \"3. Nxh4\""));
    assert_eq!(trees.json("grow t --release f3h4 --nodes 0")["moves"][0], before);
    trees.assert_fails("grow t --release f3h4", "no such steering");
    trees.assert_sound("t");
}

#[test]
fn a_tried_line_gets_its_share_however_bad_and_shows_its_refutation() {
    let trees = Trees::new();
    let shown = trees.json("grow t --moves e4 e5 --try 2._Ba6 --nodes 300000 --search-nodes 3000");
    let tried = find(&shown, "f1a6");
    assert!(number(&tried["nodes"]) > 50_000 && number(&tried["score"]["cp"]) < -100, "{tried}");
    assert!(tried["pv"][1].as_str().unwrap().ends_with("a6"), "{tried}");
    assert_eq!(shown["steering"], json!([{ "kind": "try", "after": [], "moves": ["f1a6"] }]));
}

#[test]
fn the_first_moves_of_a_solution_lead_the_root_to_it() {
    let shown = Trees::new().json(&format!("grow t {} --try Ra6_bxa6 --nodes 20000", fen_flag(MORPHY)));
    assert_eq!(
        (&shown["moves"][0]["move"], &shown["moves"][0]["score"]),
        (&json!("a1a6"), &json!({ "mate": 2 }))
    );
}

#[test]
fn a_threat_is_shown_but_not_backed_up_and_is_refused_in_check() {
    let trees = Trees::new();
    let shown = trees.json("grow t --moves e4 e5 Bc4 Nc6 Qh5 --threat --nodes 100000");
    assert_eq!(
        (&shown["threat"]["move"], &shown["threat"]["score"]),
        (&json!("h5f7"), &json!({ "mate": 1 }))
    );
    assert!(number(&shown["moves"][0]["score"]["cp"]).abs() < 200, "{shown}");
    assert!(trees.text("show t").contains("Threat: 4. Qxf7#"));
    trees.assert_fails("grow t --moves a6 Bxf7+ --threat", "in check");
    assert!(trees.json("grow t --release threat --nodes 0")["threat"].is_null());
}

#[test]
fn a_side_gets_one_move_and_its_opponent_many() {
    let trees = Trees::new();
    let [own, opposing] = ["white", "black"].map(|side| {
        let shown = trees
            .json(&format!("grow {side} --side {side} --moves e4 c5 --nodes 300000 --search-nodes 1000"));
        assert_eq!(trees.json(&format!("show {side}"))["side"], side);
        list(&shown["moves"]).iter().filter(|listed| number(&listed["nodes"]) > 10_000).count()
    });
    assert!(own < opposing, "{own} {opposing}");
}

#[test]
fn a_running_worker_obeys_steering_from_another_process() {
    let trees = Trees::new();
    trees.json(&format!("grow t {} --nodes 2000", fen_flag(HANGING_QUEEN)));
    // Its search would take hours, unless it gives that up.
    let mut worker =
        trees.command("grow t --search-nodes 100000000000").stderr(Stdio::null()).spawn().unwrap();
    let leased = "SELECT coalesce(max(position), 0) FROM lease";
    let wait_for_lease_other_than = |known| {
        let polls = std::iter::repeat_with(|| {
            std::thread::sleep(std::time::Duration::from_millis(20));
            trees.number("t", leased)
        });
        polls.take(6000).find(|&key| key != 0 && key != known)
    };
    let first = wait_for_lease_other_than(0);
    trees.json("grow t --threat --nodes 0");
    let second = first.and_then(wait_for_lease_other_than);
    worker.kill().and_then(|()| worker.wait()).unwrap();
    assert!(second.is_some());
}

#[test]
fn a_mistake_in_any_steering_flag_leaves_the_file_as_it_was() {
    let trees = Trees::new();
    trees.assert_fails("grow t --moves e4 e4", "--moves: \"e4\" is not a legal move");
    trees.assert_fails("grow t --release e4", "there is no tree yet");
    assert!(!trees.0.path("t").exists());
    trees.json(&format!("grow t {} --nodes 2000", fen_flag("7k/8/8/8/8/8/1r6/K6R b - - 0 1")));
    let before = trees.0.read("t");
    trees.assert_fails("grow t --exclude Kg8 --try Kg7_Kb3", "--try: \"Kb3\" is not a legal move");
    trees.assert_fails("grow t --exclude Ke4", "--exclude: \"Ke4\" is not a legal move");
    trees.assert_fails("grow t --exclude Kg8 Kg7 Rh2", "the last move of a position cannot be excluded");
    assert!(trees.0.read("t") == before);
}

#[test]
fn a_tried_line_gets_its_nodes_even_where_depth_is_cheap() {
    let trees = Trees::new();
    // After 1. Qe8+ Kh7 2. Qh5+ White has only the perpetual check.
    let fen = fen_flag("6k1/6p1/8/7Q/8/8/qr4PP/1r3B1K w - - 0 1");
    trees.json(&format!("grow t {fen} --nodes 100000"));
    let before = number(&trees.json("show t")["nodes"]);
    trees.json("grow t --try Qe8+_Kh7 --nodes 100000");
    assert!(number(&trees.json("show t --moves Qe8+ Kh7")["nodes"]) > before / 10);
}

#[test]
fn the_command_that_created_a_tree_goes_on_with_it() {
    let trees = Trees::new();
    let [first, second] = [(); 2].map(|()| trees.json("grow t --moves 1._e4_c5 --nodes 20000"));
    assert!(first["fen"] == second["fen"] && number(&second["nodes"]) > number(&first["nodes"]), "{second}");
    assert_eq!(
        trees.json("grow t --moves e4 c5 Nf3 --nodes 0")["fen"],
        trees.json("show t --moves Nf3")["fen"]
    );
}
