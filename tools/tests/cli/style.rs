use crate::lab::Lab;

#[test]
fn each_player_gets_a_row_and_a_broken_game_a_warning() {
    let lab = Lab::new();
    let gambit = "[White \"A\"]\n[Black \"B\"]\n\n1. e4 e5 2. Nf3 Nc6 3. Bc4 Bc5 4. b4 Bxb4 5. c3 Ba5 6. d4 d6 7. O-O Bb6 *\n\n";
    lab.write("games.pgn", &format!("{gambit}1. e5 *\n\n{gambit}"));
    let run = lab.run("style games.pgn");
    assert_eq!([&run.row("A")[..2], &run.row("B")[..2]], [["2", "1.00 ± 0.00"], ["2", "0.00 ± 0.00"]]);
    assert!(run.stderr.contains("games.pgn: game 2: move 1. \"e5\""), "{}", run.stderr);
    lab.assert_fails("style missing.pgn", "missing.pgn");
}
