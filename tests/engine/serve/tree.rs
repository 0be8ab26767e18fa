//! The tree on the board.

use serde_json::{Value, json};

use super::{Server, first_moves};
use crate::folder::Folder;

fn steer(order: &str, moves: &[&str]) -> Value {
    json!({ "do": "steer", "order": order, "path": [], "moves": moves })
}

#[test]
fn steering_reaches_the_running_search_and_growth() {
    let folder = Folder::new();
    let server = Server::start(&folder, "--tree a.tree");
    let mut page = server.page();
    page.load("4k3/8/8/3q4/4P3/8/5PPP/4K2R w K - 0 1").until_depth(4);
    page.until(|state| state["tree"]["moves"][0]["moves"][0]["san"] == "exd5");
    page.send(steer("exclude", &["e4d5"])).until(|state| {
        let lines = first_moves(&state["engine"]["lines"]);
        !lines.is_empty() && !lines.contains(&"exd5") && state["tree"]["steering"][0]["kind"] == "exclude"
    });
    page.send(steer("release", &["e4d5"]))
        .until(|state| state["engine"]["lines"][0]["moves"][0]["san"] == "exd5");
    page.send(steer("release", &["e4d5"])).assert_refused("no such steering");

    page.send(steer("try", &["h2h4", "d5e4"])).until(|state| state["engine"]["growth"]["inHand"].is_object());
    assert_eq!(page.state["engine"]["mode"], "growing");
    page.until(|state| first_moves(&state["tree"]["moves"]).contains(&"h4"));
    let changes = page.send(json!({ "do": "changes", "since": 0 })).answer("changes");
    assert_eq!((&changes[0]["before"], &changes[0]["now"]["san"]), (&Value::Null, &json!("exd5")));
    page.press("analyse").until(|state| state["engine"]["growth"].is_null());
}

#[test]
fn without_a_tree_its_commands_say_so() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    server
        .page()
        .press("grow")
        .assert_refused("--tree")
        .send(steer("try", &["e2e4"]))
        .assert_refused("--tree");
    folder.write("game.pgn", "1. e4 *");
    folder.assert_fails("serve --port 0 --tree game.pgn", "game.pgn");
    folder.assert_fails(&format!("serve --port {}", server.port), "--port");
}

#[test]
fn a_restart_goes_on_at_the_root_with_every_finished_iteration() {
    let folder = Folder::new();
    let server = Server::start(&folder, "--tree a.tree --option MultiPV=1");
    let mut page = server.page();
    page.play("d2d4 d7d5")
        .send(steer("root", &[]))
        .until(|state| state["tree"]["root"]["moves"][1] == "d7d5");
    let before =
        page.until(|state| state["plot"].as_array().unwrap().iter().any(|sample| sample["depth"] == 12));
    drop(server);

    let server = Server::start(&folder, "--tree a.tree --option MultiPV=1");
    let mut page = server.page();
    assert_eq!(page.state["place"]["fen"], before.state["place"]["fen"]);
    assert!(page.until_depth(1).state["plot"][0]["depth"].as_u64() >= Some(12), "{}", page.state["plot"]);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_as_in_uci() {
    let folder = Folder::new();
    let server = Server::start(&folder, "--option HashFile=a.hash --option AutosaveMinutes=60");
    let (port, token) = (server.port, server.token.clone());
    server.page().until_depth(8);
    let said = server.terminate();
    assert!(
        said.contains(&format!("ssh -N -L {port}:127.0.0.1:{port} ")) && !said.contains(&token),
        "{said}"
    );
    assert_eq!(std::fs::read_dir(folder.path(".rookery/servers")).unwrap().count(), 0);

    let mut gui = crate::driver::Gui::start();
    gui.set("HashFile", folder.path("a.hash").display()).set("MultiPV", 3).ask("setoption name Load Hash");
    assert!(gui.go("nodes 1").number("depth") >= 7);
}
