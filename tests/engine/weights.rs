//! `WeightsFile`, and `rookery learn weights`.

use std::path::Path;

use crate::driver::{Gui, assert_says};
use crate::folder::Folder;

const KNIGHT_UP: &str = "position fen r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1\neval";

/// What the engine says of the file, and its evaluation after that.
fn load(path: &Path) -> (Vec<String>, Vec<String>) {
    let mut gui = Gui::start();
    let mut said = gui.ask(format!("setoption name WeightsFile value {}", path.display()));
    let has_failed = said.iter().any(|line| line.contains("ERROR"));
    assert_eq!(said.pop_if(|line| line.contains("Using the classical evaluation")).is_none(), has_failed);
    (said, gui.ask(KNIGHT_UP))
}

fn material(folder: &Folder) -> String {
    folder.run("learn weights --output material.txt --start material --games 0");
    String::from_utf8(folder.read("material.txt")).unwrap()
}

#[test]
fn the_starting_weights_are_written_and_load_in_everyday_variants() {
    let folder = Folder::new();
    let classical = Gui::start().set("Evaluation", "Classical").ask(KNIGHT_UP);
    folder.run("learn weights --output default.txt --games 0");
    assert_eq!(load(&folder.path("default.txt")), (Vec::new(), classical.clone()));
    let clean = material(&folder);
    let expected = load(&folder.path("material.txt"));
    assert!(expected.0.is_empty() && expected.1 != classical);
    for text in [
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        format!("My weights\n\n{}", clean.to_lowercase()),
        clean.replace("325/325", "325.2 325 ; knight\n"),
        clean.replace("PIECE_VALUE\n", "PIECE_VALUE\t"),
    ] {
        assert_eq!(load(&folder.write("variant.txt", text)), expected);
    }
}

#[test]
fn an_unknown_or_missing_term_is_a_warning_and_a_bad_number_an_error() {
    let folder = Folder::new();
    let clean = material(&folder);
    let (said, evaluation) = load(&folder.write("renamed.txt", clean.replace("ROOKS_DOUBLED", "LUCK")));
    assert_says(&said, &["WARNING", "renamed.txt: line ", "LUCK"]);
    assert_says(&said, &["WARNING", "missing ROOKS_DOUBLED"]);
    assert_eq!(evaluation, load(&folder.path("material.txt")).1);
    for (text, cause) in [
        (clean.replace("325/325", "325/lots"), "line 5: lots"),
        (clean.replace("325/325", "325/1e9"), "line 5: 1e9"),
        (clean.replace("325/325", ""), "line 4: PIECE_VALUE needs 10 numbers, not 8"),
        (clean.replace("weights 1", "weights 2"), "version 2 is newer"),
        ("1. e4 *".into(), "not a weights file"),
    ] {
        let (said, evaluation) = load(&folder.write("bad.txt", text));
        assert_says(&said, &["ERROR", "bad.txt", cause]);
        assert_eq!(evaluation, Gui::start().ask(KNIGHT_UP));
    }
    folder.assert_fails("learn weights --output bad.txt --games 0", "bad.txt is not overwritten");
}

#[test]
fn format_version_1_loads() {
    let folder = Folder::new();
    material(&folder);
    assert_eq!(
        load(&crate::in_repository("tests/fixtures/version-1.weights")),
        load(&folder.path("material.txt"))
    );
    folder.write("run.txt.checkpoint", include_str!("../fixtures/version-1.learning"));
    assert!(
        folder
            .run("learn weights --start material --output run.txt --games 1")
            .0
            .starts_with("7 games: +4 =1 -2")
    );
}

#[test]
fn a_killed_run_goes_on_to_the_same_weights() {
    let (folder, learn) = (Folder::new(), "learn weights --start material --nodes 300 --games 8 --output");
    let (report, _) = folder.run(&format!("{learn} whole.txt"));
    assert!(report.starts_with("8 games: +") && !report.contains("Mobility 0.0"), "{report}");
    assert!(folder.read("whole.txt") != material(&folder).into_bytes());

    folder.kill(&format!("{learn} parts.txt"), || folder.path("parts.txt").exists());
    folder.assert_fails("learn weights --output parts.txt", "from other weights");
    folder.run(&format!("{learn} parts.txt"));
    assert!(folder.read("parts.txt") == folder.read("whole.txt"));
    assert_eq!(folder.run(&format!("{learn} parts.txt").replace("games 8", "games 1")).0, report);
}

#[test]
fn any_uci_engine_can_be_the_opponent() {
    let folder = Folder::new();
    let mut learn = folder.command("learn weights --output a.txt --games 1 --nodes 100 --opponent-time 0.001 --opponent-option Hash=1 --opponent");
    assert!(learn.arg(env!("CARGO_BIN_EXE_rookery")).output().unwrap().stdout.starts_with(b"1 games: "));
    folder.assert_fails("learn weights --output a.txt --opponent ./missing", "./missing: cannot be started");
}

#[test]
fn a_start_with_the_users_comments_is_not_replaced_by_its_output() {
    let (folder, in_place) = (Folder::new(), "learn weights --games 0 --start w.txt --output w.txt");
    folder.run("learn weights --games 0 --output w.txt");
    folder.run(in_place);
    let commented = [&folder.read("w.txt")[..], b"; Knights are worth more here.\n"].concat();
    folder.write("w.txt", &commented);
    folder.assert_fails(in_place, "not overwritten");
    assert!(folder.read("w.txt") == commented);
}
