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
        ["{[%authoreval 9.99] Best.}", "e5 $2 {", "[%authoreval 0.31,20]", "2. Ke3)", "[%authoreval 25,18]"]
    {
        assert!(fresh.contains(part), "{part} in {fresh}");
    }
    assert_eq!(fresh.matches("[%eval").count(), 6 + fresh.matches("[%rookery line]").count());
}

#[test]
fn what_the_author_makes_of_our_annotations_is_theirs() {
    let stale = "[RookeryAnalysis \"1\"]\n\n1. e4 $4 { [%eval\n-9.00,1] [%rookery\n$4] } (1. a3 { [%eval 0.00,1] [%rookery\r\nline] }) \
                 (1. h3 {Why not?} 1... a6 { [%eval 0.00,1] [%rookery line] }) \
                 1... e5 $3 { [%eval 9.00,1] [%rookery $4] Mine. } (1... h5 { [%eval 0.00,1] [%rookery line] } 2. d4) *";
    let text = annotated(stale, "--depth 5");
    assert!(["$4", "9.00", "(1. a3"].iter().all(|ours| !text.contains(ours)), "{text}");
    assert!(
        ["(1. h3 {Why not?} 1... a6)", "e5 $3", "Mine.", "(1... h5 2. d4)"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
}

#[test]
fn a_missed_mate_is_marked_and_shown() {
    let text = annotated("[FEN \"6k1/5ppp/8/8/8/8/5PPP/1Q4K1 w - - 0 1\"] 1. Qb2 *", "--depth 4");
    assert!(text.contains("1. Qb2 $") && text.contains("(1. Qb8# { [%eval #1,"), "{text}");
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
