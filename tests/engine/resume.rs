//! Analysis goes on where it stopped.

use rookery::client::Score;

use crate::driver::{Answer, Gui, START, number};

pub fn first_depth(answer: &Answer) -> u32 {
    answer.blocks[0][0].depth.unwrap()
}

pub fn lines(answer: &Answer) -> Vec<(String, Vec<String>)> {
    answer.last_block().iter().map(|line| (line.score.unwrap().to_string(), line.pv.clone())).collect()
}

#[test]
fn the_last_lines_come_at_once_and_the_next_iteration_follows() {
    let mut gui = Gui::start();
    let before = gui.set("MultiPV", 3).send("go infinite").read_until("info depth 9 ");
    let stopped = gui.send("stop").answer_after(before);
    let reached = stopped.number("depth");

    let replayed = gui.go("depth 3");
    assert_eq!(
        (lines(&replayed), replayed.number("depth"), replayed.number("nodes")),
        (lines(&stopped), reached, 0)
    );
    let deeper = gui.go(&format!("depth {}", reached + 1));
    let depths: Vec<_> = deeper.blocks.iter().map(|block| number(&block[0].text, "depth")).collect();
    assert_eq!(depths, [reached, reached + 1]);
}

#[test]
fn a_visit_to_another_position_loses_nothing() {
    let mut gui = Gui::start();
    gui.set("Threads", 2).go("depth 10");
    gui.position(START, "e2e4").go("depth 8");
    assert_eq!(first_depth(&gui.position(START, "").go("depth 11")), 10);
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
