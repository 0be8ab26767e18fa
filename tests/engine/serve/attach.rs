//! GUIs behind `rookery attach`.

use std::process::Command;

use assert_cmd::prelude::*;
use serde_json::json;

use super::{Server, at_home, attached};
use crate::driver::{MATE_IN_ONE, START, number};
use crate::folder::Folder;

#[test]
fn a_gui_leaves_and_finds_the_same_search_deeper() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let mut gui = attached(&folder);
    assert!(gui.ask("uci").contains(&"option name MultiPV type spin default 1 min 1 max 256".into()));
    let lines = gui.position(START, "e2e4 e7e6").send("go infinite").read_until("info depth 6 ");
    gui.send("stop").answer_after(lines);
    drop(gui);

    let mut page = server.page();
    page.until(|state| state["engine"]["mode"] == "analysing").until_depth(11);
    assert_eq!(page.state["game"]["moves"][1]["san"], "e6");
    let nodes = page.state["engine"]["statistics"]["nodes"].as_u64().unwrap();

    let mut gui = attached(&folder);
    let said = gui.ask("setoption name Hash value 1\nsetoption name Clear Hash\nucinewgame");
    assert!(said.len() == 2 && said[0].contains("Hash is left as"), "{said:?}");
    let lines = gui.position(START, "e2e4 e7e6").send("go infinite").read_until(" pv ");
    assert!(number(&lines[0], "depth") >= 11 && number(&lines[0], "nodes") * 2 > nodes, "{lines:?}");
    gui.send("stop").answer_after(lines);
}

#[test]
fn the_latest_go_has_the_engine_and_the_loser_gets_a_move() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let (mut first, mut second, mut page) = (attached(&folder), attached(&folder), server.page());
    for limits in ["infinite", "depth 200", "ponder wtime 1000 btime 1000"] {
        let lines = first.position(START, "d2d4").send(format!("go {limits}")).read_until(" pv ");
        assert_eq!(second.position(MATE_IN_ONE, "").go("depth 3").best_move, "a1a8");
        assert!(
            first
                .answer_after(lines)
                .text
                .iter()
                .any(|line| line.contains("Another GUI has taken the engine"))
        );
        second.ask("");
    }
    let lines = first.send("go infinite").read_until(" pv ");
    page.until(|state| state["engine"]["mode"] == "gui").press("pause");
    assert!(
        first
            .answer_after(lines)
            .text
            .iter()
            .any(|line| line.contains("The live board has taken the engine"))
    );
    first.send("quit").exit();
    assert_eq!(server.page().state["engine"]["mode"], "paused");
}

#[test]
fn a_page_takes_the_engine_from_an_idle_gui_whose_leaving_then_changes_nothing() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let (mut gui, mut page) = (attached(&folder), server.page());
    let lines = gui.position(START, "d2d4").send("go infinite").read_until(" pv ");
    gui.send("stop").answer_after(lines);
    page.until(|state| state["place"]["node"] == 1).play("d7d5").until_depth(9);
    gui.send("quit").exit();
    assert_eq!(server.page().state["place"], page.state["place"]);

    // The same position without its history is the same analysis.
    let fen = page.play("g1f3").until_depth(9).state["place"]["fen"].clone();
    let mut gui = attached(&folder);
    let lines = gui.position(fen.as_str().unwrap(), "").send("go infinite").read_until(" pv ");
    assert!(number(lines.last().unwrap(), "nodes") > 1000, "{lines:?}");
    page.assert_search_is_unbroken();
}

#[test]
fn a_guis_analysis_goes_on_unseen_beside_a_game() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let (mut gui, mut page) = (attached(&folder), server.page());
    page.send(json!({ "do": "play", "human": "white", "fromHere": false }))
        .until(|state| state["play"].is_object());
    gui.position(START, "g2g3").send("go infinite").read_until("info depth 12 ");
    gui.send("quit").exit();
    assert_eq!(server.page().state["engine"]["lines"], json!([]));
    // A search that had been stopped would count its nodes from zero.
    let lines = attached(&folder).position(START, "g2g3").send("go infinite").read_until(" pv ");
    assert!(number(&lines[0], "nodes") > 1000, "{lines:?}");
}

#[test]
fn a_gui_that_scrolls_faster_than_the_engine_gets_every_answer_and_leaves_one_game() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let search =
        |number| format!("position fen 4k3/pp6/8/8/8/8/PP6/4K3 w - - 0 {number}\ngo infinite\nstop\n");
    let mut attach = assert_cmd::Command::from_std(at_home(&folder, "attach"));
    let said = attach.write_stdin((1..=400).map(search).collect::<String>()).unwrap().stdout;
    assert_eq!(String::from_utf8(said).unwrap().matches("bestmove").count(), 400);
    assert_eq!(server.page().state["games"].as_array().unwrap().len(), 1);
}

#[test]
fn every_go_is_answered_in_turn() {
    let folder = Folder::new();
    let _server = Server::start(&folder, "");
    let mut gui = attached(&folder);
    let said = gui.ask("go infinite\nstop\ngo depth 200\ngo infinite\nposition fen 8/8\ngo depth 1\nstop");
    let moves: Vec<_> = said.iter().filter(|line| line.starts_with("bestmove")).collect();
    assert!(moves.len() == 4 && moves[2] != "bestmove (none)" && moves[3] == "bestmove (none)", "{said:#?}");

    gui.set("UCI_Chess960", true).set("MultiPV", 2).set("UCI_ShowWDL", true);
    let said = gui
        .send("position fen 4k3/8/8/8/8/8/8/4K2R w K -\ngo depth 2 searchmoves e1h1")
        .read_until("bestmove");
    assert!(said[0].contains(" wdl ") && said.last().unwrap().starts_with("bestmove e1h1"), "{said:?}");
}

#[test]
fn piped_input_is_answered_before_the_exit() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    for (address, limits) in [(server.address.clone(), "depth 9"), (server.port.to_string(), "infinite")] {
        let mut attach = assert_cmd::Command::from_std(at_home(&folder, &format!("attach {address}")));
        let output = attach.write_stdin(format!("position startpos\r\ngo {limits}")).unwrap();
        let said = String::from_utf8(output.stdout).unwrap();
        assert!(
            said.contains("info depth 9 ") && said.lines().last().unwrap().starts_with("bestmove"),
            "{said}"
        );
    }
}

#[test]
fn only_a_live_server_of_this_user_is_found() {
    let folder = Folder::new();
    let fails = |arguments: &str, cause: &str| {
        let said = String::from_utf8(at_home(&folder, arguments).output().unwrap().stderr).unwrap();
        assert!(said.contains(cause), "{said}");
    };
    fails("attach", "start one with `rookery serve`");
    let (first, second) = (Server::start(&folder, ""), Server::start(&folder, ""));
    fails("attach", &second.port.to_string());
    fails(&format!("attach {}0", first.address), "The token is wrong");
    fails("attach http://127.0.0.1", "the whole address");
    #[cfg(unix)]
    for file in std::fs::read_dir(folder.path(".rookery/servers")).unwrap() {
        assert_eq!(std::os::unix::fs::MetadataExt::mode(&file.unwrap().metadata().unwrap()) & 0o777, 0o600);
    }
    let port = first.port;
    drop(first);
    fails(&format!("attach {port}"), &format!("no server on port {port}"));
    assert_eq!(attached(&folder).position(MATE_IN_ONE, "").go("depth 2").best_move, "a1a8");
}

#[test]
#[ignore = "needs PyPI's chess"]
fn python_chess_attaches() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let script = crate::in_repository("tests/clients/python_chess_attach.py");
    Command::new("python3")
        .arg(script)
        .args([env!("CARGO_BIN_EXE_rookery"), &server.address])
        .assert()
        .success();
}
