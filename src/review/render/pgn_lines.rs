//! The PGN that is wholly ours: tags, engine lines, analysed positions and exercises.

use super::checksum;
use crate::chess::{Color, Position};
use crate::eval::score::Score;
use crate::notation::movetext::Movetext;
use crate::notation::tags::{ROSTER, Tags};
use crate::review::explanation::Explanation;
use crate::review::result::ResultLine;
use crate::review::reviewed::ReviewedMove;
use crate::review::wording::{SHORT_LINE_PLIES, eval_number};
use crate::review::{PositionResult, ReviewTask, own_annotations};

/// Marks the tags as Rookery's, and writes them in the export format's order.
pub fn finish_tags(mut tags: Tags, has_checksum: bool) -> Vec<u8> {
    tags.set(own_annotations::TAG, own_annotations::VERSION);
    if has_checksum {
        tags.set(own_annotations::CHECKSUM_TAG, checksum::PLACEHOLDER);
    }
    tags.sort();
    tags.finish()
}

/// A comment with a line's score and depth, and the command that marks it as ours. `turn` is the side to move in
/// `result`'s position. Checkmate has no score.
pub fn write_eval(
    text: &mut Movetext,
    result: &PositionResult,
    line: &ResultLine,
    turn: Color,
    command: Option<&str>,
) {
    if line.score != Score::Mate(0) {
        let (number, depth) = (eval_number(line.score, turn), result.depth_of(line));
        let commands = own_annotations::bound_command(line.bound.for_white(turn)).into_iter().chain(command);
        let commands = commands.collect::<Vec<_>>().join(" ");
        let commands = if commands.is_empty() { own_annotations::EVAL_COMMAND } else { &commands };
        text.comment(format!(" [%eval {number},{depth}] {commands} "));
    }
}

/// The first `plies` of an engine line. Readers take an `[%eval]` for that of the move before it, so the score follows
/// the first move, which no longer counts towards a mate.
pub fn write_line(
    text: &mut Movetext,
    start: &Position,
    result: &PositionResult,
    line: &ResultLine,
    plies: usize,
) {
    let mut moves = line.moves(start);
    moves.truncate(plies);
    let (first, rest) = moves.split_at(moves.len().min(1));
    let score = match line.score {
        Score::Mate(moves @ 1..) => Score::Mate(moves - 1),
        score => score,
    };
    text.play_line(start, first);
    write_eval(text, result, &ResultLine { score, ..line.clone() }, start.turn(), None);
    first.iter().for_each(|&first| text.play_line(&start.after(first), rest));
}

/// A position as a game: the best line is its main line, and the others are variations.
pub fn position(task: &ReviewTask, id: Option<&str>, result: &PositionResult, has_checksum: bool) -> Vec<u8> {
    let (start, mut tags, mut text) = (&task.nodes[0].position, Tags::default(), Movetext::default());
    id.inspect(|id| tags.set("Event", id));
    tags.set_start(start, task.variant);
    let best = result.best().moves(start);
    write_line(&mut text, start, result, result.best(), 1);
    for line in &result.lines[1..] {
        text.start_variation();
        write_line(&mut text, start, result, line, usize::MAX);
        text.end_variation();
    }
    best.split_first().inspect(|&(&first, rest)| text.play_line(&start.after(first), rest));
    [finish_tags(tags, has_checksum), text.finish("*")].concat()
}

/// A puzzle: the solution is the main line, and the move that was played is a variation.
pub fn exercise(task: &ReviewTask, mv: &ReviewedMove, has_checksum: bool) -> Vec<u8> {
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
        Explanation::of(mv)
            .inspect(|explanation| text.comment(format!("Played in the game. {}", explanation.why)));
        text.end_variation();
        text.play_line(&start.after(solution), &rest[..rest.len().min(SHORT_LINE_PLIES)]);
    }
    [finish_tags(tags, has_checksum), text.finish("*")].concat()
}
