//! Analysis goes on where it stopped.

use rookery::Score;

use crate::driver::{Answer, Gui, START, assert_says, number};

pub fn first_depth(answer: &Answer) -> u32 {
    answer.blocks[0][0].depth.unwrap()
}

pub fn lines(answer: &Answer) -> Vec<(String, Vec<String>)> {
    answer.last_block().iter().map(|line| (line.score.unwrap().to_string(), line.pv.clone())).collect()
}

#[test]
fn the_last_lines_come_at_once_and_the_next_iteration_follows() {
    let mut gui = Gui::start();
    let finished = gui.set("MultiPV", 3).go("depth 9");
    let reached = finished.number("depth");

    let replayed = gui.go("depth 3");
    assert_eq!(
        (lines(&replayed), replayed.number("depth"), replayed.number("nodes")),
        (lines(&finished), reached, 0)
    );
    let deeper = gui.go(&format!("depth {}", reached + 1));
    let depths: Vec<_> = deeper.blocks.iter().map(|block| number(&block[0].text, "depth")).collect();
    assert_eq!(depths, [reached, reached + 1]);
}

#[test]
fn a_stopped_block_comes_again_with_the_depths_of_its_lines() {
    let mut gui = Gui::start();
    let blocks = gui.set("Evaluation", "Classical").set("MultiPV", 3).go("nodes 30000").blocks;
    // One node into the ninth iteration, no window has failed yet.
    let nodes = blocks[7][0].nodes.unwrap() + 1;
    let stopped = gui.send("ucinewgame").go(&format!("nodes {nodes}"));
    let depths = |answer: &Answer| answer.last_block().iter().map(|line| line.depth).collect::<Vec<_>>();
    assert!(depths(&stopped).last() < depths(&stopped).first(), "{stopped:#?}");
    for mut gui in [through_a_file(&mut gui), gui] {
        let replayed = gui.set("Evaluation", "Classical").set("MultiPV", 3).go("depth 2");
        assert_eq!(
            (lines(&replayed), depths(&replayed), replayed.number("nodes")),
            (lines(&stopped), depths(&stopped), 0)
        );
    }
}

#[test]
fn a_visit_to_another_position_loses_nothing() {
    let mut gui = Gui::start();
    gui.set("Threads", 2).go("depth 10");
    gui.position(START, "e2e4").go("depth 8");
    assert_eq!(first_depth(&gui.position(START, "").go("depth 11")), 10);
}

/// With more threads than cores, a helper is nearly always some plies ahead of the main thread.
#[test]
fn the_depth_that_a_helper_has_finished_is_kept() {
    for multi_pv in [1, 3] {
        let mut gui = Gui::start();
        gui.set("Threads", 16).set("MultiPV", multi_pv);
        for moves in ["", "e2e4", "d2d4", "c2c4"] {
            let shown = gui.send("ucinewgame").position(START, moves).go("nodes 100000").number("depth");
            let kept = gui.go("depth 1").number("depth");
            assert!(kept + 1 >= shown, "{multi_pv} lines after {moves}: {shown} became {kept}");
        }
    }
}

#[test]
fn anything_that_could_change_the_result_starts_afresh() {
    let after_knights = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 4 3";
    for (command, limits) in [
        (format!("position fen {START}"), ""),
        ("position startpos moves g1f3 g8f6 f3g1 f6g8".into(), ""),
        ("setoption name MultiPV value 2".into(), ""),
        (String::new(), "searchmoves e2e4 d2d4"),
        (String::new(), "wtime 100000000"),
        ("ucinewgame".into(), ""),
        ("setoption name Clear Hash".into(), ""),
    ] {
        let mut gui = Gui::start();
        gui.position(after_knights, "").go("depth 6");
        assert_eq!(first_depth(&gui.go("depth 4")), 6);
        assert_eq!(
            first_depth(&gui.send(&command).go(&format!("depth 4 {limits}"))),
            1,
            "{command} {limits}"
        );
    }
}

#[test]
fn stepping_back_keeps_what_was_found_further_on() {
    let mut gui = Gui::start();
    let further = gui.set("Hash", 1).position(START, "e2e4").go("depth 14");
    let back = gui.position(START, "").go("depth 6 searchmoves e2e4");
    assert_eq!(back.score().centipawns(), -further.score().centipawns());
    assert_eq!(back.last_block()[0].pv[1..], further.last_block()[0].pv);
}

#[test]
fn a_mate_found_further_on_does_not_hide_a_shorter_one() {
    let (mut gui, fen) = (Gui::start(), "k7/8/8/8/8/5K2/8/1Q6 b - - 0 1");
    (2..=12).for_each(|depth| _ = gui.position(fen, "a8a7").go(&format!("depth {depth}")));
    assert_eq!(gui.position(fen, "").go("depth 30").score(), Score::Mate(-4));
}

#[test]
fn a_draw_by_repetition_stays_with_its_history() {
    let mut gui = Gui::start();
    let shuffle = "a2b2 h8g8 b2a2 g8h8 a2b2 h8g8 b2a2";
    assert_eq!(
        gui.position("7k/8/8/8/8/8/Q7/K7 w - - 1 2", shuffle).go("depth 9").score(),
        Score::Centipawns(0)
    );
    assert!(
        gui.position("6k1/8/8/8/8/8/1Q6/K7 w - - 7 1", "")
            .go("depth 8 searchmoves b2a2")
            .score()
            .centipawns()
            > 500
    );
}

/// Morphy's problem: the key is a quiet sacrifice that leads to zugzwang, which null-move pruning hides.
const MORPHY: &str = "kbK5/pp6/1P6/8/8/8/8/R7 w - - 0 1";

/// A new process with the analysis of `gui`.
fn through_a_file(gui: &mut Gui) -> Gui {
    let (folder, mut next) = (crate::folder::Folder::new(), Gui::start());
    gui.set("HashFile", folder.path("a").display()).ask(crate::saved_hash::SAVE);
    next.set("HashFile", folder.path("a").display()).ask(crate::saved_hash::LOAD);
    next
}

#[test]
fn an_unfinished_iteration_is_searched_again() {
    let answer = Gui::start().go("depth 9");
    let finished_at = |depth| answer.blocks.iter().rfind(|block| block[0].depth == Some(depth));
    for depth in [7, 8, 9] {
        // Just short of the iteration's end, when its first move has long been searched.
        let nodes = number(&finished_at(depth).unwrap()[0].text, "nodes") - 3;
        let mut gui = Gui::start();
        gui.go(&format!("nodes {nodes}"));
        for mut gui in [through_a_file(&mut gui), gui] {
            let resumed = gui.go(&format!("depth {depth}"));
            assert!(first_depth(&resumed) == depth - 1 && resumed.number("nodes") > 0, "{resumed:#?}");
        }
    }
}

#[test]
fn fewer_lines_come_at_once_and_more_lines_keep_the_earlier_ones() {
    let mut gui = Gui::start();
    let three = gui.set("MultiPV", 3).go("depth 11");
    let mut gui = through_a_file(&mut gui);
    for wanted in [1, 2] {
        let fewer = gui.set("MultiPV", wanted).go("depth 11");
        assert_eq!((&lines(&fewer)[..], fewer.number("nodes")), (&lines(&three)[..wanted], 0));
    }
    let more = gui.set("MultiPV", 20).go("depth 6");
    assert_says(&more.text, &["Kept from depth 11", &three.best_move]);
    assert!(lines(&three).iter().all(|line| lines(&more).contains(line)), "{more:#?}");
}

#[test]
fn a_proven_mate_stays_for_every_later_search_and_is_saved() {
    let mut gui = Gui::start();
    gui.position(MORPHY, "").go("mate 2");
    for mut gui in [through_a_file(&mut gui), gui] {
        for (option, value, limits) in [
            ("MultiPV", "1", "nodes 1"),
            ("MultiPV", "1", "depth 14"),
            ("MultiPV", "1", "wtime 1000 depth 8"),
            ("MultiPV", "1", "depth 8 searchmoves a1a6 c8d7"),
            ("MultiPV", "3", "depth 8"),
            ("Evaluation", "Classical", "depth 8"),
        ] {
            let answer = gui.set(option, value).position(MORPHY, "").go(limits);
            assert_eq!((answer.score(), answer.best_move.as_str()), (Score::Mate(2), "a1a6"), "{limits}");
        }
    }
}

#[test]
fn a_proven_mate_is_seen_from_earlier_positions() {
    let (mut gui, earlier) = (Gui::start(), "k1K5/ppb5/1P6/8/8/8/8/R7 b - - 0 1");
    gui.position(earlier, "c7b8").go("mate 2");
    assert_eq!(gui.position(earlier, "").go("depth 12 searchmoves c7b8").score(), Score::Mate(-2));
}

#[test]
fn stepping_back_from_a_mate_does_not_replay_the_old_line() {
    let mut gui = Gui::start();
    assert_ne!(gui.position(MORPHY, "").go("depth 2").best_move, "a1a6");
    assert_eq!(gui.position(MORPHY, "a1a6").go("depth 16").score(), Score::Mate(-1));
    let back = gui.position(MORPHY, "").go("depth 2");
    assert_eq!((back.score(), back.best_move.as_str()), (Score::Mate(2), "a1a6"));
}

/// What `h3a3` is worth takes far more than two plies to see.
#[test]
fn stepping_back_from_a_refutation_searches_again() {
    let fen = "2kr3r/pp1q1ppp/5n2/1Nb5/2Pp1B2/7Q/P4PPP/1R3RK1 w - - 0 1";
    let limits = "depth 2 searchmoves h3a3";
    let mut gui = Gui::start();
    let hopeful = gui.set("Evaluation", "Classical").position(fen, "").go(limits);
    let refuted = gui.position(fen, "h3a3").go("depth 10");
    let back = gui.position(fen, "").go(limits);
    assert!((hopeful.score().centipawns() + refuted.score().centipawns()).abs() > 100, "{hopeful:#?}");
    assert_says(&back.text, &["depth 2 are searched again", "after h3a3"]);
    assert_eq!(back.score().centipawns(), -refuted.score().centipawns());
    assert_eq!(gui.go(limits).number("nodes"), 0);
}
