//! The tree as one game with variations, and the lines and scores that PGN has for a tree.

use super::{Item, words};
use crate::chess::{Position, Variant};
use crate::eval::score::Score;
use crate::notation::movetext::Movetext;
use crate::notation::tags::Tags;
use crate::notation::{PgnGame, PgnReader};
use crate::search::Bound;
use crate::tree::{ImportedLine, Outline, OutlineMove, TreeMove};

/// What remains to be written. It is a stack and not recursion, since variations can nest thousands deep.
enum Step {
    /// A position's moves, and all that follows them.
    Node(usize),
    /// A position's move of this rank.
    Move(usize, usize),
    /// What follows such a move.
    Continuation(usize, usize),
    StartVariation,
    EndVariation,
}

pub fn write(outline: &Outline, variant: Variant) -> Vec<u8> {
    let (mut text, mut steps) = (Movetext::default(), vec![Step::Node(0)]);
    while let Some(step) = steps.pop() {
        match step {
            Step::Node(index) if outline.nodes[index].moves.is_empty() => {}
            Step::Node(index) => {
                steps.push(Step::Continuation(index, 0));
                for rank in (1..outline.nodes[index].moves.len()).rev() {
                    let variation = [
                        Step::StartVariation,
                        Step::Move(index, rank),
                        Step::Continuation(index, rank),
                        Step::EndVariation,
                    ];
                    steps.extend(variation.into_iter().rev());
                }
                steps.push(Step::Move(index, 0));
            }
            Step::Move(index, rank) => {
                let node = &outline.nodes[index];
                text.play(&node.position, Some(node.moves[rank].mv));
                comment(outline, index, &node.moves[rank]).inspect(|comment| text.comment(comment));
            }
            Step::Continuation(index, rank) => {
                let (node, mv) = (&outline.nodes[index], &outline.nodes[index].moves[rank]);
                text.play_line(&node.position.after(mv.mv), &mv.continuation);
                steps.extend(
                    mv.target
                        .filter(|&target| outline.nodes[target].parent == Some((index, mv.mv)))
                        .map(Step::Node),
                );
            }
            Step::StartVariation => text.start_variation(),
            Step::EndVariation => text.end_variation(),
        }
    }
    let mut tags = Tags::default();
    tags.set("Annotator", "Rookery");
    tags.set_start(&outline.nodes[0].position, variant);
    [tags.finish(), text.finish("*")].concat()
}

fn comment(outline: &Outline, index: usize, mv: &OutlineMove) -> Option<String> {
    // `[%eval]` is about the position after the move, from which the mover's mate is one move nearer.
    let exact = mv.shown.as_ref().filter(|shown| shown.bound == Bound::Exact);
    let after_move = exact.and_then(|shown| match shown.score {
        Score::Mate(1) => None,
        Score::Mate(moves @ 2..) => Some(Score::Mate(moves - 1)),
        other => Some(other),
    });
    let elsewhere = mv.target.filter(|&target| outline.nodes[target].parent != Some((index, mv.mv)));
    let (turn, bounded) =
        (outline.nodes[index].position.turn(), mv.shown.as_ref().filter(|_| exact.is_none()));
    let is_at_most = |shown: &TreeMove| shown.bound.for_white(turn) == Bound::Upper;
    let parts = [
        after_move.map(|score| format!("[%eval {}]", words::eval_number(score, turn))),
        bounded.map(|shown| {
            format!(
                "At {} {}.",
                if is_at_most(shown) { "most" } else { "least" },
                words::score_text(shown.score, turn)
            )
        }),
        mv.shown.as_ref().filter(|shown| shown.is_in_doubt).map(|_| "In doubt.".into()),
        mv.is_excluded.then(|| "Excluded.".into()),
        elsewhere.map(|target| match &outline.path_to(target)[..] {
            [] => "Returns to the start.".into(),
            path => format!("Transposes to {}", words::line(&outline.nodes[0].position, path)),
        }),
    ];
    Some(parts.into_iter().flatten().collect::<Vec<String>>().join(" ")).filter(|comment| !comment.is_empty())
}

pub fn read(bytes: &[u8]) -> Vec<Item> {
    PgnReader::new(bytes).map(|game| Ok(game_lines(game?))).collect()
}

fn game_lines(game: PgnGame) -> Vec<ImportedLine> {
    let mut lines = vec![ImportedLine { start: game.start, moves: Vec::new(), score: None }];
    for step in game.moves {
        let Some(mv) = step.mv else { continue };
        let after = step.position.after(mv);
        let score = step.comments.iter().find_map(|comment| evaluation(comment, &after));
        lines.push(ImportedLine { start: step.position, moves: vec![mv], score: None });
        lines.extend(score.is_some().then(|| ImportedLine { start: after, moves: Vec::new(), score }));
    }
    lines
}

/// The score of `[%eval 0.31]` or `[%eval #-3,25]`, which is White's, for the side to move.
fn evaluation(comment: &str, position: &Position) -> Option<Score> {
    let command = comment.split_once("[%eval")?.1.split(']').next()?;
    let figure = command.split(',').next()?.trim();
    // ChessBase writes whole centipawns, followed by the depth.
    let scale = if command.contains(',') && !figure.contains('.') { 1.0 } else { 100.0 };
    let sign = position.turn().sign();
    Some(match figure.strip_prefix('#') {
        Some(moves) => Score::Mate(i32::from(moves.parse::<i16>().ok()?) * sign),
        None => Score::Centipawns((figure.parse::<f64>().ok()? * scale * f64::from(sign)).round() as i32),
    })
}
