//! `Save Hash` and `Load Hash`.

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::driver::{Answer, Gui, MATE_IN_ONE, START, assert_says, count};
use crate::resume::{first_depth, lines};

const SAVE: &str = "setoption name Save Hash";
const LOAD: &str = "setoption name Load Hash";
/// On the clock nothing is resumed, so the nodes show what the table alone holds. The depth is far below
/// the saved one, since even the side lines' entries must be deep enough to end their searches.
const FROM_THE_TABLE: &str = "depth 7 wtime 100000000";

fn saved_analysis() -> (TempDir, PathBuf, Answer) {
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    let file = folder.path().join("my analysis.hash");
    let answer = gui.set("Hash", 2).set("HashFile", file.display()).go("depth 13");
    assert_says(&gui.ask(SAVE), &["info string Hash saved to", "my analysis.hash"]);
    (folder, file, answer)
}

fn loaded(file: &Path, megabytes: u32) -> Gui {
    let mut gui = Gui::start();
    assert_says(
        &gui.set("Hash", megabytes).set("HashFile", file.display()).ask(LOAD),
        &["info string Hash loaded"],
    );
    gui
}

#[test]
fn lines_and_table_come_back_in_a_table_of_any_size() {
    let (_folder, file, saved) = saved_analysis();
    let fresh = Gui::start().go(FROM_THE_TABLE).number("nodes");
    for megabytes in [1, 2, 5] {
        let mut gui = loaded(&file, megabytes);
        let replayed = gui.go("depth 13");
        assert_eq!((lines(&replayed), replayed.number("nodes")), (lines(&saved), 0));
        assert!(gui.go(FROM_THE_TABLE).number("nodes") < fresh / 2, "{megabytes} MB");
    }
}

#[test]
fn a_load_survives_what_a_gui_sends_next_but_only_once() {
    let (_folder, file, _) = saved_analysis();
    let (mut gui, expected) = (loaded(&file, 2), loaded(&file, 3).go(FROM_THE_TABLE).number("nodes"));
    gui.set("Hash", 2).set("Threads", 1).ask("setoption name Hash value 3\nucinewgame");
    assert_eq!(gui.go(FROM_THE_TABLE).number("nodes"), expected);
    assert_eq!(first_depth(&gui.go("depth 2")), 13);
    assert_eq!(first_depth(&gui.send("ucinewgame").go("depth 2")), 1);
}

#[test]
fn a_running_search_is_saved_and_goes_on() {
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    let file = folder.path().join("running.hash");
    let mut said = gui.send("go infinite").read_until("info depth 10 ");
    said.extend(
        gui.send(format!("setoption name HashFile value {}\n{SAVE}", file.display()))
            .read_until("Hash saved"),
    );
    assert_eq!(count(&said, "bestmove"), 0);
    assert!(first_depth(&loaded(&file, 16).go("depth 1")) >= 10);
    gui.send("stop").answer_after(said);
    assert_eq!(gui.ask(""), [""; 0]);
}

#[test]
fn a_bad_file_is_refused_by_name_and_the_live_analysis_stays() {
    let (_folder, file, _) = saved_analysis();
    let whole = fs::read(&file).unwrap();
    let changed = |place: usize, byte: u8| [&whole[..place], &[byte], &whole[place + 1..]].concat();
    let mut gui = Gui::start();
    gui.set("HashFile", file.display()).position(START, "e2e4").go("depth 7");
    for (bytes, cause) in [
        (whole[..whole.len() - 1].to_vec(), "cut short"),
        (whole[..12].to_vec(), "cut short"),
        (b"[Event \"?\"]".to_vec(), "not a Rookery hash file"),
        (Vec::new(), "not a Rookery hash file"),
        (changed(8, 2), "version 2 is newer"),
        (changed(31, 0xFF), "wrong length"),
        (changed(100_000, !whole[100_000]), "damaged"),
    ] {
        fs::write(&file, bytes).unwrap();
        assert_says(&gui.ask(LOAD), &["info string ERROR", "my analysis.hash", cause]);
        assert_eq!(first_depth(&gui.go("depth 2")), 7);
    }
}

#[test]
fn a_save_that_cannot_be_made_is_an_error_and_harms_no_file() {
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    assert_says(&gui.ask(SAVE), &["ERROR", "HashFile"]);
    assert_says(&gui.set("HashFile", folder.path().join("no/such").display()).ask(SAVE), &["ERROR", "such"]);
    let games = folder.path().join("games.pgn");
    fs::write(&games, "1. e4 *").unwrap();
    assert_says(&gui.set("HashFile", games.display()).ask(SAVE), &["ERROR", "not overwritten"]);
    assert_eq!(fs::read_to_string(games).unwrap(), "1. e4 *");
}

#[test]
fn analysis_begins_with_a_warning_if_it_cannot_be_autosaved() {
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    let warnings = |gui: &mut Gui| {
        let mut said = gui.send("go infinite\nstop").answer().text;
        said.retain(|line| line.contains("autosave"));
        said
    };
    assert_eq!(warnings(&mut gui), [""; 0]);
    assert_says(&warnings(gui.set("Autosave Minutes", 30)), &["set HashFile"]);
    assert_says(&warnings(gui.set("HashFile", folder.path().join("no/such").display())), &["folder", "such"]);
    assert_eq!(warnings(gui.set("HashFile", "in the working folder.hash")), [""; 0]);
}

/// A limit on the size of files stands in for a full disk, or for a kill if its signal is not ignored.
#[cfg(unix)]
#[test]
fn a_save_that_breaks_off_leaves_the_previous_file_whole() {
    let (_folder, file, _) = saved_analysis();
    let whole = fs::read(&file).unwrap();
    for (trap, survives) in [("trap '' XFSZ", true), ("ulimit -c 0", false)] {
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", &format!("{trap}; ulimit -f 100; exec \"$0\""), env!("CARGO_BIN_EXE_rookery")]);
        let output = shell
            .write_stdin(format!("setoption name HashFile value {}\n{SAVE}\n", file.display()))
            .output()
            .unwrap();
        assert_eq!(
            (output.status.success(), output.stdout.starts_with(b"info string ERROR")),
            (survives, survives)
        );
        assert!(fs::read(&file).unwrap() == whole);
    }
}

/// The file holds a search of a mate in two, which stays valid whatever becomes of the evaluation.
#[test]
fn format_version_1_loads() {
    let fixture = crate::in_repository("tests/fixtures/version-1.hash");
    let nodes = |gui: &mut Gui| {
        gui.position("7k/8/5K2/8/8/8/8/R7 w - - 0 1", "").go("depth 6 wtime 100000000").number("nodes")
    };
    assert!(nodes(&mut loaded(&fixture, 1)) < nodes(Gui::start().set("Hash", 1)));
}

#[test]
#[ignore = "takes a minute"]
fn a_long_search_is_saved_without_being_asked() {
    let (mut gui, (_folder, file, _)) = (Gui::start(), saved_analysis());
    gui.set("HashFile", file.display())
        .set("Autosave Minutes", 1)
        .set("MultiPV", 2)
        .position(MATE_IN_ONE, "");
    gui.send("go infinite").read_until("Hash saved");
    assert_eq!(first_depth(&loaded(&file.with_added_extension("previous"), 1).go("depth 1")), 13);
    assert!(first_depth(&loaded(&file, 1).set("MultiPV", 2).position(MATE_IN_ONE, "").go("depth 1")) > 5);
}

#[test]
fn a_save_over_analysis_that_was_not_loaded_keeps_it() {
    for before in ["isready", "go infinite"] {
        let (mut gui, (_folder, file, _)) = (Gui::start(), saved_analysis());
        let (whole, previous) = (fs::read(&file).unwrap(), file.with_added_extension("previous"));
        loaded(&file, 2).ask(SAVE);
        assert!(!previous.exists());
        fs::write(&file, &whole).unwrap();
        gui.set("HashFile", file.display()).send(before);
        for _ in 0..2 {
            gui.send(SAVE).read_until("Hash saved");
            assert!(fs::read(&previous).unwrap() == whole, "{before}");
        }
    }
}

#[test]
fn a_save_does_not_overtake_a_load() {
    let (mut gui, (_folder, file, _)) = (Gui::start(), saved_analysis());
    gui.set("HashFile", file.display()).ask(format!("go infinite\n{LOAD}\n{SAVE}"));
    gui.send("stop").read_until("Hash saved");
    assert_eq!(first_depth(&loaded(&file, 2).go("depth 1")), 13);
}
