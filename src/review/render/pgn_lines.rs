//! The PGN that is wholly ours: tags, engine lines, analysed positions and exercises.

use super::checksum;
use crate::chess::{Color, Move, Position, Variant};
use crate::eval::score::Score;
use crate::notation::movetext::Movetext;
use crate::notation::token::Token;
use crate::notation::{move_name, pgn};
use crate::review::explanation::Explanation;
use crate::review::result::ResultLine;
use crate::review::reviewed::ReviewedMove;
use crate::review::wording::{SHORT_LINE_PLIES, eval_number, with_positions};
use crate::review::{AnalysisTask, PositionResult, own_annotations};

/// A game's tags, each with its name and its line.
#[derive(Default)]
pub struct Tags(Vec<(String, Vec<u8>)>);

impl Tags {
    /// Adds the token if it is a tag. It keeps its encoding, and its very bytes if it is well formed.
    pub fn copy(&mut self, token: &Token) {
        let Some((name, value)) = token.as_tag() else { return };
        let mut standard_names = pgn::ROSTER.iter().map(|&(name, _)| name).chain(["Result", "FEN", "SetUp"]);
        let name =
            standard_names.find(|standard| standard.eq_ignore_ascii_case(&name)).map_or(name, String::from);
        let line = pgn::tag(&name, &value);
        self.0.push((
            name,
            if line == token.text() { token.bytes.clone() } else { token.encoding.encode(&line).0.into() },
        ));
    }

    pub fn set(&mut self, name: &str, value: &str) {
        self.0.retain(|(existing, _)| existing != name);
        self.0.push((name.into(), pgn::tag(name, value).into()));
    }

    /// In the export format's order: the Seven Tag Roster, and then the others by name.
    pub fn finish(mut self, has_checksum: bool) -> Vec<u8> {
        let roster: Vec<_> = pgn::ROSTER.into_iter().chain([("Result", "*")]).collect();
        for &(name, unknown) in &roster {
            if self.0.iter().all(|(existing, _)| existing != name) {
                self.set(name, unknown);
            }
        }
        self.set(own_annotations::TAG, own_annotations::VERSION);
        if has_checksum {
            self.set(own_annotations::CHECKSUM_TAG, checksum::PLACEHOLDER);
        }
        let place = |name: &str| roster.iter().position(|&(known, _)| known == name).unwrap_or(roster.len());
        self.0.sort_by_cached_key(|(name, _)| (place(name), name.clone()));
        self.0.into_iter().flat_map(|(_, line)| [line, b"\n".into()]).flatten().chain([b'\n']).collect()
    }

    fn set_start(&mut self, position: &Position, variant: Variant) {
        self.set("SetUp", "1");
        self.set("FEN", &position.to_string());
        if variant == Variant::Chess960 {
            self.set("Variant", "Chess960");
        }
    }
}

/// `None` is a null move.
pub fn write_move(text: &mut Movetext, position: &Position, mv: Option<Move>) {
    let name = mv.map_or("--".into(), |mv| move_name(position, mv));
    text.play_named(position.fullmove_number().into(), position.turn() == Color::White, &name);
}

pub fn write_moves(text: &mut Movetext, start: &Position, moves: &[Move]) {
    with_positions(start, moves).for_each(|(position, mv)| write_move(text, &position, Some(mv)));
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
        write_move(&mut text, start, Some(first));
        if rest.is_empty() {
            write_eval(&mut text, start, result, result.best(), None);
        }
        for line in &result.lines[1..] {
            text.start_variation();
            write_moves(&mut text, start, &line.moves(start));
            write_eval(&mut text, start, result, line, None);
            text.end_variation();
        }
        write_moves(&mut text, &start.after(first), rest);
    }
    if result.best().pv.len() != 1 {
        write_eval(&mut text, start, result, result.best(), None);
    }
    [tags.finish(has_checksum), text.finish("*")].concat()
}

/// A puzzle: the solution is the main line, and the move that was played is a variation.
pub fn exercise(task: &AnalysisTask, mv: &ReviewedMove, has_checksum: bool) -> Vec<u8> {
    let (start, mut tags, mut text) = (mv.position_before, Tags::default(), Movetext::default());
    for (name, _) in pgn::ROSTER {
        task.tag(name).inspect(|value| tags.set(name, value));
    }
    tags.set_start(start, task.variant);
    text.comment(format!("{} to move. Find the best move.", mv.side()));
    if let Some((&solution, rest)) = mv.before.best().moves(start).split_first() {
        write_move(&mut text, start, Some(solution));
        text.nag(crate::notation::nag::GOOD);
        text.start_variation();
        write_move(&mut text, start, mv.played.mv);
        mv.judgement().inspect(|judgement| text.nag(judgement.nag()));
        text.comment(format!("Played in the game. {}", Explanation::of(mv).why));
        text.end_variation();
        write_moves(&mut text, &start.after(solution), &rest[..rest.len().min(SHORT_LINE_PLIES)]);
    }
    [tags.finish(has_checksum), text.finish("*")].concat()
}
