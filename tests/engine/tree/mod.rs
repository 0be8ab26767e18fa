//! `rookery tree` and the option `TreeFile`.

mod evidence;
mod exchange;
mod gui;
mod migration;
mod sharing;
mod steering;
mod storage;

use std::process::Output;

use assert_cmd::prelude::*;
use rookery::{Game, Variant};
use serde_json::{Value, json};

use crate::cli::rookery;
use crate::folder::Folder;

/// Morphy's mate in two, whose key is Ra6.
const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";
/// After 1. e4 e5 2. Nf3 Qh4, where the queen hangs.
const HANGING_QUEEN: &str = "rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 2 3";

/// A folder of trees. Arguments are split at spaces, and an underscore in one is a space.
struct Trees(Folder);

impl Trees {
    fn new() -> Self {
        Self(Folder::new())
    }

    fn command(&self, arguments: &str) -> std::process::Command {
        let engine = if arguments.starts_with("grow") || arguments.starts_with("audit") {
            "--threads 1 --hash 2"
        } else {
            ""
        };
        let words: Vec<_> = format!("tree {arguments} {engine}")
            .split_whitespace()
            .map(|word| word.replace('_', " "))
            .collect();
        let mut command = rookery(&words.iter().map(String::as_str).collect::<Vec<_>>());
        command.current_dir(self.0.path(""));
        command
    }

    fn text(&self, arguments: &str) -> String {
        String::from_utf8(self.command(arguments).unwrap().stdout).unwrap()
    }

    fn json(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{arguments} --format json"))).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, arguments: &str, cause: &str) {
        assert_failure(&self.command(arguments).output().unwrap(), cause);
    }

    fn assert_sound(&self, file: &str) {
        assert_eq!(self.json(&format!("audit {file} --nodes 0"))["sound"], true);
    }

    fn sql(&self, file: &str) -> rusqlite::Connection {
        rusqlite::Connection::open(self.0.path(file)).unwrap()
    }

    fn number(&self, file: &str, query: &str) -> i64 {
        self.sql(file).query_row(query, [], |row| row.get(0)).unwrap()
    }

    fn copy(&self, from: &str, to: &str) {
        self.0.write(to, self.0.read(from));
    }
}

#[track_caller]
fn assert_failure(output: &Output, cause: &str) {
    let said = String::from_utf8_lossy(&output.stderr);
    let last_line = said.lines().last().unwrap_or_default();
    assert!(
        output.status.code() == Some(1) && last_line.starts_with("error: ") && last_line.contains(cause),
        "{said}"
    );
}

fn fen_flag(fen: &str) -> String {
    format!("--fen {}", fen.replace(' ', "_"))
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn find<'a>(shown: &'a Value, mv: &str) -> &'a Value {
    list(&shown["moves"])
        .iter()
        .find(|listed| listed["move"] == mv)
        .unwrap_or_else(|| panic!("no {mv} in {shown}"))
}

fn number(value: &Value) -> i64 {
    value.as_i64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[test]
fn every_score_is_the_minimax_of_the_next_position_and_every_line_is_legal() {
    let trees = Trees::new();
    let root = trees.json("grow t --nodes 400000 --search-nodes 4000");
    assert!(
        number(&root["positions"]) > 40 && (390_000..=400_000).contains(&number(&root["nodes"])),
        "{root}"
    );
    let scores: Vec<_> = list(&root["moves"]).iter().map(|shown| -number(&shown["score"]["cp"])).collect();
    assert!(scores.len() > 2 && scores.is_sorted(), "{root}");
    for shown in list(&root["moves"]) {
        let (mut game, mut score) = (Game::default(), number(&shown["score"]["cp"]));
        for (ply, mv) in (1..).zip(list(&shown["pv"])) {
            game.play_uci(mv.as_str().unwrap()).unwrap();
            score = -score;
            if ply <= number(&shown["plies_in_tree"]).min(3) {
                let moves: Vec<_> = game.moves().iter().map(|mv| mv.to_uci(Variant::Standard)).collect();
                let next = trees.json(&format!("show t --moves {}", moves.join(" ")));
                assert_eq!(next["moves"][0]["score"]["cp"], score, "{next}");
            }
        }
    }
    trees.assert_sound("t");
}

#[test]
fn one_thread_and_a_node_budget_give_the_same_tree_and_a_later_run_goes_on() {
    let trees = Trees::new();
    let first = trees.json("grow a --nodes 300000");
    assert_eq!(trees.json("grow b --nodes 300000"), first);
    assert_eq!(trees.text("export a"), trees.text("export b"));
    let later = trees.json("grow a --nodes 300000");
    assert!(number(&later["moves"][0]["depth"]) > number(&first["moves"][0]["depth"]), "{later}");
    assert!(number(&later["nodes"]) > number(&first["nodes"]), "{later}");
}

#[test]
fn a_solved_root_ends_the_run() {
    let trees = Trees::new();
    let output = trees.command(&format!("grow t {}", fen_flag("6k1/5ppp/8/8/8/8/8/R5K1 w - - 0 1"))).unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("Nothing is left to search"));
    let best = &trees.json("show t")["moves"][0];
    assert_eq!(
        (&best["score"], &best["pv"], &best["end"]),
        (&json!({ "mate": 1 }), &json!(["a1a8"]), &json!("mate"))
    );
    assert!(trees.text("grow t --moves Ra8").contains("The game is over"));
}

#[test]
fn a_drawn_ending_full_of_cycles_is_grown_to_its_end() {
    // The white king cannot leave the corner, and the black one gains nothing by walking about.
    let fen = fen_flag("K1k5/P7/8/8/8/8/8/8 b - - 0 1");
    let best = &Trees::new().json(&format!("grow t {fen} --search-nodes 2000"))["moves"][0];
    assert_eq!(
        (&best["move"], &best["score"], &best["end"]),
        (&json!("c8c7"), &json!({ "cp": 0 }), &json!("stalemate"))
    );
    let fen = fen_flag("7k/8/6KP/8/8/8/8/8 w - - 0 1");
    let shown = Trees::new().json(&format!("grow t {fen} --search-nodes 300"));
    assert!(shown["moves"][0]["score"]["cp"] == 0 && number(&shown["positions"]) > 100, "{shown}");
    assert!(list(&shown["moves"]).iter().all(|shown| shown["end"] != "leaf"), "{shown}");
}

#[test]
fn analysis_further_on_reaches_the_root_and_a_new_root_loses_nothing() {
    let trees = Trees::new();
    trees.json(&format!("grow t {} --exclude Ra6 --nodes 20000", fen_flag(MORPHY)));
    // Named by its FEN alone.
    trees.json(&format!("grow t {} --nodes 50000", fen_flag("kbK5/pp6/RP6/8/8/8/8/8 b - - 1 1")));
    let root = trees.json("grow t --release --nodes 0");
    assert_eq!(
        (&root["moves"][0]["move"], &root["moves"][0]["score"]),
        (&json!("a1a6"), &json!({ "mate": 2 }))
    );

    let moved = trees.json("grow t --moves Ra6 --set-root --nodes 0");
    assert!(trees.json("show t") == moved && moved["moves"][0]["score"] == json!({ "mate": -1 }), "{moved}");
    assert_eq!(trees.json(&format!("show t {}", fen_flag(MORPHY))), root);
    trees.assert_fails(&format!("show t {}", fen_flag(HANGING_QUEEN)), "the position is not in the tree");
}

#[test]
fn changes_name_the_line_that_caused_them() {
    let trees = Trees::new();
    trees.json(&format!("grow t {} --exclude Nxh4 --nodes 30000", fen_flag(HANGING_QUEEN)));
    assert_eq!(trees.text("changes t --since 0s"), "Nothing has changed.\n");
    // Only the search of all other moves can have a date before the queen is seen to fall.
    trees.sql("t").execute("UPDATE search SET time = time - 7200000000", []).unwrap();
    trees.json("grow t --release Nxh4 --nodes 30000");
    let change = &trees.json("changes t --since 1h")["changes"][0];
    assert!(change["before"]["move"].is_string() && change["before"]["move"] != "f3h4", "{change}");
    assert!(change["now"]["move"] == "f3h4" && change["cause"]["pv"][0] == "f3h4", "{change}");
    assert!(trees.text("changes t --since 1h").contains("\n    because of 3. Nxh4 "));
    assert!(trees.text("changes t --since 2020-01-01").starts_with("Here: not searched -> 3. Nxh4 (+"));
}

#[test]
fn quick_searches_are_not_dated_in_the_future() {
    let trees = Trees::new();
    trees.json("grow t --nodes 100000 --search-nodes 200");
    assert_eq!(trees.text("changes t --since 0s"), "Nothing has changed.\n");
}

#[test]
fn scores_of_another_evaluation_are_marked_and_the_main_line_is_refreshed_first() {
    let trees = Trees::new();
    let is_outdated = |shown: &Value| {
        list(&shown["moves"]).iter().map(|shown| shown["outdated"] == true).collect::<Vec<_>>()
    };
    let run = format!("grow t {} --search-nodes 2000", fen_flag(HANGING_QUEEN));
    assert!(
        !is_outdated(&trees.json(&format!("{run} --nodes 100000 --try a3 --option Evaluation=Classical")))
            .contains(&true)
    );
    assert!(is_outdated(&trees.json(&format!("{run} --release --nodes 2500"))).contains(&true));
    assert!(!is_outdated(&trees.json(&format!("{run} --nodes 200000")))[0]);
}

#[test]
fn only_a_change_of_evaluation_is_warned_of() {
    let trees = Trees::new();
    let warns = |command: &str, flags: &str| {
        let output = trees.command(&format!("{command} t {flags}")).unwrap();
        String::from_utf8(output.stderr).unwrap().contains("warning: the tree was last grown with another")
    };
    let classical = "--nodes 2000 --option Evaluation=Classical";
    let runs = [classical, classical, "--nodes 0", "--nodes 2000", "--nodes 2000", classical];
    assert_eq!(runs.map(|flags| warns("grow", flags)), [false, false, false, true, false, true]);
    let audits = [classical, "--nodes 0", "--nodes 2000"];
    assert_eq!(audits.map(|flags| warns("audit", flags)), [false, false, true]);
}

#[test]
fn audit_doubts_what_a_deeper_search_refutes_and_changes_nothing() {
    let trees = Trees::new();
    trees.json(&format!("grow t {} --exclude Nxh4 --nodes 1000 --search-nodes 200", fen_flag(HANGING_QUEEN)));
    trees.json("grow t --release --nodes 0");
    let before = trees.0.read("t");
    let doubts = trees.json("audit t --nodes 5000")["doubts"].clone();
    let has = |kind: &str| list(&doubts).iter().any(|doubt| doubt["kind"] == kind);
    assert!(has("disagreement") && has("shallow leaf") && has("unsearched alternatives"), "{doubts}");
    assert!(trees.text("audit t --nodes 5000").contains(": 3. Nxh4") && trees.0.read("t") == before);
}

#[test]
fn audit_suspects_a_fortress_where_a_lead_makes_no_progress() {
    let trees = Trees::new();
    // Grown from 4k3/8/8/p1p1p1p1/PpPpPpPp/1P1P1P1P/8/R3K2R w: two rooks up, behind a wall of pawns.
    trees.0.write("t", include_bytes!("../../fixtures/fortress.tree"));
    assert!(trees.text("audit t --nodes 0").contains("as in a fortress"));
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn the_tablebases_end_a_line() {
    let (trees, fen) = (Trees::new(), fen_flag("8/8/8/3k4/8/8/1n6/R3K3 w - - 0 1"));
    let mut grow = trees.command(&format!("grow t {fen} --format json"));
    grow.arg(format!("--option=SyzygyPath={}", crate::test_data("syzygy").display()));
    // Every move here draws, and one that gives up the rook ends its line sooner. So the choice must not depend on which
    // network is built in.
    grow.arg(format!("--option=EvalFile={}", crate::in_repository("networks/version-2.nnue").display()));
    let shown: Value = serde_json::from_slice(&grow.unwrap().stdout).unwrap();
    assert!(shown["moves"][0]["end"] == "table" && shown["positions"] == 1, "{shown}");
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn a_tablebase_win_is_shown_only_while_the_halfmove_clock_allows_it() {
    let (trees, at_clock) =
        (Trees::new(), |clock| fen_flag(&format!("8/8/8/8/3k4/8/8/KB5N w - - {clock} 80")));
    let mut grow = trees.command(&format!("grow t {} --nodes 30000", at_clock(49)));
    grow.arg(format!("--option=SyzygyPath={}", crate::test_data("syzygy").display())).unwrap();
    let score =
        |clock| number(&trees.json(&format!("show t {}", at_clock(clock)))["moves"][0]["score"]["cp"]);
    assert_eq!([0, 40, 49].map(score), [20_000, 20_000, 0]);
}
