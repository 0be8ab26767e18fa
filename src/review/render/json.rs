//! JSON Lines: an object for each position.

use std::io::{self, BufRead, BufReader, Read};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::platform::{Existing, crc32};
use crate::review::PositionResult;
use crate::review::checkpoint::MAX_LINE_BYTES;
use crate::review::judgement::Judgement;
use crate::review::reviewed::Review;
use crate::review::task::Source;

/// The fields in which two runs of one job can differ, since threads and time limits make searches vary.
const VARYING_FIELDS: [&str; 11] = [
    "depth",
    "nodes",
    "time_ms",
    "lines",
    "runner_up",
    "judgement",
    "variation_judgement",
    "exercise",
    "total",
    "by",
    "file",
];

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

/// A file is the same job's if it has the same positions and fields, and no more than twice the nodes.
pub fn judge(file: &mut dyn Read) -> io::Result<Existing> {
    let is_same_job = |old: &mut dyn Read, new: &mut dyn Read| {
        Ok(summary(old)?.zip(summary(new)?).is_some_and(|(old, new)| old.0 == new.0 && old.1 / 2 <= new.1))
    };
    Ok(if summary(file)?.is_some() { Existing::OwnIf(is_same_job) } else { Existing::Foreign })
}

/// A checksum of the fields that do not vary, and the total of the nodes. `None` unless each line is one of ours.
fn summary(reader: &mut dyn Read) -> io::Result<Option<(u32, u64)>> {
    let (mut reader, mut line, mut checksum, mut nodes) = (BufReader::new(reader), Vec::new(), 0, 0_u64);
    while reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        let object = serde_json::from_slice::<Map<String, Value>>(&std::mem::take(&mut line)).ok();
        let Some(mut object) =
            object.filter(|object| object.contains_key("lines") || object.contains_key("total"))
        else {
            return Ok(None);
        };
        nodes = nodes.saturating_add(object.get("nodes").and_then(Value::as_u64).unwrap_or(0));
        object.retain(|name, _| !VARYING_FIELDS.contains(&name.as_str()));
        checksum = crc32(checksum, &serde_json::to_vec(&object)?[..])?;
    }
    Ok(Some((checksum, nodes)))
}
