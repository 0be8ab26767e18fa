//! Finding mates, and forcing them against a bare king.

use rookery::Score;

use crate::driver::{Gui, assert_says};

/// White mates in one to six. From random games, with the distances confirmed by Stockfish 15.1.
const MATES: [&str; 6] = [
    "1nb1k2r/2rp2pp/1ppQp3/1N6/p1P2p2/B6N/P3P1PP/R3KB1R w k -",
    "r1b1N1n1/pp6/2p1p1pb/6Pr/P2pPk1P/P2PN1R1/1nPQ2B1/R3K3 w - -",
    "r1bk2nr/ppN2pp1/n2pp2p/4B3/4P1Pb/8/PPq2P2/1R1QKBNR w - -",
    "2bq2k1/3rp3/np4p1/pN1pPpQr/1PPp1N1P/8/PB2K3/R2n1B1R w - -",
    "2k2b1r/p4p2/2r2p1n/2p1N2p/q1P4P/4P1PR/Q2P1P2/R1B1KB2 w Q -",
    "rR3bn1/2pbk2r/2Q4p/3Pppp1/p2PP1P1/4N2P/P4PN1/2B1KB1R w K -",
];

fn for_both_colours(fen: &str) -> [String; 2] {
    let mut setup = fen.parse::<shakmaty::fen::Fen>().unwrap().into_setup();
    setup.mirror();
    [fen.into(), shakmaty::fen::Fen::try_from_setup(setup).unwrap().to_string()]
}

#[test]
fn mates_in_one_to_six_are_found_with_their_whole_lines() {
    for threads in [1, 3] {
        let mut gui = Gui::start();
        gui.set("Threads", threads);
        for (moves, fen) in (1..).zip(MATES) {
            for fen in for_both_colours(fen) {
                assert_eq!(
                    gui.position(&fen, "").go(&format!("mate {moves}")).score(),
                    Score::Mate(moves),
                    "{fen}"
                );
            }
        }
    }
}

#[test]
fn the_solver_proves_that_there_is_no_shorter_mate() {
    let mut gui = Gui::start();
    for (moves, fen) in (0..4).zip(MATES) {
        assert_says(&gui.position(fen, "").go(&format!("mate {moves}")).text, &["There is no mate"]);
    }
}

#[test]
fn the_solver_finds_a_mate_that_pruning_hides() {
    let mut gui = Gui::start();
    // Morphy's problem: a quiet sacrifice and a zugzwang.
    gui.position("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "");
    let answer = gui.go("mate 2");
    assert_eq!((answer.score(), answer.best_move.as_str()), (Score::Mate(2), "a1a6"));
}

#[test]
fn the_solver_obeys_the_fifty_move_rule_repetitions_and_searchmoves() {
    let mut gui = Gui::start();
    let fen = |clock| format!("7k/8/5K2/8/8/8/8/R7 w - - {clock} 1");
    assert_eq!(gui.position(&fen(97), "").go("mate 2").score(), Score::Mate(2));
    assert_says(&gui.position(&fen(98), "").go("mate 5").text, &["There is no mate"]);
    assert_says(&gui.position(&fen(0), "").go("mate 2 searchmoves f6e5").text, &["There is no mate"]);
    let twice = "f6g6 h8g8 g6f6 g8h8 f6g6 h8g8 g6h6 g8h8";
    assert_says(&gui.position(&fen(0), twice).go("mate 2 searchmoves h6g6").text, &["There is no mate"]);
}

#[test]
fn a_restricted_search_speaks_only_of_its_own_moves() {
    let mut gui = Gui::start();
    gui.position("kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1", "");
    assert_says(&gui.go("mate 2 searchmoves a1a2 a1b1").text, &["There is no mate in 2 among these moves"]);
    assert_says(&gui.go("mate 1").text, &["There is no mate in 1 for either side"]);
}

#[test]
fn multipv_lists_the_cooks() {
    for (threads, lines) in [(1, 2), (1, 4), (3, 4)] {
        let mut gui = Gui::start();
        gui.set("Threads", threads)
            .set("MultiPV", lines)
            .position("8/5k1b/P2K4/4QB2/6Np/8/8/8 w - - 0 1", "");
        let answer = gui.go("mate 2");
        let keys: Vec<_> =
            answer.last_block().iter().filter(|line| line.score == Some(Score::Mate(2))).collect();
        assert_eq!(keys.len(), lines.min(3), "{answer:#?}");
        assert!(keys.iter().all(|line| ["g4h6", "e5f6", "f5h7"].contains(&line.pv[0].as_str())));
    }
}

#[test]
fn a_side_that_is_mated_has_a_whole_line_for_every_move_and_keeps_them() {
    let (mut gui, fen) = (Gui::start(), "kbK5/pp6/RP6/8/8/8/8/8 b - - 1 1");
    for (lines, limits) in [(1, "mate 1"), (5, "mate 1"), (7, "depth 2")] {
        let answer = gui.set("MultiPV", lines).position(fen, "").go(limits);
        assert!(answer.last_block().iter().all(|line| line.score == Some(Score::Mate(-1))), "{answer:#?}");
    }
}

#[test]
fn a_mate_once_found_is_kept_and_never_grows_longer() {
    for fen in ["8/7B/8/4R3/3k1P2/1K1P4/3P4/8 w - - 0 1", "8/8/8/3k4/8/8/8/Q3K3 w - - 0 1"] {
        for lines in [1, 2] {
            let answer = Gui::start().set("MultiPV", lines).position(fen, "").go("nodes 1500000");
            let distances = answer.blocks.iter().map(|block| match block[0].score {
                Some(Score::Mate(moves)) => moves,
                _ => i32::MAX,
            });
            assert!(distances.rev().is_sorted() && matches!(answer.score(), Score::Mate(_)), "{answer:#?}");
        }
    }
}

/// A single node finds nothing, so each score can only come from the first search's proof.
#[test]
fn a_proven_mate_holds_at_each_step_along_its_line() {
    for moves_played in 1..5 {
        let mut gui = Gui::start();
        let line = gui.position(MATES[4], "").go("mate 5").last_block()[0].pv.clone();
        let (played, rest) = line.split_at(2 * moves_played);
        let answer = gui.position(MATES[4], &played.join(" ")).go("nodes 1");
        assert_eq!(answer.score(), Score::Mate(5 - moves_played as i32), "after {played:?}");
        assert_eq!(answer.last_block()[0].pv, rest);
    }
}

/// Plays both sides, and returns the last score.
fn play_out(fen: &str) -> Score {
    let (mut gui, mut moves) = (Gui::start(), String::new());
    loop {
        let answer = gui.position(fen, &moves).go("nodes 60000");
        moves += &format!(" {}", answer.best_move);
        if gui.position(fen, &moves).is_game_over() {
            return answer.score();
        }
    }
}

#[test]
fn a_bare_king_is_mated_within_fifty_moves() {
    for pieces in ["Q3K3", "R3K3", "2B1KB2", "1NB1K3", "1N2KB2"] {
        for fen in for_both_colours(&format!("8/8/8/3k4/8/8/8/{pieces} w - - 0 1")) {
            assert_eq!(play_out(&fen), Score::Mate(1), "{fen}");
        }
    }
}

#[test]
fn a_dead_draw_is_level_whatever_was_searched_before() {
    let mut gui = Gui::start();
    gui.position("8/8/8/4k3/8/8/8/2BNK3 w - - 0 1", "").go("nodes 500000");
    assert_eq!(
        gui.position("8/8/8/4k3/8/8/8/1NN1K3 w - - 0 1", "").go("depth 10").score(),
        Score::Centipawns(0)
    );
}

#[test]
fn king_and_pawn_win_only_with_the_opposition() {
    assert_eq!(play_out("8/4k3/8/4K3/4P3/8/8/8 b - - 0 1"), Score::Mate(1));
    assert_eq!(play_out("8/4k3/8/4K3/4P3/8/8/8 w - - 0 1"), Score::Centipawns(0));
}
