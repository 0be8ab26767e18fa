//! `rookery analyse` on positions and on games as people save them.

mod annotation;
mod explanation;
mod faulty_games;
mod output;
mod player;
mod sources;
mod stopped;

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use assert_cmd::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::cli::{printed, rookery};
use crate::driver::MATE_IN_ONE;
use crate::test_data;

pub const SCHOLARS_MATE: &str =
    "[White \"Ann\"]\n[Black \"Bob\"]\n\n1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n";

/// A file to analyse, in a folder of its own.
pub struct Input {
    pub path: PathBuf,
    pub folder: TempDir,
}

impl Input {
    pub fn new(name: &str, contents: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join(name);
        fs::write(&path, contents).unwrap();
        Self { path, folder }
    }

    /// The flags are split at spaces.
    pub fn analyse(&self, flags: &str) -> Command {
        let mut command = rookery(&["analyse"]);
        command.arg(&self.path).args(flags.split(' ')).current_dir(&self.folder);
        command
    }

    pub fn rows(&self, flags: &str) -> Vec<Value> {
        rows(&self.analyse(&format!("--format json {flags}")).unwrap().stdout)
    }
}

/// JSON Lines, without the times, which differ from run to run.
pub fn rows(output: &[u8]) -> Vec<Value> {
    let mut rows: Vec<Value> =
        str::from_utf8(output).unwrap().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    rows.iter_mut().for_each(|row| assert!(row["time_ms"].take().is_u64()));
    rows
}

fn column(rows: &[Value], name: &str) -> Value {
    rows.iter().map(|row| row[name].clone()).collect()
}

#[test]
fn one_position_gives_its_lines_in_san_or_json() {
    let flags = ["analyze", "--fen", MATE_IN_ONE, "--depth", "5", "--multipv", "2", "--hash", "1"];
    assert!(printed(&flags).contains("#1  1. Ra8#\n"));
    let [row] = &rows(printed(&[&flags[..], &["--format", "json"]].concat()).as_bytes())[..] else {
        panic!()
    };
    assert_eq!((&row["fen"], &row["depth"]), (&json!(MATE_IN_ONE), &json!(5)));
    assert_eq!(row["lines"][0], json!({"score": {"mate": 1}, "wdl": [1000, 0, 0], "pv": ["a1a8"]}));
    assert!(row["lines"][1]["score"]["cp"].as_i64().unwrap() > 100);
}

#[test]
fn positions_keep_their_order_and_ids_and_a_bad_line_is_named() {
    let file = "\u{feff}6k1/5ppp/8/8/8/8/8/R5K1 w - - id \"a \\\"b\";\r\n\r\n8/8/8/8/8/8/8/K7 w - -\r\n7k/8/5K2/8/8/8/8/R7 w - - 0 1";
    let output = Input::new("set.txt", file).analyse("--depth 6 --format json").output().unwrap();
    let rows = rows(&output.stdout);
    let mates: Vec<_> = rows.iter().map(|row| row["lines"][0]["score"]["mate"].as_i64()).collect();
    assert_eq!(mates, [Some(1), Some(2)]);
    assert!(rows[0]["id"].as_str().unwrap().starts_with("a ") && rows[1].get("id").is_none());
    assert!(
        !output.status.success() && String::from_utf8(output.stderr).unwrap().contains("set.txt: line 3")
    );
}

#[test]
fn a_game_is_judged_move_by_move() {
    let rows = Input::new("game.pgn", SCHOLARS_MATE).rows("--depth 6");
    assert_eq!(column(&rows, "ply"), json!([0, 1, 2, 3, 4, 5, 6, 7]));
    assert_eq!(
        column(&rows, "played"),
        json!(["e2e4", "e7e5", "f1c4", "b8c6", "d1h5", "g8f6", "h5f7", null])
    );
    assert_eq!(column(&rows[5..], "judgement"), json!(["blunder", null, null]));
    assert_eq!(rows[7]["lines"][0]["score"], json!({"mate": 0}));
}

#[test]
fn pgn_keeps_every_byte_of_tags_comments_and_variations() {
    let parts: [&[u8]; 6] = [
        b"[White \"M\xfcller \\\"M\\\"\"]",
        b"[Own_Tag \"]\"]",
        b"{before  ; the game}",
        b"{caf\xe9 (1-0)}",
        b"(2. Nf3 (2. f4 $5) 2... d6)",
        b"; to the end {",
    ];
    let game = [parts[0], b"\n", parts[1], b"\n\n", parts[2], b" 1.e4 e5 ", parts[3], b" 2.Bc4 ", parts[4]];
    let game = [&game.concat(), &b" Nc6 "[..], parts[5], b"\n3.Qh5 Nf6 4.Qxf7# 1-0"].concat();
    let written = Input::new("game.pgn", game).analyse("--depth 6 --format pgn").unwrap().stdout;
    let joined: Vec<_> = written.iter().map(|&byte| if byte == b'\n' { b' ' } else { byte }).collect();
    for part in parts.into_iter().chain([&b"3... Nf6 $4 { [%eval #1,"[..], b"Qxf7# 1-0"]) {
        let is_kept = joined.windows(part.len()).any(|window| window == part);
        assert!(is_kept, "{} in {}", part.escape_ascii(), written.escape_ascii());
    }
    assert_eq!(Input::new("again.pgn", written).rows("--depth 1").len(), 8);
}

#[test]
fn everyday_variants_of_a_file_give_the_same_result() {
    let clean = "[Event \"A\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O *\n\n[Event \"B\"]\n\n1. d4 *\n";
    let expected = Input::new("games.pgn", clean).rows("--depth 2");
    assert_eq!(expected.len(), 10);
    for variant in [
        format!("\u{feff}{}", clean.replace("[Event \"B", "\u{feff}[Event \"B")),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace("\n\n", "\n"),
        clean.replace('\n', "\n\n\n"),
        clean.replace("O-O", "0-0"),
        clean.replace(". ", "."),
        clean.replace(" *", ""),
        clean.replace("Nf3", "Ng1-f3!?"),
        format!("My games of 2026\n\n{clean}"),
        "1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. O-O *\n1. d4".into(),
    ] {
        assert_eq!(Input::new("GAMES.PGN", &variant).rows("--depth 2"), expected, "{variant:?}");
    }
}

#[test]
fn games_may_start_anywhere_and_pass() {
    let games = "[FEN \"7k/8/5K2/8/8/8/8/R7 b - - 0 9\"]\n\n9... -- 10. Kg6 *\n\n\
                 [Variant \"Chess960\"]\n[FEN \"1k6/8/8/8/8/8/8/5KR1 w K - 0 1\"]\n\n1. O-O *";
    let rows = Input::new("games.pgn", games).rows("--depth 2");
    assert_eq!(column(&rows, "played"), json!(["0000", "f6g6", null, "f1g1", null]));
    assert_eq!(column(&rows, "game"), json!([1, 1, 1, 2, 2]));
}

#[test]
fn a_broken_game_is_named_and_the_others_are_analysed() {
    let input = Input::new("games.pgn", "1. e4 *\n\n1. Ke2 e5 2. e4 Nc6 *\n\n1. d4 *");
    let output = input.analyse("--depth 2 --format json").output().unwrap();
    assert_eq!(column(&rows(&output.stdout), "game"), json!([1, 1, 3, 3]));
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && said.contains("games.pgn: game 2: move 1. \"Ke2\""), "{said}");

    input.analyse("--depth 2 --output games.pgn").assert().failure().stdout("");
    let replaced = fs::read_to_string(&input.path).unwrap();
    assert!(replaced.contains("[%eval") && replaced.contains("1. Ke2 e5 2. e4 Nc6 *"), "{replaced}");
}

#[test]
fn nesting_is_free_but_a_games_size_is_limited() {
    let nested = format!("1. e4 {}{} e5 *", "(1. d4 ".repeat(100_000), ")".repeat(100_000));
    assert_eq!(Input::new("deep.pgn", nested).rows("--depth 1").len(), 3);
    let output =
        Input::new("long.pgn", format!("1. e4 {{{}", "x".repeat(5 << 20))).analyse("--depth 1").output();
    assert!(
        String::from_utf8(output.unwrap().stderr).unwrap().contains("long.pgn: game 1: it is longer than")
    );
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn real_files_are_read_whole() {
    for (name, games) in [
        ("chessbase-empty-line", 1),
        ("kasparov-deep-blue-1997", 6),
        ("molinari-bordais-1979", 1),
        ("utf8-bom", 2),
    ] {
        let rows = Input::new("real.pgn", fs::read(test_data(&format!("pgn/{name}.pgn"))).unwrap())
            .rows("--depth 1");
        assert_eq!(rows.last().unwrap()["game"], games, "{name}");
    }
}

#[test]
fn annotating_in_place_twice_adds_nothing_and_no_lesser_output_replaces_the_input() {
    let input = Input::new("game.pgn", SCHOLARS_MATE);
    rookery(&["analyse", "--depth", "1", "--output"]).arg(&input.path).assert().failure();
    let [once, twice] = [0; 2].map(|_| {
        input.analyse("--depth 5 --output game.pgn").unwrap();
        fs::read_to_string(&input.path).unwrap().split_whitespace().collect::<String>()
    });
    assert_eq!(once, twice);
    for flags in [
        "--shard 1/2 --output game.pgn",
        "--format json --output ./game.pgn",
        "--output run --checkpoint run",
    ] {
        input.analyse(flags).assert().failure();
    }
    assert_eq!(input.rows("--depth 1").len(), 8);
}

#[test]
fn a_game_that_ends_in_a_repetition_ends_level() {
    let game = "[FEN \"6k1/8/8/8/8/8/Q7/K7 b - - 0 1\"] 1... Kh8 2. Qb2+ Kg8 3. Qa2+ Kh8 4. Qb2+ Kg8 5. Qa2+ 1/2-1/2";
    let rows = Input::new("game.pgn", game).rows("--depth 4");
    assert_eq!(
        (&rows[8]["lines"][0]["score"], &rows[7]["judgement"]),
        (&json!({"cp": 0}), &json!("blunder"))
    );
}

#[test]
fn every_format_shows_all_the_lines_asked_for() {
    for (name, contents) in [
        ("one.epd", "7k/8/8/8/8/8/8/K6r w - -"),
        ("game.pgn", "[FEN \"7k/8/8/8/8/8/8/K6r w - - 0 1\"] 1. Ka2 *"),
    ] {
        for format in ["text", "pgn", "html"] {
            let output = Input::new(name, contents)
                .analyse(&format!("--depth 3 --multipv 2 --hash 1 --format {format}"))
                .unwrap();
            let text = String::from_utf8(output.stdout).unwrap();
            let lines = if format == "html" { [" a1Ka2", " a1Kb2"] } else { ["1. Ka2", "1. Kb2"] };
            assert!(lines.iter().all(|line| text.contains(line)), "{text}");
        }
    }
}
