//! `EvalFile` and `Evaluation`.

use crate::driver::{Gui, assert_says};
use crate::folder::Folder;
use crate::in_repository;

const EVALUATE: &str = "position fen r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1\neval";

fn with_version_1() -> Gui {
    let mut gui = Gui::start();
    gui.set("EvalFile", in_repository("tests/fixtures/version-1.nnue").display());
    gui
}

#[test]
fn format_version_1_loads_and_gives_the_values_that_it_always_has() {
    let network =
        rookery::internal::eval::nnue::Network::read(&in_repository("tests/fixtures/version-1.nnue"))
            .unwrap();
    let fens = [crate::driver::START, "8/5pk1/8/8/2R5/8/1K6/8 b - -"];
    assert_eq!(fens.map(|fen| network.evaluate(&fen.parse().unwrap())), [64, -432]);
    assert_eq!(with_version_1().position(crate::driver::MATE_IN_ONE, "").go("depth 4").best_move, "a1a8");
}

#[test]
fn format_version_2_loads_and_gives_the_values_that_it_always_has() {
    let path = in_repository("tests/fixtures/version-2.nnue");
    let network = rookery::internal::eval::nnue::Network::read(&path).unwrap();
    let fens = [crate::driver::START, "8/5pk1/8/8/2R5/8/1K6/8 b - -"];
    assert_eq!(fens.map(|fen| network.evaluate(&fen.parse().unwrap())), [-16, 8]);
    let mut gui = Gui::start();
    gui.set("EvalFile", path.display()).position(crate::driver::MATE_IN_ONE, "");
    assert_eq!(gui.go("depth 4").best_move, "a1a8");
}

#[test]
fn format_version_3_loads_and_gives_the_values_that_it_always_has() {
    let network =
        rookery::internal::eval::nnue::Network::read(&in_repository("tests/fixtures/version-3.nnue"));
    let (network, fens) = (network.unwrap(), [crate::driver::START, "8/5pk1/8/8/2R5/8/1K6/8 b - -"]);
    assert_eq!(fens.map(|fen| network.evaluate(&fen.parse().unwrap())), [63, 53]);
}

#[test]
fn the_options_choose_among_three_evaluations() {
    let built_in = Gui::start().ask(EVALUATE);
    let classical = Gui::start().set("Evaluation", "classical").ask(EVALUATE);
    let mut gui = with_version_1();
    let own = gui.ask(EVALUATE);
    assert!(own != built_in && own != classical && classical != built_in);
    assert_eq!(gui.set("Evaluation", "Classical").ask(EVALUATE), classical);
    let again =
        format!("setoption name EvalFile value {}", in_repository("tests/fixtures/version-1.nnue").display());
    assert_says(&gui.ask(again), &["chosen the classical evaluation"]);
    assert_eq!(gui.set("Evaluation", "Network").ask(EVALUATE), own);
    assert_eq!(gui.set("EvalFile", "<empty>").ask(EVALUATE), built_in);
    assert_eq!(
        gui.set("EvalFile", in_repository("src/eval/nnue/default.nnue").display()).ask(EVALUATE),
        built_in
    );
}

#[test]
fn a_bad_file_is_an_error_that_keeps_the_network() {
    let (folder, sound) = (Folder::new(), include_bytes!("../fixtures/version-1.nnue"));
    let changed = |place: usize| [&sound[..place], &[sound[place] + 1], &sound[place + 1..]].concat();
    let mut gui = with_version_1();
    let before = gui.ask(EVALUATE);
    for (path, cause) in [
        (folder.path("missing.nnue"), "missing.nnue"),
        (folder.path(""), "EvalFile"),
        (folder.write("empty.nnue", ""), "not a Rookery network or a Stockfish network"),
        (folder.write("short.nnue", &sound[..1000]), "cut short"),
        (folder.write("damaged.nnue", changed(14)), "damaged"),
        (folder.write("newer.nnue", [&sound[..8], &[4], &sound[9..]].concat()), "version 4 is newer"),
        (folder.write("small.nnue", b"\x20\x2F\xF3\x7A\x92\x3C\x10\x1C"), "another architecture"),
        (folder.write("large.nnue", b"\x20\x2F\xF3\x7A\xF2\x20\x10\x1C"), "cut short"),
    ] {
        assert_says(&gui.ask(format!("setoption name EvalFile value {}", path.display())), &["ERROR", cause]);
        assert_eq!(gui.ask(EVALUATE), before);
    }
}

#[test]
fn no_score_passes_from_one_network_to_another() {
    let mut gui = Gui::start();
    gui.go("depth 8");
    gui.set("EvalFile", in_repository("tests/fixtures/version-1.nnue").display());
    assert_eq!(gui.go("depth 1").score(), with_version_1().go("depth 1").score());
}

#[test]
fn a_search_says_if_its_position_was_analysed_only_with_another_network() {
    let mut gui = with_version_1();
    let says = |gui: &mut Gui| gui.go("depth 4").text.iter().any(|line| line.contains("set those again"));
    assert!(!says(&mut gui));
    gui.set("EvalFile", in_repository("tests/fixtures/version-2.nnue").display());
    assert!(!says(gui.position(crate::driver::START, "e2e4")));
    assert!(says(gui.position(crate::driver::START, "")));
    assert!(!says(&mut gui));
}

#[test]
fn no_level_depends_on_the_network() {
    for (name, value) in [("UCI_LimitStrength", "true"), ("NpsLimit", "1000"), ("EvalBlur", "50")] {
        assert_eq!(
            with_version_1().set(name, value).ask(EVALUATE),
            Gui::start().set(name, value).ask(EVALUATE)
        );
    }
}

/// On fixed evaluations, so that a new built-in network cannot move the values.
#[test]
fn material_that_cannot_win_evaluates_as_a_draw() {
    let network = in_repository("tests/fixtures/version-1.nnue").display().to_string();
    for (option, value) in [("EvalFile", network.as_str()), ("Evaluation", "Classical")] {
        let mut engine = rookery::Engine::new().unwrap();
        engine.set_option(option, value).unwrap();
        for fen in
            ["8/8/8/4k3/8/8/8/1NN1K3 w - -", "k7/8/8/P7/8/8/3B4/4K3 b - -", "4k3/8/7p/8/8/8/8/2B1K3 w - -"]
        {
            assert!(engine.evaluate(&fen.parse().unwrap()).abs() < 20, "{option}: {fen}");
        }
    }
}
