//! Mates, draws, and what an exercise must not give away.

use super::*;

#[test]
fn the_worst_comes_first_and_mates_and_draws_are_named() {
    let queen = "7k/5K2/8/6Q1/8/8/8/8 w - -";
    for (start, played, better, expected, motifs) in [
        (
            "6k1/5ppp/7r/8/8/8/5PP1/3Q2K1 w - -",
            (Centipawns(-700), "Qh5 Rxh5 g3 g6 Kg2 Kg7 f4"),
            (Mate(1), "Qd8#"),
            "Leaves the queen hanging: 1... Rxh5 takes it. It also misses a back-rank mate in 1. Better was 1. Qd8#.",
            &[Motif::HangingPiece, Motif::Mate, Motif::BackRankMate][..],
        ),
        (
            queen,
            (Centipawns(0), "Qg6"),
            (Mate(1), "Qg7#"),
            "Gives stalemate. It also misses mate in 1. Better was 1. Qg7#.",
            &[Motif::Stalemate, Motif::Mate],
        ),
        (
            queen,
            (Mate(2), "Qg4 Kh7 Qg7#"),
            (Mate(1), "Qg7#"),
            "Misses mate in 1: it now takes 2. Better was 1. Qg7#.",
            &[Motif::Mate],
        ),
        (
            "5r2/p1q2p1k/5Q1p/3p1N2/8/1P5P/P4KP1/4r3 b - - 1 33",
            (Centipawns(0), "Qe5 Qxh6+ Kg8 Qg5+ Kh8 Qh6+ Kg8"),
            (Centipawns(600), "Qb6+ Qxb6 axb6 Kxe1 Re8+ Kd2 Re5 g4 h5"),
            "Allows a perpetual check after 34. Qxh6+ Kg8 35. Qg5+ Kh8 36. Qh6+ Kg8. Black goes from winning to about \
             equal. Better was 33... Qb6+, which keeps a winning position.",
            &[Motif::PerpetualCheck],
        ),
    ] {
        let explanation = explain(start, played, better);
        assert_eq!((explanation.text().as_str(), &explanation.motifs()[..]), (expected, motifs));
    }
}

#[test]
fn a_side_that_was_not_lost_is_not_said_to_resist() {
    let (start, played) = ("e4 d5 exd5 Qxd5 Nc3 Qd8 d4", (Centipawns(-800), "Qxd4 Qxd4 Nc6 Qd1 Nf6 Nf3 e6"));
    let better = |lead| explain(start, played, (Centipawns(lead), "e6 Nf3 Nf6 Bd3 Be7 O-O O-O")).better;
    assert_eq!(better(-60), "Better was 4... e6, which stays close to equal.");
    assert_eq!(better(-300), "Better was 4... e6, which puts up more resistance.");
}

#[test]
fn a_comparison_does_not_give_an_exercise_away() {
    let played = (Centipawns(-100), "Ng1 Nf6 d3 Bc5 h3 d6 a3");
    let why = explain_as(true, "e4 e5 Nf3 Nc6", played, (Centipawns(20), "Bc4 Nf6 d3 Bc5 h3 d6 a3")).why;
    assert!(why.contains("less active than after the best move.") && !why.contains("Bc4"), "{why}");
}
