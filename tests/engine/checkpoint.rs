//! Analysis of a file in parts: after a kill, or over several machines.

use std::fs;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Duration;

use assert_cmd::prelude::*;
use serde_json::Value;

use crate::analyse::{Input, SCHOLARS_MATE, rows};
use crate::cli::rookery;

fn games() -> Input {
    Input::new("games.pgn", [SCHOLARS_MATE, "1. d4 d5 2. c4 *\n", "1. f3 e5 2. g4 *\n", "1. c4 *\n"].concat())
}

fn in_order(mut rows: Vec<Value>) -> Vec<Value> {
    rows.sort_by_key(|row| row["game"].as_u64());
    rows
}

#[test]
fn a_killed_run_goes_on_to_the_same_result() {
    let (input, flags) = (games(), "--depth 11 --threads 1 --checkpoint run.checkpoint");
    let checkpoint = input.folder.path().join("run.checkpoint");
    let mut run = input.analyse(flags).stdout(Stdio::null()).spawn().unwrap();
    while fs::read_to_string(&checkpoint).unwrap_or_default().lines().count() < 4 {
        assert!(run.try_wait().unwrap().is_none());
        thread::sleep(Duration::from_millis(2));
    }
    run.kill().and_then(|()| run.wait()).unwrap();
    let kept = fs::read_to_string(&checkpoint).unwrap();
    fs::write(&checkpoint, kept.clone() + "{\"fen\":\"torn").unwrap();

    assert_eq!(input.rows(flags), input.rows("--depth 11 --threads 2"));
    assert!(fs::read_to_string(&checkpoint).unwrap().starts_with(&kept));
}

#[test]
fn a_checkpoint_of_other_work_is_refused_and_kept() {
    let input = games();
    let checkpoint = input.folder.path().join("run");
    input.rows("--depth 2 --checkpoint run");
    let whole = fs::read(&checkpoint).unwrap();
    let complaint = |flags| String::from_utf8(input.analyse(flags).output().unwrap().stderr).unwrap();
    assert!(
        complaint("--depth 3 --checkpoint run").contains("run: it was made with other settings: --depth 2")
    );
    assert!(complaint("--depth 2 --checkpoint games.pgn").contains("games.pgn: not a checkpoint"));
    fs::write(&input.path, "1. h4 h5 *").unwrap();
    assert!(complaint("--depth 2 --checkpoint run").contains("made from another file"));
    assert!(fs::read(&checkpoint).unwrap() == whole);
}

#[test]
fn a_checkpoint_goes_by_the_contents_of_an_option_s_file_and_not_by_its_name() {
    let input = games();
    let resumes = |option: &str, name: &str, contents: &[u8]| {
        fs::write(input.folder.path().join(name), contents).unwrap();
        let flags = format!("--depth 2 --checkpoint {option} --option {option}={name}");
        let output = input.analyse(&flags).output().unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success() != said.contains("made with other"), "{said}");
        output.status.success()
    };
    let style = |name, line| resumes("PersonalityFile", name, format!("setoption name {line}").as_bytes());
    assert!(style("a.txt", "Material value 90") && style("b.txt", "Material value 90"));
    assert!(!style("a.txt", "Material value 80") && !style("a.txt", "Contempt value 20"));
    let [first, second]: [&[u8]; 2] =
        [include_bytes!("../fixtures/version-1.nnue"), include_bytes!("../fixtures/version-2.nnue")];
    assert!(resumes("EvalFile", "a.nnue", first) && resumes("EvalFile", "./a.nnue", first));
    assert!(!resumes("EvalFile", "a.nnue", second));
}

#[test]
fn format_version_1_is_replayed() {
    let (input, stored) =
        (Input::new("game.pgn", "1. e4 e5 *"), include_str!("../fixtures/version-1.checkpoint"));
    fs::write(input.folder.path().join("run"), stored).unwrap();
    let replayed = input.rows("--depth 5 --checkpoint run");
    let stored = rows(stored.split_once('\n').unwrap().1.as_bytes());
    assert_eq!(stored.len(), 2);
    assert!(
        stored
            .iter()
            .zip(&replayed)
            .all(|(old, new)| old["lines"] == new["lines"] && old["nodes"] == new["nodes"])
    );
    assert_eq!(replayed.len(), 3);
    let continued = fs::read_to_string(input.folder.path().join("run")).unwrap();
    let raised = include_str!("../fixtures/version-1.checkpoint").replacen(":1,", ":2,", 1);
    assert!(continued.starts_with(&raised) && continued.len() > raised.len(), "{continued}");
    assert_eq!(input.rows("--depth 5 --checkpoint run"), replayed);
}

#[test]
fn a_checkpoint_that_an_editor_has_saved_is_replayed_and_damage_is_named() {
    let folder = crate::folder::Folder::new();
    folder.write("game.pgn", "1. e4 e5 *");
    let analyse = "analyse game.pgn --depth 2 --threads 1 --checkpoint run --format pgn";
    folder.run(analyse);
    let stored = String::from_utf8(folder.read("run")).unwrap().replace("\"depth\":2", "\"depth\":77");
    folder.write("run", format!("\u{feff}{}", stored.replace('\n', "\r\n \r\n")));
    let (pgn, warnings) = folder.run(analyse);
    assert!(pgn.matches(",77]").count() >= 2 && warnings.is_empty(), "{pgn}{warnings}");
    folder.write("run", stored.replacen("\"fen\"", "fen", 1));
    assert!(folder.run(analyse).1.contains("run: line 2 is damaged"));
}

#[test]
fn one_position_goes_on_from_its_depth() {
    let folder = tempfile::TempDir::new().unwrap();
    let analyse = |depth| {
        let flags = ["analyse", "--hash", "1", "--format", "json", "--checkpoint", "run", "--depth", depth];
        rows(&rookery(&flags).current_dir(&folder).unwrap().stdout).remove(0)
    };
    let (first, second) = (analyse("9"), analyse("3"));
    assert_eq!(
        (&second["lines"], &second["depth"], &second["nodes"]),
        (&first["lines"], &9.into(), &0.into())
    );
}

#[test]
fn one_positions_checkpoint_says_once_that_it_is_of_another_evaluation() {
    let folder = crate::folder::Folder::new();
    let warns = |evaluation| {
        let analyse = format!("analyse --depth 3 --hash 1 --checkpoint run --option Evaluation={evaluation}");
        folder.run(&analyse).1.contains("warning: this position was analysed with another evaluation")
    };
    assert_eq!(["Classical", "Classical", "Network", "Network"].map(warns), [false, false, true, false]);
}

#[test]
fn one_positions_checkpoint_keeps_its_size() {
    let folder = crate::folder::Folder::new();
    folder.run("analyse --depth 3 --hash 3 --checkpoint run");
    folder.run("analyse --depth 4 --checkpoint run");
    assert_eq!(folder.read("run").len() >> 20, 3);
}

#[test]
fn one_positions_checkpoint_names_its_backup_and_repeats_no_notice() {
    let folder = crate::folder::Folder::new();
    assert_eq!(folder.run("analyse --depth 3 --hash 3 --checkpoint run").1, "Hash saved to run\n");
    let stored = folder.read("run");
    let (_, messages) = folder.run("analyse --depth 4 --hash 1 --checkpoint run");
    assert!(messages.contains("kept as") && messages.ends_with("run.previous\n"), "{messages}");
    assert!(folder.read("run.previous") == stored);
    let (_, messages) = folder.run("analyse --depth 2 --checkpoint run --option Personality=Wren");
    assert_eq!(messages.matches("Strength is limited").count(), 1, "{messages}");
}

#[test]
fn the_shards_together_equal_the_whole() {
    let input = games();
    let shards = (1..=3).flat_map(|shard| input.rows(&format!("--depth 6 --shard {shard}/3")));
    assert_eq!(in_order(shards.collect()), input.rows("--depth 6"));
    input.analyse("--shard 0/3").assert().failure();
}

#[test]
#[ignore = "needs GNU parallel"]
fn so_do_those_of_gnu_parallel() {
    let input = games();
    let mut parallel = Command::new("parallel");
    parallel
        .args(["--quote", env!("CARGO_BIN_EXE_rookery")])
        .current_dir(&input.folder)
        .env("HOME", input.folder.path());
    parallel.args("analyse games.pgn --depth 6 --threads 1 --format json --shard {}/3 ::: 1 2 3".split(' '));
    assert_eq!(in_order(rows(&parallel.unwrap().stdout)), input.rows("--depth 6"));
}
