//! `import` and `export`.

use std::collections::HashSet;

use rookery::PgnReader;
use serde_json::json;

use super::{HANGING_QUEEN, Trees, fen_flag, find, list, number};
use crate::driver::{Gui, START};

#[test]
fn imported_scores_guide_but_do_not_count_until_they_are_searched() {
    let trees = Trees::new();
    trees.0.write(
        "in.pgn",
        "\u{feff}[Event \"?\"]\r\n\r\n1. e4 (1. f3 {[%eval 9.5]} e5 2. g4 Qh4#) 1... e5 {[%eval 31,20]} *\r\n",
    );
    assert_eq!(trees.json("import t in.pgn"), json!({ "positions": 7, "added": 7 }));
    assert_eq!(trees.json("import t in.pgn")["added"], 0);
    let shown = trees.json("show t");
    assert_eq!(shown["unsearched"][0], json!({ "move": "f2f3", "imported_score": { "cp": 950 } }));
    assert_eq!(shown["moves"], json!([]));
    assert_eq!(trees.json("show t --moves e4")["unsearched"][0]["imported_score"], json!({ "cp": -31 }));

    let shown = trees.json("grow t --nodes 100000 --search-nodes 4000");
    assert!(
        number(&find(&shown, "f2f3")["score"]["cp"]) < 100 && shown["unsearched"] == json!([]),
        "{shown}"
    );
    assert_eq!(find(&trees.json("show t --moves f3 e5"), "g2g4")["score"], json!({ "mate": -1 }));
    trees.assert_sound("t");
}

#[test]
fn epd_and_the_json_of_analyse_are_imported() {
    let trees = Trees::new();
    let epd = HANGING_QUEEN.strip_suffix(" 2 3").unwrap();
    trees.0.write("in.epd", format!("My positions\n\n{epd} bm Nxh4; ce 900; pv Nxh4 d5;\n"));
    assert_eq!(trees.json("import e in.epd")["positions"], 3);
    assert_eq!(
        trees.json("show e")["unsearched"],
        json!([{ "move": "f3h4", "imported_score": { "cp": 900 } }])
    );

    trees.0.run("analyse in.epd --depth 4 --multipv 2 --threads 1 --hash 1 --output in.json");
    trees.0.write("in.json", [trees.0.read("in.json"), br#"{"player":"Wren"}"#.to_vec()].concat());
    trees.json("import j in.json");
    let shown = trees.json("show j");
    assert!(list(&shown["unsearched"]).len() == 2 && shown["unsearched"][0]["move"] == "f3h4", "{shown}");
}

#[test]
fn the_lines_of_a_hash_file_are_imported() {
    let (trees, mut gui) = (Trees::new(), Gui::start());
    gui.set("Hash", 1).set("HashFile", trees.0.path("in.hash").display());
    let reply = gui.position(START, "h2h4 a7a5").go("depth 5").best_move;
    gui.ask("setoption name Save Hash");
    trees.json("import t in.hash");
    assert_eq!(trees.json("show t --moves h4 a5")["unsearched"][0]["move"], reply);
    trees
        .assert_fails(&format!("import u in.hash {}", fen_flag(HANGING_QUEEN)), "it has no lines at or near");
}

#[test]
fn a_fault_in_any_input_imports_nothing_unless_it_is_to_be_skipped() {
    let trees = Trees::new();
    trees.0.write("good.pgn", "1. d4 *");
    trees.0.write("bad.pgn", "1. c4 *\n\n1. e4 e5 2. Ke3 *");
    trees.0.write("bad.epd", format!("{START}\n{START} bm e5;"));
    trees
        .0
        .write("bad.json", format!(r#"{{"fen":"{START}","lines":[{{"score":{{"cp":1}},"pv":["e2e5"]}}]}}"#));
    trees.0.write("empty.pgn", "");
    for (file, cause) in
        [("bad.pgn", "game 2"), ("bad.epd", "line 2"), ("bad.json", "line 1"), ("empty.pgn", "it holds no")]
    {
        trees.assert_fails(&format!("import t good.pgn {file}"), &format!("{file}: {cause}"));
    }
    assert!(!trees.0.path("t").exists());
    assert_eq!(trees.json("import t good.pgn bad.pgn --skip-errors")["positions"], 3);
}

#[test]
fn pgn_has_every_position_once_with_the_main_line_first() {
    let trees = Trees::new();
    trees.0.write("in.pgn", "1. d4 (1. c4 e6 2. d4) (1. Nf3 Nf6 2. Ng1 Ng8) 1... e6 2. c4 Bb4+ *");
    trees.json("import t in.pgn");
    let shown = trees.json("grow t --nodes 100000 --search-nodes 2000");
    let pgn = trees.text("export t");
    let game = PgnReader::new(pgn.as_bytes()).next().unwrap().unwrap();
    let main_line: Vec<_> = game.main_line().moves().iter().map(|mv| mv.to_uci(game.variant)).collect();
    assert_eq!(json!(main_line), shown["moves"][0]["pv"]);
    let pgn = pgn.replace('\n', " ");
    assert!(pgn.contains("Transposes to 1. ") && pgn.contains("Returns to the start"), "{pgn}");
    // Beyond the tree, the lines of two searches may have moves in common.
    let scored =
        game.moves.iter().filter(|step| step.comments.iter().any(|comment| comment.starts_with("[%eval ")));
    let moves: Vec<_> = scored
        .map(|step| (step.position.to_string().rsplitn(3, ' ').last().unwrap().to_owned(), step.mv))
        .collect();
    assert!(moves.len() > 50 && moves.iter().collect::<HashSet<_>>().len() == moves.len());

    trees.0.write("out.pgn", trees.text("export t"));
    assert!(number(&trees.json("import back out.pgn")["positions"]) > number(&shown["positions"]));
}

#[test]
fn within_trims_and_books_and_leaves_are_written() {
    let trees = Trees::new();
    let shown = trees
        .json(&format!("grow t {} --try a3 --nodes 100000 --search-nodes 2000", fen_flag(HANGING_QUEEN)));
    assert!(
        trees.text("export t").contains("(3. a3") && !trees.text("export t --within 50").contains("(3. ")
    );
    trees.text("export t --output t.bin");
    let mut show_book = trees.0.command("book show t.bin");
    let listed =
        String::from_utf8(show_book.args(["--fen", HANGING_QUEEN]).output().unwrap().stdout).unwrap();
    assert!(listed.starts_with("Nxh4") && listed.lines().count() == 1, "{listed}");

    trees.text("export t --output leaves.epd");
    let leaves = rookery::internal::notation::epd::read(&trees.0.path("leaves.epd")).unwrap();
    assert!((2..number(&shown["positions"]) as usize).contains(&leaves.len()));
    // The nodes may run out before the last position has been searched.
    let unsearched = trees.text("export t --format json").matches(r#""moves":[]"#).count();
    let searched = leaves.iter().filter(|leaf| leaf.best_moves.len() == 1).count();
    assert!(unsearched <= 1 && searched + unsearched == leaves.len());
    trees.assert_fails("export t --output t --force", "cannot write t: it is a tree");
    trees.0.assert_fails("analyse --depth 1 --output t --force", "cannot write t: it is a tree");
    trees.assert_fails("export t --output t-wal", "SQLite needs that name for the tree t");
    trees.0.write("damaged", &trees.0.read("t")[..200]);
    trees.assert_fails("export t --output damaged --force", "cannot write damaged: it is a tree");
    trees.0.write("mine.pgn", "1. e4 *");
    trees.assert_fails("export t --output mine.pgn", "--force would overwrite it");
    assert_eq!(trees.0.read("mine.pgn"), b"1. e4 *");
    trees.text("export t --output mine.pgn --force");
    assert_eq!(trees.0.read("mine.pgn"), trees.text("export t").into_bytes());
    trees.assert_fails("export t --format polyglot", "needs --output");
}

#[test]
fn epd_has_a_mate_for_either_side_as_the_standard_writes_it() {
    let trees = Trees::new();
    trees.json(&format!("grow t {} --nodes 5000", fen_flag("7k/8/5K2/8/8/8/8/R7 b - - 0 1")));
    let moves = -number(&trees.json("show t")["moves"][0]["score"]["mate"]);
    assert!(trees.text("export t --limit 1 --format epd").contains(&format!("; ce {};", 2 * moves - 32_767)));
    for (ce, score) in
        [(32_766, json!({ "mate": 1 })), (-32_763, json!({ "mate": -2 })), (900, json!({ "cp": 900 }))]
    {
        trees.0.write("in.epd", format!("{} bm Nxh4; ce {ce};", HANGING_QUEEN.strip_suffix(" 2 3").unwrap()));
        trees.json(&format!("import {} in.epd", ce.to_string().replace('-', "m")));
        assert_eq!(
            trees.json(&format!("show {}", ce.to_string().replace('-', "m")))["unsearched"][0]["imported_score"],
            score
        );
    }
}
