//! What a move wins or loses in material.

use super::*;

#[test]
fn material_is_counted_from_before_the_exchange() {
    for (start, played, better, expected) in [
        (
            "e4 e5 Nf3 Nc6 Bb5 a6 Bxc6",
            "h6 Ba4 Nf6 Nxe5 Bd6 d4 Qe7 O-O b5 Bb3",
            "dxc6 O-O Qd6 Nc3 Bg4 h3 Bh5",
            "Does not take back on c6, and has lost a knight. [MissedRecapture]",
        ),
        (
            "e4 e5 Nf3 d6 d4 exd4 Qxd4 Qf6 Qxf6",
            "Nc6 Qf4 Nf6 Nc3 Be7 Be3 O-O",
            "Nxf6 Nc3 a6 Bf4 Be6 O-O-O Nc6",
            "Does not take back on f6, and has lost the queen. [MissedRecapture]",
        ),
        (
            "e4 d5 exd5 Qxd5 Nc3 Qd8 d4 Qxd4",
            "Nf3 Qd8 Be2 Nf6 O-O e6 Bf4",
            "Qxd4 Nc6 Qd1 Nf6 Nf3 e6 Be2",
            "Misses the chance to win the queen for a pawn. [HangingPiece]",
        ),
    ] {
        assert_eq!(blunder(start, played, better), expected);
    }
}

#[test]
fn what_both_lines_win_or_lose_is_left_out() {
    assert_eq!(
        blunder(
            "e4 e5 Nf3 f6 Nxe5 fxe5 Qh5+",
            "g6 Qxe5+ Qe7 Qxh8 Nf6 d3 d6 Nc3 Be6",
            "Ke7 Qxe5+ Kf7 d4 d6 Qf4+ Nf6 Nc3 Be7 Be2"
        ),
        "Loses a rook: 5. Qxe5+ forks king and rook. [Fork]"
    );
    let explanation = explain(
        "3rkb1r/p2b1ppp/1p2Rp2/8/PP4P1/7P/3n1PB1/2R2QK1 b k - 0 30",
        (Centipawns(-140), "Bxe6 Qb5+ Ke7 Qa6 Rd7 Re1 g6"),
        (Centipawns(60), "fxe6 Qd3 Bxb4 Rc7 a5 Rb7 Ke7 h4"),
    );
    assert!(explanation.why.starts_with("Takes the rook, but misses the chance to win a pawn as well."));
    assert_eq!(
        explanation.better,
        "Better was 30... fxe6, which wins a pawn as well after 30... fxe6 31. Qd3 Bxb4."
    );
}

#[test]
fn a_pawn_that_is_offered_is_not_called_lost() {
    let text = blunder("d4 d5 Nf3 Nf6", "h3 a6 e4 Nxe4 Bd3 Nf6 O-O e6", "c4 e6 Nc3 Be7 Bf4 O-O e3");
    assert!(!text.contains("Loses"), "{text}");
}

#[test]
fn a_pawn_that_promotes_and_is_taken_was_a_pawn() {
    for (start, played, better, expected) in [
        (
            "3r2k1/P4ppp/8/8/8/5B2/5PPP/6K1 w - -: a8=Q Rxa8",
            "h3 Ra1+ Kh2 g6 g3 Kg7 Kg2 h5",
            "Bxa8 g6 g3 Kg7 Kg2 h5 h4",
            "Misses the chance to win a rook for a pawn. [HangingPiece]",
        ),
        (
            "n2r2k1/1P3ppp/8/8/8/8/5PPP/4R1K1 w - -: bxa8=Q",
            "h6 Qa4 g6 g3 Kg7 Kg2 h5",
            "Rxa8 g3 g6 Kg2 Kg7 h4 h5",
            "Does not take back on a8, and has lost material. [MissedRecapture]",
        ),
        (
            "4r3/8/2p2PPk/1p1r4/pP2p1R1/P1B5/2P2K2/8 b - - 0 44",
            "Rd1 g7 Rd5 g8=R Rxg8 Rxg8 Kh7 Rg7+ Kh6 Ke3 Rf5 Rg1 Kh7",
            "Rg8 Ke3 Rf5 Bd4 Rf1 c3 Rf5",
            "Loses a rook for a pawn after 45. g7 Rd5 46. g8=R Rxg8 47. Rxg8: g8=R promotes a pawn, which costs Black \
             the rook. [Promotion]",
        ),
    ] {
        assert_eq!(blunder(start, played, better), expected);
    }
}

#[test]
fn a_piece_that_is_hunted_down_is_lost_and_not_given() {
    let played = "e6 g4 Be4 f3 Bxc2 Qxc2 h5 g5 c5 Bb5+ Nd7";
    let text = blunder("e4 c6 d4 d5 e5 Bf5 h4", played, "h5 c4 e6 Nc3 Ne7 Nf3 Nd7");
    assert!(text.starts_with("Loses a bishop for a pawn after 5. g4 Be4 6. f3 Bxc2 7. Qxc2"), "{text}");
}

#[test]
fn the_piece_that_is_lost_is_not_confused_with_the_one_that_both_lines_take() {
    let start = "2rr4/2N2pk1/p1Q1b1pp/1p4q1/3pP3/1B1P4/PPP3PP/6RK w - - 7 25";
    let text = blunder(start, "Nxe6+ fxe6 Qb7+ Kh8 Qxa6 Qe3 h3 Kg7 a3 h5", "Bxe6 Rb8 Bb3 h5 h3 h4 a3");
    assert!(text.starts_with("Loses a knight for a pawn"), "{text}");
}

#[test]
fn what_no_line_wins_back_is_not_counted() {
    let start = "6k1/5pp1/7p/n7/8/1b6/3B1PPP/3R2K1 b - -: Bxd1";
    assert_eq!(
        blunder(start, "h3 Nc4 Bc3 f6 f3 Kf7 Kf2", "Bxa5 f6 f3 Kf7 Kf2 Ke6 Ke3"),
        "Misses the chance to win a knight. [HangingPiece]"
    );
}
