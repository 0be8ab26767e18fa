//! A solution as one line of JSON, with moves in UCI notation.

use serde::Serialize;
use serde_json::{Value, json};

use super::Report;
use crate::chess::{Move, Variant};
use crate::problem::Attack;

#[derive(Serialize)]
struct Row<'a> {
    fen: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    mate: u32,
    shortest: Option<u32>,
    keys: Vec<String>,
    proven: bool,
    complete: bool,
    solutions: Vec<Value>,
    duals: Vec<Value>,
    tries: Vec<Value>,
    nodes: u64,
    time_ms: u128,
}

pub fn write(report: &Report) -> String {
    let Report { entry, solution, .. } = report;
    let variant = entry.variant;
    let duals = solution.duals().into_iter().map(|dual| {
        let after: Vec<_> =
            dual.after.iter().map(|mv| mv.map_or("0000".into(), |mv| mv.to_uci(variant))).collect();
        json!({ "after": after, "moves": names(dual.moves, variant) })
    });
    let tries = solution.tries.iter().map(|tried| {
        json!({
            "move": tried.mv.to_uci(variant),
            "threats": names(tried.threats.clone(), variant),
            "refutations": names(tried.refutations.clone(), variant),
        })
    });
    let row = Row {
        fen: entry.problem.position.to_string(),
        id: entry.id.as_deref(),
        mate: entry.problem.moves,
        shortest: solution.shortest(),
        keys: names(solution.keys.iter().map(|key| key.mv), variant),
        proven: solution.proven,
        complete: solution.complete,
        solutions: attacks(&solution.keys, variant),
        duals: duals.collect(),
        tries: tries.collect(),
        nodes: report.nodes,
        time_ms: report.time.as_millis(),
    };
    serde_json::to_string(&row).expect("a row has only strings and numbers") + "\n"
}

fn attacks(list: &[Attack], variant: Variant) -> Vec<Value> {
    let object = |attack: &Attack| {
        let defences = attack.defences.iter().map(|defence| {
            json!({ "move": defence.mv.to_uci(variant), "continuations": attacks(&defence.continuations, variant) })
        });
        json!({
            "move": attack.mv.to_uci(variant),
            "mate": attack.mate_in,
            "pv": names([&[attack.mv], &attack.line[..]].concat(), variant),
            "threats": attacks(&attack.threats, variant),
            "defences": defences.collect::<Vec<_>>(),
        })
    };
    list.iter().map(object).collect()
}

fn names(moves: impl IntoIterator<Item = Move>, variant: Variant) -> Vec<String> {
    moves.into_iter().map(|mv| mv.to_uci(variant)).collect()
}
