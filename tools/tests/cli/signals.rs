//! Stopping a run from outside.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use rookery_tools::data::count_records;

use crate::lab::{Lab, Run};

fn send_signal(signal: &str, target: &str) -> bool {
    let script = format!("kill -s {signal} -- {target}");
    Command::new("sh").args(["-c", &script]).stderr(Stdio::null()).status().unwrap().success()
}

/// Signals the tool's whole process group, as a terminal does, once the engines have been sent `awaited`
/// this many times. Asserts that no engine outlives the tool.
fn interrupt(lab: &Lab, arguments: &str, signal: &str, (awaited, times): (&str, usize)) -> Run {
    let mut command = lab.command(&format!("{arguments} --each option.Log=commands"));
    let mut child = command.process_group(0).spawn().unwrap();
    while lab.read("commands").matches(awaited).count() < times && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(5));
    }
    assert!(send_signal(signal, &format!("-{}", child.id())));
    let run = Run::successful(child.wait_with_output().unwrap());
    for line in lab.read("commands").lines().filter(|line| line.ends_with("ucinewgame")) {
        assert!(!send_signal("0", line.split_once(' ').unwrap().0), "an engine was left running");
    }
    run
}

#[test]
fn a_stopped_match_reports_and_saves_its_finished_games() {
    let lab = Lab::new();
    let arguments =
        "match --engine MOCK name=A --engine MOCK name=B --depth 1 --games 1000000 --pgn games.pgn";
    let run = interrupt(&lab, arguments, "INT", ("ucinewgame", 8));
    let games: usize = run.row("A vs B")[0].parse().unwrap();
    assert!(games >= 3);
    assert_eq!(lab.read("games.pgn").matches("[Event ").count(), games);
    assert_eq!([run.row("A"), run.row("B")], [["0"; 5]; 2]);
}

#[test]
fn stopped_datagen_saves_its_finished_games() {
    let lab = Lab::new();
    let arguments = "datagen --engine MOCK --output data --positions 1000000000 --concurrency 2";
    let run = interrupt(&lab, arguments, "TERM", ("ucinewgame", 20));
    let saved = count_records(&lab.path("data")).unwrap();
    assert!(saved > 0 && run.stdout.starts_with(&format!("{saved} positions")), "{}", run.stdout);
    assert!(run.stderr.contains("Stopped."), "{}", run.stderr);
}

#[test]
fn a_hung_engine_neither_delays_the_stop_nor_survives_it() {
    let lab = Lab::new();
    lab.write("mate.epd", "6k1/5ppp/8/8/8/8/8/R5K1 w - - bm #1;");
    let arguments = "suite mate.epd --engine MOCK name=A --engine MOCK name=B option.Fault=hang";
    let run = interrupt(&lab, arguments, "TERM", (" go ", 2));
    assert_eq!([&run.row("A")[..2], &run.row("B")[..2]], [["1", "1"], ["0", "0"]]);
}
