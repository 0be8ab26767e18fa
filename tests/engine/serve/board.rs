//! Moves, games and the engine's lines.

use std::io::Write;

use serde_json::json;

use super::{Server, first_moves};
use crate::folder::Folder;

#[test]
fn the_search_belongs_to_the_server_and_every_page_sees_it() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let mut first = server.page();
    first.play("e2e4 c7c5").until_depth(6);
    let before = first.state.take();
    drop(first);

    let mut second = server.page();
    assert_eq!((&second.state["place"], &second.state["game"]), (&before["place"], &before["game"]));
    second.assert_search_is_unbroken();
    assert_eq!(first_moves(&second.state["engine"]["lines"]).len(), 3);
    let depth = second.state["plot"].as_array().unwrap().last().unwrap()["depth"].as_u64();
    second.send(json!({ "do": "lines", "count": 1 })).until(|state| state["engine"]["lines"][1].is_null());
    second.send(json!({ "do": "lines", "count": 0 })).assert_refused("from 1 to 10");
    second.press("pause").until(|state| state["engine"]["mode"] == "paused");
    assert!(second.state["engine"]["lines"][0]["depth"].as_u64() >= depth);
}

#[test]
fn scores_are_from_whites_side_and_a_restriction_ends_with_its_position() {
    let folder = Folder::new();
    let server = Server::start(&folder, "--option MultiPV=2");
    let mut page = server.page();
    page.load("r5k1/5ppp/8/8/8/8/5PPP/6K1 b - - 0 1").until_depth(3);
    let line = &page.state["engine"]["lines"][0];
    assert_eq!((&line["score"]["text"], &line["score"]["win"]), (&json!("#-1"), &json!(0.0)));
    assert_eq!(
        (&line["wdl"], &line["moves"]),
        (&json!([0, 0, 1000]), &json!([{ "uci": "a8a1", "san": "Ra1#" }]))
    );

    page.send(json!({ "do": "only", "moves": ["h7h6"] })).until(|state| state["engine"]["only"][0] == "h7h6");
    assert_eq!(first_moves(&page.until_depth(3).state["engine"]["lines"]), ["h6"]);
    assert_eq!(page.play("h7h6").state["engine"]["only"], json!([]));
    page.send(json!({ "do": "threat", "on": true }));
    page.until(|state| {
        state["engine"]["threat"] == true && state["engine"]["lines"][0]["score"]["text"] == "#-1"
    });
    page.play("0000 a8a1");
    assert_eq!(
        (&page.state["place"]["ending"], &page.state["engine"]["threat"]),
        (&json!("checkmate"), &json!(false))
    );
    page.send(json!({ "do": "threat", "on": true })).assert_refused("in check");
}

#[test]
fn variations_are_promoted_deleted_and_saved() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let mut page = server.page();
    let game = page.press("pause").play("e2e4 e7e5 g1f3").state["game"]["id"].clone();
    page.send(json!({ "do": "move", "game": game, "node": 1, "moves": ["c7c5", "e4e6"] }))
        .assert_refused("e4e6");
    page.send(json!({ "do": "move", "game": game, "node": 1, "moves": ["c7c5", "b1c3"] }));
    assert!(page.pgn().ends_with("] 1. e4 e5 (1... c5 2. Nc3) 2. Nf3 *"));
    page.until(|state| state["place"]["node"] == 5).here(json!({ "do": "promote" }));
    assert!(page.pgn().ends_with("] 1. e4 c5 (1... e5 2. Nf3) 2. Nc3 *"));
    page.send(json!({ "do": "delete", "game": game, "node": 4 })).until(|state| state["place"]["node"] == 1);
    assert!(page.pgn().ends_with("] 1. e4 e5 2. Nf3 *"));
    page.send(json!({ "do": "visit", "game": game, "node": 5 })).assert_refused("deleted");
    page.send(json!({ "do": "undo", "game": game })).until(|state| state["place"]["node"] == 4);
    assert!(
        page.pgn().ends_with("] 1. e4 c5 (1... e5 2. Nf3) 2. Nc3 *")
            && page.state["game"]["canUndo"] == false
    );
}

#[test]
fn a_result_goes_with_its_main_line() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let mut page = server.page();
    page.press("pause").load("[Result \"0-1\"]\n[PlyCount \"4\"]\n1. f3 e5 2. g4 Qh4# 0-1").play("e2e4");
    assert!(page.pgn().ends_with("[Result \"0-1\"] [PlyCount \"4\"] 1. f3 (1. e4) 1... e5 2. g4 Qh4# 0-1"));
    let promoted = page.here(json!({ "do": "promote" })).pgn();
    assert!(
        promoted.ends_with("[Result \"*\"] [PlyCount \"1\"] 1. e4 (1. f3 e5 2. g4 Qh4#) *"),
        "{promoted}"
    );
}

#[test]
fn a_position_is_read_in_the_forms_that_people_copy() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let mut page = server.page();
    page.press("pause");
    for (text, fields) in [
        ("BOARD", "w - - 0 1"),
        ("BOARD b", "b - - 0 1"),
        ("FEN: BOARD b Q - 2 3\r\n", "b Q - 2 3"),
        ("\"BOARD w KQkq - 0 1\"", "w Q - 0 1"),
        ("https://example.org/analysis/standard/BOARD_b_Q_-_2_3?color=black", "b Q - 2 3"),
        ("https://example.org/analysis?fen=BOARD%20b%20-%20-%202%203&flip=true", "b - - 2 3"),
        ("position fen BOARD w - - 0 1 moves e1e2 e8e7 e2e1 e7e8", "w - - 4 3"),
        ("BOARD b - - bm Kd7; id \"Mine\";", "b - - 0 1"),
    ] {
        let board = "4k3/8/8/8/8/8/8/R3K3";
        assert_eq!(
            page.load(text.replace("BOARD", board)).state["place"]["fen"],
            format!("{board} {fields}")
        );
    }
    assert_eq!(page.state["games"][7]["title"], "Mine");
    assert!(page.load("1. e4 e5 2. bb5").state["notices"].to_string().contains("capital B"));
}

#[test]
fn a_loaded_game_keeps_all_that_its_author_wrote() {
    let moves = "{Before} 1. e4 $1 {Best <b>by</b> test [%clk 0:05:00]} 1... e5 ({Or} 1... c5 $14 2. c3 (2. --)) 2. Nf3 1-0";
    let text =
        format!("My games\n\n[white \"Gr\u{fc}n, Ute\"]\n[Own \"a \\\"b\\\"\"]\n\n{moves}\n\n1. d4 *\n");
    let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packed.write_all(text.as_bytes()).unwrap();
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let mut page = server.page();
    page.press("pause");
    for file in [
        format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(),
        encoding_rs::WINDOWS_1252.encode(&text).0.into_owned(),
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        packed.finish().unwrap(),
    ] {
        let saved = page.load(file).pgn();
        let tags = "[White \"Gr\u{fc}n, Ute\"] [Black \"?\"] [Result \"1-0\"] [Own \"a \\\"b\\\"\"]";
        assert!(saved.ends_with(&format!("{tags} {moves}")), "{saved}");
        assert_eq!(page.state["game"]["moves"][0]["comment"], "Best <b>by</b> test");
    }
    assert_eq!(page.state["games"].as_array().unwrap().len(), 8);
    assert_eq!(page.state["games"][0]["detail"], "1-0, 1. e4 e5 2. Nf3");
    page.send(json!({ "do": "load", "text": "8/8/8/8/8/8/8/8 w - - 0 1" })).assert_refused("king");
    assert!(page.load("e4 e5 Ke3 Ke7").pgn().ends_with("1. e4 e5 {Ke3} {Ke7} *"));
    assert!(page.state["notices"].to_string().contains("Ke3"));
}

#[test]
fn a_bookmark_finds_its_game_and_changes_no_other() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let mut page = server.page();
    let loaded = page.press("pause").load("1. e4 e5 *").state["game"].clone();
    page.send(json!({ "do": "goto", "fen": "", "moves": ["d2d4"] }))
        .until(|state| state["place"]["node"] == 1);
    assert_ne!(page.state["game"]["id"], loaded["id"]);
    page.send(json!({ "do": "goto", "fen": "", "moves": ["e2e4", "e7e5"] }))
        .until(|state| state["place"]["node"] == 2);
    assert_eq!(page.state["game"], loaded);

    page.send(json!({ "do": "goto", "fen": "1r4kr/8/8/8/8/8/8/1R4KR w KQkq - 0 1", "moves": ["g1b1"] }));
    page.until(|state| state["game"]["moves"][0]["san"] == "O-O-O");
    assert!(page.pgn().contains("[Variant \"Chess960\"]"));
}

#[test]
fn a_review_is_that_of_analyse() {
    let folder = Folder::new();
    let game = folder.write("game.pgn", "1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0");
    let server = Server::start(&folder, "");
    let mut page = server.page();
    page.press("review").assert_refused("no moves").load(std::fs::read(game).unwrap()).press("review");
    page.until(|state| state["review"]["data"].is_object() && state["engine"]["mode"] == "analysing");
    let review = page.press("pause").state["review"].take();
    assert_eq!((&review["done"], &review["nodes"]), (&json!(8), &json!([0, 1, 2, 3, 4, 5, 6, 7])));
    assert_eq!(review["data"]["nodes"][6]["error"]["judgement"], "blunder");

    page.here(json!({ "do": "move", "moves": ["d2d4"] }));
    folder.write("more.pgn", "1. e4 (1. d4) e5 2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0");
    assert_eq!(page.pgn(), folder.run("analyse more.pgn --threads 1 --format pgn").0);

    folder.run("analyse game.pgn --threads 1 --output game.html");
    let report = String::from_utf8(folder.read("game.html")).unwrap();
    let data = report.split_once("data-kind=\"game\">").unwrap().1.split_once("</script>").unwrap().0;
    assert_eq!(review["data"]["nodes"], serde_json::from_str::<serde_json::Value>(data).unwrap()["nodes"]);
}
