//! JSON Lines: an object for each position.

use std::io::{self, BufRead, Read};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::review::PositionResult;
use crate::review::checkpoint::MAX_LINE_BYTES;
use crate::review::judgement::Judgement;
use crate::review::reviewed::Review;
use crate::review::task::Source;

/// The fields that the line of a position always has, and those that it may have.
const POSITION_FIELDS: [&str; 5] = ["fen", "depth", "nodes", "time_ms", "lines"];
const OPTIONAL_FIELDS: [&str; 10] = [
    "runner_up",
    "game",
    "ply",
    "played",
    "judgement",
    "exercise",
    "variation",
    "variation_judgement",
    "id",
    "file",
];
const PLAYER_FIELDS: [&str; 7] = ["player", "names", "wins", "draws", "losses", "total", "by"];

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    result: &'a PositionResult,
    #[serde(flatten)]
    in_game: Option<InGame>,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
}

#[derive(Serialize)]
struct InGame {
    game: u64,
    ply: usize,
    played: Option<String>,
    judgement: Option<Judgement>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    exercise: bool,
    #[serde(flatten)]
    in_variation: Option<InVariation>,
}

#[derive(Serialize)]
struct InVariation {
    /// The moves since the main line.
    variation: Vec<String>,
    /// The judgement of the last of them.
    variation_judgement: Option<Judgement>,
}

pub fn render(review: &Review) -> serde_json::Result<String> {
    let rows = review.results.iter().enumerate().map(|(node, result)| {
        let (in_game, id) = match &review.task.source {
            Source::Position { id, .. } => (None, id.as_deref()),
            Source::Game(_) => (Some(in_game(review, node)), None),
        };
        line(&Row { result, in_game, id, file: review.task.file.as_deref() })
    });
    rows.collect()
}

pub fn line(value: &impl Serialize) -> serde_json::Result<String> {
    Ok(serde_json::to_string(value)? + "\n")
}

fn in_game(review: &Review, node: usize) -> InGame {
    let next = review.task.nodes[node].children.first().and_then(|&child| review.move_to(child));
    InGame {
        game: review.task.number,
        ply: review.task.nodes[node].ply,
        played: next.as_ref().map(|mv| mv.played.to_uci(review.task.variant)),
        judgement: next.as_ref().and_then(|mv| mv.judgement()),
        exercise: next.is_some_and(|mv| review.is_exercise(&mv)),
        in_variation: (!review.task.is_main_line(node)).then(|| in_variation(review, node)),
    }
}

fn in_variation(review: &Review, node: usize) -> InVariation {
    let task = review.task;
    let plies = 1 + task.moves_back_from(node).take_while(|played| !task.is_main_line(played.parent)).count();
    let mut variation: Vec<_> =
        task.moves_back_from(node).take(plies).map(|played| played.to_uci(task.variant)).collect();
    variation.reverse();
    InVariation { variation, variation_judgement: review.move_to(node).and_then(|mv| mv.judgement()) }
}

/// Whether every line is an object with our fields and no other.
pub fn is_own_output(mut reader: impl BufRead) -> io::Result<bool> {
    let mut line = Vec::new();
    while reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        let Ok(object) = serde_json::from_slice::<Map<String, Value>>(&line) else { return Ok(false) };
        let has_only = |required: &[&str], optional: &[&str]| {
            required.iter().all(|&name| object.contains_key(name))
                && object
                    .keys()
                    .all(|name| required.contains(&name.as_str()) || optional.contains(&name.as_str()))
        };
        if !has_only(&POSITION_FIELDS, &OPTIONAL_FIELDS) && !has_only(&PLAYER_FIELDS, &[]) {
            return Ok(false);
        }
        line.clear();
    }
    Ok(true)
}
