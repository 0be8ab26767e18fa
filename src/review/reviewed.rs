//! A task together with its search results: what each move lost, and which mistakes make exercises.

use super::judgement::{self, Judgement, Tally, expected_score};
use super::result::ResultLine;
use super::task::Played;
use super::{AnalysisTask, PositionResult};
use crate::chess::{Color, Position};
use crate::eval::score::Score;
use crate::notation::{move_name, nag};

pub struct Review<'a> {
    pub task: &'a AnalysisTask,
    /// One for each of the task's searched nodes.
    pub results: &'a [PositionResult],
}

/// A move with the results before and after it.
pub struct ReviewedMove<'a> {
    /// The node that it leads to.
    pub node: usize,
    pub played: Played,
    pub position_before: &'a Position,
    pub position_after: &'a Position,
    pub before: &'a PositionResult,
    pub after: &'a PositionResult,
    /// The expected score that it gave away. `None` for a null move.
    pub loss: Option<f64>,
}

impl<'a> Review<'a> {
    /// The move that leads to a node. `None` for the start, and for a node that was not searched.
    pub fn move_to(&self, node: usize) -> Option<ReviewedMove<'a>> {
        let (after, nodes) = (self.results.get(node)?, &self.task.nodes);
        let played = nodes[node].played?;
        let before = &self.results[played.parent];
        // After the best move, a drop only means that the next search saw further.
        let is_best = before.best().pv.first() == Some(&played.to_uci(self.task.variant));
        let loss = played
            .mv
            .map(|_| if is_best { 0.0 } else { judgement::loss(before.best().score, after.best().score) });
        let (position_before, position_after) = (&nodes[played.parent].position, &nodes[node].position);
        Some(ReviewedMove { node, played, position_before, position_after, before, after, loss })
    }

    pub fn main_line(&self) -> impl Iterator<Item = ReviewedMove<'a>> {
        (1..self.task.main_line_nodes).filter_map(|node| self.move_to(node))
    }

    pub fn tally(&self, side: Color) -> Tally {
        let mut tally = Tally::default();
        self.main_line()
            .filter(|mv| mv.side() == side)
            .filter_map(|mv| mv.loss)
            .for_each(|loss| tally.add(loss));
        tally
    }

    /// Whether this is a mistake or a blunder in a position with one clearly best move: the second best would
    /// be a mistake too.
    pub fn is_exercise(&self, mv: &ReviewedMove) -> bool {
        let is_clearly_worse = |second: &ResultLine| match (mv.before.best().score, second.score) {
            (Score::Mate(1), Score::Centipawns(_)) => true,
            (best, second) => {
                expected_score(best) - expected_score(second) >= Judgement::Mistake.least_loss()
            }
        };
        self.task.is_main_line(mv.node)
            && self.task.exercise_candidate(mv.played.parent).is_some()
            && mv.judgement() >= Some(Judgement::Mistake)
            && mv.before.second_best().is_some_and(is_clearly_worse)
    }

    pub fn exercises(&self) -> impl Iterator<Item = ReviewedMove<'a>> {
        self.main_line().filter(|mv| self.is_exercise(mv))
    }
}

impl<'a> ReviewedMove<'a> {
    pub fn side(&self) -> Color {
        self.position_before.turn()
    }

    pub fn judgement(&self) -> Option<Judgement> {
        Judgement::of(self.loss?)
    }

    /// The move in SAN with its mark, such as `Qh5?!`.
    pub fn marked_name(&self) -> String {
        let name = self.played.mv.map_or("--".into(), |mv| move_name(self.position_before, mv));
        name + &self.judgement().map(|judgement| nag::symbol(judgement.nag())).unwrap_or_default()
    }

    /// The lines to show beside the move: the best one if the move was bad, and with MultiPV all the others.
    pub fn alternatives(&self) -> impl Iterator<Item = &'a ResultLine> {
        let is_wanted = self.before.lines.len() > 1 || self.judgement().is_some();
        let is_other =
            |line: &&ResultLine| line.moves(self.position_before).first() != self.played.mv.as_ref();
        self.before.lines.iter().filter(move |_| is_wanted).filter(is_other)
    }
}
