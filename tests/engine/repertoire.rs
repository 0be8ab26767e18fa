//! `rookery repertoire`.

mod output;

use assert_cmd::prelude::*;
use serde_json::{Value, json};

use crate::analyse::rows;
use crate::folder::Folder;

const CARO_KANN: &str = include_str!("../fixtures/caro-kann-repertoire.pgn");
const QUICK: &str = "--depth 6 --threads 1 --hash 1";
/// 3... Nf6 allows mate, and 2... Qg5 hangs the queen.
const TWO_HOLES: &str = "1. e4 e5 2. Bc4 (2. Nf3 Qg5) 2... Nc6 3. Qh5 Nf6 *";

/// A folder with the repertoire `r.pgn`.
fn folder(repertoire: &str) -> Folder {
    let folder = Folder::new();
    folder.write("r.pgn", repertoire);
    folder
}

fn findings(folder: &Folder, flags: &str) -> Vec<Value> {
    rows(&folder.command(&format!("repertoire r.pgn --format json {flags}")).unwrap().stdout)
}

fn quick_findings(repertoire: &str, side: &str) -> Vec<Value> {
    findings(&folder(repertoire), &format!("--side {side} {QUICK}"))
}

/// A finding's moves, and the one that the user plays after them.
fn line(finding: &Value) -> String {
    let moves = finding["moves"].as_array().unwrap().iter().chain(finding.get("played"));
    moves.map(|mv| mv.as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn lines(findings: &[Value], kind: &str) -> Vec<String> {
    findings.iter().filter(|finding| finding["kind"] == kind).map(line).collect()
}

fn chance(findings: &[Value], moves: &str) -> f64 {
    findings.iter().find(|finding| line(finding) == moves).expect(moves)["chance"].as_f64().unwrap()
}

#[test]
fn the_holes_and_gaps_of_a_caro_kann_are_found_and_ranked() {
    let found = findings(&folder(CARO_KANN), "--side black");
    let mut holes = lines(&found, "hole");
    holes.sort();
    assert_eq!(
        holes,
        [
            "e2e4 c7c6 b1c3 d7d5 g1f3 d5e4 c3e4 c8f5 e4g3 f5g6",
            "e2e4 c7c6 d2d4 d7d5 b1c3 d5e4 c3e4 b8d7 e4g5 g8f6 f1d3 e7e6 g1f3 h7h6",
            "e2e4 c7c6 d2d4 d7d5 e4e5 c8f5 h2h4 e7e6",
        ]
    );
    let worst = &found[0];
    assert_eq!((&worst["judgement"], &worst["refutation"]["pv"][0]), (&json!("blunder"), &json!("g2g4")));
    assert!(worst["explanation"]["text"].as_str().unwrap().contains("bishop"), "{worst}");

    let gaps = lines(&found, "gap");
    for gap in ["e2e4 c7c6 d2d4 d7d5 b1d2", "e2e4 c7c6 d2d4 d7d5 f2f3", "e2e4 c7c6 c2c4"] {
        assert!(gaps.contains(&gap.into()), "{gap} in {gaps:?}");
    }
    assert!(gaps.iter().all(|gap| gap.starts_with("e2e4 c7c6")), "{gaps:?}");
    assert_eq!(
        lines(&found, "transposition").iter().filter(|line| *line == "e2e4 c7c6 b1c3 d7d5 d2d4").count(),
        1
    );

    let ranked = found.iter().filter(|finding| finding["kind"] != "transposition");
    let costs = ranked.map(|finding| finding["chance"].as_f64().unwrap() * finding["loss"].as_f64().unwrap());
    assert!(costs.is_sorted_by(|earlier, later| *earlier >= later - 1e-6));
}

#[test]
fn a_shallow_search_calls_no_small_loss_a_hole() {
    let found = findings(&folder(CARO_KANN), "--side black --depth 9 --hash 1");
    let holes: Vec<_> = found.iter().filter(|finding| finding["kind"] == "hole").collect();
    assert!(!holes.is_empty() && holes.iter().all(|hole| hole["judgement"].is_string()), "{holes:?}");
}

#[test]
fn a_refutation_that_pruning_hides_from_a_short_search_is_found() {
    let folder = folder("1. e4 c6 2. d4 d5 3. e5 Bf5 4. h4 e6 *");
    let flags = format!("--depth 10 --threads 1 --option EvalFile={}", crate::first_network());
    let found = findings(&folder, &format!("--side black {flags}"));
    let hole = found.iter().find(|finding| line(finding).ends_with("h2h4 e7e6")).unwrap();
    assert_eq!(hole["refutation"]["pv"][0], "g2g4");
}

#[test]
fn only_the_users_moves_are_holes_and_a_marked_trap_is_none() {
    let holes = |repertoire, side| lines(&quick_findings(repertoire, side), "hole");
    assert!(holes("1. e4 e5 2. Nf3 Qg5 3. Nxg5 *", "white").is_empty());
    let trap = quick_findings("1. e4 e5 2. Nf3 Nc6 (2... Qg5? 3. Nxg5 Ba3) (2... -- 3. Nxe5 Qg5) *", "black");
    assert!(lines(&trap, "hole").is_empty() && lines(&trap, "second_answer").is_empty(), "{trap:?}");
    assert_eq!(holes("1. e4 e5 2. Nf3 Qg5? *", "black"), ["e2e4 e7e5 g1f3 d8g5"]);
}

#[test]
fn transpositions_are_no_gaps_and_two_answers_to_one_position_are_reported() {
    let found = quick_findings(
        "1. d4 Nf6 2. c4 e6 3. Nf3 d5 *\n\n1. d4 Nf6 2. Nf3 e6 3. g3 d5 *\n\n1. c4 Nf6 2. Nf3 e6 3. d4 b6 *",
        "black",
    );
    let [second] = &found.iter().filter(|finding| finding["kind"] == "second_answer").collect::<Vec<_>>()[..]
    else {
        panic!("{found:?}")
    };
    assert_eq!(
        (&second["game"], &second["played"], &second["first_answer"]),
        (&json!(3), &json!("b7b6"), &json!("d7d5"))
    );
    let (gaps, transpositions) = (lines(&found, "gap"), lines(&found, "transposition"));
    assert!(transpositions.contains(&"c2c4 g8f6 d2d4".into()), "{transpositions:?}");
    assert!(gaps.contains(&"e2e4".into()) && !gaps.contains(&"c2c4 g8f6 d2d4".into()), "{gaps:?}");

    // The file has no answer to 1. Nf3 e6 2. d4, but 2... Nf6 leads back to it.
    let folder = folder("1. d4 Nf6 2. Nf3 e6 *\n\n1. Nf3 e6 2. g3 d5 *");
    folder.write("g.pgn", "1. Nf3 e6 2. d4 *");
    let found = findings(&folder, "--side black --games g.pgn --depth 10 --threads 1 --hash 1");
    assert!(lines(&found, "transposition").contains(&"g1f3 e7e6 d2d4 g8f6".into()), "{found:?}");
}

#[test]
fn a_line_that_ends_with_the_opponents_move_is_a_gap_unless_the_game_is_over() {
    let gaps = lines(&quick_findings("1. e4 e5 2. Nf3 *", "black"), "gap");
    assert!(gaps.contains(&"e2e4 e7e5 g1f3".into()), "{gaps:?}");
    let found = quick_findings("[FEN \"6k1/5ppp/8/8/8/8/8/R3K3 b - - 0 1\"] 1... Kh8 2. Ra8# *", "black");
    assert_eq!(found.iter().map(line).collect::<Vec<_>>(), ["g8h8"]);
}

#[test]
fn chances_follow_the_games_and_their_player() {
    let folder = folder(TWO_HOLES);
    let game = |white, black, moves| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves} *\n\n");
    let games = [
        game("Lee, Ann", "Bob", "1. e4 e5 2. Bc4 Nc6 3. Qh5").repeat(98),
        game("Bob", "Lee, Ann", "1. e4 e5 2. a3").repeat(100),
    ];
    folder.write("g.pgn", games.concat());
    let (mate, queen, oddity) = ("e2e4 e7e5 f1c4 b8c6 d1h5 g8f6", "e2e4 e7e5 g1f3 d8g5", "e2e4 e7e5 a2a3");
    let [by_book, by_games, by_ann] = ["", " --games g.pgn", " --games g.pgn --opponent ann"]
        .map(|flags| findings(&folder, &format!("--side black {QUICK}{flags}")));
    assert!(
        line(&by_book[0]) == queen
            && chance(&by_book, mate) < 0.05
            && !lines(&by_book, "gap").contains(&oddity.into())
    );
    assert!(
        (0.5..0.51).contains(&chance(&by_games, oddity)) && (0.48..0.5).contains(&chance(&by_games, mate))
    );
    assert!(
        line(&by_ann[0]) == mate
            && chance(&by_ann, mate) > 0.96
            && !lines(&by_ann, "gap").contains(&oddity.into())
    );
    assert!(by_games.iter().any(|finding| line(finding) == oddity && finding["games"] == 100));

    folder.assert_fails(
        "repertoire r.pgn --side black --games g.pgn --opponent Eve",
        "no game of \"Eve\" as White",
    );
    folder.write("other.pgn", "1. d4 d5 2. c4 *\n\n1. e4 c5 2. Nf3 *");
    folder.assert_fails("repertoire r.pgn --side black --games other.pgn", "no game reaches the repertoire");
}

#[test]
fn the_form_of_the_file_the_threads_and_repetitions_change_no_finding() {
    let found = |repertoire, threads| {
        let found =
            findings(&folder(repertoire), &format!("--side black --depth 6 --hash 1 --threads {threads}"));
        found
            .iter()
            .map(|finding| json!([finding["kind"], finding["fen"], finding["chance"], finding["lines"]]))
            .collect::<Vec<_>>()
    };
    let expected = found(TWO_HOLES, 1);
    for repertoire in [
        "\u{feff}My repertoire\r\n\r\n1.e4 e5 2.Bc4 Nc6 3.Qh5 Nf6\r\n1.e4 e5 2.Nf3 Qg5\r\n1.e4 e5 2.Nf3 Qg5\r\n",
        "[FEN \"rnbqkbnr/pppp1ppp/8/4p3/2B1P3/8/PPPP1PPP/RNBQK1NR b KQkq - 1 2\"]\n\n2... Nc6 3. Qh5 Nf6 *\n\n1. e4 e5 2. Bc4 (2. Nf3 Qg5) *",
    ] {
        assert_eq!(found(repertoire, 3), expected, "{repertoire}");
    }
    let circle = quick_findings("1. Nf3 Nf6 2. Ng1 Ng8 3. Nf3 Nf6 *", "white");
    let total: f64 = circle
        .iter()
        .filter(|finding| finding["kind"] == "gap")
        .map(|gap| gap["chance"].as_f64().unwrap())
        .sum();
    assert!((0.5..=1.0).contains(&total), "{total}");
}

#[test]
fn bad_input_is_named() {
    let folder = folder(
        "1. e4 (1. d4 d5) (1. c4 e5) 1... e5 2. Nf3 (2. Bc4) 2... Nc6 3. Bb5 (3. d4) 3... a6 4. Ke3 *",
    );
    folder.write("a.epd", "k7/8/8/8/8/8/8/K7 w - -\n");
    folder.write("one.pgn", "1. e4 *");
    folder.write("slips.pgn", "1. e4 (1. d5) (1. c4 e4) e5 *");
    assert_eq!(
        folder
            .run(&format!("repertoire slips.pgn --side black {QUICK}"))
            .1
            .matches("not a legal move")
            .count(),
        2
    );
    for (flags, cause) in [
        ("r.pgn --side white", "is this a repertoire for Black?"),
        ("r.pgn --side black", "r.pgn: game 1: move 4. \"Ke3\" is not a legal move"),
        ("a.epd --side white", "not a file of positions"),
        ("one.pgn --side black", "no moves of Black's"),
        ("missing.pgn --side black", "missing.pgn"),
        ("one.pgn", "--side"),
        ("one.pgn --side white --min-chance 101", "from 0 to 100"),
        ("one.pgn --side white --tree r.pgn", "--tree"),
    ] {
        folder.assert_fails(&format!("repertoire {flags} {QUICK}"), cause);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_trees_name_need_not_be_unicode() {
    use std::os::unix::ffi::OsStrExt;

    let (folder, name) = (folder("1. e4 e5 *"), std::ffi::OsStr::from_bytes(b"caf\xE9.tree"));
    folder.command("repertoire r.pgn --side white --depth 2 --threads 1 --tree").arg(name).unwrap();
    let shown = folder.command("tree show --format json").arg(name).unwrap();
    assert!(serde_json::from_slice::<Value>(&shown.stdout).unwrap()["positions"].as_u64().unwrap() > 1);
}
