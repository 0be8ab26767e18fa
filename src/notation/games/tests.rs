use std::ops::ControlFlow::Continue;

use super::*;
use crate::notation::records::MAX_GAME_BYTES;

/// Each game as its plies and moves, with a mark for a variation's, and its result.
fn games(text: &str, variations: Variations) -> Vec<String> {
    let mut games = Vec::new();
    let on_game = |game: Result<&ReplayedGame, String>| {
        let step = |step: &Step| {
            let mark = if step.is_main_line { "" } else { "'" };
            format!(
                "{}:{}{mark} ",
                step.ply,
                step.chess_move.map_or("--".into(), |mv| san::format(&step.before, mv))
            )
        };
        games.push(game.map_or_else(
            |warning| warning,
            |game| game.steps.iter().map(step).collect::<String>() + game.outcome.as_str(),
        ));
        Continue(())
    };
    read(text.as_bytes(), variations, on_game).unwrap();
    games
}

#[test]
fn everyday_variants_of_a_file_hold_the_same_games() {
    let clean = "[Event \"A\"]\n[Result \"1-0\"]\n\n1. e4 e5\n2. Nf3 1-0\n\n[Event \"B\"]\n\n1. d4 *\n";
    for text in [
        clean.into(),
        format!("\u{feff}My games (2026)\n\n{clean}"),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        clean.replace('\n', "\n\n"),
        clean.replace("\n\n", "\n"),
        clean.replace("Nf3 1-0", "Ng1-f3!? {1-0}").replace("Result", "RESULT"),
        "1.e4 e5 2.Nf3 1-0 1.d4".into(),
        "[Round 1] 1.e4 [%clk 0:05:00] e5 [#] 2.Nf3 1-0 1.d4".into(),
        "1.\u{a0}e4\u{a0}e5 2. nf3 1–0 1. d4".into(),
    ] {
        assert_eq!(games(&text, Variations::Skip), ["0:e4 1:e5 2:Nf3 1-0", "0:d4 *"], "{text:?}");
    }
}

#[test]
fn variations_branch_off_before_the_last_move() {
    let text = "1. e4 (1. d4 d5 (1... f5) 2. c4) (1. c4 -- 2. g3) 1... e5 *";
    assert_eq!(games(text, Variations::Skip), ["0:e4 1:e5 *"]);
    assert_eq!(games(text, Variations::Read), ["0:e4 0:d4' 1:d5' 1:f5' 2:c4' 0:c4' 1:--' 2:g3' 1:e5 *"]);
}

#[test]
fn a_broken_game_is_named_and_the_next_is_read() {
    for (game, warning) in [
        (
            "[White \"A\"][Black \"B\"] 1. e4 e4 2. d4".into(),
            "game 1 (A - B): move 1... \"e4\" is not a legal move",
        ),
        ("1. d4 d5 2. Sf3 Sf5 3. c4".into(), "move 2... \"Sf5\" is not a legal move (German or"),
        ("1. Nf3 e6 2. d4 d5 3. Nd2".into(), "move 3. \"Nd2\" is ambiguous (Nbd2 or Nfd2)"),
        ("1. e4 e5 2. Re2 d6".into(), "move 2. \"Re2\" is not a legal move"),
        ("1. d4 d5 2. Nf3 Sf6 3. c4".into(), "move 2... \"Sf6\""),
        (format!("1. e4 {{{}}} e5", "x ".repeat(MAX_GAME_BYTES)), "longer than 4194304 bytes"),
        ("1. e4 {oops e5".into(), "comment that is not closed"),
        ("[FEN \"8/8 w - -\"] 1. e4".into(), "game 1: FEN: "),
        ("[Variant \"Atomic\"] 1. e4".into(), "is not chess"),
        ("1. e4 (1. d4".into(), "( that is not closed"),
        ("1. e4 e5 (1... c5 2. Nf3 2. Nf3 Nc6".into(), "move 2. has a ( that is not closed"),
        (format!("1. e4 {}", "(1. d4 ".repeat(2000)), "( that is not closed"),
        (format!("1. e4 {}{}", "(1. d4 ".repeat(2000), ")".repeat(2000)), "nest more than 1000"),
    ] {
        let games = games(&format!("{game} *\n\n[Event \"?\"]\n1. c4 *"), Variations::Read);
        assert!(games[0].contains(warning) && games[1..] == ["0:c4 *"], "{games:?}");
    }
}

#[test]
fn chess960_needs_no_tag() {
    assert_eq!(games("[FEN \"1k6/8/8/8/8/8/8/5KR1 w K - 0 1\"] 1. O-O *", Variations::Skip), ["0:O-O *"]);
}

#[test]
fn a_variant_with_the_ordinary_rules_is_chess() {
    let read =
        |name: &str, rest: &str| games(&format!("[Variant \"{name}\"] {rest}"), Variations::Skip).remove(0);
    let king_on_d1 = "[FEN \"3k4/8/8/8/8/8/8/3K3R w K - 0 1\"]";
    for name in ["wild/2", "Wild/8a", "Odds Chess", "Classical", "blitz"] {
        assert_eq!(read(name, &format!("{king_on_d1} 1. Rh7 *")), "0:Rh7 *", "{name}");
    }
    assert_eq!(read("wild/fr", &format!("{king_on_d1} 1. O-O *")), "0:O-O *");
    assert!(read("wild/1", &format!("{king_on_d1} 1. O-O *")).ends_with("\"O-O\" is not a legal move"));
    assert!(read("wild/2", "1. e4 *").ends_with("needs a FEN tag"));
    assert!(read("wild/17", "1. e4 *").ends_with("is not chess"));
}

#[test]
fn kings_that_are_put_in_the_centre_after_the_game_are_no_moves() {
    let read = |rest: &str| games(&format!("1. e4 e5 2. Nf3 {rest} 1-0"), Variations::Skip).remove(0);
    for rest in ["Kd5", "Kxe4+ {[%clk 0:00:01]} 3. Kd5"] {
        assert_eq!(read(rest), "0:e4 1:e5 2:Nf3 1-0");
    }
    for rest in ["Kd6", "Qd5", "Kd5 3. d4"] {
        assert!(read(rest).ends_with("is not a legal move"), "{rest}");
    }
}

#[test]
fn blacks_first_move_may_have_whites_number() {
    for text in [
        "1. e4 {best} 1. e5 2. Nf3 2. Nc6",
        "1.e4\n1.e7-e5!\n2.Nf3\n2.Nc6",
        "1. e4 (1. d4 1. d5) 1. e5 2. Nf3 Nc6",
    ] {
        assert_eq!(games(text, Variations::Skip), ["0:e4 1:e5 2:Nf3 3:Nc6 *"], "{text}");
    }
    assert_eq!(games("[FEN \"k7/8/8/8/8/8/8/K7 w - -\"] 1. Kb2 1. Kb8", Variations::Skip), ["0:Kb2 1:Kb8 *"]);
    assert_eq!(games("1. e4\n1. d4 1. Nf6\n1. ♘f3", Variations::Skip), ["0:e4 *", "0:d4 1:Nf6 *", "0:Nf3 *"]);
}

#[test]
fn piece_letters_may_be_foreign_in_variations_alone() {
    assert_eq!(games("1. e4 (1. Sf3) *", Variations::Read), ["0:e4 0:Nf3' *"]);
}

#[test]
fn no_game_runs_into_the_next_unnoticed() {
    assert_eq!(games("1. e4 {x} 1. ... e5\n\n1. d4", Variations::Skip), ["0:e4 1:e5 *", "0:d4 *"]);
    let moves = "[Event \"B\"]\n[White \"b\"]\n\n1. d4 *";
    for tags in ["[Event \"A\"]\n", "[White \"a\"]\n\n", "[Event \"A\"]\n[Result \"0-0\"]\n0-0\n"] {
        assert_eq!(games(&format!("{tags}{moves}"), Variations::Skip), ["*", "0:d4 *"], "{tags}");
    }
    assert!(
        games("1. e4 {oops 1-0\n\n[White \"c\"]\n\n1. c4 {x} c5 *", Variations::Skip)[0]
            .contains("comment that is not closed")
    );
}

#[test]
fn moves_are_read_as_people_write_them() {
    let expected =
        games("1. e4 Nf6 2. e5 d5 3. exd6 Qxd6 4. Nf3 e5 5. Bb5+ c6 6. O-O -- 7. Re1 1-0", Variations::Skip);
    assert!(expected[0].ends_with("10:O-O 11:-- 12:Re1 1-0"), "{expected:?}");
    for text in [
        "1.e4 ♞f6 2.e5 d5 3.exd6e.p. ♛×d6 4.♘f3 4…e5 5.♗b5+!? c6+/- 6.0–0 <> 7.♖e1 1–0",
        "1 e4 Nf6, 2 e5 d5, 3 ed6 ep Qd6+= 4Nf3± ...e5 5. Bb5++- c6 N 6. OO Z0 7. Re1+-1-0",
        "1. e2-e4 g8-f6 2. e4-e5 d7-d5 3. e5:d6ep Q:d6 4. Ng1–f3 e5 5. Bb5 + c6 6. o-o 0000 7. Re1 1:0",
        "1. e4 Sf6 2. e5 d5 3. exd6 Dxd6 4. Sf3 e5 5. Lb5+ c6 6. 0-0 -- 7. Te1 1-0",
        "1. e4 Cf6 2. e5 d5 3. exd6 Dxd6 4. Cf3 e5 5. Fb5+ c6 6. 0-0 -- 7. Te1 1-0",
        "1. e4 Кf6 2. e5 d5 3. exd6 Ф:d6 4. Кf3 e5 5. Сb5+ c6 6. 0-0 -- 7. Лe1 1-0",
    ] {
        assert_eq!(games(text, Variations::Skip), expected, "{text}");
    }
}

#[test]
fn tags_are_read_however_they_are_quoted() {
    for (written, value) in [
        (r#"[White "a [\"b\"] c"]"#, r#"a ["b"] c"#),
        (r#"[White "a "b" c"]"#, r#"a "b" c"#),
        (r#"[White "C:\"]"#, r"C:\"),
        (r#"[White "a\\"]"#, r"a\"),
        ("[ White\r\n\"a\"\n]", "a"),
        ("[White \"a\nb\"]", "a b"),
        ("[White “a”]", "a"),
        ("[White \"a", "a"),
    ] {
        let mut seen = Vec::new();
        let text = format!("{written}\n[Black \"z\"]\n\n1. e4 {{x\n[see \"Book\"]\n[Event \"quoted\"]}} e5*");
        let on_game = |game: Result<&ReplayedGame, String>| {
            let game = game.unwrap();
            seen.push((game.tag("White").unwrap(), game.tag("Black").unwrap(), game.steps.len()));
            Continue(())
        };
        read(text.as_bytes(), Variations::Skip, on_game).unwrap();
        assert_eq!(seen, [(value.into(), "z".into(), 2)], "{written}");
    }
}
