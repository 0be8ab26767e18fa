//! The reasons that are given where no tactic explains a move.

use super::*;

#[test]
fn without_a_tactic_the_terms_say_what_changes() {
    for (start, played, better, expected) in [
        (
            "e4 e5",
            "Ke2 Nf6 d3 Nc6 Nf3 Bc5 h3",
            "Nf3 Nf6 d3 Nc6 Be2 Bc5 h3",
            "White's king is in the centre and cannot castle.",
        ),
        (
            "e4 e5 Nf3 Nc6",
            "Ng1 Nf6 d3 Bc5 h3 d6 a3",
            "Bc4 Nf6 d3 Bc5 h3 d6 a3",
            "White's pieces are less active than after 3. Bc4.",
        ),
        (
            "6k1/p1p2ppp/1p6/3P4/8/8/PP3PPP/6K1 b - -",
            "c5 d6 Kf8 Kf1 Ke8 Ke2 Kd7",
            "Kf8 Kf1 Ke7 Ke2 h6 Kd3 Kd6",
            "passed pawn on d6.",
        ),
    ] {
        let why = explain(start, (Centipawns(-100), played), (Centipawns(20), better)).why;
        assert!(why.contains(expected), "{why}");
    }
    let why =
        explain("e4 e5", (Centipawns(-900), "a3 a6 h3 h6 d3 d6 c3"), (Centipawns(0), "h3 h6 d3 d6 c3 c6 a3"))
            .why;
    assert!(why.starts_with("The reason is positional."), "{why}");
}

#[test]
fn a_tactical_line_is_given_without_a_positional_reason() {
    for (start, played, better, expected) in [
        (
            "r1bqr1k1/pp3p1p/2pp2p1/8/B7/P1B4P/1PP2PP1/R2QK2R w KQ - 1 14",
            "Kd2 Qg5+ Kd3 Bf5+ Kc4 b5+ Bxb5 cxb5+ Kb4 a5+ Kxb5 Bd3+ Kc6 Qc5+ Kd7 Rad8#",
            "Kf1 Qh4 Bb3 d5 Kg1 Bf5 g3",
            "Allows a mating attack, such as 14... Qg5+ 15. Kd3 Bf5+ 16. Kc4 b5+ 17. Bxb5 cxb5+ 18. Kb4 a5+ 19. Kxb5 \
             Bd3+ 20. Kc6 Qc5+ 21. Kd7 Rad8#.",
        ),
        (
            "r3r1k1/pp3pbp/1qp1b1p1/2B5/2BP4/Q1n2N2/P4PPP/3R1K1R w - - 4 18",
            "Bxb6 Bxc4+ Kg1 Ne2+ Kf1 Nxd4+ Kg1 Ne2+ Kf1 Nc3+ Kg1 axb6 Qb4 Ra4 Qxb6 Nxd1 h3 Rxa2 Kh2 Nxf2 Re1",
            "Qxc3 Qxc5 dxc5 Bxc3 Bxe6 Rxe6 g3 Bb4 Kg2 Bxc5 Rhe1 Rae8 h3 h6",
            "Allows a series of checks: 18... Bxc4+ 19. Kg1 Ne2+ 20. Kf1 Nxd4+ 21. Kg1 Ne2+ 22. Kf1 Nc3+ 23. Kg1 axb6",
        ),
        (
            "e4 e6 d4 d5 e5 c5 c3 Nc6 Nf3 Qb6 Bd3 cxd4",
            "Nxd4 Nxe5 Be2 Nf6 O-O Be7 Nd2",
            "O-O Bd7 Re1 Nge7 h4 a6 h5",
            "Allows 7... Nxe5 8. Be2 Nf6.",
        ),
        (
            "e4 e5 Nf3 Nc6 Bc4 Nd4",
            "Nxe5 Qg5 Bxf7+ Kd8 O-O Qxe5 c3 Ne6 d3 g5",
            "Nxd4 exd4 O-O Nf6 Re1 d6 c3",
            "Allows 4... Qg5 5. Bxf7+ Kd8 6. O-O Qxe5.",
        ),
    ] {
        let why = explain(start, (Centipawns(-25), played), (Centipawns(100), better)).why;
        assert!(why.starts_with(expected), "{why}");
    }
}

#[test]
fn the_bishop_pair_is_named_only_where_the_reader_sees_it_go() {
    let start = "e4 e5 Nf3 Nc6 Bb5 a6 Ba4 b5 Bb3 Na5 O-O";
    let played = (Centipawns(-80), "Nc6 d3 d6 h3 Nf6 Nc3 Be7");
    let [at_once, later] = ["Nxb3 axb3 d6 d3 Nf6 h3 Be7", "d6 d3 Nxb3 axb3 Nf6 h3 Be7 Nc3"]
        .map(|better| explain(start, played, (Centipawns(20), better)).why);
    assert!(at_once.contains("White keeps the bishop pair"), "{at_once}");
    assert!(!later.contains("bishop pair"), "{later}");
}

#[test]
fn a_king_that_has_castled_does_not_lose_the_right_to() {
    let start = "r4rk1/ppp1qppp/2n5/8/8/2N5/PPP1QPPP/R2R2K1 w - -";
    let text = blunder(start, "Kf1 Qh4 h3 a6 a3 h6 b3", "a3 Qh4 h3 a6 b3 h6 Rac1");
    assert!(!text.contains("castle"), "{text}");
}

#[test]
fn the_doubled_pawns_that_are_named_are_the_new_ones() {
    let start = "4r1k1/pp1n1pb1/7p/3N1p2/8/P1B1PP2/1P4PP/5RK1 b - -";
    let played = (Centipawns(-100), "Nb6 Bxg7 Kxg7 Nxb6 axb6 Kf2 Re6 Rd1 Kf6");
    let why = explain(start, played, (Centipawns(-20), "Bxc3 Nxc3 Nf6 Kf2 Re6 Rd1 Kg7")).why;
    assert!(why.contains("doubled pawns on the b-file"), "{why}");
}
