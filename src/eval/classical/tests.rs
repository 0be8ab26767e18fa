use super::terms::Group;
use super::*;
use crate::chess::{Color, random_games};
use crate::eval::Evaluation;

fn evaluate(fen: &str) -> i32 {
    Evaluation::classical(Weights::built_in()).of(&fen.parse().unwrap())
}

/// The same position with the colours exchanged.
fn flipped(position: &Position) -> Position {
    let fen = position.to_string();
    let fields: Vec<_> = fen.split(' ').collect();
    let swap = |letter: char| {
        if letter.is_uppercase() { letter.to_ascii_lowercase() } else { letter.to_ascii_uppercase() }
    };
    let board = fields[0].rsplit('/').collect::<Vec<_>>().join("/");
    let [board, castling] = [&board, fields[2]].map(|field| field.chars().map(swap).collect::<String>());
    format!("{board} {} {castling} -", if position.turn() == White { 'b' } else { 'w' }).parse().unwrap()
}

/// How much of the term `name` the trace gives `side`.
fn traced(fen: &str, side: Color, name: &str) -> i32 {
    let term = terms::ALL.iter().find(|term| term.name == name).unwrap();
    let trace = Trace::of(&fen.parse().unwrap()).unwrap();
    trace
        .coefficients
        .iter()
        .filter(|one| one.side == side && term.indices.contains(&one.index))
        .map(|one| one.count)
        .sum()
}

#[test]
fn both_colours_are_evaluated_alike() {
    for evaluation in [Evaluation::classical(Weights::built_in()), Evaluation::default()] {
        random_games::for_each_position(100, |position, _| {
            assert_eq!(evaluation.of(position), evaluation.of(&flipped(position)), "{position}");
        });
    }
}

#[test]
fn the_trace_adds_up_to_the_cached_evaluation_and_uses_every_term() {
    let tuned = Weights::default();
    let weights = [&tuned; 2];
    let mut cache = PawnCache::default();
    let mut used = [false; terms::WEIGHT_COUNT];
    random_games::for_each_position(300, |position, _| {
        let Some(trace) = Trace::of(position) else { return };
        let mut sum = Sum { weights, total: PackedScore::ZERO };
        for Coefficient { side, index, count } in trace.coefficients {
            sum.add(side, index, count);
            used[index] = true;
        }
        let for_white = blend(position, weights, sum.total);
        assert_eq!(
            evaluate_cached(position, weights, &mut cache),
            for_white * position.turn().sign(),
            "{position}"
        );
    });
    for term in terms::ALL.iter().filter(|term| term.group != Group::Drawishness) {
        assert!(used[term.indices.clone()].contains(&true), "{} is never counted", term.name);
    }
}

#[test]
fn terms_count_what_their_names_say() {
    let pawns = "4k3/p7/8/4p1P1/2P5/2PP4/8/4K3 w - -";
    let pieces = "6k1/R4ppp/3p4/3N4/4P3/8/5PPP/2BB2K1 w - -";
    let cases = [
        (pawns, "DOUBLED", 1),
        (pawns, "ISOLATED", 1),
        (pawns, "SUPPORTED", 1),
        (pawns, "SIDE_BY_SIDE", 2),
        (pawns, "PASSER", 2),
        (pawns, "CANDIDATE", 1),
        ("4k3/8/8/4p3/2P5/3P4/8/4K3 w - -", "BACKWARD_ON_OPEN_FILE", 1),
        (pieces, "OUTPOST", 1),
        (pieces, "ROOK_ON_OPEN_FILE", 1),
        (pieces, "ROOK_ON_SEVENTH", 1),
        (pieces, "BISHOP_PAIR", 1),
        (pieces, "SAFE_CHECK", 2),
        ("4k3/pp6/2n5/8/8/8/PP6/R3K3 w - -", "EXCHANGE", 1),
    ];
    for (fen, name, count) in cases {
        assert_eq!(traced(fen, White, name), count, "{name} in {fen}");
    }
}

#[test]
fn material_that_cannot_win_is_a_draw() {
    for fen in [
        "8/8/4k3/8/8/2NN4/4K3/8 w - -",
        "8/8/4k3/4n3/8/2B5/4K3/8 w - -",
        "7k/8/8/7P/8/3B4/4K3/8 w - -",
        "k7/8/8/P7/P7/8/4K3/8 w - -",
        "8/4k3/8/4K3/4P3/8/8/8 w - -",
    ] {
        assert_eq!(evaluate(fen), 0, "{fen}");
    }
}

#[test]
fn similar_material_that_can_win_is_no_draw() {
    assert!(evaluate("7k/8/8/7P/8/4B3/4K3/8 w - -") > 200);
    assert!(evaluate("8/4k3/8/4K3/4P3/8/8/8 b - -") < -400);
}

#[test]
fn a_safe_promotion_is_progress() {
    for (fen, promotion) in [
        ("8/1PP5/2K5/8/8/7k/8/8 w - -", "c7c8q"),
        ("8/1PP5/2K5/7p/7k/8/8/8 w - -", "b7b8q"),
        ("8/1P6/2K3p1/6Pp/7P/4k3/8/8 w - -", "b7b8q"),
        ("8/1P6/2K5/7p/7k/8/8/8 w - -", "b7b8q"),
        ("8/1P6/2K5/8/7k/8/8/8 w - -", "b7b8q"),
    ] {
        let position: Position = fen.parse().unwrap();
        let promoted = position.after(position.parse_move(promotion).unwrap());
        assert!(-evaluate(&promoted.to_string()) > evaluate(fen), "{fen}");
    }
}

#[test]
fn drawish_material_counts_for_less() {
    assert!(evaluate("8/8/4k3/4b3/8/3R4/4K3/8 w - -") < 120);
    let (opposite, same) = ("6k1/4bpp1/8/8/8/3B3P/5PP1/6K1 w - -", "6k1/3b1pp1/8/8/8/3B3P/5PP1/6K1 w - -");
    assert!(evaluate(opposite) < evaluate(same));
}

#[test]
fn a_board_full_of_queens_is_no_mate_score() {
    assert_eq!(
        evaluate("QQQQQQrk/QQQQQQrr/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/QQQQQQQQ/KQQQQQQQ w - -"),
        MAX_EVAL
    );
}
