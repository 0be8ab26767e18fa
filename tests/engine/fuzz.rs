//! No input crashes or hangs the engine.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use rookery::{Control, Engine, Game, Limits, Position, Variant};

use crate::driver::{Gui, START, count};

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Two kings among any other pieces, with any claims about castling and en passant.
fn arbitrary_fen() -> impl Strategy<Value = String> {
    let square = select(b"111111111111111111PPppNnBbRRrrQq".to_vec());
    (
        prop::collection::vec(square, 64),
        0..16_usize,
        48..64_usize,
        "[wb] [KQkqA-Ha-h]{1,4} [a-h][36] (0|98|200)",
    )
        .prop_map(|(mut board, black, white, rest)| {
            (board[black], board[white]) = (b'k', b'K');
            for index in (0..8).chain(56..64) {
                if board[index].eq_ignore_ascii_case(&b'p') {
                    board[index] = b'1';
                }
            }
            let ranks: Vec<_> = board.chunks(8).map(String::from_utf8_lossy).collect();
            format!("{} {rest}", ranks.join("/"))
        })
}

/// Mostly the protocol's own words, in any order.
fn arbitrary_line() -> impl Strategy<Value = String> {
    let command = "go|go|position|setoption name|stop|ponderhit|isready|ucinewgame|d|eval";
    let word = "startpos|moves|fen|e2e4|0000|value|MultiPV|MainBookFile|depth|nodes|wtime|btime|winc|movestogo|mate|\
                movetime|ponder|infinite|searchmoves|-?[0-9]{1,2}|[0-9]{25}|[é♞\t-]{1,3}";
    prop::string::string_regex(&format!("({command})( ({word})){{0,6}}")).unwrap()
}

/// A command that a GUI might send at any moment.
#[derive(Clone, Debug)]
enum GuiCommand {
    Position(&'static str, &'static str),
    Other(String),
}

fn arbitrary_command() -> impl Strategy<Value = GuiCommand> {
    let positions = vec![
        (START, ""),
        (START, "e2e4"),
        (crate::driver::MATE_IN_ONE, ""),
        (crate::driver::MATE_IN_ONE, "a1a8"),
        ("7k/8/8/8/8/8/8/K6r w - - 0 1", ""),
        ("8/2p5/8/1P6/8/8/k7/4K3 b - - 0 1", "c7c5"),
    ];
    let go =
        "go (ponder )?(infinite|depth [1-6]|nodes [0-9]{1,4}|movetime [0-9]|mate [12]|wtime 99 btime 99)";
    let other = "stop|stop|ponderhit|isready|ucinewgame|setoption name (Clear Hash|(Threads|MultiPV|Hash) value [1-3]|\
                 (OwnBook|UCI_LimitStrength) value (true|false)|Personality value (Tal|Wren|Default))";
    prop_oneof![
        select(positions).prop_map(|(fen, moves)| GuiCommand::Position(fen, moves)),
        go.prop_map(GuiCommand::Other),
        other.prop_map(GuiCommand::Other),
    ]
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn any_board_is_refused_or_searched(fen in arbitrary_fen()) {
        if let Ok((position, _)) = Position::from_fen(&fen, Variant::Chess960) {
            let mut game = Game::new(position);
            let report = Engine::new().unwrap().search(&game, &Limits::nodes(3000), &Control::new(), drop);
            prop_assert_eq!(report.best_move().is_none(), game.position().legal_moves().is_empty());
            for &mv in report.lines[0].moves() {
                prop_assert!(game.play(mv).is_ok());
            }
        }
    }

    #[test]
    fn a_damaged_fen_is_refused_or_reads_back(place in 0..56_usize, junk in "[ 0-9a-hKk/é-]{0,3}") {
        let mut fen = START.to_owned();
        fen.replace_range(place..=place, &junk);
        if let Ok(position) = fen.parse::<Position>() {
            prop_assert_eq!(position.to_string().parse(), Ok(position));
        }
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    #[test]
    fn every_go_gets_one_bestmove(lines in prop::collection::vec(arbitrary_line(), 0..60)) {
        let said = Gui::start().send(lines.join("\n")).send("quit").exit();
        prop_assert_eq!(count(&said, "bestmove"), count(&lines, "go"));
        prop_assert_eq!(count(&said, "readyok"), count(&lines, "isready"));
    }

    /// The driver checks each answer against the position that its `go` was for.
    #[test]
    fn however_commands_interleave_every_answer_is_legal(
        commands in prop::collection::vec((arbitrary_command(), select(vec![0, 0, 0, 1, 5])), 0..40)
    ) {
        let (mut gui, mut position, mut asked) = (Gui::start(), (START, ""), Vec::new());
        for (command, pause) in commands {
            match command {
                GuiCommand::Position(fen, moves) => {
                    position = (fen, moves);
                    gui.position(fen, moves);
                }
                GuiCommand::Other(line) => {
                    asked.extend(line.starts_with("go").then_some(position));
                    gui.send(line);
                }
            }
            std::thread::sleep(std::time::Duration::from_millis(pause));
        }
        gui.send("stop");
        for (fen, moves) in asked {
            let answer = gui.expect_position(fen, moves).answer();
            prop_assert_eq!(answer.best_move == "(none)", gui.is_game_over());
        }
        prop_assert_eq!(count(&gui.close_input().exit(), "bestmove"), 0);
    }
}
