//! What a search prints. The driver checks the form and the legality of every line.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rookery::{Game, Variant};

use crate::driver::{Answer, Gui, MATE_IN_ONE, START, assert_says, count, number};

#[test]
fn analysis_deepens_in_whole_blocks_with_hashfull() {
    let mut gui = Gui::start();
    let before =
        gui.set("Threads", 2).set("MultiPV", 3).set("Hash", 1).send("go infinite").read_until("currmove");
    let answer = gui.send("stop").answer_after(before);
    let depths: Vec<_> = answer.blocks.iter().map(|block| block[0].depth).collect();
    assert!(depths.is_sorted() && depths.first() < depths.last(), "{depths:?}");
    assert_eq!(answer.last_block().len(), 3);
    let mut finished = answer.blocks[..answer.blocks.len() - 1].iter().flatten();
    assert!(finished.all(|line| !line.is_bound), "{answer:#?}");
    let progress = answer.text.iter().find(|line| line.contains("currmove")).unwrap();
    assert!(
        ["nodes", "nps", "hashfull", "currmovenumber"].iter().all(|field| number(progress, field) > 0),
        "{progress}"
    );
}

#[test]
fn later_lines_show_their_lag_and_catch_up_at_a_depth_limit() {
    let mut gui = Gui::start();
    let depths =
        |answer: Answer| answer.last_block().iter().map(|line| line.depth.unwrap()).collect::<Vec<_>>();
    let stopped = depths(gui.set("Evaluation", "Classical").set("MultiPV", 12).go("nodes 60000"));
    assert!(stopped[11] < stopped[0], "{stopped:?}");
    // The iteration has been searched before, but not for the later lines.
    let limit = stopped[11] + 1;
    let resumed = depths(gui.go(&format!("depth {limit}")));
    assert!(resumed.iter().all(|&depth| depth >= limit), "{stopped:?} {resumed:?}");
    assert_eq!(depths(gui.set("MultiPV", 3).send("ucinewgame").go("depth 9")), [9; 3]);
}

/// In the first position only one move takes the queen, and in the second both draw.
#[test]
fn a_line_that_is_far_from_its_neighbours_lags_more_than_close_ones() {
    let lag = |fen, moves| {
        let mut gui = Gui::start();
        let answer = gui
            .set("Evaluation", "Classical")
            .set("MultiPV", 2)
            .position(fen, "")
            .go(&format!("nodes 20000 searchmoves {moves}"));
        let block = answer.blocks.iter().find(|block| block[0].depth == Some(8)).unwrap();
        8 - block[1].depth.unwrap()
    };
    assert_eq!(lag("rnb1kbnr/pppp1ppp/8/4p3/4P2q/5N2/PPPP1PPP/RNBQKB1R w KQkq - 0 3", "f3h4 a2a3"), 3);
    assert_eq!(lag("4k3/8/8/8/8/8/8/1N2K3 w - - 0 1", "b1a3 b1c3"), 1);
}

#[test]
fn a_block_has_no_more_lines_than_there_are_moves() {
    let answer = Gui::start().set("MultiPV", 5).position("7k/8/8/8/8/8/8/K6r w - - 0 1", "").go("depth 6");
    assert_eq!((answer.last_block().len(), answer.number("depth")), (2, 6));
}

#[test]
fn an_aborted_search_ends_on_a_whole_block() {
    let mut gui = Gui::start();
    for nodes in [1, 300, 30_000] {
        assert_eq!(gui.set("MultiPV", 4).go(&format!("nodes {nodes}")).last_block().len(), 4);
    }
}

#[test]
fn hashfull_is_the_current_searchs_share() {
    let mut gui = Gui::start();
    assert!(gui.set("Hash", 1).go("nodes 300000").number("hashfull") > 700);
    assert!(gui.position(MATE_IN_ONE, "").go("depth 1").number("hashfull") < 5);
}

#[test]
fn a_mate_in_one_does_not_flood_the_output_and_its_last_block_is_sent_again() {
    let mut gui = Gui::start();
    let mut said = gui.position(MATE_IN_ONE, "").send("go infinite").read_until("info depth 245 ");
    said.extend(gui.read_until("info depth 245 "));
    assert!(count(&gui.send("stop").answer_after(said).text, "info") < 60);
}

#[test]
fn every_line_is_legal_through_whole_games() {
    for seed in 0..6 {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut gui = Gui::start();
        gui.set("Hash", 1).set("Threads", 1 + seed % 3).set("MultiPV", 1 + seed % 2 * 2);
        let (mut game, mut moves) = (Game::default(), String::new());
        for _ in 0..160 {
            let legal = game.position().legal_moves();
            let Some(blunder) = legal.choose(&mut random).map(|mv| mv.to_uci(Variant::Standard)) else {
                break;
            };
            let best =
                gui.position(START, &moves).go(&format!("nodes {}", random.random_range(1..8000))).best_move;
            let played = if random.random_ratio(1, 6) { blunder } else { best };
            game.play_uci(&played).unwrap();
            moves += &format!(" {played}");
            if gui.position(START, &moves).is_game_over() {
                break;
            }
        }
    }
}

#[test]
fn wdl_follows_the_score_when_asked_for() {
    let mut gui = Gui::start();
    assert!(!gui.position(MATE_IN_ONE, "").go("depth 3").last_block()[0].text.contains("wdl"));
    assert!(
        gui.set("UCI_ShowWDL", true).go("depth 3").last_block()[0].text.contains("mate 1 wdl 1000 0 0 nodes")
    );
    assert!(gui.position("4k3/pppp4/8/8/8/8/PPPPPPP1/4K3 b - - 0 1", "").go("depth 6").number("wdl") < 100);
    assert_says(&gui.position("8/8/8/4k3/8/8/8/KN6 w - - 0 1", "").go("depth 2").text, &["wdl 0 1000 0"]);
}
