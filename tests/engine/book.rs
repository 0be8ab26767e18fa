//! Playing from Polyglot books.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use rookery::internal::notation::epd::Entry;
use shakmaty::zobrist::Zobrist64;
use shakmaty::{EnPassantMode, Position, Square};
use tempfile::TempDir;

use crate::driver::{Gui, START, assert_says, count};
use crate::test_data;

/// Moves that no search would choose.
const ODD_OPENINGS: [(&str, &str, u16); 5] = [
    (START, "h2h4", 25_000),
    (START, "g2g4", 50_000),
    (START, "a2a4", 5000),
    (START, "f2f3", 0),
    (START, "e2e5", 60_000),
];

/// Writes a book with a text header, an end marker and a trailing newline, as real ones have.
fn write_book(folder: &TempDir, name: &str, entries: &[(&str, &str, u16)]) -> PathBuf {
    let encode = |&(fen, mv, weight): &(&str, &str, u16)| {
        let Zobrist64(key) = fen.parse::<Entry>().unwrap().position.zobrist_hash(EnPassantMode::PseudoLegal);
        let square = |name: &str| u128::from(name.parse::<Square>().unwrap());
        let promotion =
            ["", "n", "b", "r", "q"].iter().position(|&letter| letter == &mv[4..]).unwrap() as u128;
        u128::from(key) << 64
            | (promotion << 12 | square(&mv[..2]) << 6 | square(&mv[2..4])) << 48
            | u128::from(weight) << 32
    };
    let header = u128::from(u64::from_be_bytes(*b"@PG@\n1.0"));
    let mut records: Vec<_> = entries.iter().map(encode).chain([header, u128::MAX << 64]).collect();
    records.sort();
    let path = folder.path().join(name);
    fs::write(&path, records.into_iter().flat_map(u128::to_be_bytes).chain(*b"\n").collect::<Vec<_>>())
        .unwrap();
    path
}

fn with_book(entries: &[(&str, &str, u16)]) -> (Gui, TempDir) {
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    gui.set("OwnBook", true)
        .set("Seed", 1)
        .set("MainBookFile", write_book(&folder, "my  book.bin", entries).display());
    (gui, folder)
}

/// The move, if it came from a book.
fn book_move(gui: &mut Gui, limits: &str) -> Option<String> {
    let answer = gui.go(limits);
    (count(&answer.text, "info string Book move") == 1).then_some(answer.best_move)
}

fn count_book_moves(gui: &mut Gui, draws: usize) -> BTreeMap<String, usize> {
    let mut counts = BTreeMap::new();
    (0..draws).for_each(|_| *counts.entry(book_move(gui, "depth 1").unwrap()).or_default() += 1);
    counts
}

#[test]
fn moves_are_filtered_and_then_drawn_by_weight() {
    let (mut gui, _folder) = with_book(&ODD_OPENINGS);
    let drawn = count_book_moves(&mut gui, 300);
    assert!(drawn.len() == 2 && (170..230).contains(&drawn["g2g4"]), "{drawn:?}");
    for (filter, moves) in [(0, "a2a4 g2g4 h2h4"), (10, "a2a4 g2g4 h2h4"), (11, "g2g4 h2h4"), (100, "g2g4")] {
        assert_eq!(
            Vec::from_iter(count_book_moves(gui.set("BookFilter", filter), 150).into_keys()).join(" "),
            moves
        );
    }
}

#[test]
fn a_seed_repeats_the_choices() {
    let choices = |seed| {
        let (mut gui, _folder) = with_book(&ODD_OPENINGS);
        [0; 48].map(|_| gui.set("Seed", seed).go("depth 1").best_move)
    };
    assert_eq!(choices(7), choices(7));
    assert_ne!(choices(7), choices(8));
    assert_ne!(choices(0), choices(0));
}

#[test]
fn the_guide_book_is_asked_first() {
    let after_e4 = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
    let (mut gui, folder) = with_book(&[(START, "g2g4", 1), (after_e4, "h7h5", 1)]);
    gui.set("GuideBookFile", write_book(&folder, "guide.bin", &[(START, "b1a3", 1)]).display());
    assert_eq!(gui.go("wtime 100000 btime 100000").best_move, "b1a3");
    assert_eq!(gui.position(START, "e2e4").go("depth 30").best_move, "h7h5");
    assert_eq!(gui.set("GuideBookFile", "<empty>").position(START, "").go("depth 30").best_move, "g2g4");
}

#[test]
fn special_moves_are_decoded() {
    let (castling, rook, promotion) =
        ("4k3/8/8/8/8/8/8/4K2R w K - 0 1", "k7/8/8/8/8/8/8/2K1R3 w - - 0 1", "8/P6k/8/8/8/8/8/K7 w - - 0 1");
    let (mut gui, _folder) = with_book(&[(castling, "e1h1", 1), (rook, "e1h1", 1), (promotion, "a7a8n", 1)]);
    for (fen, mv) in [(castling, "e1g1"), (rook, "e1h1"), (promotion, "a7a8n")] {
        assert_eq!(book_move(gui.position(fen, ""), "depth 9").unwrap(), mv);
    }
}

#[test]
fn the_book_is_left_when_it_should_be() {
    let (mut gui, _folder) = with_book(&[(START, "g1h3", 1)]);
    assert_eq!(book_move(&mut gui, "depth 1 searchmoves e2e4 d2d4"), None);
    assert_eq!(book_move(gui.position(START, "g1h3 g8f6 h3g1 f6g8"), "depth 1"), None);
    gui.position(START, "g1f3 g8f6 f3g1 f6g8");
    assert_eq!(book_move(gui.set("BookDepth", 2), "depth 1"), None);
    assert_eq!(book_move(gui.set("BookDepth", 3), "depth 1").unwrap(), "g1h3");
    assert_eq!(book_move(&mut gui, "ponder depth 1\nponderhit"), None);
    assert_eq!(book_move(gui.set("OwnBook", false), "depth 1"), None);
}

#[test]
fn analysis_searches_and_lists_the_book() {
    let (mut gui, _folder) = with_book(&ODD_OPENINGS);
    for answer in [
        gui.go("infinite\nstop"),
        gui.set("MultiPV", 2).go("depth 6"),
        gui.set("MultiPV", 1).set("UCI_AnalyseMode", true).go("depth 6"),
    ] {
        assert_says(&answer.text, &["info string Main book: g2g4 62%, h2h4 31%, a2a4 6%"]);
        assert_eq!(count(&answer.text, "info string Book move"), 0);
    }
}

#[test]
fn a_missing_or_damaged_book_is_a_warning() {
    let (mut gui, folder) = with_book(&[]);
    fs::write(folder.path().join("short.bin"), "1. e4").unwrap();
    fs::write(folder.path().join("text.bin"), include_str!("book.rs")).unwrap();
    for name in ["missing.bin", "short.bin", "text.bin", ""] {
        let path = folder.path().join(name).display().to_string();
        assert_says(
            &gui.ask(format!("setoption name MainBookFile value {path}")),
            &["info string WARNING", &path],
        );
        let answer = gui.go("depth 7");
        assert_eq!((answer.number("depth"), count(&answer.text, "info string")), (7, 0));
    }
}

#[test]
fn a_book_may_change_between_moves() {
    let (mut gui, folder) = with_book(&ODD_OPENINGS);
    assert!(book_move(&mut gui, "depth 1").is_some());
    let path = folder.path().join("my  book.bin");
    fs::write(&path, "").unwrap();
    assert_eq!(count(&gui.go("depth 1").text, "info string"), 0);
    fs::remove_file(path).unwrap();
    assert_says(&gui.go("depth 1").text, &["WARNING", "book.bin"]);
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn public_books_are_read() {
    let mut gui = Gui::start();
    gui.set("OwnBook", true).set("GuideBookFile", test_data("polyglot/empty.bin").display());
    gui.set("MainBookFile", test_data("polyglot/lasker-trap.bin").display());
    gui.position(START, "d2d4 d7d5 c2c4 e7e5 d4e5 d5d4 e2e3 f8b4 c1d2 d4e3 d2b4 e3f2 e1e2");
    assert_eq!(book_move(&mut gui, "depth 9").unwrap(), "f2g1n");
}

#[test]
#[ignore = "needs Debian's gnuchess-book"]
fn debians_book_is_read() {
    let mut gui = Gui::start();
    gui.set("OwnBook", true).set("Seed", 1).set("MainBookFile", "/usr/share/games/gnuchess/book.bin");
    assert_eq!(Vec::from_iter(count_book_moves(&mut gui, 200).into_keys()), ["c2c4", "d2d4", "e2e4", "g1f3"]);
    assert_eq!(
        Vec::from_iter(count_book_moves(gui.set("BookFilter", 50), 100).into_keys()),
        ["d2d4", "e2e4"]
    );
}
