//! JSON Lines: an object for each position.

use std::io::{self, BufRead, BufReader, Read};

use serde::Serialize;
use serde_json::{Map, Value};

use crate::platform::{Existing, crc32};
use crate::review::PositionResult;
use crate::review::checkpoint::MAX_LINE_BYTES;
use crate::review::explanation::{Explanation, Motif};
use crate::review::judgement::Judgement;
use crate::review::reviewed::{Review, ReviewedMove};
use crate::review::task::Source;

/// The fields in which two runs of one job can differ, since threads and time limits make searches vary.
const VARYING_FIELDS: [&str; 14] = [
    "depth",
    "nodes",
    "time_ms",
    "lines",
    "runner_up",
    "judgement",
    "variation_judgement",
    "explanation",
    "variation_explanation",
    "exercise",
    "total",
    "by",
    "motifs",
    "file",
];

#[derive(Serialize)]
struct Row<'a> {
    #[serde(flatten)]
    result: PositionResult,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    explanation: Option<ExplanationData>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    exercise: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    fault: Option<String>,
    #[serde(flatten)]
    in_variation: Option<InVariation>,
}

#[derive(Serialize)]
struct InVariation {
    /// The moves since the main line.
    variation: Vec<String>,
    /// The judgement of the last of them.
    variation_judgement: Option<Judgement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variation_explanation: Option<ExplanationData>,
}

#[derive(Serialize)]
pub struct ExplanationData {
    text: String,
    motifs: Vec<Motif>,
    played_line: Vec<String>,
    better_line: Vec<String>,
}

pub fn render(review: &Review) -> serde_json::Result<String> {
    let rows = review.results.iter().enumerate().map(|(node, result)| {
        let (in_game, id) = match &review.task.source {
            Source::Position { id, .. } => (None, id.as_deref()),
            Source::Game(_) => (Some(in_game(review, node)), None),
        };
        let result = PositionResult { evidence: Vec::new(), ..result.clone() };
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
        explanation: next.as_ref().and_then(explanation),
        exercise: next.is_some_and(|mv| review.is_exercise(&mv)),
        fault: review.task.fault.clone().filter(|_| node + 1 == review.task.main_line_nodes),
        in_variation: (!review.task.is_main_line(node)).then(|| in_variation(review, node)),
    }
}

fn in_variation(review: &Review, node: usize) -> InVariation {
    let task = review.task;
    let plies = 1 + task.moves_back_from(node).take_while(|played| !task.is_main_line(played.parent)).count();
    let mut variation: Vec<_> =
        task.moves_back_from(node).take(plies).map(|played| played.to_uci(task.variant)).collect();
    variation.reverse();
    let last = review.move_to(node);
    InVariation {
        variation,
        variation_judgement: last.as_ref().and_then(|mv| mv.judgement()),
        variation_explanation: last.as_ref().and_then(explanation),
    }
}

pub fn explanation(mv: &ReviewedMove) -> Option<ExplanationData> {
    let explanation = Explanation::of(mv)?;
    let [played_line, better_line] = explanation
        .lines
        .each_ref()
        .map(|line| line.iter().map(|step| step.to_uci(mv.task.variant)).collect());
    Some(ExplanationData { text: explanation.text(), motifs: explanation.motifs(), played_line, better_line })
}

/// A file of many positions is the same job's if it differs only in its times, since one thread searches each position
/// and always finds the same. One position's search, or any on a clock, may vary, but must not have been clearly longer.
pub fn judge(file: &mut dyn Read, is_timed: bool) -> io::Result<Existing> {
    Ok(match summary(file, &[])? {
        None => Existing::Foreign,
        Some(old) if old.rows > 1 && !is_timed => Existing::OwnIf(|old, new| {
            Ok(summary(old, &["time_ms", "file"])? == summary(new, &["time_ms", "file"])?)
        }),
        Some(_) => Existing::OwnIf(|old, new| {
            let both = summary(old, &VARYING_FIELDS)?.zip(summary(new, &VARYING_FIELDS)?);
            Ok(both.is_some_and(|(old, new)| {
                old.checksum == new.checksum && (old.depth <= new.depth || old.nodes / 2 <= new.nodes)
            }))
        }),
    })
}

#[derive(Default, PartialEq)]
struct Summary {
    rows: u64,
    /// The checksum of the fields that are not ignored, and of the number of lines.
    checksum: u32,
    depth: u64,
    nodes: u64,
}

/// `None` unless each row is one of ours.
fn summary(reader: &mut dyn Read, ignored: &[&str]) -> io::Result<Option<Summary>> {
    let (mut reader, mut line, mut summary) = (BufReader::new(reader), Vec::new(), Summary::default());
    while reader.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? > 0 {
        let object = serde_json::from_slice::<Map<String, Value>>(&std::mem::take(&mut line)).ok();
        let Some(mut object) =
            object.filter(|object| object.contains_key("lines") || object.contains_key("total"))
        else {
            return Ok(None);
        };
        for (total, name) in [(&mut summary.depth, "depth"), (&mut summary.nodes, "nodes")] {
            *total = total.saturating_add(object.get(name).and_then(Value::as_u64).unwrap_or(0));
        }
        object.insert("multipv".into(), object.get("lines").and_then(Value::as_array).map(Vec::len).into());
        object.retain(|name, _| !ignored.contains(&name.as_str()));
        summary.rows += 1;
        summary.checksum = crc32(summary.checksum, &serde_json::to_vec(&object)?[..])?;
    }
    Ok(Some(summary))
}
