//! Annotated PGN: the export format, and annotating again.

use assert_cmd::prelude::*;

use super::{Input, SCHOLARS_MATE};

/// The annotated PGN with single spaces for line breaks.
fn annotated(game: &str, flags: &str) -> String {
    let output =
        Input::new("game.pgn", game).analyse(&format!("--format pgn --threads 1 --hash 1 {flags}")).unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.lines().all(|line| line.len() < 80), "{text}");
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn the_output_is_in_export_format() {
    let long = "word ".repeat(40);
    let game = format!(
        "[Zone \"z\"][black \"B\"][ECO \"C20\"]\n1.e2-e4!? e5+/- 2.♗c4 {{{long}}} Nc6 3.Qh5 Nf6 4.Qxf7 1–0"
    );
    let text = annotated(&game, "--depth 4");
    let tags = r#"[Event "?"] [Site "?"] [Date "????.??.??"] [Round "?"] [White "?"] [Black "B"] [Result "1-0"] [ECO "C20"] [RookeryAnalysis "1"] [Zone "z"]"#;
    for part in
        [tags, "1. e4 $5 {", "1... e5 $16 {", "2. Bc4 ", &long, "3... Nf6 $4 { [%eval #1,", "4. Qxf7# 1-0"]
    {
        assert!(text.contains(part), "{part} in {text}");
    }
    let position = annotated("[FEN \"7k/8/8/8/8/8/8/K6r w - -\"] *", "--depth 2");
    assert!(position.contains("[SetUp \"1\"]"), "{position}");
    let lines =
        crate::cli::printed(&["analyse", "--depth", "6", "--multipv", "2", "--hash", "1", "--format", "pgn"]);
    assert!(lines.split_once(')').unwrap().1.trim_start().starts_with("1... "), "{lines}");
}

#[test]
fn annotating_again_replaces_ours_and_keeps_the_authors() {
    let game = "1. e4 {[%eval 9.99] Best.} e5? (1... c5 {[%eval 0.31,20]} 2. Ke3) 2. Bc4 {[%eval 25,18]} Nc6 3. Qh5 Nf6 4. Qxf7# 1-0";
    let fresh = annotated(game, "--depth 5");
    let again = ["--depth 1 --multipv 3 --variations", "--depth 5"]
        .iter()
        .fold(fresh.clone(), |text, flags| annotated(&text, flags));
    assert_eq!(again, fresh);
    for part in
        ["{[%authoreval 9.99] Best.}", "e5 $2 {", "{[%eval 0.31,20]}", "2. Ke3)", "[%authoreval 25,18]"]
    {
        assert!(fresh.contains(part), "{part} in {fresh}");
    }
    assert_eq!(fresh.matches("[%eval").count(), 7 + fresh.matches("[%rookery line]").count());
}

#[test]
fn what_the_author_makes_of_our_annotations_is_theirs() {
    let stale = "[RookeryAnalysis \"1\"]\n\n1. e4 $4 { [%eval\n-9.00,1] [%rookery\n$4] } (1. a3 { [%eval 0.00,1] [%rookery\r\nline] }) \
                 (1. b3 { [%eval 0.00,1] [%rookery upperbound] } 1... b6 { [%rookery line] }) \
                 (1. h3 {Why not?} 1... a6 { [%eval 0.00,1] [%rookery line] }) \
                 1... e5 $3 { [%eval 9.00,1] [%rookery $4] Mine. } (1... h5 { [%eval 0.00,1] [%rookery line] } 2. d4) *";
    let text = annotated(stale, "--depth 5");
    assert!(["$4", "9.00", "(1. a3", "(1. b3", "bound"].iter().all(|ours| !text.contains(ours)), "{text}");
    assert!(
        ["(1. h3 {Why not?} 1... a6)", "e5 $3", "Mine.", "(1... h5 2. d4)"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn evaluations_that_only_look_like_ours_are_kept() {
    // The first is as version 0.1.0 wrote it, and the others were added to an annotated game.
    let game = "[RookeryAnalysis \"1\"] 1. e4?! { [%eval 0.31,14] } e5 { [%eval 7.77,1] [%rookery] [%eval 0.55,40] } \
                2. d4 ; [%eval 9.99]\n1-0 {Black resigned}";
    let text = annotated(game, "--depth 3");
    for part in [
        "e4 $6 {",
        "[%authoreval 0.31,14]",
        "[%authoreval 0.55,40]",
        "; [%authoreval 9.99]",
        "{Black resigned} 1-0",
    ] {
        assert!(text.contains(part) && !text.contains("7.77"), "{part} in {text}");
    }
}

#[test]
fn a_game_has_one_encoding_when_read_and_when_written() {
    let game = "[Event \"Чемпионат города\"] [white \"Ян\"] [Black \"Иванов\"] 1. e4 {ход} *";
    let input = Input::new("game.pgn", encoding_rs::WINDOWS_1251.encode(game).0);
    let written =
        |format: &str| input.analyse(&format!("--depth 1 --threads 1 --format {format}")).unwrap().stdout;
    assert!(written("text").starts_with("Game 1: Ян - Иванов".as_bytes()));
    assert!(encoding_rs::WINDOWS_1251.decode(&written("pgn")).0.contains("[White \"Ян\"]"));
}

#[test]
fn a_missed_mate_is_marked_and_shown() {
    let text = annotated("[FEN \"6k1/5ppp/8/8/8/8/5PPP/1Q4K1 w - - 0 1\"] 1. Qb2 *", "--depth 4");
    assert!(text.contains("1. Qb2 $") && text.contains("(1. Qb8# { [%rookery line] })"), "{text}");
}

#[test]
fn the_score_of_a_line_is_that_of_the_position_after_its_first_move() {
    let fen = "7k/8/5K2/8/8/8/8/R7 w - - 0 1";
    let game = annotated(&format!("[FEN \"{fen}\"] 1. Ra8+ *"), "--depth 8");
    let position =
        crate::cli::printed(&["analyse", "--fen", fen, "--depth", "8", "--hash", "1", "--format", "pgn"]);
    for text in [game.split_once('(').unwrap().1, position.split_once("\n\n").unwrap().1] {
        let (first_move, rest) = text.split_once(" { [%eval #1,").expect(text);
        assert!(["1. Kf7", "1. Kg6"].contains(&first_move) && !rest.contains("[%eval"), "{text}");
    }
    let defence =
        Input::new("a.epd", "7k/8/6K1/8/8/8/8/R7 b - -").analyse("--depth 8 --hash 1 --format pgn").unwrap();
    assert!(String::from_utf8(defence.stdout).unwrap().contains("1... Kg8 { [%eval #1,"));
}

#[test]
fn variations_are_analysed_on_request() {
    let game = SCHOLARS_MATE.replace("Nf6 4. Qxf7# 1-0", "g6 (3... Nf6 4. Qxf7#) 4. Qf3 *");
    assert!(annotated(&game, "--depth 4").contains("(3... Nf6 4. Qxf7#)"));
    assert!(annotated(&game, "--depth 4 --variations").contains("(3... Nf6 $4 { [%eval #1,"));
    let rows = Input::new("game.pgn", game).rows("--depth 4 --variations");
    assert_eq!(
        (
            rows.len(),
            &rows[8]["ply"],
            &rows[8]["variation"],
            &rows[8]["variation_judgement"],
            &rows[8]["played"]
        ),
        (10, &6.into(), &["g8f6"].into(), &"blunder".into(), &"h5f7".into())
    );
}
