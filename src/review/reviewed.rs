//! A task together with its search results: what each move lost, and which mistakes make exercises.

use super::judgement::{self, Judgement, Tally};
use super::line::Line;
use super::result::{Evidence, ResultLine};
use super::task::Played;
use super::{PositionResult, ReviewTask};
use crate::chess::{Color, Game, Position};
use crate::eval::score::Score;
use crate::notation::{move_name, nag};

pub struct Review<'a> {
    pub task: &'a ReviewTask,
    /// One for each of the task's searched nodes.
    pub results: &'a [PositionResult],
}

/// A move with the results before and after it.
pub struct ReviewedMove<'a> {
    pub task: &'a ReviewTask,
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
        let (after, played) = (self.results.get(node)?, self.task.nodes[node].played?);
        ReviewedMove::new(self.task, node, &self.results[played.parent], after)
    }

    /// The moves of the main line, and then those of the variations that were searched.
    pub fn moves(&self) -> impl Iterator<Item = ReviewedMove<'a>> {
        (1..self.results.len()).filter_map(|node| self.move_to(node))
    }

    pub fn main_line(&self) -> impl Iterator<Item = ReviewedMove<'a>> {
        (1..self.task.main_line_nodes).filter_map(|node| self.move_to(node))
    }

    pub fn tally(&self, side: Color) -> Tally {
        self.main_line().filter(|mv| mv.side() == side).filter_map(|mv| mv.loss).collect()
    }

    pub fn variations_tally(&self, side: Color) -> Tally {
        let moves = self.moves().filter(|mv| !self.task.is_main_line(mv.node) && mv.side() == side);
        moves.filter_map(|mv| mv.loss).collect()
    }

    pub fn is_exercise(&self, mv: &ReviewedMove) -> bool {
        self.task.wants_exercise(mv.node) && mv.evidence().is_some_and(|evidence| evidence.is_exercise)
    }

    pub fn exercises(&self) -> impl Iterator<Item = ReviewedMove<'a>> {
        self.main_line().filter(|mv| self.is_exercise(mv))
    }
}

impl<'a> ReviewedMove<'a> {
    /// The move that leads to a node. `None` for the start.
    pub fn new(
        task: &'a ReviewTask,
        node: usize,
        before: &'a PositionResult,
        after: &'a PositionResult,
    ) -> Option<Self> {
        let played = task.nodes[node].played?;
        let (position_before, position_after) =
            (&task.nodes[played.parent].position, &task.nodes[node].position);
        let mv = Self { task, node, played, position_before, position_after, before, after, loss: None };
        Some(Self { loss: played.mv.map(|_| mv.find_loss()), ..mv })
    }

    pub fn side(&self) -> Color {
        self.position_before.turn()
    }

    /// The score after the move, for the side that made it and with the move counted towards a mate.
    pub fn score(&self) -> Score {
        self.after.best().score_a_ply_earlier()
    }

    pub fn is_best(&self) -> bool {
        self.before.best().pv.first() == Some(&self.played.to_uci(self.task.variant))
    }

    /// After the best move, or one that transposes to it, a drop only means that the next search saw further.
    fn find_loss(&self) -> f64 {
        let loss = judgement::loss(self.before.best().score, self.after.best().score);
        if self.is_best() || (Judgement::of(loss).is_some() && self.transposes_to_best()) {
            0.0
        } else {
            loss
        }
    }

    pub fn transposes_to_best(&self) -> bool {
        let start = Game::new(self.position_before.clone());
        let played_line: Vec<_> =
            self.played.mv.into_iter().chain(self.after.best().moves(self.position_after)).collect();
        let best_line = Line::new(&start, &self.before.best().moves(self.position_before));
        Line::new(&start, &played_line).transposes_to(&best_line)
    }

    /// `None` unless the move is marked.
    pub fn evidence(&self) -> Option<&'a Evidence> {
        let played = self.played.to_uci(self.task.variant);
        let is_own = |evidence: &&Evidence| evidence.played.pv.first() == Some(&played);
        self.judgement().and(self.before.evidence.iter().find(is_own))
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
