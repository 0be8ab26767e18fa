//! A damaged file of any kind is read or refused, and the engine plays on.

use std::fs;

use proptest::prelude::*;
use proptest::sample::Index;

use crate::driver::Gui;
use crate::folder::Folder;
use crate::fuzz::seeded;
use crate::in_repository;

/// Each edit is a place, the number of bytes to remove there, and the bytes to insert.
type Edits = Vec<(Index, usize, Vec<u8>)>;

fn edits_of_text() -> impl Strategy<Value = Edits> {
    let junk = r#"[ \n\r\t;#"{}()\[\]/=.$*-]|[0-9]|-?9{5,20}|1e99|nan|é|\u{feff}|\x00|[a-hKQkq][1-8]?"#;
    let bytes =
        prop_oneof![4 => junk.prop_map(String::into_bytes), 1 => prop::collection::vec(any::<u8>(), 0..3)];
    prop::collection::vec((any::<Index>(), 0..6_usize, bytes), 1..6)
}

/// These mostly keep the length, since a wrong one is refused before anything is read.
fn edits_of_bytes() -> impl Strategy<Value = Edits> {
    let byte = prop_oneof![Just(0), Just(0x7f), Just(0x80), Just(0xff), any::<u8>()];
    let edit = (
        any::<Index>(),
        prop_oneof![30 => Just(1_usize), 1 => 0..40_usize],
        byte.prop_map(|byte| vec![byte]),
    );
    prop::collection::vec(edit, 1..6)
}

/// Every other edit is near the start, where the headers are.
fn edited(sound: &[u8], edits: &Edits) -> Vec<u8> {
    let mut bytes = sound.to_vec();
    for (number, (place, length, junk)) in edits.iter().enumerate() {
        let start = place.index(if number % 2 == 0 { bytes.len() } else { bytes.len().min(100) }.max(1));
        bytes.splice(start..(start + length).min(bytes.len()), junk.iter().copied());
    }
    bytes
}

/// With the checksum made right again, so that the damage reaches the parser.
fn resealed(fixture: &str, edits: &Edits) -> Vec<u8> {
    let sound = read(fixture);
    let mut bytes = edited(&sound[..sound.len() - 4], edits);
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    bytes
}

fn read(path: &str) -> Vec<u8> {
    fs::read(in_repository(path)).unwrap()
}

/// The driver checks the lines of both searches, of which the first is the one in the hash fixture.
fn plays_on(contents: Vec<u8>, option: &str, then: &str) {
    let (folder, mut gui) = (Folder::new(), Gui::start());
    let path = folder.write("damaged", contents);
    gui.set("Hash", 1).ask(format!("setoption name {option} value {}\n{then}", path.display()));
    for fen in ["7k/8/5K2/8/8/8/8/R7 w - - 0 1", crate::driver::START] {
        assert_ne!(gui.position(fen, "").go("depth 3").best_move, "(none)");
    }
    gui.send("quit").exit();
}

/// Asserts success or a reported error. A panic has another exit status.
fn exits_cleanly(name: &str, contents: Vec<u8>, arguments: &str) {
    let folder = Folder::new();
    folder.write(name, contents);
    let output = folder.command(arguments).output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.success() || (output.status.code() == Some(1) && said.contains("error: ")),
        "{said}"
    );
}

const EPD: &[u8] = b"r3k2r/8/8/3pP3/8/8/8/R3K2R w KQkq d6 bm exd6 O-O; id \"a; b\"; hmvc 3;\n\
    7k/8/5K2/8/8/8/8/R7 w - - 0 1 dm 2\n";
const PGN: &[u8] = b"[White \"A \\\"B\\\"\"]\n[FEN \"r3k3/6P1/8/8/8/8/8/4K2R w Kq - 0 1\"]\n\n\
    1. O-O {a} (1. g8=Q+ $1 Kd7 (1... Ke7)) O-O-O ; b\n2. g8=N!? 1-0\n\n1. e4 e5 *\n";

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn positions(edits in edits_of_text()) {
        exits_cleanly("a.epd", edited(EPD, &edits), "analyse a.epd --depth 1 --threads 1 --hash 1");
    }

    #[test]
    fn games(edits in edits_of_text()) {
        exits_cleanly("a.pgn", edited(PGN, &edits), "analyse a.pgn --depth 1 --threads 1 --hash 1 --format pgn");
        exits_cleanly("a.pgn", edited(PGN, &edits), "book build a.pgn --variations --output a.bin");
    }

    #[test]
    fn a_personality(edits in edits_of_text()) {
        plays_on(edited(&read("personalities/famous/Tal.txt"), &edits), "PersonalityFile", "");
    }

    #[test]
    fn weights(edits in edits_of_text()) {
        plays_on(edited(&read("tests/fixtures/version-1.weights"), &edits), "WeightsFile", "");
    }

    #[test]
    fn a_network(edits in edits_of_bytes()) {
        plays_on(resealed("tests/fixtures/version-1.nnue", &edits), "EvalFile", "");
        plays_on(resealed("tests/fixtures/version-2.nnue", &edits), "EvalFile", "");
    }

    #[test]
    fn saved_hash(edits in edits_of_bytes()) {
        plays_on(resealed("tests/fixtures/version-1.hash", &edits), "HashFile", "setoption name Load Hash");
    }

    #[test]
    fn experience(edits in edits_of_bytes()) {
        let contents = resealed("tests/fixtures/version-1.experience", &edits);
        plays_on(contents, "ExperienceFile", "setoption name Learning value true");
    }

    #[test]
    fn a_book(edits in edits_of_bytes()) {
        plays_on(edited(&read("books/flank.bin"), &edits), "GuideBookFile", "setoption name OwnBook value true");
        exits_cleanly("a.bin", edited(&read("books/flank.bin"), &edits), "book merge a.bin main --output b.bin");
    }
}
