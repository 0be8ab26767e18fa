//! Each style option moves the evaluation or the search in its direction, and for its side.

use rookery::Score;
use rookery::internal::personality::StyleOption;
use rookery::{Engine, Position};

use crate::driver::{Gui, START};
use crate::resume::lines;

/// A middlegame in which White has the feature, and an ending if the weight is for that.
const CASES: &[(&str, i32, &str)] = &[
    ("PawnValue", 150, "rnbqkbnr/ppppppp1/8/8/8/8/PPPPPPPP/RNBQKBNR"),
    ("KnightValue", 400, "r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
    ("BishopValue", 400, "rn1qkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
    ("RookValue", 600, "1nbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
    ("QueenValue", 1100, "rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
    ("BishopPair", 100, "rnnqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
    ("KnightPair", 50, "rbbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
    ("ExchangeImbalance", 100, "nnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
    ("KnightLikesClosed", 20, "rbbqkbbr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
    ("RookLikesOpen", 20, "nnbqkbnn/6pp/8/8/8/8/6PP/RNBQKBNR"),
    ("Material", 150, "r1bqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR"),
    ("KingTropism", 200, ATTACK),
    ("Forwardness", 100, ATTACK),
    ("PiecePlacement", 300, "rnbqkb1r/pppppppp/7n/3N4/3PP3/8/PPP2PPP/R1BQKBNR"),
    ("PiecePressure", 300, "rnbqkb1r/ppp1pppp/5n2/3pP3/8/8/PPPP1PPP/RNBQKBNR"),
    ("PassedPawns", 200, "5rk1/5ppp/P7/8/8/8/5PPP/R5K1"),
    ("PawnStructure", 300, "r3k2r/p1p2p1p/p1p2p2/8/3PP3/2P2P2/1P4P1/R3K2R"),
    ("Outposts", 300, "r1bqkb1r/pp3ppp/2np4/3Np3/4P3/8/PPP2PPP/R1BQKB1R"),
    ("Lines", 300, "r1bq1rk1/ppp2ppp/2n2n2/8/8/2N2N2/PPP2PPP/2BRRQK1"),
    ("PawnShield", 400, "rnbq1rk1/ppppp3/8/8/8/8/PP3PPP/RNBQ1RK1"),
    ("PawnStorm", 400, "rnbq1rk1/ppppp2p/5PP1/8/8/8/PPPPP2P/RNBQ1RK1"),
    ("DoubledPawnMg", -60, "rnbqkbnr/pp1ppppp/3p4/8/8/8/PPPPPPPP/RNBQKBNR"),
    ("DoubledPawnEg", -80, "4k3/pp1ppppp/3p4/8/8/8/PPPPPPPP/4K3"),
    ("IsolatedPawnMg", -60, "rnbqkbnr/p1pppppp/8/8/8/8/PPPPPPP1/RNBQKBNR"),
    ("IsolatedPawnEg", -80, "4k3/p1pppppp/8/8/8/8/PPPPPPP1/4K3"),
    ("IsolatedOnOpenMg", -60, "rnbqkbnr/p1pppppp/8/8/8/8/1PPPPPPP/RNBQKBNR"),
    ("BackwardPawnMg", -60, "rnbqkbnr/pp3ppp/3p4/4p3/4P3/5P2/PPP3PP/RNBQKBNR"),
    ("BackwardPawnEg", -80, "4k3/pp3ppp/3p4/4p3/4P3/5P2/PPP3PP/4K3"),
    ("BackwardOnOpenMg", -60, "rnbqkbnr/pp3ppp/3p4/4p3/4P3/5P2/PPP3PP/RNBQKBNR"),
    ("PstStyle", 0, "rnbqkbnr/pppppppp/8/P6P/8/8/1PPPPPP1/RNBQKBNR"),
    ("PstStyle", 1, "rnbqkbnr/pppppppp/8/8/3NN3/8/PPPPPPPP/R1BQKB1R"),
    ("MobilityStyle", 0, "r3k3/1p6/8/8/8/8/PP6/RK6"),
];
const ATTACK: &str = "rnbq1rk1/ppp2ppp/8/6NQ/8/3B4/PPP2PPP/R1B2RK1";
const FREE_PIECES: &str = "rnbqkbnr/pppppppp/8/8/2BPPB2/2NQ1N2/PPP2PPP/3RR1K1";

/// How much White's evaluation rises with an option, when the engine plays White and when it plays Black.
fn gain(option: &str, value: i32, board: &str) -> [i32; 2] {
    gain_of(|| Engine::new().unwrap(), option, value, board)
}

fn gain_of(new_engine: fn() -> Engine, option: &str, value: i32, board: &str) -> [i32; 2] {
    let (mut neutral, mut styled) = (new_engine(), new_engine());
    if option == "EvalBlur" {
        neutral.set_option("Evaluation", "Classical").unwrap();
    }
    styled.set_option(option, &value.to_string()).unwrap();
    [("w", 1), ("b", -1)].map(|(turn, sign)| {
        let position: Position = format!("{board} {turn} - -").parse().unwrap();
        sign * (styled.evaluate(&position) - neutral.evaluate(&position))
    })
}

#[test]
fn a_term_for_both_sides_favours_whoever_has_more_of_it() {
    for &(option, value, board) in CASES {
        let gains = gain(option, value, board);
        assert!(gains.iter().all(|&gain| gain >= 10), "{option}: {gains:?}");
    }
    for (option, ending) in [("DoubledPawnMg", 22), ("IsolatedPawnMg", 24), ("BackwardPawnMg", 27)] {
        assert_eq!(gain(option, -100, CASES[ending].2), [0, 0], "{option}");
    }
}

#[test]
fn own_and_opp_options_count_one_sides_pieces() {
    for (own, opponent, board) in
        [("OwnAttack", "OppAttack", ATTACK), ("OwnMobility", "OppMobility", FREE_PIECES)]
    {
        let gain = |option| gain_of(crate::engine_with_fixed_network, option, 300, board);
        let ([white_as_own, black_as_own], [black_as_opponent, white_as_opponent]) =
            (gain(own), gain(opponent));
        assert!(white_as_own > 20 && white_as_opponent > 20, "{own}: {white_as_own}, {white_as_opponent}");
        assert!(white_as_own != black_as_own && black_as_opponent != white_as_opponent, "{own}");
        // Whose turn it is changes the network's value, and so how much the style fades.
        let are_alike = |first: i32, second: i32| (first - second).abs() < 10 + first.abs() / 4;
        assert!(
            are_alike(white_as_own, white_as_opponent) && are_alike(black_as_own, black_as_opponent),
            "{own}"
        );
    }
}

#[test]
fn keep_options_count_the_own_pieces_in_the_middlegame() {
    let start = START.split(' ').next().unwrap();
    for option in ["KeepPawn", "KeepKnight", "KeepBishop", "KeepRook", "KeepQueen"] {
        let [as_white, as_black] = gain(option, 50, start);
        assert!(as_white >= 45 && as_black == -as_white, "{option}: {as_white}, {as_black}");
    }
    assert_eq!(gain("KeepPawn", 50, "4k3/pppp4/8/8/8/8/PPPP4/4K3"), [0, 0]);
}

#[test]
fn blur_is_fixed_for_a_position_and_within_half_its_width() {
    let noise = || CASES.iter().flat_map(|(_, _, board)| gain("EvalBlur", 200, board)).collect::<Vec<_>>();
    let (least, most) = (noise().into_iter().min().unwrap(), noise().into_iter().max().unwrap());
    assert!((-101..-70).contains(&least) && (70..=101).contains(&most), "{least} to {most}");
    assert_eq!(noise(), noise());
}

#[test]
fn contempt_is_the_own_sides_dislike_of_a_draw() {
    let mut gui = Gui::start();
    for contempt in [50, -50, 0] {
        for turn in ["w", "b"] {
            let score = gui
                .set("Contempt", contempt)
                .position(&format!("8/8/4k3/8/8/4K3/8/8 {turn} - - 0 1"), "")
                .go("depth 4")
                .score();
            assert_eq!(score, Score::Centipawns(-contempt));
        }
    }
}

#[test]
fn selectivity_decides_the_nodes_for_a_depth() {
    let nodes = |selectivity| {
        let mut gui = Gui::start();
        gui.set("Selectivity", selectivity);
        ["", "e2e4 c7c5", "d2d4 d7d5", "c2c4 e7e5"]
            .iter()
            .map(|moves| gui.position(START, moves).go("depth 8").number("nodes"))
            .sum::<u64>()
    };
    let [none, half, most] = [0, 90, 200].map(nodes);
    assert!(none > half && half > most, "{none}, {half}, {most}");
}

#[test]
fn slow_mover_scales_the_time_for_a_move() {
    // The least of the soft limit at 500% is above the hard limit at 10%, however fast the machine is.
    let time = Gui::start().set("SlowMover", 500).go("wtime 4000 btime 4000").number("time");
    assert!(time >= 250, "{time}");
}

#[test]
fn a_speed_limit_holds_but_gives_way_to_stop_and_the_clock() {
    let mut gui = Gui::start();
    assert!(gui.set("Threads", 2).set("NpsLimit", 1000).go("nodes 300").number("time") >= 290);
    // At this speed the first iteration alone would take longer than the driver waits.
    gui.set("NpsLimit", 1)
        .position("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", "");
    for limits in ["infinite\nstop", "wtime 300 btime 300", "movetime 20"] {
        assert_ne!(gui.go(limits).best_move, "(none)");
    }
}

#[test]
fn the_order_of_options_makes_no_difference() {
    let mut settings: Vec<_> = StyleOption::ALL
        .iter()
        .filter(|option| option.name() != "NpsLimit")
        .map(|option| (option.name(), (option.neutral() - 1).max(*option.range().start()).to_string()))
        .collect();
    settings.extend([("Personality", "Tal".into()), ("OwnAttack", "140".into())]);
    settings.remove(settings.iter().position(|(name, _)| *name == "OwnAttack").unwrap());
    let result = |settings: &[(&str, String)]| {
        let mut gui = Gui::start();
        settings.iter().for_each(|(name, value)| _ = gui.set(name, value));
        lines(&gui.go("depth 8"))
    };
    let forwards = result(&settings);
    settings.reverse();
    assert_eq!(result(&settings), forwards);
    assert_ne!(result(&[]), forwards);
}

#[test]
fn no_score_passes_to_another_style_or_to_the_other_side() {
    let is_near = |gui: &mut Gui, moves, lead: i32| {
        (gui.position(START, moves).go("depth 8").score().centipawns() - lead).abs() < 150
    };
    let mut gui = Gui::start();
    gui.set("KeepPawn", 100).go("depth 12");
    assert!(is_near(&mut gui, "g1f3", 850));
    assert!(is_near(gui.set("KeepPawn", 0), "", 0));
}

#[test]
fn the_most_extreme_styles_still_search() {
    for end in [0, 1] {
        let mut gui = Gui::start();
        for option in StyleOption::ALL.iter().filter(|option| option.name() != "NpsLimit") {
            gui.set(option.name(), [option.range().start(), option.range().end()][end]);
        }
        assert!(matches!(
            gui.position(&format!("{ATTACK} b - - 0 1"), "").go("nodes 3000").score(),
            Score::Centipawns(-19_000..=19_000)
        ));
    }
}

#[test]
fn no_personality_prefers_a_smaller_material_lead() {
    let (mut engine, armies) = (Engine::new().unwrap(), ["r1bqkbnr", "rnb1kbnr", "1nb1kbn1", "4k3"]);
    for name in rookery::internal::personality::built_in::NAMES.iter().filter(|name| **name != "Cuckoo") {
        engine.set_option("Personality", name).unwrap();
        let values = armies.map(|army| {
            engine.evaluate(&format!("{army}/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w - -").parse().unwrap())
        });
        assert!(values[0] > 0 && values.is_sorted(), "{name}: {values:?}");
    }
}
