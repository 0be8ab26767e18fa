//! The lines are given, so that these tests do not depend on the network.

use super::*;
use crate::chess::{Position, Variant};
use crate::eval::score::Score::{self, Centipawns, Mate};
use crate::notation::parse_moves;
use crate::review::PositionResult;
use crate::review::result::{ConfirmedLine, Evidence, ResultLine};
use crate::review::reviewed::Review;
use crate::review::task::{AnalysisTask, Node, Played};

/// `start` is a FEN, the moves that lead to the position, or `FEN: moves`. Each line begins there, and its score is
/// the mover's.
fn explain(start: &str, played: (Score, &str), better: (Score, &str)) -> Explanation {
    explain_as(false, start, played, better)
}

fn explain_as(is_exercise: bool, start: &str, played: (Score, &str), better: (Score, &str)) -> Explanation {
    let (fen, moves) = start.split_once(": ").unwrap_or((start, ""));
    let (root, opening) = fen.parse().map_or((Position::default(), start), |root| (root, moves));
    let mut task = AnalysisTask::of_position(1, root.clone(), Variant::Standard);
    let marked_move = played.1.split(' ').next().unwrap();
    for (parent, mv) in
        parse_moves(&root, &format!("{opening} {marked_move}")).unwrap().into_iter().enumerate()
    {
        let (position, played) =
            (task.nodes[parent].position.after(mv), Some(Played { parent, mv: Some(mv), token: 0 }));
        task.nodes.push(Node { position, ply: parent + 1, played, children: Vec::new() });
    }
    let node = task.nodes.len() - 1;
    let [played_line, better_line] = [played, better].map(|(score, line)| {
        let moves = parse_moves(&task.nodes[node - 1].position, line).unwrap();
        ConfirmedLine {
            centipawns: score.centipawns(),
            pv: moves.iter().map(|mv| mv.to_uci(Variant::Standard)).collect(),
        }
    });
    let result = |score, pv: &[String]| {
        let lines = vec![ResultLine::exact(score, [0; 3], pv.into())];
        PositionResult {
            fen: String::new(),
            depth: 1,
            nodes: 0,
            time_ms: 0,
            lines,
            runner_up: None,
            evidence: Vec::new(),
        }
    };
    let reply = match played.0 {
        Centipawns(lead) => Centipawns(-lead),
        Mate(moves) => Mate(if moves > 0 { 1 - moves } else { -moves }),
    };
    let mut results = vec![result(better.0, &better_line.pv); node];
    results.push(result(reply, &played_line.pv[1..]));
    results[node - 1].evidence.push(Evidence { played: played_line, better: better_line, is_exercise });
    Explanation::of(&Review { task: &task, results: &results }.move_to(node).unwrap()).unwrap()
}

/// The first sentence about a move that throws away a level position, with the motifs.
fn blunder(start: &str, played: &str, better: &str) -> String {
    let explanation = explain(start, (Centipawns(-500), played), (Centipawns(0), better));
    let consequence = explanation.why.find(" goes from").unwrap() - " White".len();
    format!("{} {:?}", &explanation.why[..consequence], explanation.motifs())
}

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
fn a_pawn_that_is_offered_is_not_called_lost() {
    let text = blunder("d4 d5 Nf3 Nf6", "h3 a6 e4 Nxe4 Bd3 Nf6 O-O e6", "c4 e6 Nc3 Be7 Bf4 O-O e3");
    assert!(!text.contains("Loses"), "{text}");
}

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
fn a_comparison_does_not_give_an_exercise_away() {
    let played = (Centipawns(-100), "Ng1 Nf6 d3 Bc5 h3 d6 a3");
    let why = explain_as(true, "e4 e5 Nf3 Nc6", played, (Centipawns(20), "Bc4 Nf6 d3 Bc5 h3 d6 a3")).why;
    assert!(why.contains("less active than after the best move.") && !why.contains("Bc4"), "{why}");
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
fn an_idea_is_named_if_only_one_line_has_it() {
    let why =
        |start, played, better| explain(start, (Centipawns(-100), played), (Centipawns(100), better)).why;
    let closed = "4rrk1/2p2pp1/1p1nqn1p/p2p3P/P2P4/1QPBPP2/2KB1P2/3R2R1 b - -";
    for (start, played, better, expected) in [
        (
            "2kr1b1r/pp3pp1/n1p2n1p/4p2q/P1P1P1b1/2N2N1P/1P1BBPP1/R2Q1RK1 b - -",
            "Bxf3 Bxf3 Qg6 a5 Bc5 Qe2 Bd4 Na4 Rd6",
            "Bxh3 gxh3 Qxh3 Nxe5 h5 Nd5 Bd6 Bf4 g5",
            "Misses a sacrifice",
        ),
        (
            "8/2q2pk1/2P3p1/8/4p2P/8/2Q2PK1/8 b - -",
            "Qf4 c7 Qg4+ Kf1 Qc8 Qc5 Kh7 Ke1 Kh6",
            "e3 fxe3 Kf8 Qc5+ Qe7 Qd4 Qc7 Qf6 Ke8",
            "Allows the advance of a passed pawn: 2. c7",
        ),
        (
            "4r1k1/Qppb4/4q2p/3p2p1/P2Pp1P1/BP5P/1KP2r2/3RR3 b - -",
            "b6 Re3 Rf7 Qxc7 Bxa4 Qg3 Bb5 h4 gxh4",
            "Qc6 Qc5 Qxc5 dxc5 c6 Bb4 e3 Rd3 Rf3",
            "Misses an exchange of queens",
        ),
        (
            closed,
            "Qe7 e4 dxe4 fxe4 Ndxe4 Bxh6 Nxh5 Rg2 Qf6",
            "Kh8 Kb2 Qd7 Ka1 Re7 Rg2 Rfe8 Rdg1 Rg8",
            "Allows a pawn break: 2. e4",
        ),
        // The same break comes later in the better line, so it is not the point.
        (
            closed,
            "Qe7 e4 dxe4 fxe4 Ndxe4 Bxh6 Nxh5 Rg2 Qf6",
            "Kh8 Kb2 Qd7 Ka1 Re7 Rg2 Rfe8 e4 Rg8",
            "Allows 2. e4",
        ),
        // The knight is given for a bishop, which is no sacrifice.
        (
            "r2qk2r/ppp5/2n2np1/3pp3/1b4b1/1PNP1N2/P1PBBPPP/R2Q1RK1 b kq -",
            "d4 Ne4 Nxe4 Bxb4 Nxb4 dxe4 Qe7 h3 O-O-O",
            "Qd7 Ng5 Bf5 a3 Bd6 Nb5 Be7 c4 a6",
            "Allows 2. Ne4",
        ),
    ] {
        let why = why(start, played, better);
        assert!(why.starts_with(expected), "{why}");
        let as_exercise = explain_as(true, start, (Centipawns(-100), played), (Centipawns(100), better)).why;
        assert!(!as_exercise.contains("Misses"), "{as_exercise}");
    }
}

#[test]
fn quiet_ideas_and_captures_that_do_not_pay_are_named() {
    for (start, played, better, expected) in [
        (
            "rnbqk2r/p1pnbppp/1p2p3/3pP3/3P2Q1/2P4P/PP3PP1/RNB1KBNR b KQkq -",
            "O-O Bh6 g6 h4 f5 Qg3 Rf7 Nd2 Ba6 Bxa6 Nxa6",
            "Kf8 Na3 h5 Qg3 c5 Nf3 Kg8 h4 Nf8 Bg5 Nc6",
            "Allows a threat of mate: 2. Bh6",
        ),
        (
            "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bf4",
            "a6 Bg5 a5 a3 a4 h3 b6",
            "Be7 a3 a6 h3 a5 g3 a4",
            "Allows a pin of the knight to the queen: 6. Bg5",
        ),
        (
            "r3r1k1/2p1qpp1/1pn1p2p/p2p3Q/P1bPnB2/4P1PN/2P2PBP/R3R2K w - -",
            "Qg4 Nf6 Qh4 e5 Bxh6 gxh6 Qxh6 Nb4 Ng5 Nxc2 e4",
            "g4 e5 dxe5 Nxe5 g5 Ng6 gxh6 Nxf4 exf4 g6 Qe5",
            "Allows an attack on the queen on g4: 1... Nf6",
        ),
        // Both moves drive the bishop away, so that is not what was missed.
        (
            "r2q1rk1/1p2nppp/pb2p3/3p2B1/3n4/P1N4P/1P2PPBP/R2Q1RK1 b - -",
            "f6 Bf4 Rc8 e3 Ndf5 e4 Nh4 Qg4 Nxg2 Qxe6+ Kh8",
            "h6 Bf4 Ng6 Bg3 Nh4 Bxh4 Qxh4 e3 Nf5 Qg4 g6",
            "The reason is positional.",
        ),
        (
            "r3r1k1/p2n1ppp/p4b2/2p5/P1P2B2/1P2NP1b/4N2P/3RR1K1 w - -",
            "Rd5 Bh4 Ng3 Nf8 Bd6 Ne6 Rh5 Ng5 Kf2 Rad8 Rxh4",
            "Nd5 Rac8 Kf2 h6 Ng3 a5 Bd2",
            "Misses a knight's outpost on d5",
        ),
        // The knight only passes through d5.
        (
            "r3r1k1/p2n1ppp/p4b2/2p5/P1P2B2/1P2NP1b/4N2P/3RR1K1 w - -",
            "Rd5 Bh4 Ng3 Nf8 Bd6 Ne6 Rh5 Ng5 Kf2 Rad8 Rxh4",
            "Nd5 Rac8 Nxf6+ Nxf6 Kf2 h6 Ng3 Rxe1 Kxe1 g5 Bc1",
            "The reason is positional.",
        ),
        // The knight is chased to the rim.
        (
            "r1bqk1nr/pppp1pbp/2n5/6p1/3PPp2/N1P2NP1/PP5P/R1BQKB1R b KQkq -",
            "g4 Nh4 f3 d5 Nce7 h3 h5",
            "d6 Bd3 Nf6 O-O O-O Nc4 h6",
            "The reason is positional.",
        ),
        // The pin is broken at once.
        (
            "d4 d5 c4 e6 Nc3 Nf6 cxd5 exd5 Bf4",
            "a6 Bg5 Be7 a3 a5 h3 b6",
            "Be7 a3 a6 h3 a5 g3 a4",
            "The reason is positional.",
        ),
        // Either rook would reach the seventh rank.
        (
            "6k1/pp3ppp/8/8/8/8/PP3PPP/2RR2K1 w - -",
            "Rc7 h6 a3 a6 h3 g6 Kh2",
            "Rd7 h6 a3 a6 h3 g6 Kh2",
            "The reason is positional.",
        ),
        // A knight is taken for a knight, which is no grab.
        (
            "r2q1k1r/p1n2ppp/2p2nb1/4p1P1/P2p4/2N1P2P/2PPNP2/R2QKB1R b KQ -",
            "dxc3 gxf6 cxd2+ Qxd2 gxf6 h4 Qxd2+ Kxd2 Rd8+ Kc1 Ne6",
            "Nfe8 Na2 Qxg5 h4 Qe7 Bg2 Nf6 exd4 exd4 O-O Ne6",
            "Allows 2. gxf6",
        ),
        // Both lines lose a pawn, but this one at once.
        (
            "8/P7/8/r5K1/4kP2/8/2R5/8 w - -",
            "f5 Rxf5+ Kh6 Ra5 Rc7 Kd5 Rb7 Ra6+ Kg7 Kd6 Kf7",
            "Kg4 Rxa7 Re2+ Kd3 Re8 Ra1 Kg5 Kd4 f5 Rg1+ Kf6",
            "Allows 1... Rxf5+",
        ),
        (
            "R3B3/5p2/4pk2/3pb3/8/1r6/4K3/8 b - -",
            "d4 Ra7 Re3+ Kf2 Bg3+ Kg2 Kg5 Rxf7 Bf4 Rg7+ Kf6",
            "Ke7 Ba4 Rb7 Re8+ Kf6 Rf8 Kg5 Kd3 f5 Re8 Kf6",
            "Allows a rook on the seventh rank: 2. Ra7",
        ),
        (
            "1k6/1bpp1p2/1p5p/pP1P3P/P1P1B3/2P5/5P2/6K1 b - -",
            "d6 Kg2 Bc8 Kg3 Ka7 Bh7 Bd7 Kf4 f6 f3 Ka8",
            "Kc8 Bg6 Kd8 Bxf7 Ke7 Bg6 d6 Bf5 Kf6 Be6 Kg5",
            "Allows the advance of the king: 2. Kg2",
        ),
        (
            "5R2/1p6/4k3/5r2/3K4/5p2/7P/8 w - -",
            "Rxf5 Kxf5 Ke3 Kg4 Kd3 b5 Ke3 b4 Kd3 Kh3 Ke3",
            "Re8+ Kd6 Re1 b5 Rf1 b4 h4 b3 h5 b2 Kc3",
            "Going into a pawn ending does not pay: 1... Kxf5",
        ),
        (
            "3r3k/2pr1p2/pp4p1/n3pqnp/Q1P1N3/P1BPPP2/5RP1/3R2K1 w - -",
            "Bxa5 bxa5 Nc5 Re7 Qxa5 h4 Qxa6 Kg7 Qc6 Rd6 Qa8",
            "Nxg5 Qxg5 f4 Qg4 fxe5 Kg8 Rf3 Nb7 d4 Nc5 Qc2",
            "Exchanging bishop for knight does not pay: 1... bxa5",
        ),
        (
            "1k1r1b1r/pb3ppp/1p2pn2/2pq4/2P5/1P1P1N2/PB1NnPPP/1R1QR1K1 w - -",
            "Rxe2 Qf5 Ne5 Ng4 Nxg4 Qxg4 Ne4 Qg6 a4 f5 Ng3",
            "Qxe2 Qc6 a3 Bd6 b4 Nh5 Be5 Nf4 Bxf4 Bxf4 Nb3",
            "Taking with the rook does not pay: 1... Qf5",
        ),
    ] {
        // No term of the evaluation accounts for so great a fall, so no concession is named.
        let [played, better] = [(Centipawns(-900), played), (Centipawns(0), better)];
        let why = explain(start, played, better).why;
        assert!(why.starts_with(expected), "{why}");
        let as_exercise = explain_as(true, start, played, better).why;
        assert!(!as_exercise.contains("Misses") && !as_exercise.contains("Taking with"), "{as_exercise}");
    }
}

#[test]
fn the_doubled_pawns_that_are_named_are_the_new_ones() {
    let start = "4r1k1/pp1n1pb1/7p/3N1p2/8/P1B1PP2/1P4PP/5RK1 b - -";
    let played = (Centipawns(-100), "Nb6 Bxg7 Kxg7 Nxb6 axb6 Kf2 Re6 Rd1 Kf6");
    let why = explain(start, played, (Centipawns(-20), "Bxc3 Nxc3 Nf6 Kf2 Re6 Rd1 Kg7")).why;
    assert!(why.contains("doubled pawns on the b-file"), "{why}");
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
