//! Explanations from real searches, in every format, and the searches that the default review makes.

use std::fs;

use assert_cmd::prelude::*;
use serde_json::{Value, json};

use super::{Input, SCHOLARS_MATE};

fn game(fen: &str, moves: &str) -> Input {
    let tag = if fen.is_empty() { String::new() } else { format!("[FEN \"{fen}\"]\n\n") };
    Input::new("game.pgn", format!("{tag}{moves} *"))
}

/// The row of the last move.
fn last_move(input: &Input, flags: &str) -> Value {
    input.rows(flags).into_iter().nth_back(1).unwrap()
}

fn printed(input: &Input, flags: &str) -> String {
    let output = String::from_utf8(input.analyse(flags).unwrap().stdout).unwrap();
    output.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn shallow_lines_are_confirmed_before_they_are_put_into_words() {
    for (fen, moves, said, unsaid, motif) in [
        ("8/4k3/4P3/4K3/8/8/8/8 b - - 2 68", "Kd8", "Lets a pawn promote", "queen", "promotion"),
        ("", "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6 h6", "Does not take back on c6, and ", "wins", "missedRecapture"),
        ("", "e4 e5 Nf3 d6 d4 exd4 Qxd4 Qf6 Qxf6 Nc6", "has lost the queen", "chance", "missedRecapture"),
        (
            "r3kb1r/pp1bpppp/3qn3/8/3P2P1/7P/PP3PB1/RNBQR1K1 b kq - 0 14",
            "Bc6",
            "d5 forks bishop and knight",
            "Allows",
            "fork",
        ),
        (
            "2bqk2r/2r1bp1p/1p2p3/p2pP1p1/Q2n4/6PB/PP1B1PNP/2R2RK1 b k - 1 21",
            "Qd7",
            "Leaves the knight hanging",
            "Allows",
            "hangingPiece",
        ),
        ("", "e4 e5 Nf3 Nf6 Nxe5 Nxe4 Qe2 Nf6", "Nc6+ gives a discovered check", "fork", "discoveredCheck"),
        ("", "e4 e5 Nf3 Nc6 Bc4 Nf6 Ng5 h6", "Nxf7 forks queen and rook", "the queen", "fork"),
        (
            "6k1/5ppp/7r/8/8/8/5PP1/3Q2K1 w - - 0 1",
            "Qh5",
            "also misses a back-rank mate in 1",
            "Allows",
            "hangingPiece",
        ),
        ("", "e4 d5 exd5 Qxd5 Nc3 Qd8 d4 Qxd4", "Loses the queen for a pawn", "resistance", "hangingPiece"),
    ] {
        let explanation = last_move(&game(fen, moves), "--depth 9")["explanation"].take();
        let text = explanation["text"].as_str().unwrap();
        assert!(
            text.contains(said) && !text.contains(unsaid) && explanation["motifs"][0] == motif,
            "{explanation}"
        );
    }
}

#[test]
fn every_format_gives_the_explanation() {
    let (input, words) = (Input::new("game.pgn", SCHOLARS_MATE), "Allows mate with 4. Qxf7#.");
    for format in ["text", "json", "pgn", "html"] {
        assert_eq!(
            printed(&input, &format!("--depth 5 --format {format}")).matches(words).count(),
            1,
            "{format}"
        );
    }
    let figure = r#""motifs":["mate"],"figure":{"line":"g8Nf6 h5Qxf7#","squares":["e8"],"arrows":["f7e8"]}"#;
    assert!(printed(&input, "--depth 5 --format html").contains(figure));
    assert!(input.rows("--depth 5").iter().all(|row| row.get("evidence").is_none()));
}

#[test]
fn an_explanation_in_pgn_is_replaced_unless_the_author_has_edited_it() {
    let annotated = printed(&Input::new("game.pgn", SCHOLARS_MATE), "--depth 5 --format pgn");
    let again = |text: String| printed(&Input::new("game.pgn", text), "--depth 5 --format pgn");
    assert_eq!(again(annotated.replace("mate with", "mate\r\nwith").replace("} {", "")), annotated);
    let edited = again(annotated.replace("Allows mate with", "Allows, alas, mate with"));
    assert!(edited.contains("Allows, alas, mate with") && edited.contains("Allows mate with"), "{edited}");
}

#[test]
fn quiet_short_mates_are_found_at_any_depth() {
    let fen = "r7/1pk2b2/2p5/1p1P2pp/1Kp1p3/2P1P2P/P5P1/5R2 b - - 0 34";
    for flags in ["--threads 1", "--depth 1", "--depth 3 --multipv 2"] {
        let missed = last_move(&game(fen, "Bxd5"), flags);
        assert_eq!(
            (&missed["lines"][0]["score"], &missed["judgement"]),
            (&json!({"mate": 2}), &json!("mistake"))
        );
        let found = game(fen, "Kb6").rows(flags);
        assert_eq!(
            (&found[0]["judgement"], &found[1]["lines"][0]["score"]),
            (&Value::Null, &json!({"mate": -1}))
        );
    }
}

#[test]
fn the_default_searches_deeply_only_around_doubtful_moves_and_a_given_depth_everywhere() {
    let input = game("", "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 Nf6 O-O Be7 Re1 h5");
    let depths =
        |flags| input.rows(flags).iter().map(|row| row["depth"].as_u64().unwrap()).collect::<Vec<_>>();
    let default = depths("--threads 2");
    assert!(default.contains(&9) && default[11..].iter().all(|&depth| depth >= 12), "{default:?}");
    assert_eq!(depths("--depth 10"), [10; 13]);
    assert_eq!(input.rows("--threads 1"), input.rows("--threads 3"));
}

#[test]
fn a_checkpoint_cut_anywhere_goes_on_to_the_same_review() {
    let input = game("", "e4 e5 Nf3 f6 Nxe5 d6");
    let (whole, path) = (input.rows("--checkpoint run"), input.folder.path().join("run"));
    let stored = fs::read_to_string(&path).unwrap();
    assert!(stored.contains(r#"{"pass":"doubts""#) && stored.contains(r#"{"pass":"evidence""#));
    let lines: Vec<_> = stored.split_inclusive('\n').collect();
    for kept in [3, 9, lines.len() - 1, lines.len()] {
        fs::write(&path, lines[..kept].concat()).unwrap();
        assert_eq!(input.rows("--checkpoint run"), whole);
        assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), lines.len());
    }
}

#[test]
fn a_checkpoint_of_each_version_gives_its_own_results_and_explanations() {
    let input = game("", "f3 e5 g4");
    let stored = include_str!("../../fixtures/version-2.checkpoint");
    let first_pass = stored.split_inclusive('\n').filter(|line| !line.starts_with("{\"pass\""));
    let version_1 = first_pass.collect::<String>().replace("checkpoint\":2", "checkpoint\":1");
    for stored in [stored, &version_1] {
        fs::write(input.folder.path().join("run"), stored.replace("\"depth\":3", "\"depth\":33")).unwrap();
        let row = last_move(&input, "--depth 3 --checkpoint run");
        assert_eq!((&row["depth"], &row["explanation"]["motifs"]), (&json!(33), &json!(["mate"])));
    }
}

#[test]
fn variations_are_tallied_apart() {
    let text = printed(&game("", "e4 e5 Bc4 Nc6 Qh5 g6 (3... Nf6 4. Qxf7#)"), "--depth 5 --variations");
    let (game, variations) = text.split_once("Black in the variations").unwrap();
    assert!(variations.ends_with("inaccuracies 0, mistakes 0, blunders 1"), "{text}");
    assert!(
        game.split_once("Black:").unwrap().1.split("White in").next().unwrap().ends_with("blunders 0 "),
        "{text}"
    );
}
