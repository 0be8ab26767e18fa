//! Every format gives a stopped search's bounds, and each line's own depth.

use assert_cmd::prelude::*;
use serde_json::Value;

use super::Input;

/// Black is to move, so a bound from White's side is the opposite of that in JSON.
const AFTER_E4: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";

/// The first node limit at which the position's row is wanted: the row, and the text, the PGN and the page.
fn first_search(is_wanted: impl Fn(&Value) -> bool) -> (Value, [String; 3]) {
    let input = Input::new("position.epd", AFTER_E4);
    let network = crate::first_network();
    let run = |nodes: u32, format: &str| {
        let mut command =
            input.analyse(&format!("--multipv 3 --threads 1 --hash 1 --nodes {nodes} --format {format}"));
        String::from_utf8(command.arg(format!("--option=EvalFile={network}")).unwrap().stdout).unwrap()
    };
    let mut rows =
        (5000..60_000).step_by(700).map(|nodes| (nodes, serde_json::from_str(&run(nodes, "json")).unwrap()));
    let (nodes, row) = rows.find(|(_, row)| is_wanted(row)).unwrap();
    (row, ["text", "pgn", "html"].map(|format| run(nodes, format).replace('\n', " ")))
}

fn pawns_for_white(line: &Value) -> f64 {
    (-line["score"]["cp"].as_i64().unwrap()) as f64 / 100.0
}

#[test]
fn a_bound_is_shown_as_one() {
    for (bound, sign, command) in [("upper", '≥', "lowerbound"), ("lower", '≤', "upperbound")] {
        let (row, [text, pgn, page]) =
            first_search(|row| row["lines"][0]["bound"] == bound && row["lines"][0]["depth"].is_u64());
        let (pawns, depth) = (pawns_for_white(&row["lines"][0]), &row["lines"][0]["depth"]);
        let shown = format!("{sign}{}{pawns:.2}", if pawns > 0.0 { "+" } else { "" });
        assert!(text.contains(&shown) && page.contains(&format!("\"{shown} ")), "{shown} in {text}");
        assert!(pgn.contains(&format!("[%eval {pawns:.2},{depth}] [%rookery {command}]")), "{pgn}");
    }
}

#[test]
fn a_line_that_lags_is_shown_with_its_own_depth() {
    let depth_of = |line: &Value| line["depth"].as_u64();
    let (row, [text, pgn, page]) =
        first_search(|row| depth_of(&row["lines"][2]).is_some_and(|own| Some(own) < depth_of(row)));
    let (pawns, depth) = (pawns_for_white(&row["lines"][2]), &row["lines"][2]["depth"]);
    assert!(text.trim_end().ends_with(&format!("(depth {depth})")), "{text}");
    assert!(pgn.contains(&format!("[%eval {pawns:.2},{depth}]")), "{pgn}");
    let least = row["lines"].as_array().unwrap().iter().filter_map(depth_of).min().unwrap();
    assert!(page.contains(&format!("\"leastDepth\":{least}")));
}

#[test]
fn no_move_is_judged_by_an_upper_bound() {
    let input =
        Input::new("game.pgn", "1. e4 c5 2. Nf3 d6 3. d4 cxd4 4. Nxd4 Nf6 5. Nc3 a6 6. Bg5 e6 7. f4 Qb6 *");
    let rows: Vec<_> = (1000..3000)
        .step_by(250)
        .flat_map(|nodes| input.rows(&format!("--hash 1 --nodes {nodes}")))
        .collect();
    let count = |bound: &str| rows.iter().filter(|row| row["lines"][0]["bound"] == bound).count();
    assert!(count("upper") == 0 && count("lower") > 0, "{} and {}", count("upper"), count("lower"));
}

#[test]
fn a_time_may_have_a_unit_or_be_out_of_reach() {
    let input = Input::new("position.epd", AFTER_E4);
    assert_eq!(input.rows("--hash 1 --time 20ms").len(), 1);
    for time in ["8h", "1e19"] {
        assert_eq!(input.rows(&format!("--hash 1 --depth 3 --time {time}"))[0]["depth"], 3);
    }
}
