//! The HTML report: a JSON element for each game, and the scripts of `page/` that show them.
//!
//! `page/model.js` describes the data from the reader's side.

use std::collections::HashMap;

use serde::Serialize;
use serde_json::json;

use super::{checksum, pgn_lines};
use crate::chess::{Color, Move, Position};
use crate::eval::score::Score;
use crate::notation::move_name;
use crate::notation::token::Token;
use crate::review::author_notes::AuthorNotes;
use crate::review::explanation::{Explanation, Figure, Motif};
use crate::review::judgement::{Judgement, white_percent};
use crate::review::player::PlayerReport;
use crate::review::reviewed::{Review, ReviewedMove};
use crate::review::task::Source;
use crate::review::wording::with_positions;
use crate::review::{PositionResult, ReviewTask};
use crate::web;

const STYLES: [&str; 2] = [include_str!("page/page.css"), include_str!("page/game.css")];
const SCRIPTS: [&str; 15] = [
    include_str!("page/model.js"),
    include_str!("page/figure.js"),
    include_str!("page/scenes.js"),
    include_str!("page/cards.js"),
    include_str!("page/cursor.js"),
    include_str!("page/notes.js"),
    include_str!("page/graph.js"),
    include_str!("page/game-view.js"),
    include_str!("page/search.js"),
    include_str!("page/overview.js"),
    include_str!("page/player-view.js"),
    include_str!("page/progress.js"),
    include_str!("page/exercise-list.js"),
    include_str!("page/exercise-view.js"),
    include_str!("page/main.js"),
];

/// Lines make up most of a page's size, so only those that explain an error are longer.
const ORDINARY_LINE_PLIES: usize = 8;
const ERROR_LINE_PLIES: usize = 12;

#[derive(Serialize)]
struct GameData {
    number: u64,
    title: String,
    tags: Vec<(String, String)>,
    fen: String,
    sides: Vec<SideData>,
    #[serde(skip_serializing_if = "Option::is_none")]
    player: Option<usize>,
    #[serde(rename = "cutShort", skip_serializing_if = "Option::is_none")]
    cut_short: Option<String>,
    nodes: Vec<NodeData>,
}

#[derive(Serialize)]
struct SideData {
    name: String,
    accuracy: Option<f64>,
    errors: [u64; 3],
}

#[derive(Serialize)]
struct NodeData {
    #[serde(skip_serializing_if = "Option::is_none")]
    parent: Option<usize>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    variation: bool,
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    mv: Option<String>,
    #[serde(flatten)]
    search: Option<SearchData>,
    #[serde(flatten)]
    notes: AuthorNotes,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<ErrorData>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exercise: Option<ExerciseData>,
    #[serde(skip_serializing_if = "Option::is_none")]
    finding: Option<FindingData>,
}

#[derive(Serialize)]
pub struct FindingData {
    pub rank: usize,
    pub text: String,
}

#[derive(Serialize)]
struct SearchData {
    depth: u32,
    /// The depth of the shallowest line, if one lags behind.
    #[serde(rename = "leastDepth", skip_serializing_if = "Option::is_none")]
    least_depth: Option<u32>,
    win: u8,
    lines: Vec<String>,
}

#[derive(Serialize)]
struct ErrorData {
    judgement: Judgement,
    /// The loss is in percent.
    loss: u8,
    why: String,
    better: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    motifs: Vec<Motif>,
    #[serde(skip_serializing_if = "Option::is_none")]
    figure: Option<FigureData>,
}

#[derive(Serialize)]
struct FigureData {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    missed: bool,
    line: String,
    squares: Vec<String>,
    arrows: Vec<String>,
}

#[derive(Serialize)]
struct ExerciseData {
    legal: String,
    pgn: String,
}

pub fn opening(has_checksum: bool) -> String {
    let checksum = if has_checksum { checksum::html_element() } else { String::new() };
    web::opening(&format!("<title>Rookery analysis</title>\n{checksum}"), &STYLES)
}

pub fn closing(player: Option<&PlayerReport>) -> serde_json::Result<String> {
    let report = player.map(|report| web::data("player", report)).transpose()?;
    Ok(report.unwrap_or_default() + &web::closing(&SCRIPTS))
}

pub fn broken(number: u64, message: &str) -> serde_json::Result<String> {
    let game = json!({
        "number": number, "title": "Could not be read", "fault": message, "tags": [], "fen": "", "sides": [], "nodes": [],
    });
    web::data("game", &game)
}

pub fn render(review: &Review) -> serde_json::Result<String> {
    web::data("game", &game_data(review))
}

/// What a page needs to show the review of one game.
pub fn page_data(task: &ReviewTask, results: &[PositionResult]) -> serde_json::Result<serde_json::Value> {
    serde_json::to_value(game_data(&Review { task, results }))
}

/// A repertoire's games have no players to speak of, and go by their `Event`.
pub fn render_repertoire(
    review: &Review,
    findings: HashMap<usize, FindingData>,
) -> serde_json::Result<String> {
    let mut game = game_data(review);
    game.title = review.task.tag("Event").unwrap_or(game.title);
    findings.into_iter().for_each(|(node, finding)| game.nodes[node].finding = Some(finding));
    web::data("game", &game)
}

fn game_data(review: &Review) -> GameData {
    let task = review.task;
    let side = |side| {
        let tally = review.tally(side);
        SideData { name: task.player_name(side), accuracy: tally.accuracy(), errors: tally.errors }
    };
    let notes = AuthorNotes::of(task).into_iter().enumerate();
    GameData {
        number: task.number,
        title: task.name().unwrap_or_else(|| task.title()),
        tags: tags(task),
        fen: task.nodes[0].position.to_string(),
        sides: if matches!(task.source, Source::Game(_)) { Color::ALL.map(side).into() } else { Vec::new() },
        player: task.player.map(Color::index),
        cut_short: task.fault.clone(),
        nodes: notes.map(|(node, notes)| node_data(review, node, notes)).collect(),
    }
}

fn tags(task: &ReviewTask) -> Vec<(String, String)> {
    let mut tags = match &task.source {
        Source::Game(tokens) => tokens.iter().filter_map(Token::as_tag).collect(),
        Source::Position { operations, .. } => operations.clone(),
    };
    tags.extend(task.file.clone().map(|file| ("File".into(), file)));
    tags
}

fn node_data(review: &Review, index: usize, notes: AuthorNotes) -> NodeData {
    let (task, reviewed) = (review.task, review.move_to(index));
    let node = &task.nodes[index];
    let is_error = |&node: &usize| review.move_to(node).is_some_and(|mv| mv.judgement().is_some());
    let plies = match (task.nodes.len(), is_error(&index) || node.children.iter().any(is_error)) {
        (1, _) => usize::MAX,
        (_, true) => ERROR_LINE_PLIES,
        (_, false) => ORDINARY_LINE_PLIES,
    };
    NodeData {
        parent: node.played.map(|played| played.parent).filter(|&parent| parent + 1 != index),
        variation: !task.is_main_line(index),
        mv: node.played.map(|played| match played.mv {
            Some(mv) => move_text(&task.nodes[played.parent].position, mv),
            None => "--".into(),
        }),
        search: review.results.get(index).map(|result| search_data(&node.position, result, plies)),
        notes,
        error: reviewed.as_ref().and_then(error_data),
        exercise: reviewed.filter(|mv| review.is_exercise(mv)).map(|mv| exercise_data(task, &mv)),
        finding: None,
    }
}

/// A mating line is given whole.
fn search_data(position: &Position, result: &PositionResult, plies: usize) -> SearchData {
    let lines = result.lines.iter().map(|line| {
        let (moves, plies) =
            (line.moves(position), if matches!(line.score, Score::Mate(_)) { usize::MAX } else { plies });
        let moves =
            with_positions(position, &moves).take(plies).map(|(position, mv)| move_text(&position, mv));
        [line.score_text(position.turn())].into_iter().chain(moves).collect::<Vec<_>>().join(" ")
    });
    let win = white_percent(result.best().score, position.turn()).round() as u8;
    let least_depth =
        result.lines.iter().filter_map(|line| line.depth).filter(|&own| own < result.depth).min();
    SearchData { depth: result.depth, least_depth, win, lines: lines.collect() }
}

fn error_data(mv: &ReviewedMove) -> Option<ErrorData> {
    let (judgement, loss) = (mv.judgement()?, percent(mv.loss?));
    let explanation = Explanation::of(mv)?;
    let motifs = explanation.motifs();
    let figure = explanation.figure.map(|figure| figure_data(mv.position_before, &figure));
    Some(ErrorData { judgement, loss, why: explanation.why, better: explanation.better, motifs, figure })
}

fn figure_data(start: &Position, figure: &Figure) -> FigureData {
    let moves = with_positions(start, &figure.moves).map(|(position, mv)| move_text(&position, mv));
    FigureData {
        missed: figure.missed,
        line: moves.collect::<Vec<_>>().join(" "),
        squares: figure.squares.iter().map(ToString::to_string).collect(),
        arrows: figure.arrows.iter().map(|[from, to]| format!("{from}{to}")).collect(),
    }
}

fn exercise_data(task: &ReviewTask, mv: &ReviewedMove) -> ExerciseData {
    let legal: Vec<_> =
        mv.position_before.legal_moves().iter().map(|&legal| move_text(mv.position_before, legal)).collect();
    ExerciseData {
        legal: legal.join(" "),
        pgn: String::from_utf8_lossy(&pgn_lines::exercise(task, mv, false)).into(),
    }
}

/// The origin and the SAN, which has the destination. For castling, the rook's square comes between them.
fn move_text(position: &Position, mv: Move) -> String {
    let rook = if mv.is_castling() { mv.to().to_string() } else { String::new() };
    format!("{}{rook}{}", mv.from(), move_name(position, mv))
}

fn percent(share: f64) -> u8 {
    (100.0 * share).round() as u8
}
