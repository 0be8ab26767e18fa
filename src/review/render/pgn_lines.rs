//! The PGN that is wholly ours: tags, engine lines, analysed positions and exercises.

use super::checksum;
use crate::chess::Position;
use crate::eval::score::Score;
use crate::notation::movetext::Movetext;
use crate::notation::tags::{ROSTER, Tags};
use crate::review::explanation::Explanation;
use crate::review::result::ResultLine;
use crate::review::reviewed::ReviewedMove;
use crate::review::wording::{SHORT_LINE_PLIES, eval_number};
use crate::review::{AnalysisTask, PositionResult, own_annotations};

/// Marks the tags as Rookery's, and writes them in the export format's order.
pub fn finish_tags(mut tags: Tags, has_checksum: bool) -> Vec<u8> {
    tags.set(own_annotations::TAG, own_annotations::VERSION);
    if has_checksum {
        tags.set(own_annotations::CHECKSUM_TAG, checksum::PLACEHOLDER);
    }
    tags.sort();
    tags.finish()
}

/// A comment with the score of one of a position's lines, and the command that marks it as ours. Checkmate has no score.
pub fn write_eval(
    text: &mut Movetext,
    position: &Position,
    result: &PositionResult,
    line: &ResultLine,
    command: Option<&str>,
) {
    if line.score != Score::Mate(0) {
        let command = command.unwrap_or(own_annotations::EVAL_COMMAND);
        text.comment(format!(
            " [%eval {},{}] {command} ",
            eval_number(line.score, position.turn()),
            result.depth
        ));
    }
}

/// A position as a game: the best line is its main line, and the others are variations.
pub fn position(
    task: &AnalysisTask,
    id: Option<&str>,
    result: &PositionResult,
    has_checksum: bool,
) -> Vec<u8> {
    let (start, mut tags, mut text) = (&task.nodes[0].position, Tags::default(), Movetext::default());
    id.inspect(|id| tags.set("Event", id));
    tags.set_start(start, task.variant);
    if let Some((&first, rest)) = result.best().moves(start).split_first() {
        text.play(start, Some(first));
        if rest.is_empty() {
            write_eval(&mut text, start, result, result.best(), None);
        }
        for line in &result.lines[1..] {
            text.start_variation();
            text.play_line(start, &line.moves(start));
            write_eval(&mut text, start, result, line, None);
            text.end_variation();
        }
        text.play_line(&start.after(first), rest);
    }
    if result.best().pv.len() != 1 {
        write_eval(&mut text, start, result, result.best(), None);
    }
    [finish_tags(tags, has_checksum), text.finish("*")].concat()
}

/// A puzzle: the solution is the main line, and the move that was played is a variation.
pub fn exercise(task: &AnalysisTask, mv: &ReviewedMove, has_checksum: bool) -> Vec<u8> {
    let (start, mut tags, mut text) = (mv.position_before, Tags::default(), Movetext::default());
    for (name, _) in ROSTER.into_iter().filter(|&(name, _)| name != "Result") {
        task.tag(name).inspect(|value| tags.set(name, value));
    }
    tags.set_start(start, task.variant);
    text.comment(format!("{} to move. Find the best move.", mv.side()));
    if let Some((&solution, rest)) = mv.before.best().moves(start).split_first() {
        text.play(start, Some(solution));
        text.nag(crate::notation::nag::GOOD);
        text.start_variation();
        text.play(start, mv.played.mv);
        mv.judgement().inspect(|judgement| text.nag(judgement.nag()));
        text.comment(format!("Played in the game. {}", Explanation::of(mv).why));
        text.end_variation();
        text.play_line(&start.after(solution), &rest[..rest.len().min(SHORT_LINE_PLIES)]);
    }
    [finish_tags(tags, has_checksum), text.finish("*")].concat()
}
