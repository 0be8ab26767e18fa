//! A program written against the released library, which uses all of its documented API.
//!
//! It guards the promise that such programs keep working, so edit it only for a change that
//! CHANGELOG.md gives an upgrade step for.
#![allow(clippy::unwrap_used)]

use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::time::Duration;

use rookery::{
    Bound, Clock, Color, Control, CurrentMove, Engine, Event, FenError, Game, HashFileError,
    ImpossiblePosition, Limits, Line, Move, MoveError, OptionError, OptionInfo, OptionKind, Piece, PieceKind,
    Position, Repair, Report, ResourceError, Score, Square, Statistics, Variant,
};

const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R5K1 w - - 3 40";

fn is_value<T: Clone + Debug + Eq + Send + Sync>() {}
fn is_copy<T: Copy + Debug + Eq + Send + Sync>() {}
fn is_key<T: Copy + Debug + Eq + Hash + Send + Sync>() {}
fn is_ordered<T: Ord>() {}
fn is_default<T: Clone + Debug + Default + Send + Sync>() {}
fn is_display<T: Display>() {}
fn is_error<T: Error + Send + Sync + 'static>() {}
fn is_send<T: Send>() {}

/// Compiles only while the types implement these traits.
const _: &[fn()] = &[
    is_value::<(Position, FenError, ImpossiblePosition, MoveError, Repair, Event, Report, Limits, Line)>,
    is_copy::<(Variant, OptionInfo, OptionKind, Statistics, Score, Bound, Clock, CurrentMove)>,
    is_key::<(Color, Move, Piece, PieceKind, Square)>,
    is_ordered::<(PieceKind, Square)>,
    is_default::<(Game, Position, Variant, Statistics, Clock, Control, Limits)>,
    is_display::<Color>,
    is_error::<FenError>,
    is_error::<ImpossiblePosition>,
    is_error::<MoveError>,
    is_error::<Repair>,
    is_error::<HashFileError>,
    is_error::<OptionError>,
    is_error::<ResourceError>,
    is_send::<Engine>,
];

/// Compiles only while these enums gain no variant, and `Piece` no field.
const _: fn(Color, Piece, Variant, Score, Bound) =
    |color, Piece { color: _, kind }, variant, score, bound| {
        use PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
        let (Color::White | Color::Black) = color;
        let (Pawn | Knight | Bishop | Rook | Queen | King) = kind;
        let (Variant::Standard | Variant::Chess960) = variant;
        let (Score::Centipawns(_) | Score::Mate(_)) = score;
        let (Bound::Upper | Bound::Lower | Bound::Exact) = bound;
    };

/// Compiles only while the variants that a test cannot easily provoke keep their fields.
const _: fn(OptionError, Event) = |error, event| {
    if let OptionError::Resource { name, cause } = error {
        let _: (&str, usize, Option<std::io::Error>) = match cause {
            ResourceError::TooLittleMemory { wanted, available } => (name, wanted - available, None),
            ResourceError::Allocation { megabytes, cause } => (name, megabytes, Some(cause)),
            ResourceError::Thread { number, cause } => (name, number, Some(cause)),
            _ => (name, 0, None),
        };
    }
    match event {
        Event::Progress { statistics, current: CurrentMove { depth, mv, number, .. }, .. } => {
            let _: (Statistics, u32, Move, usize) = (statistics, depth, mv, number);
        }
        Event::Notice(text) | Event::Warning(text) => drop::<String>(text),
        _ => {}
    }
};

fn square(name: &str) -> Square {
    Square::from_name(name).unwrap()
}

#[test]
fn positions_moves_and_games() {
    let e4 = square("e4");
    assert_eq!((e4.index(), e4.file(), e4.rank(), e4.to_string()), (28_usize, 4_u8, 3_u8, "e4".to_owned()));

    let position: Position = MATE_IN_ONE.parse().unwrap();
    assert_eq!(position.to_string(), MATE_IN_ONE);
    assert_eq!(
        (!position.turn(), position.halfmove_clock(), position.fullmove_number()),
        (Color::Black, 3_u16, 40_u16)
    );
    assert_eq!(position.piece_on(square("a1")), Some(Piece { color: Color::White, kind: PieceKind::Rook }));
    let moves: Vec<Move> = position.legal_moves();
    let mate = position.parse_move("a1a8").unwrap();
    assert!(moves.contains(&mate) && position.is_legal(mate));
    assert_eq!((mate.from(), mate.to(), mate.promotion()), (square("a1"), square("a8"), None::<PieceKind>));
    assert_eq!([mate.is_capture(), mate.is_castling(), mate.is_en_passant()], [false; 3]);
    assert_eq!(mate.to_uci(Variant::Standard), "a1a8");

    let mut game = Game::new(position);
    game.play(mate).unwrap();
    assert!(game.position().in_check() && game.position().is_checkmate());
    let error: MoveError = game.play_uci("g8h8").unwrap_err();
    assert!(error.to_string().contains("g8h8"));
}

#[test]
fn fen_errors_and_repairs() {
    let (_, repairs) = Position::from_fen("4k3/8/8/8/8/8/8/4K3 w K e6", Variant::Chess960).unwrap();
    assert_eq!(repairs, [Repair::CastlingRight('K'), Repair::EnPassant(square("e6"))]);
    for (fen, error) in [
        ("8 w", FenError::FieldCount(2)),
        ("8 w - -", FenError::RankCount(1)),
        ("8/8/8/8/8/8/8/7 w - -", FenError::RankLength(1)),
        ("8/8/8/8/8/8/8/7x w - -", FenError::UnknownPiece('x')),
        ("8/8/8/8/8/8/8/8 x - -", FenError::Field { field: "side to move", text: "x".into() }),
        ("8/8/8/8/8/8/8/8 w - -", FenError::Impossible(ImpossiblePosition::KingCount(Color::White, 0))),
        ("k7/8/8/8/8/8/8/K6P w - -", FenError::Impossible(ImpossiblePosition::PawnOnBackRank(square("h1")))),
        ("k6R/8/8/8/8/8/8/K7 w - -", FenError::Impossible(ImpossiblePosition::OpponentInCheck)),
        ("k6R/8/8/8/R7/8/8/K6B b - -", FenError::Impossible(ImpossiblePosition::TooManyCheckers)),
    ] {
        assert_eq!(fen.parse::<Position>(), Err(error));
    }
}

#[test]
fn options() {
    let mut engine = Engine::new().unwrap();
    let options: Vec<OptionInfo> = engine.options();
    let kind = |name: &str| options.iter().find(|option| option.name == name).unwrap().kind;
    assert_eq!(kind("MultiPV"), OptionKind::Spin { default: 1, min: 1, max: 256 });
    assert_eq!(kind("Ponder"), OptionKind::Check { default: false });
    assert_eq!(
        kind("Evaluation"),
        OptionKind::Combo { default: "Network", choices: &["Network", "Classical"] }
    );
    assert_eq!([kind("HashFile"), kind("Clear Hash")], [OptionKind::Text, OptionKind::Button]);

    assert_eq!(engine.set_option("UCI_Chess960", "true").unwrap(), Vec::<Event>::new());
    assert_eq!(engine.variant(), Variant::Chess960);

    let folder = tempfile::tempdir().unwrap();
    let missing = folder.path().join("missing/file").display().to_string();
    let mut set = |name: &str, value: &str| engine.set_option(name, value).err();
    assert!(matches!(set("Nonesuch", ""), Some(OptionError::Unknown(name)) if name == "Nonesuch"));
    assert!(matches!(
        set("MultiPV", "0"),
        Some(OptionError::Invalid { name: "MultiPV", value: _, expected: _ })
    ));
    assert!(matches!(set("Load Hash", ""), Some(OptionError::NoHashFile)));
    assert!(matches!(
        set("EvalFile", &missing),
        Some(OptionError::File { name: "EvalFile", path: _, cause: _ })
    ));
    assert!(matches!(set("Debug Log File", &missing), Some(OptionError::Log { path: _, cause: _ })));
    assert!(set("HashFile", &missing).is_none());
    assert!(matches!(set("Load Hash", ""), Some(OptionError::HashFile(HashFileError { .. }))));
}

#[test]
fn searches_under_every_kind_of_limit() {
    let (mut engine, game) = (Engine::new().unwrap(), Game::new(MATE_IN_ONE.parse().unwrap()));
    assert!(engine.evaluate(game.position()) > 0_i32);

    let mut clock = Clock::new(Duration::from_secs(2), Duration::from_millis(10));
    clock.moves_to_go = Some(10_u32);
    assert_eq!((clock.remaining.as_secs(), clock.increment.as_millis()), (2, 10));
    let mut mate = Limits::default();
    (mate.depth, mate.nodes, mate.move_time, mate.clock) =
        (Some(5_u32), None::<u64>, None::<Duration>, None::<Clock>);
    (mate.mate, mate.infinite, mate.ponder, mate.search_moves) =
        (Some(1_u32), false, true, game.position().legal_moves());

    let move_time = Limits::move_time(Duration::from_millis(20));
    for limits in [Limits::depth(5), Limits::nodes(5000), move_time, Limits::clock(clock), mate] {
        assert_eq!([engine.end_game(), engine.new_game()], [Vec::<Event>::new(), Vec::new()]);
        let (control, mut last) = (Control::new(), None);
        control.ponder_hit();
        let report: Report = engine.search(&game, &limits, &control, |event| {
            if let Event::Lines(report) = event {
                last = Some(report.lines);
            }
        });
        assert_eq!(last.as_ref(), Some(&report.lines));
        check_mate_in_one(&report);
    }

    let control = Control::default();
    control.clone().stop();
    assert!(control.is_stopped());
    assert!(engine.search(&game, &Limits::default(), &control, drop).best_move().is_some());
}

fn check_mate_in_one(report: &Report) {
    let line: &Line = &report.lines[0];
    assert_eq!((line.score(), line.bound()), (Score::Mate(1), Bound::Exact));
    assert_eq!((report.best_move(), report.ponder_move()), (Some(line.moves()[0]), None));
    assert_eq!(report.wdl(line), [1000_u32, 0, 0]);
    assert!(report.depth >= 1_u32 && line.seldepth() >= 1_u32);

    let Statistics { nodes, time, hashfull, tablebase_hits, .. } = report.statistics;
    assert!(nodes > 0_u64 && time > Duration::ZERO && hashfull <= 1000_u32 && tablebase_hits == 0_u64);
    assert!(report.statistics.nodes_per_second() > 0_u64);
}
