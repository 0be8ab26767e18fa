//! The tactics that are named, and their figures.

use super::*;

#[test]
fn each_tactic_has_its_words_and_its_motif() {
    for (start, played, better, expected) in [
        (
            "2bqk2r/2r1bp1p/1p2p3/p2pP1p1/Q2n4/6PB/PP1B1PNP/2R2RK1 b k - 1 21",
            "Qd7 Qxd4 Bc5 Qg4 h6 Qh5 Bb7 Bg4",
            "Nc6 Rfd1 Bd7 Qg4 h6 Qh5 Bf8",
            "Leaves the knight hanging: 22. Qxd4 takes it. [HangingPiece]",
        ),
        (
            "r3kb1r/pp1bpppp/3qn3/8/3P2P1/7P/PP3PB1/RNBQR1K1 b kq - 0 14",
            "Bc6 d5 O-O-O Nc3 Qc7 dxe6 fxe6 Qe2 Kb8 Be3 h6",
            "Qb6 Be3 Bc6 Nc3 g6 a3 Bg7",
            "Loses a knight for a pawn: 15. d5 forks bishop and knight. [Fork]",
        ),
        (
            "e4 e5 Nf3 Nc6 Bc4 Nf6 Ng5",
            "h6 Nxf7 Qe7 Nxh8 d6 d3 Be6 Bb3",
            "d5 exd5 Nxd5 d3 Be7 Nf3 O-O O-O",
            "Loses a rook and a pawn: 5. Nxf7 forks queen and rook. [Fork]",
        ),
        (
            "e4 e5 Nf3 Nf6 Nxe5 Nxe4 Qe2",
            "Nf6 Nc6+ Be7 Nxd8 Kxd8 d4 Re8 Be3",
            "Qe7 Qxe4 d6 d4 dxe5 Qxe5 Qxe5+ dxe5 Nc6 f4 Bf5 c3",
            "Loses the queen for a knight: 5. Nc6+ gives a discovered check. [DiscoveredCheck]",
        ),
        (
            "3q2k1/5pp1/7p/8/8/3B4/5PPP/3R2K1 b - -",
            "h5 Bh7+ Kxh7 Rxd8 g6 h4 Kg7",
            "Qf6 Be4 g6 g3 Kg7 Kg2 h5",
            "Loses the queen for a bishop: 2. Bh7+ discovers an attack on the queen. [DiscoveredAttack]",
        ),
        (
            "4k3/7p/2n5/8/8/8/7P/3R1BK1 b - -",
            "Ne5 Re1 Kd7 Rxe5 Kd6 Re1 h5",
            "Ke7 Kf2 h6 Ke3 Kf6 Be2 Ke7",
            "Loses a knight: 2. Re1 pins the knight to the king. [Pin]",
        ),
        (
            "r7/7p/4k3/8/8/8/7P/5BK1 b - -",
            "Kd5 Bg2+ Kd4 Bxa8 h5 Kf2 h4",
            "Ra2 Bg2 Kf6 h3 Ke5 Kh2 h5",
            "Loses a rook: 2. Bg2+ skewers king and rook. [Skewer]",
        ),
        (
            "6k1/5ppp/3b4/8/8/8/5PPP/2B2K2 b - -",
            "Bxh2 g3 h5 Kg2 Bxg3 fxg3 f6 Be3 Kf7",
            "f6 Be3 Kf7 Ke2 Ke6 h3 h5",
            "Loses a bishop for two pawns after 2. g3 h5 3. Kg2 Bxg3 4. fxg3: Kg2 leaves the bishop on h2 trapped. \
             [TrappedPiece]",
        ),
        (
            "6k1/p4ppp/5n2/3b2B1/8/8/P4PPP/3R2K1 b - -",
            "a5 Bxf6 gxf6 Rxd5 a4 g3 Kg7",
            "Be6 a3 h6 Be3 a6 f3 Kh7",
            "Loses a bishop: 2. Bxf6 removes the defender of the bishop on d5. [CapturingDefender]",
        ),
        (
            "3qk3/p4p1p/8/8/2B5/8/P6P/3Q2K1 b - -",
            "h6 Bxf7+ Kxf7 Qxd8 a6 Kg2 Kg6",
            "Qb6+ Kg2 Qc7 Bb3 Kf8 h3 Kg7",
            "Loses the queen and a pawn for a bishop: 2. Bxf7+ draws the king away from the queen on d8. [Deflection]",
        ),
        (
            "8/4k3/4P3/4K3/8/8/8/8 b - - 2 68",
            "Kd8 Kf6 Ke8 e7 Kd7 Kf7 Kd6 e8=Q Kd5 Kf6 Kd4",
            "Ke8 Kd5 Ke7 Ke5",
            "Lets a pawn promote after 69. Kf6 Ke8 70. e7 Kd7 71. Kf7 Kd6 72. e8=Q. [Promotion]",
        ),
    ] {
        assert_eq!(blunder(start, played, better), expected);
    }
}

#[test]
fn an_exchange_is_neither_a_fork_nor_a_pin() {
    let text = blunder(
        "2r3k1/5pp1/7p/8/8/7P/3q1PP1/1R3RK1 w - -",
        "Rbc1 Rxc1 Rxc1 Qxc1+ Kh2 g6 g3 Kg7 Kg2",
        "g3 g6 Kg2 Kg7 h4 h5 Kg1",
    );
    assert_eq!(text, "Loses a rook after 1... Rxc1 2. Rxc1 Qxc1+. []");
}

#[test]
fn a_figure_marks_the_squares_in_the_position_of_the_tactic() {
    let start = "r3k3/7p/8/3N4/8/8/7P/4K3";
    let show = |figure: Figure| {
        format!("{} {} {:?} {:?}", figure.missed, figure.moves.len(), figure.squares, figure.arrows)
    };
    let fork = "Nc7+ Kd7 Nxa8 Kc6 Kf2 Kb7 Kg3 h5";
    let allowed = explain(
        &format!("{start} b - -"),
        (Centipawns(-400), &format!("h6 {fork}")),
        (Centipawns(200), "Kd7 Kf2 Kd6 Ne3 Ke5 Kg3 h5"),
    );
    let missed = explain(
        &format!("{start} w - -"),
        (Centipawns(-200), "h3 Kd7 Kf2 Kd6 Ne3 Ke5 Kg3"),
        (Centipawns(400), fork),
    );
    assert_eq!(
        [allowed, missed].map(|explanation| show(explanation.figure.unwrap())),
        ["false 2 [a8, e8] [[c7, a8], [c7, e8]]", "true 1 [a8, e8] [[c7, a8], [c7, e8]]"]
    );
}

#[test]
fn a_check_before_a_capture_that_was_on_offer_is_no_fork() {
    let start = "2R5/6k1/8/P1p5/6Kp/1r3P2/7P/8 b - -";
    let text = blunder(start, "Rb1 Rc7+ Kg8 Rxc5 Ra1 h3 Kg7 f4", "Rb5 f4 Kf6 h3 Kg7 Ra8 Kf6");
    assert!(text.starts_with("Loses a pawn") && !text.to_lowercase().contains("fork"), "{text}");
}

#[test]
fn a_fork_is_named_and_not_called_positional_while_the_winner_takes_its_time() {
    let start = "r3kb1r/pp1bpppp/3qn3/8/3P2P1/7P/PP3PB1/RNBQR1K1 b kq - 0 14";
    let better = "h5 g5 Nf4 Bxf4 Qxf4 Nc3 e6 Re4 Qc7 a3";
    for played in [
        "Bc6 d5 Rd8 Nc3 Qc7 Qe2 Nd4 Qd3 Ne6 Qf1 Nd4 Qd3",
        "Bc6 d5 Rd8 Nc3 Qc7 Qd2 h5 g5 g6 Qe3 Bg7 dxe6 Bxg2 exf7+ Kxf7 Qe6+ Kf8 Kxg2 Bxc3 bxc3",
    ] {
        assert_eq!(
            blunder(start, played, better),
            "Walks into a fork: 15. d5 forks bishop and knight. [Fork]"
        );
        // So small a fall does not bear the fork out.
        let why = explain(start, (Centipawns(-100), played), (Centipawns(0), better)).why;
        assert!(!why.contains("fork") && !why.contains("positional") && !why.starts_with("After"), "{why}");
    }
}
