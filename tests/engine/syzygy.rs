//! Endgame tablebases.

use std::fs;

use rookery::Score;
use tempfile::TempDir;

use crate::driver::{Answer, Gui, assert_says};
use crate::test_data;

fn with_tables() -> Gui {
    let mut gui = Gui::start();
    assert_says(
        &gui.ask(format!("setoption name SyzygyPath value {}", test_data("syzygy").display())),
        &["up to 4 men"],
    );
    gui
}

/// 1 for a proven win, -1 for a proven loss and 0 for exactly a draw.
fn outcomes(answer: &Answer) -> Vec<Option<i32>> {
    let outcome = |score: i32| (score == 0 || score.abs() > 19_000).then_some(score.signum());
    answer.last_block().iter().map(|line| outcome(line.score.unwrap().centipawns())).collect()
}

#[test]
fn a_missing_or_empty_folder_is_a_warning() {
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    let said = gui.ask(format!("setoption name SyzygyPath value {0};{0}/missing", folder.path().display()));
    assert_says(&said, &["WARNING", "has no Syzygy tables"]);
    assert_says(&said, &["WARNING", "missing"]);
    assert_eq!(gui.go("depth 3").number("tbhits"), 0);
}

#[test]
fn wdl_tables_without_any_dtz_table_get_a_notice() {
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    // Until a table is probed, only its name and size count.
    let mut notices_after_adding = |name: &str| {
        fs::write(folder.path().join(name), [7; 64 * 3 + 16]).unwrap();
        let said = gui.ask(format!("setoption name SyzygyPath value {}", folder.path().display()));
        said.iter().filter(|line| line.contains("No DTZ tables")).count()
    };
    assert_eq!([notices_after_adding("KRvK.rtbw"), notices_after_adding("KRvK.rtbz")], [1, 0]);
}

#[test]
fn a_damaged_table_is_a_warning_once() {
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    fs::write(folder.path().join("KQvK.rtbw"), [7; 100]).unwrap();
    fs::write(folder.path().join("KRvK.rtbw"), [7; 64 * 3 + 16]).unwrap();
    assert_says(
        &gui.ask(format!("setoption name SyzygyPath value {}", folder.path().display())),
        &["WARNING", "KQvK"],
    );
    let answer = gui.position("8/8/8/4k3/8/8/8/R3K3 w - - 0 1", "").go("depth 5");
    assert_eq!(
        answer.text.iter().filter(|line| line.contains("WARNING") && line.contains("KRvK")).count(),
        1
    );
    assert!(answer.score().centipawns() > 500);
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn results_are_the_expected_ones() {
    let mut gui = with_tables();
    for line in fs::read_to_string(test_data("syzygy/expected.epd")).unwrap().lines() {
        let fen = line.split(' ').take(4).collect::<Vec<_>>().join(" ");
        let expected: i32 = line.split_once("; wdl ").unwrap().1.split(';').next().unwrap().parse().unwrap();
        let answer = gui.position(&fen, "").go("depth 3");
        assert!(answer.blocks.is_empty() || outcomes(&answer) == [Some(expected / 2)], "{line}: {answer:#?}");
    }
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn multipv_lists_the_wins_and_then_the_draws() {
    let answer =
        with_tables().set("MultiPV", 15).position("8/8/8/8/8/1k6/8/R3K3 w - - 0 1", "").go("depth 6");
    assert_eq!(outcomes(&answer), [[Some(1); 12].as_slice(), &[Some(0); 3]].concat());
    assert!(answer.number("tbhits") >= 15);
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn nothing_is_probed_while_castling_is_possible() {
    let answer = with_tables().position("3k4/8/8/8/8/8/1r6/R3K3 w Q - 0 1", "").go("depth 8");
    assert_eq!((answer.best_move.as_str(), outcomes(&answer)), ("e1c1", vec![Some(1)]));
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn the_search_probes_within_the_limit() {
    let mut gui = with_tables();
    let answer = gui.position("8/8/2n5/4k3/8/8/8/2Q1K1n1 w - - 0 1", "").go("depth 8");
    assert!(outcomes(&answer) == [Some(1)] && answer.number("tbhits") > 0, "{answer:#?}");
    assert_eq!(gui.set("SyzygyProbeLimit", 0).go("depth 8").number("tbhits"), 0);
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn a_win_that_the_clock_spoils_is_a_draw_unless_the_rule_is_off() {
    let mut gui = with_tables();
    gui.position("8/8/8/4k3/8/8/8/R3K3 w - - 90 1", "");
    assert_eq!(outcomes(&gui.go("depth 8")), [Some(0)]);
    assert_eq!(outcomes(&gui.set("Syzygy50MoveRule", false).go("depth 8")), [Some(1)]);
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn even_the_shallowest_search_converts_a_win() {
    for fen in [
        "8/8/8/4k3/8/8/8/R3K3 w - - 0 1",
        "8/8/8/4k3/8/8/8/1NB1K3 w - - 0 1",
        "8/8/2r5/3k4/8/8/8/Q3K3 w - - 0 1",
    ] {
        let (mut gui, mut moves, mut score) = (with_tables(), String::new(), Score::Centipawns(0));
        while !gui.position(fen, &moves).is_game_over() {
            let answer = gui.go("depth 2");
            (moves, score) = (format!("{moves} {}", answer.best_move), answer.score());
        }
        assert_eq!(score, Score::Mate(1), "{fen} {moves}");
    }
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn a_draw_by_the_tables_has_no_winning_chances() {
    let mut gui = with_tables();
    gui.set("UCI_ShowWDL", true).position("8/8/8/3rk3/8/8/8/KR6 b - - 0 1", "");
    assert!(gui.go("depth 3").last_block()[0].text.contains("cp 0 wdl 0 1000 0"));
}

/// A folder with links to the tables whose names pass the filter.
#[cfg(unix)]
fn some_tables(keep: impl Fn(&str) -> bool) -> TempDir {
    let folder = TempDir::new().unwrap();
    for table in fs::read_dir(test_data("syzygy")).unwrap().map(Result::unwrap) {
        if keep(table.file_name().to_str().unwrap()) {
            std::os::unix::fs::symlink(table.path(), folder.path().join(table.file_name())).unwrap();
        }
    }
    folder
}

#[test]
#[cfg(unix)]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn without_dtz_the_root_is_ranked_by_wdl() {
    for folder in [some_tables(|name| name.ends_with(".rtbw")), some_tables(|name| name != "KRvKN.rtbz")] {
        let mut gui = Gui::start();
        gui.ask(format!("setoption name SyzygyPath value {}", folder.path().display()));
        let answer = gui.set("MultiPV", 2).position("3R4/5n2/8/8/8/8/2K5/6k1 w - - 0 1", "").go("depth 6");
        assert_eq!((answer.best_move.as_str(), outcomes(&answer)), ("d8f8", vec![Some(1), Some(0)]));
    }
}

/// Bishop and knight cannot mate in the ten plies that are left, which WDL does not know.
#[test]
#[cfg(unix)]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn without_dtz_no_win_that_the_clock_may_spoil_is_shown_or_goes_into_a_tree() {
    let (folder, fen) = (some_tables(|name| name.ends_with(".rtbw")), "8/8/8/4k3/8/8/8/KBN5 w - - 90 1");
    let (tree, tables) = (folder.path().join("tree"), format!("SyzygyPath={}", folder.path().display()));
    let mut gui = Gui::start();
    gui.ask(format!("setoption name SyzygyPath value {}", folder.path().display()));
    assert_eq!(outcomes(&gui.set("TreeFile", tree.display()).position(fen, "").go("depth 6")), [Some(0)]);

    let mut grow = crate::cli::rookery(&["tree", "grow", "--fen", fen, "--option", &tables]);
    let output = grow.arg(tree).args("--nodes 30000 --threads 1 --hash 2 --format json".split(' ')).output();
    let shown: serde_json::Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    assert!(shown["moves"][0]["score"]["cp"].as_i64().unwrap() < 19_000, "{shown}");
}

/// Without DTZ only the search can convert a win, so it has to go on probing.
#[test]
#[cfg(unix)]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn without_dtz_the_search_still_probes_a_won_root() {
    let hits = |folder: TempDir| {
        let mut gui = Gui::start();
        gui.ask(format!("setoption name SyzygyPath value {}", folder.path().display()));
        gui.position("8/8/2r5/3k4/8/8/8/Q3K3 w - - 0 1", "").go("depth 8").number("tbhits")
    };
    let root_moves =
        "8/8/2r5/3k4/8/8/8/Q3K3 w - - 0 1".parse::<rookery::Position>().unwrap().legal_moves().len() as u64;
    assert_eq!(hits(some_tables(|_| true)), root_moves);
    assert!(hits(some_tables(|name| name.ends_with(".rtbw"))) > root_moves);
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn every_move_of_a_line_keeps_the_tablebase_result() {
    use shakmaty::Position;

    let mut oracle = shakmaty_syzygy::Tablebase::new();
    oracle.add_directory(test_data("syzygy")).unwrap();
    let mut gui = with_tables();
    let endings = fs::read_to_string(test_data("syzygy/expected.epd")).unwrap();
    let endings =
        endings.lines().step_by(5).map(|line| line.split(' ').take(4).collect::<Vec<_>>().join(" "));
    let roots = ["8/7k/8/6K1/6R1/4n3/8/8 w - -", "8/8/2n5/4k3/8/8/8/2Q1K1n1 w - -"].map(String::from);
    let mut checked = 0;
    for fen in roots.into_iter().chain(endings) {
        for line in gui.position(&fen, "").go("nodes 30000").blocks.concat() {
            let score = line.score.unwrap().centipawns();
            let mut game = rookery::internal::client::RefereedGame::new(
                fen.parse::<rookery::internal::notation::epd::Entry>().unwrap().position,
            );
            let is_solved = score.abs() > 19_000 || game.position().board().occupied().count() <= 4;
            for (ply, text) in line.pv.iter().enumerate().filter(|_| is_solved) {
                game.play(game.legal_move(text).unwrap());
                if let Ok(wdl) = oracle.probe_wdl_after_zeroing(game.position()) {
                    let for_root = if ply % 2 == 0 { -wdl } else { wdl };
                    assert_eq!(for_root.signum(), score.signum(), "{fen}: ply {ply} of {}", line.text);
                    checked += 1;
                }
            }
        }
    }
    assert!(checked > 1000, "{checked}");
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn the_probe_depth_spares_only_the_largest_tables() {
    let hits = |limit: u32, depth: u32| {
        let mut gui = with_tables();
        gui.set("SyzygyProbeLimit", limit).set("SyzygyProbeDepth", depth);
        gui.position("8/8/8/2pk4/3P4/3K4/1P6/8 w - - 0 1", "").go("depth 12").number("tbhits")
    };
    assert!(hits(3, 1) > 0 && hits(4, 100) > 0);
    assert_eq!(hits(3, 100), 0);
}

const WON_ROOK_ENDING: &str = "8/8/8/4k3/8/8/8/R3K3 w - - 0 1";

fn set_path(gui: &mut Gui, folders: &[&TempDir]) -> Vec<String> {
    let folders: Vec<_> = folders.iter().map(|folder| folder.path().display().to_string()).collect();
    gui.ask(format!("setoption name SyzygyPath value {}", folders.join(";")))
}

fn write_rook_tables(folder: &TempDir) {
    for name in ["KRvK.rtbw", "KRvK.rtbz"] {
        fs::write(folder.path().join(name), fs::read(test_data("syzygy").join(name)).unwrap()).unwrap();
    }
}

/// Until a table is probed, only its name and size count.
fn write_damaged_table(folder: &TempDir) {
    fs::write(folder.path().join("KRvK.rtbw"), [7; 64 * 3 + 16]).unwrap();
}

fn is_won_by_the_tables(gui: &mut Gui) -> bool {
    outcomes(&gui.send("ucinewgame").position(WON_ROOK_ENDING, "").go("depth 2")) == [Some(1)]
}

#[test]
fn the_same_path_finds_new_tables_and_is_silent_without_any() {
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    assert_says(&set_path(&mut gui, &[&folder]), &["has no Syzygy tables"]);
    write_damaged_table(&folder);
    assert_says(&set_path(&mut gui, &[&folder]), &["Found 1 Syzygy"]);
    assert_eq!(set_path(&mut gui, &[&folder]), [""; 0]);
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn the_first_copy_of_a_table_is_used_and_counted() {
    let (mut gui, sound, damaged) = (Gui::start(), TempDir::new().unwrap(), TempDir::new().unwrap());
    write_rook_tables(&sound);
    write_damaged_table(&damaged);
    assert_says(&set_path(&mut gui, &[&sound, &damaged]), &["Found 2 Syzygy"]);
    assert!(is_won_by_the_tables(&mut gui));
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn a_damaged_table_is_not_opened_again_until_the_path_is_set() {
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    write_damaged_table(&folder);
    set_path(&mut gui, &[&folder]);
    assert!(!is_won_by_the_tables(&mut gui));
    write_rook_tables(&folder);
    assert!(!is_won_by_the_tables(&mut gui));
    set_path(&mut gui, &[&folder]);
    assert!(is_won_by_the_tables(&mut gui));
}

#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn a_table_that_is_being_rewritten_is_a_warning() {
    let (mut gui, folder) = (Gui::start(), TempDir::new().unwrap());
    let copy = |name| {
        fs::write(folder.path().join(name), fs::read(test_data("syzygy").join(name)).unwrap()).unwrap()
    };
    ["KBNvK.rtbw", "KBNvK.rtbz", "KBvK.rtbw", "KNvK.rtbw"].into_iter().for_each(copy);
    set_path(&mut gui, &[&folder]);
    assert_eq!(outcomes(&gui.position("8/8/8/4k3/8/8/8/KBN5 w - - 0 1", "").go("depth 2")), [Some(1)]);
    fs::write(folder.path().join("KBNvK.rtbz"), []).unwrap();
    let during = gui.position("7k/8/8/4N1B1/3K4/8/8/8 w - - 10 80", "").go("depth 2");
    assert_says(&during.text, &["WARNING", "KBNvK"]);
    copy("KBNvK.rtbz");
    assert_eq!(outcomes(&gui.go("depth 3")), [Some(1)]);
}

/// The table has DTZ 20 for a mate in 21 plies.
#[test]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn a_rounded_dtz_is_a_win_only_with_a_ply_to_spare() {
    let mut gui = with_tables();
    let fen = |clock| format!("7k/8/8/4N1B1/K7/8/8/8 w - - {clock} 80");
    let is_won =
        [79, 80, 81].map(|clock| outcomes(&gui.position(&fen(clock), "").go("depth 4")) == [Some(1)]);
    assert_eq!(is_won, [true, false, false]);

    let (folder, tables) = (TempDir::new().unwrap(), format!("SyzygyPath={}", test_data("syzygy").display()));
    let mut grow = crate::cli::rookery(&["tree", "grow", "--fen", &fen(80), "--option", &tables]);
    let limits = "--nodes 5000 --search-nodes 1000 --threads 1 --hash 2 --format json".split(' ');
    let output = grow.arg(folder.path().join("tree")).args(limits).output().unwrap();
    let shown: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(shown["moves"][0]["score"]["cp"].as_i64().unwrap() < 19_000, "{shown}");
}

#[test]
#[cfg(unix)]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn without_dtz_a_result_is_certain_only_at_a_clock_of_zero() {
    let mut gui = Gui::start();
    let folder = some_tables(|name| name.ends_with(".rtbw"));
    set_path(&mut gui, &[&folder]);
    for (turn, result) in [("w", 1), ("b", -1)] {
        let found = [0, 10, 96].map(|clock| {
            outcomes(&gui.position(&format!("8/8/8/4k3/8/8/8/R3K3 {turn} - - {clock} 90"), "").go("depth 5"))
                [0]
        });
        assert_eq!(found, [Some(result), None, Some(0)]);
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs ROOKERY_TEST_DATA"]
fn a_low_limit_on_open_files_costs_no_table() {
    let mut shell = std::process::Command::new("sh");
    let mut gui =
        Gui::of_command(shell.args(["-c", "ulimit -Sn 8 && exec \"$0\"", env!("CARGO_BIN_EXE_rookery")]));
    gui.ask(format!("setoption name SyzygyPath value {}", test_data("syzygy").display()));
    let answer = gui.position("8/1P6/8/8/4k3/8/6p1/K7 w - - 0 1", "").go("depth 2");
    assert!(
        answer.text.iter().all(|line| !line.contains("WARNING")) && answer.number("tbhits") > 0,
        "{answer:#?}"
    );
}
