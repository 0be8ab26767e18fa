//! JSON Lines: an object for each position.

use serde::Serialize;

use crate::review::PositionResult;
use crate::review::explanation::{Explanation, Motif};
use crate::review::judgement::Judgement;
use crate::review::reviewed::{Review, ReviewedMove};
use crate::review::task::Source;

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
