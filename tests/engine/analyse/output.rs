//! `--output` destroys nothing of the user's, and a long run is not lost.

use std::io::Write;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use super::SCHOLARS_MATE;
use crate::folder::Folder;

const ANALYSE: &str = "analyse game.pgn --depth 1 --threads 1 --hash 1";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("game.pgn", SCHOLARS_MATE);
    folder
}

#[test]
fn a_users_file_is_overwritten_only_by_force() {
    let folder = folder();
    for (name, contents) in [
        ("lichess.pgn", &b"1. e4 { [%eval 0.2] [%clk 0:01:00] } *"[..]),
        ("chessbase.pgn", b"1. d4 {[%eval 25,18] My notes.} *"),
        ("index.html", b"<!DOCTYPE html>\n<title>Chess club</title>"),
        ("notes.txt", b"Prepare the Caro-Kann.\n"),
        ("mine.json", b"{\"fen\":\"8/8/8/8/8/8/8/8 w - -\"}\n"),
        ("book.bin", include_bytes!("../../../books/flank.bin")),
    ] {
        folder.write(name, contents);
        folder.assert_fails(&format!("{ANALYSE} --output {name}"), "not overwritten");
        assert!(folder.read(name) == contents);
        folder.run(&format!("{ANALYSE} --output {name} --force"));
        assert!(folder.read(name) != contents);
    }
}

#[test]
fn our_own_output_is_overwritten_until_the_user_edits_it() {
    let folder = folder();
    for (name, word) in [
        ("out.txt", "Ann"),
        ("out.pgn", "Ann"),
        ("out.html", "Ann"),
        ("out.json", "ply"),
        ("moves.json", "h5f7"),
    ] {
        let command = format!("{ANALYSE} --player Bob --output {name}");
        folder.run(&command);
        folder.run(&command);
        folder.write(name, String::from_utf8(folder.read(name)).unwrap().replace(word, "Eve"));
        folder.assert_fails(&command, "not overwritten");
    }
}

#[test]
fn a_search_with_other_settings_replaces_no_output_in_any_format() {
    let folder = folder();
    for name in ["out.txt", "out.pgn", "out.html", "out.json"] {
        let command = format!("analyse --nodes 500 --threads 1 --hash 1 --output {name}");
        folder.run(&command);
        folder.run(&command);
        let first = folder.read(name);
        for flags in ["--searchmoves a2a3", "--option Personality=Tal"] {
            folder.assert_fails(&format!("{command} {flags}"), "not overwritten");
        }
        assert!(folder.read(name) == first);
    }
}

#[test]
fn annotated_pgn_of_format_version_1_is_recognised() {
    let folder = folder();
    folder.write("old.pgn", include_bytes!("../../fixtures/version-1.annotated.pgn"));
    let again = folder.run("analyse old.pgn --depth 3 --threads 1 --format pgn").0;
    assert!(again.contains(",3]") && !again.contains(",2]"), "{again}");
}

#[test]
fn annotated_games_give_way_only_to_the_same_games() {
    let folder = folder();
    folder.write("empty.pgn", "");
    folder.run(&format!("{ANALYSE} --output out.pgn"));
    let annotated = folder.read("out.pgn");
    folder.write("other.pgn", "1. h4 h5 *");
    for files in ["--moves e4", "-", "other.pgn", "other.pgn game.pgn"] {
        folder.assert_fails(&format!("analyse {files} --depth 1 --output out.pgn"), "not overwritten");
    }
    folder.assert_fails(
        "analyse empty.pgn empty.pgn --threads 1 --output out.pgn --force",
        "nothing was analysed",
    );
    folder.write("game.pgn", "1. h4 h5 *");
    folder.assert_fails(&format!("{ANALYSE} --output out.pgn"), "not overwritten");
    assert!(folder.read("out.pgn") == annotated);
    folder.write("renamed.pgn", SCHOLARS_MATE);
    folder.run("analyse ./renamed.pgn --depth 1 --threads 2 --output out.pgn");

    let mut piped = folder.command("analyse - --depth 1 --threads 1 --output only-copy.pgn");
    assert!(piped.stdin(std::fs::File::open(folder.path("game.pgn")).unwrap()).status().unwrap().success());
    folder.assert_fails(&format!("{ANALYSE} --output only-copy.pgn"), "not overwritten");
}

#[test]
fn games_annotated_in_place_stay_the_users_own() {
    let folder = folder();
    folder.run(&format!("{ANALYSE} --output game.pgn"));
    let annotated = folder.read("game.pgn");
    folder.assert_fails("analyse --depth 1 --output game.pgn", "not overwritten");
    for flags in ["--exercises", "--encoding latin1", "--format text", "game.pgn"] {
        folder.assert_fails(&format!("{ANALYSE} --output game.pgn {flags}"), "not overwritten");
    }
    assert!(folder.read("game.pgn") == annotated);
    let archive = zstd::encode_all(SCHOLARS_MATE.as_bytes(), 1).unwrap();
    for name in ["a.pgn.zst", "misnamed.pgn"] {
        folder.write(name, &archive);
        folder.assert_fails(&format!("analyse {name} --format pgn --output {name}"), "compressed");
        assert!(folder.read(name) == archive);
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link() {
    let folder = folder();
    std::os::unix::fs::symlink("new.pgn", folder.path("link.pgn")).unwrap();
    folder.run(&format!("{ANALYSE} --output link.pgn"));
    assert!(folder.path("link.pgn").is_symlink() && folder.read("new.pgn").starts_with(b"[Event"));
}

/// Starts a run over game.pgn and standard input, and returns once it is under way. It ends when its input does.
fn start_held_run(folder: &Folder, mut command: Command) -> Child {
    let mut run =
        command.current_dir(folder.path("")).stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    while std::fs::read_to_string(folder.path("run")).unwrap_or_default().lines().count() < 2 {
        assert!(run.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(2));
    }
    run.stdin.as_mut().unwrap().write_all(b"1. d4 *").unwrap();
    run
}

const HELD_RUN: &str =
    "analyse game.pgn game.pgn - --depth 1 --threads 1 --hash 1 --checkpoint run --output out.pgn";

#[test]
fn a_file_saved_during_the_run_is_kept_and_so_is_the_analysis() {
    let folder = folder();
    let run = start_held_run(&folder, folder.command(HELD_RUN));
    folder.write("out.pgn", "1. c4 *");
    let said = String::from_utf8(run.wait_with_output().unwrap().stderr).unwrap();
    assert!(said.contains("changed during the run") && said.contains("out.analysis-1.pgn"), "{said}");
    assert_eq!(folder.read("out.pgn"), b"1. c4 *");
    assert!(String::from_utf8(folder.read("out.analysis-1.pgn")).unwrap().contains("1. d4 { [%eval"));
}

#[cfg(unix)]
#[test]
fn a_run_under_nohup_survives_the_hangup() {
    use rustix::process::{Pid, Signal, kill_process};
    let (folder, mut nohup) = (folder(), Command::new("nohup"));
    nohup.arg(env!("CARGO_BIN_EXE_rookery")).args(HELD_RUN.split(' ')).stdout(Stdio::null());
    let run = start_held_run(&folder, nohup);
    kill_process(Pid::from_child(&run), Signal::HUP).unwrap();
    // A handler would stop the run at some later moment, so the kernel is asked whether there is one.
    #[cfg(target_os = "linux")]
    {
        let status = std::fs::read_to_string(format!("/proc/{}/status", run.id())).unwrap();
        let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
        assert_eq!(u64::from_str_radix(ignored.trim(), 16).unwrap() & 1, 1, "SIGHUP is not ignored");
    }
    assert!(run.wait_with_output().unwrap().status.success() && folder.path("out.pgn").exists());
}
