use rookery::internal::eval::nnue::Network;

use crate::lab::Lab;

#[test]
fn the_midpoint_of_games_is_the_score_that_wins_half_of_them() {
    let lab = Lab::new();
    let game = |score: &str, result: &str| {
        format!("1. e4 {{{score}/9 0.1s}} e5 {{book}} 2. Nf3 {{+M3/9}} {result}\n\n")
    };
    let games =
        [("+0.10", "1/2-1/2"), ("+2.00", "1/2-1/2"), ("-2.00", "0-1"), ("+4.00", "1-0"), ("+1.00", "*")];
    let forfeit = format!("[Termination \"time forfeit\"]\n\n{}", game("+5.00", "0-1"));
    lab.write("games.pgn", &(games.map(|(score, result)| game(score, result)).concat() + &forfeit));
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/version-1.nnue");
    std::fs::copy(fixture, lab.path("old.nnue")).unwrap();
    for (flags, midpoint) in
        [("", Network::built_in().wdl_model().midpoint), (" --network old.nnue", 118), (" --classical", 118)]
    {
        let printed = lab.run(&format!("wdl --pgn games.pgn{flags}")).stdout;
        let midpoint = format!("midpoint: {},", 2 * midpoint);
        assert!(printed.starts_with("From 4 positions") && printed.contains(&midpoint), "{printed}");
    }

    lab.write("bare.pgn", "1. e4 e5 1-0\n");
    lab.assert_fails("wdl --pgn bare.pgn", "no positions");
}
