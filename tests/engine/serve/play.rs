//! Games against the engine.

use serde_json::{Value, json};

use super::Server;
use crate::folder::Folder;

fn challenge(clock: Option<&str>, from_here: bool) -> Value {
    json!({ "do": "play", "human": "white", "personality": "Robin", "elo": 800, "clock": clock, "fromHere": from_here })
}

fn moves(state: &Value) -> usize {
    state["game"]["moves"].as_array().unwrap().len()
}

#[test]
fn a_game_has_takebacks_and_no_help_and_ends_in_a_review() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let mut page = server.page();
    page.until_depth(2).send(challenge(Some("five"), false)).assert_refused("the clock");
    page.send(challenge(Some("5+3"), false)).until(|state| state["engine"]["mode"] == "playing");
    assert_eq!((&page.state["engine"]["lines"], &page.state["plot"]), (&json!([]), &json!([])));
    assert_eq!(page.state["play"]["clocks"]["white"], 300_000);
    page.press("analyse").assert_refused("being played").press("takeBack").assert_refused("no move of yours");

    page.play("e2e4").until(|state| moves(state) == 2);
    assert_eq!(page.state["play"]["opponent"], "Rookery Robin (800)");
    page.press("offerDraw").until(|state| state["notices"].to_string().contains("plays on"));
    page.press("takeBack").until(|state| moves(state) == 0).play("d2d4").until(|state| moves(state) == 2);
    page.press("resign").until(|state| state["review"]["data"].is_object());
    assert_eq!(page.state["play"]["result"], "Black wins by resignation");
    let pgn = page.until_depth(2).pgn();
    assert!(
        pgn.contains("[TimeControl \"300+3\"]")
            && pgn.contains("1. d4 {")
            && pgn.contains("[%clk 0:0")
            && pgn.ends_with(" 0-1"),
        "{pgn}"
    );

    let finished = page.play("c2c4").state["game"].clone();
    page.press("takeBack").until(|state| moves(state) == 0);
    assert_eq!((&page.state["play"]["result"], &page.state["review"]), (&Value::Null, &Value::Null));
    page.press("abandon").until(|state| state["play"].is_null() && state["engine"]["mode"] == "analysing");
    page.send(json!({ "do": "open", "game": finished["id"] })).until(|state| state["game"] == finished);
    assert!(page.state["review"]["data"].is_object());
}

#[test]
fn the_rules_and_the_clock_end_a_game() {
    let folder = Folder::new();
    let server = Server::start(&folder, "");
    let mut page = server.page();
    page.press("pause").load(crate::driver::MATE_IN_ONE).send(challenge(Some("0.001"), true));
    page.until(|state| state["play"]["result"] == "Black wins on time");
    assert_eq!(page.state["play"]["clocks"]["white"], 0);
    page.send(challenge(None, true)).until(|state| state["play"]["clocks"].is_null()).play("a1a8");
    assert_eq!(page.state["play"]["result"], "White wins by checkmate");
    page.send(challenge(None, true)).assert_refused("checkmate");
}
