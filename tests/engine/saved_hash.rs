//! `Save Hash` and `Load Hash`.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use rookery::Score;
use tempfile::TempDir;

use crate::driver::{Answer, Gui, MATE_IN_ONE, START, assert_says, count};
use crate::folder::Folder;
use crate::resume::{first_depth, lines};

pub const SAVE: &str = "setoption name Save Hash";
pub const LOAD: &str = "setoption name Load Hash";
/// On the clock nothing is resumed, so the nodes show what the table alone holds.
const FROM_THE_TABLE: &str = "depth 9 wtime 100000000";

/// With the classical evaluation, a new network cannot change the node counts.
fn classical() -> Gui {
    let mut gui = Gui::start();
    gui.set("Evaluation", "Classical");
    gui
}

fn saved_analysis() -> (TempDir, PathBuf, Answer) {
    let (mut gui, folder) = (classical(), TempDir::new().unwrap());
    let file = folder.path().join("my analysis.hash");
    let answer = gui.set("Hash", 2).set("HashFile", file.display()).go("depth 13");
    assert_says(&gui.ask(SAVE), &["info string Hash saved to", "my analysis.hash"]);
    (folder, file, answer)
}

fn loaded(file: &Path, megabytes: u32) -> Gui {
    let mut gui = classical();
    assert_says(
        &gui.set("Hash", megabytes).set("HashFile", file.display()).ask(LOAD),
        &["info string Hash loaded"],
    );
    gui
}

#[test]
fn lines_and_table_come_back_in_a_table_of_any_size() {
    let (_folder, file, saved) = saved_analysis();
    let fresh = classical().go(FROM_THE_TABLE).number("nodes");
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
    let (mut gui, folder) = (classical(), TempDir::new().unwrap());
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
        (changed(8, 3), "version 3 is newer"),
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

/// The fixture holds a search to depth 8 of a mate in two, by an evaluation that no release has.
#[test]
fn format_version_2_loads_with_each_lines_depth() {
    let packed = &include_bytes!("../fixtures/version-2.hash.gz")[..];
    let (mut gui, folder) = (Gui::start(), Folder::new());
    let file = folder.path("a.hash");
    io::copy(&mut flate2::read::GzDecoder::new(packed), &mut File::create(&file).unwrap()).unwrap();
    gui.set("EvalFile", crate::first_network()).set("MultiPV", 2).set("HashFile", file.display()).ask(LOAD);
    let resumed = gui.go("depth 1");
    let lines: Vec<_> = resumed.last_block().iter().map(|line| (line.pv[0].as_str(), line.depth)).collect();
    assert_eq!(lines, [("e2e4", Some(8)), ("c2c4", Some(7))]);
}

#[test]
fn format_version_1_loads_and_resumes() {
    const MATE_IN_TWO: &str = "7k/8/5K2/8/8/8/8/R7 w - - 0 1";
    let fixture = crate::in_repository("tests/fixtures/version-1.hash");
    let with_network = |file: &Path| {
        let mut gui = loaded(file, 1);
        gui.set("Evaluation", "Network").position(MATE_IN_TWO, "");
        gui
    };
    let foreign = with_network(&fixture).go("depth 1");
    assert_says(&foreign.text, &["only its moves and mates are used"]);
    assert_eq!((foreign.score(), foreign.number("depth")), (Score::Mate(2), 1));

    // A copy gets the built-in evaluation's two checksums: the table's, and that of the kept lines.
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    let copy = folder.path().join("copy.hash");
    gui.set("Hash", 1).set("HashFile", copy.display()).go("depth 2");
    gui.ask(SAVE);
    let (today, mut bytes) = (fs::read(&copy).unwrap(), fs::read(&fixture).unwrap());
    for field in [12..16, 52..56] {
        bytes[field.clone()].copy_from_slice(&today[field]);
    }
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(body).to_le_bytes();
    fs::write(&copy, bytes).unwrap();
    let resumed = with_network(&copy).go("depth 1");
    assert_eq!((resumed.score(), resumed.number("depth"), resumed.number("nodes")), (Score::Mate(2), 8, 0));
    assert_eq!(resumed.last_block()[0].pv, ["f6g6", "h8g8", "a1a8"]);
}

/// Release 0.1.0 searched 1. e4 to depth 10 with each of three evaluations, and saved the result in 1 MB.
fn file_of_the_first_release() -> (TempDir, PathBuf) {
    let packed = File::open(crate::in_repository("tests/fixtures/release-0.1.0.hash.gz")).unwrap();
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("release.hash");
    io::copy(&mut flate2::read::GzDecoder::new(packed), &mut File::create(&file).unwrap()).unwrap();
    (folder, file)
}

/// The nodes of a search of 1. e4 that has only the table's help.
fn nodes_after_e4(gui: &mut Gui) -> u64 {
    gui.position(START, "e2e4").go("depth 7 wtime 100000000 btime 100000000").number("nodes")
}

#[test]
fn an_unchanged_evaluation_finds_its_analysis_whatever_network_is_built_in() {
    let (_folder, file) = file_of_the_first_release();
    let (mut bytes, other_build) = (fs::read(&file).unwrap(), file.with_extension("other"));
    // The header's checksum of the built-in evaluation is all that another build would have written differently.
    bytes[14] ^= 0xFF;
    let (body, checksum) = bytes.split_last_chunk_mut().unwrap();
    *checksum = crc32fast::hash(body).to_le_bytes();
    fs::write(&other_build, bytes).unwrap();
    let network = crate::in_repository("tests/fixtures/version-1.nnue").display().to_string();
    for (option, value) in [("Evaluation", "Classical"), ("EvalFile", &network)] {
        let fresh = nodes_after_e4(Gui::start().set("Hash", 1).set(option, value));
        for file in [&file, &other_build] {
            let mut gui = loaded(file, 1);
            gui.set("Evaluation", "Network").set(option, value);
            assert!(nodes_after_e4(&mut gui) < fresh * 2 / 3, "{option}");
            let resumed = gui.go("depth 1");
            assert_eq!((resumed.number("depth"), resumed.number("nodes")), (10, 0), "{option}");
        }
    }
}

#[test]
fn the_first_releases_network_resumes_its_default_analysis() {
    let (_folder, file) = file_of_the_first_release();
    let mut gui = loaded(&file, 1);
    gui.set("Evaluation", "Network").set("EvalFile", crate::first_network());
    let fresh = nodes_after_e4(Gui::start().set("Hash", 1).set("EvalFile", crate::first_network()));
    assert!(nodes_after_e4(&mut gui) < fresh * 2 / 3);
    let resumed = gui.go("depth 1");
    assert_eq!((resumed.number("depth"), resumed.number("nodes")), (10, 0));
}

#[test]
fn the_built_in_network_uses_the_first_releases_entries() {
    let (_folder, file) = file_of_the_first_release();
    // With or without its scores, the saved table changes the search.
    let fresh = nodes_after_e4(Gui::start().set("Hash", 1));
    assert_ne!(nodes_after_e4(loaded(&file, 1).set("Evaluation", "Network")), fresh);
}

#[test]
#[ignore = "takes a minute"]
fn a_long_search_is_saved_without_being_asked() {
    let (mut gui, (_folder, file, _)) = (classical(), saved_analysis());
    gui.set("HashFile", file.display())
        .set("Autosave Minutes", 1)
        .set("MultiPV", 2)
        .position(MATE_IN_ONE, "");
    gui.send("go infinite").read_until("Hash saved");
    // The search has gone on from the file, so the save has the earlier analysis too.
    assert!(!file.with_added_extension("previous").exists());
    assert_eq!(first_depth(&loaded(&file, 1).go("depth 1")), 13);
    assert!(first_depth(&loaded(&file, 1).set("MultiPV", 2).position(MATE_IN_ONE, "").go("depth 1")) > 5);
}

#[test]
fn a_save_over_analysis_that_was_not_loaded_keeps_it() {
    for before in ["isready", "go infinite"] {
        let (mut gui, (_folder, file, _)) = (classical(), saved_analysis());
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
    let (mut gui, (_folder, file, _)) = (classical(), saved_analysis());
    gui.set("HashFile", file.display()).ask(format!("go infinite\n{LOAD}\n{SAVE}"));
    gui.send("stop").read_until("Hash saved");
    assert_eq!(first_depth(&loaded(&file, 2).go("depth 1")), 13);
}

#[test]
fn autosave_goes_on_from_what_it_saved() {
    let folder = Folder::new();
    let start = || {
        let mut gui = Gui::start();
        gui.set("Hash", 1)
            .set("HashFile", folder.path("a.hash").display())
            .set("Autosave Minutes", 30)
            .ask("ucinewgame");
        gui
    };
    for (depth, first) in [(8, 1), (9, 8)] {
        let mut gui = start();
        assert_eq!(crate::resume::first_depth(&gui.go(&format!("depth {depth}"))), first);
        gui.send("quit").exit();
    }
    assert!(!folder.path("a.hash.previous").exists());
}

#[test]
fn a_save_behind_a_finite_search_waits_for_its_end() {
    let (folder, mut gui) = (Folder::new(), Gui::start());
    gui.set("Hash", 1).set("HashFile", folder.path("a.hash").display());
    gui.send(format!("go depth 14\n{SAVE}")).read_until("info string Hash saved");
    let mut next = Gui::start();
    next.set("HashFile", folder.path("a.hash").display()).ask(LOAD);
    assert_eq!(next.go("depth 1").number("depth"), 14);
}
