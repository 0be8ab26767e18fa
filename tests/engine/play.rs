//! `rookery play`.

use std::fs;
use std::process::Stdio;

use tempfile::TempDir;

use crate::cli::rookery;
use crate::driver::MATE_IN_ONE;

/// The flags are split at commas.
fn play(flags: &str, typed: &str) -> String {
    let mut command = assert_cmd::Command::from_std(rookery(&["play", "--option", "Seed=1"]));
    let output = command.args(flags.split(',')).write_stdin(typed).unwrap();
    String::from_utf8(output.stdout).unwrap()
}

#[track_caller]
fn assert_in_order(text: &str, parts: &[&str]) {
    parts
        .iter()
        .fold(text, |rest, part| rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in {text}")).1);
}

#[test]
fn a_player_can_err_ask_take_back_and_resign() {
    let text = play("--elo,900", "undo\ne5\nE4\r\nUndo\nmoves\nhint\ndraw\n\nnf3\nresign\n");
    let course = [
        " 1  R  N  B  Q  K ",
        "no move of yours",
        "e5 is not legal",
        "\n1... ",
        "Na3 Nc3",
        "Try ",
        "plays on",
        "Black wins by resignation.",
    ];
    assert_in_order(&text, &course);
    assert_in_order(&text, &["[Black \"Rookery (900)\"]", "[Result \"0-1\"]", "\n1. Nf3 "]);
    assert!(!text.contains('\x1b'));
}

#[test]
fn every_ending_by_the_rules_is_announced() {
    for (fen, typed, ending) in [
        (MATE_IN_ONE, "ra8", "White wins by checkmate"),
        ("7k/8/5K2/8/8/8/8/6Q1 w - - 0 1", "Qg6", "Draw by stalemate"),
        ("7k/8/8/8/8/8/1p6/K7 w - - 0 1", "Kxb2", "Draw by insufficient material"),
        ("7k/8/8/8/8/8/8/KR6 w - - 99 80", "Rb2", "Draw by the fifty-move rule"),
        ("7k/5K2/7p/7P/8/8/8/1N6 w - - 0 1", "Nc3\nNb1\nNc3\nNb1", "Draw by threefold repetition"),
    ] {
        assert_in_order(&play(&format!("--fen,{fen},--time,0.01"), typed), &[ending, "[FEN ", ending]);
    }
}

#[test]
fn a_draw_offer_is_accepted_from_move_20_unless_the_engine_is_better() {
    let text = play("--fen,6k1/5ppp/8/8/8/8/R4PPP/6K1 b - - 0 30,--time,0.01", "draw");
    assert_in_order(&text, &["Draw by agreement", "1/2-1/2"]);
}

#[test]
fn a_flag_falls_while_the_player_thinks() {
    for (fen, ending) in
        [(MATE_IN_ONE, "Black wins on time"), ("7k/8/8/8/8/8/8/KR6 w - - 0 1", "the other side cannot mate")]
    {
        let mut child = rookery(&["play", "--clock", "0.001+5", "--fen", fen])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let _silent_player = child.stdin.take();
        let text = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
        assert_in_order(&text, &["[you 0:00", ending, "time forfeit"]);
    }
}

#[test]
fn black_sees_the_board_from_its_side_and_in_colour_on_request() {
    assert_in_order(
        &play("--color,BLACK,--personality,robin", ""),
        &["Rookery Robin - Player", "\n1. ", "\n 1 ", "\n 8  r  n  b  k  q ", "h  g  f"],
    );
    let output = rookery(&["play"]).env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap();
    assert_in_order(&String::from_utf8(output.stdout).unwrap(), &["\x1b[48;5;", "♜"]);
}

#[test]
fn self_play_has_statistics_and_games_are_added_to_the_file() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("games.pgn");
    let text = play(&format!("--colour,none,--elo,1500,--pgn,{}", file.display()), "");
    assert_in_order(&text, &["score ", "depth ", " nps", "searches, mean depth", "The game is saved"]);
    play(&format!("--elo,600,--pgn,{}", file.display()), "d4\n");
    assert_in_order(
        &fs::read_to_string(&file).unwrap(),
        &["Rookery (1500)", "\"normal\"", "[Result \"*\"]", "1. d4 "],
    );

    fs::write(&file, "my notes").unwrap();
    let output = rookery(&["play", "--pgn", file.to_str().unwrap()]).output().unwrap();
    assert!(!output.status.success() && output.stdout.is_empty());
    assert_eq!(fs::read_to_string(&file).unwrap(), "my notes");
}

#[test]
fn personalities_are_listed_and_a_wrong_name_says_how() {
    assert_in_order(&play("--personality,list", ""), &["kids", "Duckling", "famous", "The sacrificer"]);
    let output = rookery(&["play", "--personality", "Dodo"]).output().unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("--personality list"));
}

#[test]
#[ignore = "needs util-linux's script for a terminal"]
fn only_at_a_terminal_may_a_mated_player_take_the_move_back() {
    let fen = "r5k1/5ppp/8/8/8/8/1P3PPP/6K1 w - - 0 1";
    let at_terminal = |typed: &str| {
        let command = format!("'{}' play --time 0.05 --fen '{fen}'", env!("CARGO_BIN_EXE_rookery"));
        let mut script = assert_cmd::Command::new("script");
        String::from_utf8(script.args(["-qec", &command, "/dev/null"]).write_stdin(typed).unwrap().stdout)
            .unwrap()
    };
    assert_in_order(
        &at_terminal("b3\nudno\nTakeback\nresign\n"),
        &["Type undo", "Type undo", "by resignation"],
    );
    assert_in_order(&at_terminal("b3\n\n"), &["Type undo", "by checkmate"]);
    assert_in_order(&play(&format!("--fen,{fen},--time,0.05"), "b3\nundo"), &["by checkmate"]);
}

#[test]
fn flags_outrank_a_personality_even_at_their_defaults() {
    let folder = TempDir::new().unwrap();
    let file = folder.path().join("weak.txt");
    let settings = ["NpsLimit value 64", "EvalBlur value 500", "OwnBook value true", "KeepQueen value 90"];
    fs::write(&file, settings.map(|setting| format!("setoption name {setting}\n")).concat()).unwrap();
    let moves = |flags: &str| {
        let text = play(&format!("--colour,none,--option,OwnBook=false,{flags}"), "");
        text.rsplit_once("]\n").unwrap().1.to_owned()
    };
    let overruled = moves(&format!("--personality,{},--elo,900,--option,KeepQueen=0", file.display()));
    assert_eq!(overruled, moves("--option,UCI_Elo=900"));
}
