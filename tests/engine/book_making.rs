//! `rookery book`, and the built-in books.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::process::Command;

use assert_cmd::prelude::*;

use crate::driver::{Gui, START, assert_says, count};
use crate::folder::Folder;
use crate::test_data;

const GAMES: &str =
    "1. e4 e5 1-0\n1. e4 c5 1/2-1/2\n1. e4 e5 (1... e6 2. d4) 2. Nf3 *\n1. d4 d5 0-1\n1. c4 *\n";

fn built(flags: &str) -> Folder {
    let folder = Folder::new();
    folder.write("games.pgn", GAMES);
    folder.run(&format!("book build games.pgn --output a.bin{flags}"));
    folder
}

#[test]
fn a_win_weighs_two_a_draw_one_and_a_loss_nothing() {
    let folder = built(" --min-games 1");
    assert_eq!(folder.run("book show a.bin").0, "e4 80.0% 4 c4 20.0% 1");
    assert_eq!(folder.run("book show a.bin --moves 1.e4").0, "c5 50.0% 1 e5 50.0% 1");
    assert_eq!(folder.run("book show a.bin --moves d4").0, "d5 100.0% 2");
    assert!(
        folder.read("a.bin").ends_with(&[0; 4])
            && folder.read("a.bin").as_chunks::<16>().0.is_sorted_by_key(|entry| entry[..8].to_vec())
    );
}

#[test]
fn flags_choose_the_moves() {
    assert_eq!(
        built("").read("a.bin"),
        (0x463b_9618_1691_fc9c_u128 << 64 | 0x031C << 48 | 4 << 32).to_be_bytes()
    );
    assert_eq!(
        built(" --min-games 1 --max-ply 1").run("book show a.bin --moves e4").0,
        "The book has no move here."
    );
    assert_eq!(built(" --variations").run("book show a.bin --moves e4.e6").0, "d4 100.0% 1");
}

#[test]
fn special_moves_survive_and_large_weights_keep_their_proportions() {
    let folder = Folder::new();
    let fen = "4k3/P7/8/8/8/8/8/4K2R w K - 0 1";
    folder.write(
        "games.pgn",
        format!(
            "[FEN \"{fen}\"] 1. O-O *\n\n[FEN \"{fen}\"] 1. a8=N *\n\n{}{}",
            "1. e4 1-0\n".repeat(60_000),
            "1. d4 1-0\n".repeat(20_000)
        ),
    );
    folder.run("book build games.pgn --output a.bin --min-games 1");
    assert_eq!(folder.run("book show a.bin").0, "e4 75.0% 65535 d4 25.0% 21845");
    let shown = String::from_utf8(folder.command("book show a.bin --fen").arg(fen).unwrap().stdout).unwrap();
    assert!(shown.contains("O-O ") && shown.contains("a8=N "), "{shown}");
}

#[test]
fn a_broken_game_is_a_warning_and_no_other_file_is_overwritten() {
    let folder = Folder::new();
    folder.write("games.pgn", "1. d4 *\n1. e4 e5 2. Ke3 *\n1. d4 *");
    let (_, warnings) = folder.run("book build games.pgn --output a.bin --min-games 1");
    assert!(warnings.contains("games.pgn: game 2: move 2. \"Ke3\""), "{warnings}");
    assert_eq!(folder.run("book show a.bin").0, "d4 100.0% 2");
    folder.assert_fails("book build games.pgn --output games.pgn", "games.pgn is not overwritten");
    folder.assert_fails("book build gone.pgn --output a.bin", "gone.pgn");
    folder.write("notes.txt", "nothing to see");
    folder.assert_fails("book build notes.txt --output a.bin", "notes.txt: the file holds no games");
    assert_eq!(folder.read("a.bin").len(), 16);
}

#[test]
fn a_comment_that_is_never_closed_spoils_only_its_game() {
    let folder = Folder::new();
    folder.write("a.pgn", "[Event \"A\"]\n1. d4 { oh\n[dear]\n*\n\n[Event \"B\"]\n1. e4 {\n[%clk 1:00] } *\n\n[Event \"C\"]\n1. c4 *\n");
    let (_, warnings) = folder.run("book build a.pgn --min-games 1 --output a.bin");
    let shown = folder.run("book show a.bin").0;
    assert!(
        warnings.lines().count() == 1
            && shown.contains("e4")
            && shown.contains("c4")
            && !shown.contains("d4"),
        "{warnings}{shown}"
    );
}

#[test]
fn a_game_that_repeats_a_move_counts_once() {
    let folder = Folder::new();
    folder.write("a.pgn", "1. Nc3 Nc6 2. Nb1 Nb8 3. Nc3 Nc6 4. Nb1 Nb8 5. Nc3 1-0\n\n1. e4 *\n\n1. e4 *");
    folder.run("book build a.pgn --min-games 2 --output two.bin");
    assert_eq!(folder.run("book show two.bin").0, "e4 100.0% 2");
    folder.run("book build a.pgn --min-games 1 --output one.bin");
    assert_eq!(folder.run("book show one.bin").0, "Nc3 50.0% 2 e4 50.0% 2");
}

#[test]
fn a_book_that_is_cut_short_is_not_merged_but_a_stray_newline_does_no_harm() {
    let folder = built(" --min-games 1");
    folder.write("cut.bin", &folder.read("a.bin")[..40]);
    folder.assert_fails("book merge cut.bin --output b.bin", "in the middle of an entry");
    folder.write("stray.bin", [&folder.read("a.bin"), &b"\r\n"[..]].concat());
    folder.run("book merge stray.bin --output b.bin");
    assert!(folder.read("b.bin") == folder.read("a.bin"));
}

#[test]
fn growing_uses_the_options_and_its_checkpoint_keeps_to_them() {
    let (folder, grow) = (Folder::new(), "book grow --depth 4 --searches 12 --threads 2 --output");
    folder.run(&format!("{grow} a.bin"));
    folder.run(&format!("{grow} b.bin --option Evaluation=Classical"));
    assert!(folder.read("a.bin") != folder.read("b.bin"));
    folder.assert_fails(&format!("{grow} b.bin"), "made with other options");
}

#[test]
fn merging_adds_weights_or_prefers_the_first_book() {
    let folder = built("");
    folder.write("more.pgn", "1. e4 c6 *\n1. b3 *");
    folder.run("book build more.pgn --output b.bin --min-games 1");
    folder.run("book merge a.bin b.bin --output first.bin --prefer-first");
    assert_eq!(
        [folder.run("book show first.bin").0, folder.run("book show first.bin --moves e4").0],
        ["e4 100.0% 4", "c6 100.0% 1"]
    );
    folder.assert_fails("book merge b.bin a.bin --prefer-first --output a.bin", "not overwritten");
    folder.run("book merge a.bin b.bin --output a.bin");
    assert_eq!(folder.run("book show a.bin").0, "e4 83.3% 5 b3 16.7% 1");
}

#[test]
fn growing_adds_moves_drops_blunders_and_resumes_to_the_same_book() {
    let folder = Folder::new();
    folder.write("seed.pgn", "1. e4 e5 2. Nf3 *\n1. e4 e5 2. Ba6 *");
    folder.run("book build seed.pgn --output seed.bin --min-games 1");
    let grow = "book grow seed.bin --depth 6 --limit 150 --output";
    folder.run(&format!("{grow} whole.bin --searches 120 --threads 1"));
    let replies = folder.run("book show whole.bin --moves e4.e5").0;
    assert!(
        replies.starts_with("Nf3") && !replies.contains("Ba6") && folder.read("whole.bin").len() > 40 * 16,
        "{replies}"
    );

    folder.assert_fails(&format!("{grow} ./seed.bin"), "must not be the first book");
    folder.run(&format!("{grow} parts.bin --searches 1"));
    assert!(folder.run("book show parts.bin --moves e4.e5").0.contains("Ba6"));
    folder.run(&format!("{grow} parts.bin --searches 50"));
    folder.run(&format!("{grow} parts.bin --searches 120 --threads 3"));
    assert!(folder.read("parts.bin") == folder.read("whole.bin"));
    folder.assert_fails(
        &format!("{grow} parts.bin --checkpoint seed.pgn"),
        "seed.pgn: it is damaged, or not a checkpoint",
    );
}

#[test]
fn a_seed_book_from_another_position_grows_from_its_fen() {
    let (folder, fen) = (Folder::new(), "rnbqkbnr/pp2pppp/3p4/8/3NP3/8/PPP2PPP/RNBQKB1R b KQkq - 0 1");
    folder.write("seed.pgn", format!("[FEN \"{fen}\"] 1... Nf6 2. Nc3 *"));
    folder.run("book build seed.pgn --output seed.bin --min-games 1");
    let grow = "book grow seed.bin --depth 3 --searches 12 --limit 1000 --threads 1 --output";
    assert!(
        folder
            .run(&format!("{grow} start.bin"))
            .1
            .contains("2 of the seed book's positions were not reached")
    );
    folder.command(&format!("{grow} grown.bin --fen")).arg(fen).assert().success().stderr("");
    assert!(folder.read("grown.bin").len() > folder.read("seed.bin").len());
    assert_eq!(folder.run("book show grown.bin").0, "The book has no move here.");
}

/// Its answers are made up, so only the file can have put them into the book.
#[test]
fn a_growth_checkpoint_of_format_version_1_is_used() {
    let folder = Folder::new();
    folder.write("a.bin.checkpoint", include_str!("../fixtures/version-1.growth"));
    folder.run("book grow --depth 1 --searches 2 --output a.bin");
    assert_eq!(folder.run("book show a.bin").0, "h4 100.0% 1000");
}

#[test]
fn the_built_in_books_are_large_enough_small_enough_and_from_their_sources() {
    let books = concat!(env!("CARGO_MANIFEST_DIR"), "/books");
    let main = fs::read(format!("{books}/main.bin")).unwrap();
    assert!(main.as_chunks::<16>().0.iter().map(|entry| &entry[..8]).collect::<HashSet<_>>().len() >= 5000);
    assert!(
        fs::read_dir(books).unwrap().map(|file| file.unwrap().metadata().unwrap().len()).sum::<u64>()
            < 1_000_000
    );
    let folder = Folder::new();
    for name in ["sharp", "solid", "gambit", "flank"] {
        folder
            .command("book build --min-games 1 --output a.bin --force")
            .arg(format!("{books}/{name}.pgn"))
            .assert()
            .success()
            .stderr("");
        assert!(folder.read("a.bin") == fs::read(format!("{books}/{name}.bin")).unwrap(), "{name}");
    }
}

#[test]
fn own_book_plays_from_the_built_in_books() {
    let mut gui = Gui::start();
    assert_eq!(count(&gui.go("infinite\nstop").text, "info string"), 0);
    assert_says(&gui.set("OwnBook", true).position(START, "e2e4 c7c5").go("depth 9").text, &["Book move"]);
    assert_eq!(count(&gui.set("MainBookFile", "none").go("depth 3").text, "info string"), 0);
    assert_eq!(
        gui.set("Personality", "Morphy")
            .position(START, "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5")
            .go("depth 9")
            .best_move,
        "b2b4"
    );
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA, Debian's polyglot and PyPI's chess"]
fn a_book_is_the_same_as_polyglots_and_python_chess_reads_it() {
    let folder = Folder::new();
    let openings = fs::read_to_string(test_data("pgn/openings-8-moves.pgn")).unwrap();
    let results = ["1-0", "0-1", "1/2-1/2", "*"].into_iter().cycle();
    let games = openings
        .split("[Event")
        .skip(1)
        .zip(results)
        .map(|(game, result)| format!("[Event{}", game.replace("1/2-1/2", result)));
    folder.write("games.pgn", games.collect::<String>());
    for (games, plies) in [(1, 1024), (3, 9)] {
        folder.run(&format!(
            "book build games.pgn --output ours.bin --force --min-games {games} --max-ply {plies}"
        ));
        let arguments =
            format!("make-book -pgn games.pgn -bin theirs.bin -min-game {games} -max-ply {plies}");
        Command::new("/usr/games/polyglot").args(arguments.split(' ')).current_dir(folder.path("")).unwrap();
        let entries = |name| {
            BTreeSet::from_iter(
                folder.read(name).as_chunks::<16>().0.iter().copied().filter(|entry| entry[..8] != [0; 8]),
            )
        };
        assert!(entries("ours.bin").len() > 500 && entries("ours.bin") == entries("theirs.bin"));
    }
    let script = "import chess.polyglot as p, chess; e = p.open_reader('ours.bin').find(chess.Board()); print(chess.Board().san(e.move), e.weight)";
    let read = Command::new("python3").args(["-c", script]).current_dir(folder.path("")).unwrap().stdout;
    let shown = folder.run("book show ours.bin").0;
    assert_eq!(
        String::from_utf8(read).unwrap().split_whitespace().collect::<Vec<_>>(),
        shown.split(' ').step_by(2).take(2).collect::<Vec<_>>()
    );
}

#[test]
fn a_repertoire_keeps_its_lost_main_line_and_drops_its_marked_mistakes() {
    let folder = Folder::new();
    folder.write(
        "a.pgn",
        "1. e4 c5 (1... f6?) (1... g5 {weak} $4 2. d4) (1... b5 ?? $18) (1... a6?!) (1... d5!?) 1-0",
    );
    folder.run("book build a.pgn --variations --output a.bin");
    let shown = folder.run("book show a.bin --moves e4").0;
    assert_eq!(BTreeSet::from_iter(shown.split(' ').step_by(3)), ["a6", "c5", "d5"].into());
    assert_eq!(folder.run("book show a.bin --moves e4.g5").0, "d4 100.0% 1");
    folder.assert_fails("book build a.pgn --output no/a.bin", "its folder does not exist");
}
