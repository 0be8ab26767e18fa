//! The subcommands.

use std::process::{Command, Stdio};

use assert_cmd::prelude::*;
use rookery::internal::platform::Backend;

pub fn rookery(arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_rookery"));
    command.args(arguments);
    command
}

pub fn printed(arguments: &[&str]) -> String {
    String::from_utf8(rookery(arguments).unwrap().stdout).unwrap()
}

#[test]
fn perft_counts_for_each_move() {
    let fen = "7k/8/8/8/8/8/8/K6r w - - 0 1";
    assert_eq!(printed(&["perft", "2", "--fen", fen]), "a1a2: 16\na1b2: 16\n\nNodes searched: 32\n");
    assert!(printed(&["perft", "0"]).ends_with("Nodes searched: 1\n"));
}

#[test]
fn every_back_end_searches_the_same_nodes() {
    let counts = Backend::available().into_iter().map(|backend| {
        let text = printed(&["bench", "--depth", "9", "--backend", &backend.to_string()]);
        assert!(text.lines().next().unwrap().ends_with(&format!(" and the {backend} back end")), "{text}");
        let [nodes, "nodes", speed, "nps"] = text.lines().last().unwrap().split(' ').collect::<Vec<_>>()[..]
        else {
            panic!("{text}");
        };
        assert!(speed.parse::<u64>().unwrap() > 0);
        nodes.parse::<u64>().unwrap()
    });
    let counts: Vec<_> = counts.collect();
    assert!(counts.iter().all(|&count| count == counts[0] && count > 10_000), "{counts:?}");
}

#[test]
fn a_failure_is_one_line_that_names_the_cause() {
    rookery(&["perft", "1", "--fen", "8/8/8/8/8/8/8/K7 w - -"])
        .assert()
        .failure()
        .stdout("")
        .stderr("error: --fen: impossible position: Black has 0 kings\n");
    rookery(&["bench", "--threads", "5000"])
        .assert()
        .failure()
        .stderr("error: Threads must be a whole number from 0 to 1024, not \"5000\"\n");
}

#[test]
fn a_closed_pipe_is_a_quiet_exit() {
    for arguments in [
        &["bench"][..],
        &["perft", "2"],
        &["explain"],
        &["analyse", "--depth", "2"],
        &["book", "show", "main"],
        &["completions", "bash"],
        &["man"],
        &[],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut child =
            rookery(arguments).stdin(Stdio::piped()).stdout(writer).stderr(Stdio::piped()).spawn().unwrap();
        // Kept open, so that only the output can end the engine.
        let mut input = child.stdin.take().unwrap();
        let _ = std::io::Write::write_all(&mut input, b"go infinite\n");
        child.wait_with_output().unwrap().assert().success().stderr("");
    }
}

#[test]
fn bench_statistics_come_before_the_last_line_and_change_no_node() {
    let [plain, detailed] =
        [&["bench", "--depth", "9"][..], &["bench", "--depth", "9", "--stats"]].map(printed);
    let nodes = |text: &str| text.lines().last().unwrap().split(' ').next().unwrap().to_owned();
    assert_eq!(nodes(&plain), nodes(&detailed));
    for label in ["null move", "razoring", "ProbCut", "futility", "hash hit rate", "branching factor"] {
        let row = detailed.lines().find_map(|line| line.strip_prefix(label)).unwrap();
        assert!(
            row.split_whitespace().next().unwrap().trim_end_matches('%').parse::<f64>().unwrap() > 1.0,
            "{label}"
        );
    }
}

#[test]
fn explain_shows_each_sides_terms() {
    let text = printed(&["explain", "--fen", "4k1n1/pp6/8/8/8/8/PP6/2B1KB2 w - -", "--option", "Hash=1"]);
    let row = |name: &str| -> Vec<f64> {
        let numbers = text.lines().find_map(|line| line.trim().strip_prefix(name)).unwrap();
        numbers.split_whitespace().map(|number| number.parse().unwrap()).collect()
    };
    assert!(row("bishop pair")[0] > 0.0 && row("bishop pair")[1] == 0.0, "{text}");
    assert!(row("Total")[2] > 200.0 && text.contains("Static evaluation: +"), "{text}");
    rookery(&["explain", "--option", "Colour=red"]).assert().failure();
}

#[test]
fn explain_says_when_the_game_is_over() {
    let explained = |fen| printed(&["explain", "--fen", fen]);
    assert!(explained("R5k1/5ppp/8/8/8/8/8/6K1 b - -").contains("This is checkmate"));
    assert!(explained("7k/5Q2/8/8/8/8/P7/6K1 b - -").contains("This is stalemate"));
    assert!(!explained("R5k1/5pp1/8/8/8/8/8/6K1 b - -").contains("mate,"));
}

#[test]
fn explain_shows_the_styles_share() {
    assert!(printed(&["explain"]).contains("Style's share: +0.00"));
    let text = printed(&["explain", "--option", "KeepQueen=100"]);
    let row = text.lines().find(|line| line.trim().starts_with("piece value")).unwrap();
    assert!(row.ends_with("+100.0") && text.contains("Style's share: +1."), "{text}");
}

#[test]
fn bench_obeys_options() {
    let nodes = |options: &[&str]| {
        let text = printed(&[&["bench", "--depth", "4"], options].concat());
        text.lines().last().unwrap().split(' ').next().unwrap().to_owned()
    };
    assert_eq!(nodes(&["--option", "Evaluation=Network"]), nodes(&[]));
    assert_ne!(nodes(&["--option", "Evaluation=Classical"]), nodes(&[]));
    rookery(&["bench", "--option", "Colour=red"]).assert().failure();
}
