//! The tree on the board.

use serde_json::{Value, json};

use super::{Server, attached, first_moves};
use crate::folder::Folder;

const HANGING_QUEEN: &str = "rnb1kbnr/ppp1pppp/8/3q4/4P3/8/PPPP1PPP/RNBQKBNR w KQkq - 0 3";

#[test]
fn steering_reaches_the_running_search_and_growth() {
    let folder = Folder::new();
    let server = Server::start(&folder, "--tree a.tree");
    let mut page = server.page();
    page.load(HANGING_QUEEN).until_depth(4);
    page.until(|state| state["tree"]["moves"][0]["moves"][0]["san"] == "exd5");
    page.steer("exclude", &["e4d5"]).until(|state| {
        let lines = first_moves(&state["engine"]["lines"]);
        !lines.is_empty() && !lines.contains(&"exd5") && state["tree"]["steering"][0]["kind"] == "exclude"
    });
    page.steer("release", &["e4d5"]).until(|state| state["engine"]["lines"][0]["moves"][0]["san"] == "exd5");
    page.steer("release", &["e4d5"]).assert_refused("no such steering");

    page.steer("try", &["h2h4", "d5e4"]).until(|state| state["engine"]["growth"]["inHand"].is_object());
    assert_eq!(page.state["engine"]["mode"], "growing");
    page.until(|state| state["tree"]["root"]["fen"] == HANGING_QUEEN);
    page.until(|state| first_moves(&state["tree"]["moves"]).contains(&"h4"));
    let ask = json!({ "do": "changes", "since": 0, "fen": HANGING_QUEEN, "moves": [] });
    let changes = page.play("a2a3").send(ask).answer("changes");
    assert_eq!((&changes[0]["before"], &changes[0]["now"]["san"]), (&Value::Null, &json!("exd5")));

    let mut gui = attached(&folder);
    gui.go("depth 1");
    page.until(|state| state["engine"]["mode"] == "gui");
    gui.send("quit").exit();
    page.until(|state| state["engine"]["mode"] == "growing");
    attached(&folder).send("go infinite").read_until("has ended the tree's growth");
    page.until(|state| {
        state["engine"]["growth"].is_null() && state["notices"].to_string().contains("growth")
    });
}

#[test]
fn without_a_tree_its_commands_say_so() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    server.page().press("grow").assert_refused("--tree").steer("try", &["e2e4"]).assert_refused("--tree");
    folder.write("game.pgn", "1. e4 *");
    folder.assert_fails("serve --port 0 --tree game.pgn", "game.pgn");
    folder.assert_fails(&format!("serve --port {}", server.port), "--port");
}

#[test]
fn an_order_holds_for_the_position_that_was_shown_and_outlasts_a_gui() {
    let folder = Folder::new();
    let server = Server::start(&folder, "--tree a.tree");
    let (mut gui, mut page) = (attached(&folder), server.page());
    let start = page.state["place"]["fen"].clone();
    gui.position(HANGING_QUEEN, "").send("go infinite").read_until(" pv ");
    page.send(json!({ "do": "steer", "order": "root", "fen": start, "path": [], "moves": [] }));
    page.assert_refused("moved on")
        .until(|state| state["place"]["fen"] == HANGING_QUEEN)
        .steer("exclude", &["e4d5"]);
    page.until(|state| state["tree"]["steering"][0].is_object());
    drop(gui);
    page.until(|state| first_moves(&state["engine"]["lines"]).first().is_some_and(|&best| best != "exd5"));
}
