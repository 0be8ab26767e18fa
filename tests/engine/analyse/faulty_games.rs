//! A game with a fault is reviewed as far as it is legal, and loses nothing.

use std::fs;

use serde_json::json;

use super::{Input, column, rows};
use crate::folder::Folder;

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
fn a_game_that_cannot_be_read_in_full_is_not_changed_in_place() {
    let folder = Folder::new();
    for (game, cause) in [
        (AMBIGUOUS, CAUSE),
        ("1. e4 e5 2. Ke3 ; slip\n2... Nc6 0-1", "not a legal move"),
        ("1. e4 e5) 2. Nf3 {Aha} 1-0", "a ) without a ("),
        ("1. e4 e5 (1... c5 2. Nf3 2. Nf3 Nc6 1-0", "move 2. has a ( that is not closed"),
        ("1. e4 e5 2. Nf3 {open Nc6 3. Bb5 a6 1-0", "comment that is not closed"),
        ("1. e4 e5 2. Nf3 Better: 2.f4, e.g. at 3.5 min... (see p. 12) 12", "Better:"),
        ("1. e4 e5 (see p. 12, 13) 2. Nf3 *", "in a variation"),
        ("1. e4 ((see p. 12, 13) 1. d4) e5 *", "some of it cannot be read"),
    ] {
        for command in ["analyse", "repertoire --side black"] {
            folder.write("a.pgn", format!("{game}\n\n[Event \"Sound\"]\n\n1. d4 d5 *"));
            for _ in 0..2 {
                let output =
                    folder.command(&format!("{command} a.pgn --depth 2 --threads 1 --output a.pgn")).output();
                let (said, written) = (
                    single_spaced(&output.unwrap().stderr),
                    String::from_utf8(folder.read("a.pgn")).unwrap(),
                );
                assert!(
                    said.matches(cause).count() == 1 && said.contains("copied without analysis"),
                    "{said}"
                );
                assert!(written.starts_with(&format!("{game}\n\n[Event \"Sound")), "{written}");
                assert_eq!(written.matches("[RookeryAnalysis").count(), 1);
            }
        }
    }
}

#[test]
fn a_copy_keeps_the_moves_that_cannot_be_read_and_gets_nothing_twice() {
    for (game, end) in [
        (AMBIGUOUS, "3. Nd2 $5 {Which?} (3. c4 c6) 3... Nf6 4. e3 1-0"),
        ("1. e4 e5 2. Ke3 ; slip\n2... Nc6 0-1", "2. Ke3 ; slip 2... Nc6 0-1"),
        ("1. e4 e5) 2. Nf3 {Aha} 1-0", ") 2. Nf3 {Aha} 1-0"),
        ("1. e4 e5 (1... c5 2. Nf3 1-0", "(1... c5 2. Nf3 1-0"),
        ("1. e4 Sf6 2. Lg2 Sc6 *", "2. Bg2 Nc6 *"),
    ] {
        let input = Input::new("game.pgn", game);
        let [once, twice] = [0; 2].map(|_| {
            let copy = input.analyse("--depth 2 --threads 1 --format pgn").output().unwrap().stdout;
            fs::write(&input.path, &copy).unwrap();
            single_spaced(&copy)
        });
        assert!(once.contains("[%eval") && once.contains(end) && twice.contains(end), "{once}");
        assert!(twice.len() <= once.len(), "{once}\n{twice}");
    }
    let unclosed = "1. e4 e5 {oops 2. Nf3 1-0";
    let output = Input::new("game.pgn", unclosed).analyse("--depth 2 --format pgn").output().unwrap();
    assert_eq!(single_spaced(&output.stdout), unclosed);
}

#[test]
fn an_electronic_boards_last_king_move_is_only_a_warning() {
    let game = "[FEN \"8/5p2/3k4/8/8/4K3/5P2/8 w - - 0 50\"]\n\n50. f3 f6 51. Ke4 Ke5 1/2-1/2";
    assert_eq!(
        column(&Input::new("game.pgn", game).rows("--depth 2"), "played"),
        json!(["f2f3", "f7f6", "e3e4", null])
    );
}
