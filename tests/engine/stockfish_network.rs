//! A network in Stockfish 19's format, with everything that depends on the evaluation.

#[path = "../support/stockfish_file.rs"]
mod stockfish_file;

use std::path::Path;
use std::sync::LazyLock;

use rookery::Score;
use rookery::internal::eval::nnue::Network;
use rookery::internal::eval::{Evaluation, classical};

use self::stockfish_file::Version;
use crate::driver::{Gui, MATE_IN_ONE, assert_says, count};
use crate::folder::Folder;
use crate::resume::lines;
use crate::saved_hash::{LOAD, SAVE};

/// Few captures keep the quiescence search of a random network small.
const ENDING: &str = "3r2k1/p4pp1/1p5p/8/2P5/1P2R1P1/P4PKP/8 b - - 0 1";

/// Written once for all tests, into Cargo's folder for their files.
pub fn network() -> &'static str {
    static PATH: LazyLock<String> = LazyLock::new(|| {
        let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/stockfish-19.nnue");
        rookery::internal::platform::replace_file(Path::new(path), |file| {
            std::io::Write::write_all(file, &Version::Stockfish19.file())
        })
        .unwrap();
        path.into()
    });
    &PATH
}

fn with_network() -> Gui {
    let mut gui = Gui::start();
    gui.set("EvalFile", network()).position(ENDING, "");
    gui
}

#[test]
fn it_plays_and_stays_when_another_file_is_refused() {
    let (mut gui, folder) = (with_network(), Folder::new());
    let before = gui.ask("eval");
    assert_ne!(before, Gui::start().position(ENDING, "").ask("eval"));
    let sound = std::fs::read(network()).unwrap();
    for (path, cause) in [
        (folder.write("short.nnue", &sound[..sound.len() - 1]), "cut short"),
        (folder.write("other.nnue", [&sound[..4], &[0; 100]].concat()), "another architecture"),
        (folder.write("later.nnue", [0x55; 100]), "of a known version"),
        (folder.write("nn-1a298aa575a0.nnue", &sound), "SHA-256"),
    ] {
        let said = gui.ask(format!("setoption name EvalFile value {}", path.display()));
        assert_says(&said, &["ERROR", cause, "Stockfish 19", "Stockfish 17.1"]);
        assert_eq!(gui.ask("eval"), before);
    }
    assert_eq!(gui.set("Threads", 2).position(MATE_IN_ONE, "").go("depth 4").best_move, "a1a8");
}

#[test]
fn its_analysis_is_saved_and_resumed() {
    let folder = Folder::new();
    let start = || {
        let mut gui = with_network();
        gui.set("Hash", 1).set("HashFile", folder.path("saved.hash").display());
        gui
    };
    let mut gui = start();
    let saved = gui.go("depth 8");
    gui.ask(SAVE);
    let mut gui = start();
    assert_says(&gui.ask(LOAD), &["Hash loaded"]);
    let resumed = gui.go("depth 8");
    assert_eq!((lines(&resumed), resumed.number("nodes")), (lines(&saved), 0));
}

#[test]
fn a_style_adds_to_its_values() {
    let mut gui = with_network();
    let neutral = gui.position(&ENDING.replace("3r2k1", "6k1"), "").ask("eval");
    assert_ne!(gui.set("Material", 50).ask("eval"), neutral);
    gui.go("depth 6");
}

#[test]
fn a_tree_keeps_its_scores_and_tells_them_from_another_networks() {
    let folder = Folder::new();
    let tree = folder.path("tree");
    let searched = with_network().set("TreeFile", tree.display()).go("depth 8");
    let resumed = with_network().set("TreeFile", tree.display()).go("depth 1");
    assert_eq!((resumed.score(), &resumed.best_move), (searched.score(), &searched.best_move));
    assert_eq!(count(&resumed.text, "info string WARNING"), 0);
    assert_says(&Gui::start().set("TreeFile", tree.display()).go("depth 1").text, &["another evaluation"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_numa_node_searches_its_copy_alike() {
    let policy = rookery::internal::platform::numa::nodes()[0].to_string();
    let [bound, unbound] =
        [&policy, "None"].map(|policy| with_network().set("NumaPolicy", policy).go("depth 8"));
    assert_eq!((lines(&bound), bound.number("nodes")), (lines(&unbound), unbound.number("nodes")));
}

#[test]
fn every_network_shows_its_scores_and_its_contempt_by_its_own_fit() {
    let mut midpoints = Vec::new();
    for path in [network(), &crate::first_network()] {
        let evaluation = Evaluation {
            network: Some(Network::read(path.as_ref()).unwrap().into()),
            ..Evaluation::default()
        };
        let (model, position) = (evaluation.wdl_model(), ENDING.parse().unwrap());
        let mut engine = rookery::Engine::new().unwrap();
        engine.set_option("EvalFile", path).unwrap();
        assert_eq!(engine.evaluate(&position), evaluation.of(&position) * 100 / model.midpoint);
        midpoints.push(model.midpoint);

        let mut gui = Gui::start();
        gui.set("EvalFile", path).set("Contempt", 100).set("UCI_ShowWDL", true);
        let fen = "8/8/8/4k3/8/8/8/R3K3 b - - 99 90";
        let drawn = gui.position(fen, "").go("depth 3");
        assert_eq!(drawn.score(), Score::Centipawns(-100));
        let [win, draw, loss] =
            model.win_draw_loss(rookery::Score::Centipawns(-100), classical::phase(&fen.parse().unwrap()));
        assert_says(&drawn.text, &[&format!("wdl {win} {draw} {loss}")]);
        assert_eq!(loss, 500);
    }
    assert_ne!(midpoints[0], midpoints[1]);
}
