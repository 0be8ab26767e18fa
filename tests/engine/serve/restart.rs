//! What outlasts the server.

use serde_json::{Value, json};

use super::Server;
use crate::driver::Gui;
use crate::folder::Folder;

const FLAGS: &str = "--tree a.tree --option MultiPV=1";

fn plotted_depth(state: &Value) -> Option<u64> {
    state["plot"].as_array()?.last()?["depth"].as_u64()
}

#[test]
fn a_kill_loses_no_finished_iteration_even_above_an_exclusion() {
    let folder = Folder::new();
    let server = Server::start(&folder, FLAGS);
    let mut page = server.page();
    page.press("pause").play("d2d4").steer("root", &[]).play("g8f6").steer("exclude", &["c2c4"]);
    page.send(json!({ "do": "goto", "fen": "", "moves": ["d2d4"] })).press("analyse");
    page.until(|state| state["place"]["node"] == 1 && plotted_depth(state) >= Some(12));
    drop(server);

    // Without the board's file, the analysis goes on at the root.
    let _ = std::fs::remove_file(folder.path("a.tree-board"));
    let server = Server::start(&folder, FLAGS);
    let mut again = server.page();
    assert_eq!(again.until_depth(1).state["place"]["fen"], page.state["place"]["fen"]);
    assert!(
        again.state["plot"][0]["depth"].as_u64() >= plotted_depth(&page.state),
        "{}",
        again.state["plot"]
    );
}

#[cfg(unix)]
#[test]
fn the_games_the_place_and_the_growth_are_there_again() {
    let folder = Folder::new();
    let server = Server::start(&folder, FLAGS);
    let mut page = server.page();
    let first = page.load("[White \"Ann\"]\n1. e4 {Good} (1. d4) *").play("c2c4").pgn();
    page.load("1. a3 *")
        .load(crate::driver::MATE_IN_ONE)
        .load("4k3/pp6/8/8/8/8/PPP5/4K3 b - - 3 40")
        .press("grow");
    page.until(|state| state["engine"]["growth"]["inHand"].is_object());
    server.terminate();
    assert!(!folder.path("a.tree-wal").exists());

    let server = Server::start(&folder, FLAGS);
    let mut again = server.page();
    again.until(|state| state["engine"]["growth"]["fen"] == page.state["place"]["fen"]);
    let games = again.state["games"].clone();
    assert_eq!((games.as_array().unwrap().len(), &games[1]["id"]), (2, &again.state["game"]["id"]));
    assert_eq!(again.send(json!({ "do": "open", "game": games[0]["id"] })).pgn(), first);
    again.until(|state| state["place"]["node"] == 3);
}

#[test]
fn a_board_of_version_1_opens() {
    let folder = Folder::new();
    folder.write("a.tree-board", include_bytes!("../../fixtures/version-1.board"));
    let server = Server::start(&folder, "--tree a.tree");
    let mut page = server.page();
    assert!(page.pgn().ends_with("1. e4 c5 (1... e6 {The French}) *"));
    assert_eq!((&page.state["place"]["node"], &page.state["engine"]["lineCount"]), (&json!(3), &json!(2)));
    assert_eq!(
        (&page.state["engine"]["mode"], &page.state["engine"]["only"]),
        (&json!("paused"), &json!(["d2d4"]))
    );
}

#[cfg(unix)]
#[test]
fn a_board_file_that_cannot_be_read_is_left_alone() {
    let illegal_line = include_str!("../../fixtures/version-1.board").replace("e7e6", "e7e4");
    for (text, cause) in
        [("My notes", "a.tree-board"), (r#"{"version":2}"#, "newer"), (&illegal_line, "e7e4")]
    {
        let folder = Folder::new();
        folder.write("a.tree-board", text);
        let server = Server::start(&folder, FLAGS);
        server.page().play("e2e4");
        assert!(server.terminate().contains(cause));
        assert_eq!(folder.read("a.tree-board"), text.as_bytes());
    }
}

#[cfg(unix)]
#[test]
fn a_signal_saves_as_in_uci() {
    let folder = Folder::new();
    let server = Server::start(&folder, "--option HashFile=a.hash --option AutosaveMinutes=60");
    let (port, token) = (server.port, server.token.clone());
    server.page().until_depth(8);
    let mut attached = super::attached(&folder);
    let lines = attached.position(crate::driver::START, "a2a3").send("go depth 200").read_until(" pv ");
    let said = server.terminate();
    assert!(attached.answer_after(lines).text.iter().any(|line| line.contains("The server is stopping")));
    assert!(
        said.contains(&format!("ssh -N -L {port}:127.0.0.1:{port} ")) && !said.contains(&token),
        "{said}"
    );
    assert_eq!(std::fs::read_dir(folder.path(".rookery/servers")).unwrap().count(), 0);

    let mut gui = Gui::start();
    gui.set("HashFile", folder.path("a.hash").display()).set("MultiPV", 3).ask("setoption name Load Hash");
    assert!(gui.go("nodes 1").number("depth") >= 7);
}
