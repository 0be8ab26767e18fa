//! The searches of a repertoire, in stages. No stage searches a position twice, however often the file has it.

use std::collections::{HashMap, HashSet};
use std::io;
use std::path::Path;

use super::graph::{Edge, Repertoire, Vertex};
use crate::chess::{Move, Position, Variant};
use crate::engine::{Engine, Event, OptionError};
use crate::review::judgement::{Judgement, expected_score};
use crate::review::reviewed::ReviewedMove;
use crate::review::worker::{MarkedMove, Step, Work};
use crate::review::{EnginePool, PositionResult, ReviewTask};
use crate::search::Limits;

/// At this depth, a line for every legal move costs about as much as one line at depth 14.
const SCAN_DEPTH: u32 = 8;
/// No position of a game has more legal moves.
const ALL_LINES: u32 = 218;
/// A reply that the scan puts this far above the full search's best gets a search of its own.
const RIVAL_LEAD: f64 = 0.025;
/// A move of the user's that seems to lose this much of the expected score may be a hole.
const DOUBTFUL_LOSS: f64 = 0.025;

pub struct Searches<'a> {
    pub pool: EnginePool<'a>,
    /// The limits with which doubtful moves are searched again, if they are.
    pub deeper_limits: Option<Limits>,
    /// The `TreeFile` of all but the scans, which are too shallow to be worth keeping.
    pub tree: Option<&'a Path>,
    /// Called with the name of each stage and its number of searches.
    pub on_stage: &'a dyn Fn(&str, usize),
}

/// The opponent's moves in one position with their expected scores, the best first.
pub type Scan = Vec<(Move, f64)>;

/// The latest result for each position that has been searched, by its key.
#[derive(Default)]
pub struct Results(HashMap<u64, PositionResult>);

type Subject = (Position, Variant);

impl Searches<'_> {
    /// For each vertex, a shallow look at all of the opponent's moves. It is empty where the user is to move.
    pub fn scan(&mut self, repertoire: &Repertoire) -> io::Result<Vec<Scan>> {
        let depth = Some(self.pool.limits.depth.map_or(SCAN_DEPTH, |depth| depth.min(SCAN_DEPTH)));
        let limits = Limits { depth, ..self.pool.limits.clone() };
        let vertices = repertoire.vertices.iter().enumerate();
        let scanned: Vec<_> = vertices.filter(|(_, vertex)| !repertoire.is_own(vertex)).collect();
        let mut scans = vec![Scan::new(); repertoire.vertices.len()];
        self.configure(|engine| engine.set_multi_pv(ALL_LINES))?;
        (self.on_stage)("scanning the opponent's moves", scanned.len());
        let steps = scanned.iter().map(|(_, vertex)| search_step(&subject(vertex), &limits));
        self.pool.run_each(steps, |step, result| {
            let (index, vertex) = scanned[step];
            let lines = result.lines.iter();
            scans[index] = lines
                .filter_map(|line| {
                    Some((*line.moves(vertex.position()).first()?, expected_score(line.score)))
                })
                .collect();
        })?;
        self.configure(|engine| engine.set_multi_pv(1))?;
        Ok(scans)
    }

    /// Searches every position of the file.
    pub fn search(&mut self, repertoire: &Repertoire) -> io::Result<Results> {
        if let Some(tree) = self.tree {
            self.configure(|engine| engine.set_tree_file(tree))?;
        }
        let games = repertoire.games.iter();
        let subjects =
            games.flat_map(|game| game.nodes.iter().map(|node| (node.position.clone(), game.variant)));
        let mut results = Results::default();
        self.search_each("searching the lines", subjects, self.pool.limits, &mut results).map(|()| results)
    }

    /// Searches the positions after `replies`, and after those that the scans prefer to the full searches' choice.
    /// Pruning can hide a quiet refutation from one line, but hardly from the scan, which gives it a line of its own.
    pub fn look_beyond(
        &mut self,
        repertoire: &Repertoire,
        replies: impl Iterator<Item = (usize, Move)>,
        scans: &[Scan],
        results: &mut Results,
    ) -> io::Result<()> {
        let rivals = scans.iter().enumerate().filter_map(|(index, scan)| {
            let (position, &(mv, expected)) = (repertoire.vertices[index].position(), scan.first()?);
            let is_ahead = expected >= results.expected_score(position) + RIVAL_LEAD;
            (is_ahead && results.best_move(position) != Some(mv)).then_some((index, mv))
        });
        let subjects: Vec<_> = replies
            .chain(rivals)
            .map(|(index, mv)| {
                let (position, variant) = subject(&repertoire.vertices[index]);
                (position.after(mv), variant)
            })
            .filter(|(position, _)| results.find(position).is_none())
            .collect();
        self.search_each("searching other replies", subjects, self.pool.limits, results)?;
        results.back_up(repertoire);
        Ok(())
    }

    /// Searches the doubtful moves again, and gathers the evidence that explains the holes.
    pub fn settle_holes(&mut self, repertoire: &Repertoire, results: &mut Results) -> io::Result<()> {
        if let Some(limits) = self.deeper_limits.clone() {
            let doubtful =
                repertoire.answers().filter(|edge| results.review(edge).loss >= Some(DOUBTFUL_LOSS));
            let places = doubtful.flat_map(|edge| [edge.from, edge.to]);
            let subjects: Vec<_> =
                places.map(|place| (place.position().clone(), place.game.variant)).collect();
            self.search_each("searching doubtful moves deeper", subjects, &limits, results)?;
            results.back_up(repertoire);
        }
        let own = repertoire.vertices.iter().filter(|vertex| repertoire.is_own(vertex));
        let (keys, steps): (Vec<_>, Vec<_>) = own
            .filter_map(|vertex| {
                Some((vertex.position().key(), evidence_step(vertex, results, self.pool.limits)?))
            })
            .unzip();
        (self.on_stage)("explaining the holes", steps.len());
        self.pool.run_each(steps.into_iter(), |step, result| _ = results.0.insert(keys[step], result))
    }

    fn search_each(
        &mut self,
        stage: &str,
        subjects: impl IntoIterator<Item = Subject>,
        limits: &Limits,
        results: &mut Results,
    ) -> io::Result<()> {
        let mut seen = HashSet::new();
        let subjects: Vec<_> =
            subjects.into_iter().filter(|(position, _)| seen.insert(position.key())).collect();
        (self.on_stage)(stage, subjects.len());
        let steps = subjects.iter().map(|subject| search_step(subject, limits));
        self.pool.run_each(steps, |step, result| _ = results.0.insert(subjects[step].0.key(), result))
    }

    fn configure(&mut self, set: impl Fn(&mut Engine) -> Result<Vec<Event>, OptionError>) -> io::Result<()> {
        self.pool.engines.iter_mut().try_for_each(|engine| set(engine).map(drop)).map_err(io::Error::other)
    }
}

fn subject(vertex: &Vertex) -> Subject {
    (vertex.position().clone(), vertex.place.game.variant)
}

/// The position is searched without a history, since several lines may lead to it.
fn search_step((position, variant): &Subject, limits: &Limits) -> Step {
    let task = ReviewTask::of_position(1, position.clone(), *variant);
    Step::new(
        &task,
        0,
        limits.clone(),
        Work::Search { ends_its_line: false, proves_mates: false, judges_moves: true },
    )
}

/// `None` unless one of the vertex's moves is marked.
fn evidence_step(vertex: &Vertex, results: &Results, limits: &Limits) -> Option<Step> {
    let holes = vertex.edges.iter().filter(|edge| results.review(edge).judgement().is_some());
    let marked = |edge: &Edge| MarkedMove {
        mv: edge.mv,
        after: results.of(edge.to.position()).clone(),
        may_be_exercise: false,
    };
    let moves: Vec<_> = holes.map(marked).collect();
    (!moves.is_empty()).then(|| {
        let work = Work::Evidence { before: results.of(vertex.position()).clone(), moves };
        Step::new(vertex.place.game, vertex.place.node, limits.clone(), work)
    })
}

impl Results {
    pub fn find(&self, position: &Position) -> Option<&PositionResult> {
        self.0.get(&position.key())
    }

    /// The result for a position of the file, or for one after an uncovered reply.
    pub fn of(&self, position: &Position) -> &PositionResult {
        &self.0[&position.key()]
    }

    pub fn best_move(&self, position: &Position) -> Option<Move> {
        self.of(position).best().moves(position).first().copied()
    }

    /// That of the side to move.
    pub fn expected_score(&self, position: &Position) -> f64 {
        expected_score(self.of(position).best().score)
    }

    pub fn review<'a>(&'a self, edge: &Edge<'a>) -> ReviewedMove<'a> {
        let [before, after] = [edge.from, edge.to].map(|place| self.of(place.position()));
        ReviewedMove::new(edge.to.game, edge.to.node, before, after).expect("an edge is a move")
    }

    /// Where the search after a reply shows it to be clearly stronger than the opponent's best was thought to be, that
    /// reply becomes the best. Smaller leads are noise, of which taking the greatest would make holes.
    fn back_up(&mut self, repertoire: &Repertoire) {
        for vertex in repertoire.vertices.iter().filter(|vertex| !repertoire.is_own(vertex)) {
            let (position, variant) = subject(vertex);
            let replies = position.legal_moves().into_iter();
            let searched = replies.filter_map(|mv| Some((mv, self.find(&position.after(mv))?)));
            let value = |result: &PositionResult| 1.0 - expected_score(result.best().score);
            if let Some((mv, after)) =
                searched.max_by(|first, second| value(first.1).total_cmp(&value(second.1)))
                && value(after) >= self.expected_score(&position) + Judgement::Inaccuracy.least_loss()
            {
                let lines = vec![after.best().preceded_by(mv.to_uci(variant))];
                self.0.insert(
                    position.key(),
                    PositionResult { fen: position.to_string(), lines, ..after.clone() },
                );
            }
        }
    }
}
