//! `--player` and `--exercises`.

use assert_cmd::prelude::*;
use serde_json::{Value, json};

use super::{Input, column};

/// Ann misses the only mate, and then one of two mates. Bob, too, misses the only one.
const GAMES: &str = "\
    [White \"Lee, Ann\"][Black \"Bob\"][Result \"0-1\"][FEN \"r5k1/5ppp/8/8/8/8/5PPP/1R4K1 w - - 0 30\"]\n\
    30. Rb7 {[%clk 0:00:10]} Rc8 31. h3 {[%clk 0:00:08]} 0-1\n\n\
    [White \"Bob\"][Black \"Ann Lee\"][Result \"1/2-1/2\"][Opening \"Barnes Opening: Fool's Mate\"]\n\
    1. f3 e5 {[%clk 1:30:00]} 2. g4 d6 1/2-1/2\n\n\
    [White \"Ann Lee\"][Black \"Bob\"][Result \"1-0\"][FEN \"6k1/5ppp/8/8/8/8/5PPP/RR4K1 w - - 0 1\"] 1. h3 1-0\n\n\
    [White \"Joanna\"][Black \"Bob\"] 1. e4 *";

#[test]
fn the_report_sorts_the_players_moves() {
    let input = Input::new("games.pgn", GAMES);
    let output = input.analyse("--depth 5 --player ann --format json").unwrap().stdout;
    let report: Value =
        serde_json::from_str(str::from_utf8(&output).unwrap().lines().last().unwrap()).unwrap();
    assert_eq!(report["names"], json!(["Ann Lee", "Lee, Ann"]));
    assert_eq!(
        [&report["wins"], &report["draws"], &report["losses"], &report["total"]["games"]],
        [1, 1, 1, 3]
    );
    for (breakdown, names, moves) in [
        ("phase", json!(["Opening", "Endgame"]), json!([2, 3])),
        ("colour", json!(["White", "Black"]), json!([3, 2])),
        ("time_left", json!(["15 minutes or more", "Under 30 s"]), json!([1, 2])),
        ("opening", json!(["Barnes Opening, as Black"]), json!([2])),
    ] {
        let groups = report["by"][breakdown].as_array().unwrap();
        assert_eq!((column(groups, "name"), column(groups, "moves")), (names, moves));
    }
    assert_eq!(report["by"]["time_left"][1]["blunders"], 1);

    assert_eq!((&report["unfinished"], &report["total"]["too_few_moves"]), (&json!(0), &json!(true)));
    assert_eq!(report["motifs"][0], json!({"motif": "mate", "name": "Mate", "allowed": 1, "missed": 2}));

    let text = String::from_utf8(input.analyse("--depth 2 --player ann").unwrap().stdout).unwrap();
    assert!(text.contains("Ann Lee / Lee, Ann: +1 =1 -1\n") && text.contains("By time left\n"), "{text}");
    input
        .analyse("--player Anna")
        .assert()
        .failure()
        .stdout("")
        .stderr("error: there is no game of \"Anna\"\n");
}

#[test]
fn only_mistakes_with_one_clearly_best_move_become_exercises() {
    let input = Input::new("games.pgn", GAMES);
    let puzzles = |flags: &str| {
        let output = input.analyse(&format!("--depth 5 --exercises --format pgn{flags}")).unwrap().stdout;
        String::from_utf8(output).unwrap().split_whitespace().collect::<Vec<_>>().join(" ")
    };
    let (anns, all) = (puzzles(" --player Ann"), puzzles(""));
    assert!(anns.contains("{Black to move. Find the best move.} 2... Qh4# $1 (2... d6 $"), "{anns}");
    assert!(anns.contains("Misses mate in 1") && anns.matches("[FEN").count() == 1, "{anns}");
    assert!(all.contains("30... Ra1+ $1 (30... Rc8 $4") && !all.contains("RR4K1"), "{all}");
}

#[test]
fn every_group_is_listed_and_unfinished_games_are_counted() {
    let game = |number| format!("[White \"Ann\"][Opening \"Line {number}\"] 1. e4 e5 2. Nf3 *\n\n");
    let output = Input::new("games.pgn", (0..15).map(game).collect::<String>())
        .analyse("--depth 2 --player Ann")
        .unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("Ann: +0 =0 -0, 15 unfinished\n"), "{text}");
    assert_eq!([", as White", "too few moves"].map(|words| text.matches(words).count()), [15, 15]);
}
