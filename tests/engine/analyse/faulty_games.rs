//! A game with a fault is reviewed as far as it is legal, and loses nothing.

use std::fs;

use serde_json::json;

use super::{Input, column, rows};

const AMBIGUOUS: &str = "1. Nf3 e6 2. d4 d5 3. Nd2!? {Which?} (3. c4 c6) 3... Nf6 4. e3 1-0";
const CAUSE: &str = "move 3. \"Nd2\" is ambiguous (Nbd2 or Nfd2)";

fn single_spaced(text: &[u8]) -> String {
    str::from_utf8(text).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn every_format_has_the_legal_moves_and_the_cause() {
    let input = Input::new("game.pgn", AMBIGUOUS);
    let [json, text, pgn, html] = ["json", "text", "pgn", "html"].map(|format| {
        let output = input.analyse(&format!("--depth 2 --threads 1 --format {format}")).output().unwrap();
        assert!(!output.status.success() && single_spaced(&output.stderr).contains(CAUSE), "{format}");
        output.stdout
    });
    assert_eq!(column(&rows(&json), "played"), json!(["g1f3", "e7e6", "d2d4", "d7d5", null]));
    assert_eq!(column(&rows(&json), "fault"), json!([null, null, null, null, CAUSE]));
    assert!(single_spaced(&text).contains(&format!("The review ends here: {CAUSE}.")));
    assert!(single_spaced(&pgn).contains(&format!("{{[%rookery fault {CAUSE}]}}")));
    for part in [&format!("\"cutShort\":{}", json!(CAUSE)), "(could not be read: Nd2 Which? c4 c6 Nf6 e3)"] {
        assert!(single_spaced(&html).contains(part), "{part}");
    }
}

#[test]
fn annotating_in_place_keeps_what_cannot_be_read_and_adds_nothing_twice() {
    for (game, end) in [
        (AMBIGUOUS, "3. Nd2 $5 {Which?} (3. c4 c6) 3... Nf6 4. e3 1-0"),
        ("1. e4 e5 2. Ke3 ; slip\n2... Nc6 0-1", "2. Ke3 ; slip 2... Nc6 0-1"),
        ("1. e4 e5) 2. Nf3 {Aha} 1-0", ") 2. Nf3 {Aha} 1-0"),
        ("1. e4 e5 (1... c5 2. Nf3 1-0", "(1... c5 2. Nf3 1-0"),
        ("1. e4 e5 {oops 2. Nf3 1-0", "{oops 2. Nf3 1-0}"),
        ("1. e4 Sf6 2. Lg2 Sc6 *", "2. Bg2 Nc6 *"),
    ] {
        let input = Input::new("game.pgn", game);
        let [once, twice] = [0; 2].map(|_| {
            input.analyse("--depth 2 --threads 1 --output game.pgn").output().unwrap();
            single_spaced(&fs::read(&input.path).unwrap())
        });
        assert!(once.contains("[%eval") && once.contains(end) && twice.contains(end), "{once}");
        assert!(twice.len() <= once.len(), "{once}\n{twice}");
    }
}

#[test]
fn an_electronic_boards_last_king_move_is_only_a_warning() {
    let game = "[FEN \"8/5p2/3k4/8/8/4K3/5P2/8 w - - 0 50\"]\n\n50. f3 f6 51. Ke4 Ke5 1/2-1/2";
    assert_eq!(
        column(&Input::new("game.pgn", game).rows("--depth 2"), "played"),
        json!(["f2f3", "f7f6", "e3e4", null])
    );
}
