//! The holes, gaps, second answers and transpositions of a repertoire, in the order in which they matter.

use std::collections::HashSet;

use super::graph::{Edge, Repertoire, Vertex};
use super::replies::Uncovered;
use super::searches::Results;
use crate::chess::{Move, Position};
use crate::review::judgement::{self, Judgement};

/// A prepared move is held to a higher standard than one at the board: this is about 28 centipawns in a level position,
/// where an inaccuracy is 40.
const HOLE_LOSS: f64 = 0.035;
/// Below this depth so small a loss may well be noise, and a hole has to be an inaccuracy.
const MIN_DEPTH_OF_SMALL_HOLE: u32 = 18;
/// What finding one's own way in a level position is taken to cost, in expected score: under half an inaccuracy.
const UNPREPARED_LOSS: f64 = 0.02;

pub struct Finding<'a> {
    pub kind: Kind<'a>,
    /// The move in question is this one of the file's, or an alternative to it that the file lacks.
    pub edge: Edge<'a>,
    pub mv: Move,
    /// The share of all games in which the move comes up.
    pub chance: f64,
    /// The expected score that is lost in each of those games.
    pub loss: f64,
}

#[derive(Clone, Copy)]
pub enum Kind<'a> {
    /// A move of the user's that loses ground, with its mark if it loses enough for one.
    Hole(Option<Judgement>),
    /// A reply that the user has no answer to.
    Gap,
    /// A move of the user's in a position for which they have this earlier one.
    SecondAnswer(Edge<'a>),
    /// A reply that the file lacks, but which leads into its lines, at once or by this answer.
    Transposition(Option<Move>),
}

impl Kind<'_> {
    pub fn name(self) -> &'static str {
        match self {
            Self::Hole(_) => "hole",
            Self::Gap => "gap",
            Self::SecondAnswer(_) => "second answer",
            Self::Transposition(_) => "transposition",
        }
    }
}

impl<'a> Finding<'a> {
    pub fn before(&self) -> &'a Position {
        self.edge.from.position()
    }

    pub fn after(&self) -> Position {
        self.before().after(self.mv)
    }

    /// Holes and gaps are ranked together, and the other kinds follow them.
    fn rank(&self) -> (u8, f64) {
        match self.kind {
            Kind::Hole(_) | Kind::Gap => (0, -self.chance * self.loss),
            Kind::SecondAnswer(_) => (1, -self.chance),
            Kind::Transposition(_) => (2, -self.chance),
        }
    }
}

/// `chances` are those of the vertices.
pub fn find<'a>(
    repertoire: &Repertoire<'a>,
    results: &Results,
    chances: &[f64],
    uncovered: &[Uncovered],
    min_chance: f64,
) -> Vec<Finding<'a>> {
    let (finder, mut findings) = (Finder { repertoire, results }, Vec::new());
    for (vertex, &chance) in
        repertoire.vertices.iter().zip(chances).filter(|(vertex, _)| repertoire.is_own(vertex))
    {
        findings.extend(finder.holes(vertex, chance).chain(finder.second_answers(vertex, chance)));
        // The file's line ends with the opponent's move.
        let last_reply = vertex.place.arrival().filter(|_| vertex.edges.is_empty() && chance >= min_chance);
        findings.extend(last_reply.and_then(|edge| finder.unanswered(edge, edge.mv, chance)));
    }
    // A hole's refutation is shown with the hole, and needs a repair rather than an answer.
    let holes = findings.iter().filter(|finding| matches!(finding.kind, Kind::Hole(_)));
    let after_holes: HashSet<_> = holes.map(|hole| hole.after().key()).collect();
    for &Uncovered { vertex, mv, chance } in uncovered {
        let (position, edge) = (repertoire.vertices[vertex].position(), repertoire.vertices[vertex].edges[0]);
        match repertoire.find(&position.after(mv)) {
            _ if after_holes.contains(&position.key()) && results.best_move(position) == Some(mv) => {}
            None => findings.extend(finder.unanswered(edge, mv, chance)),
            Some(known) if repertoire.vertices[known].edges.is_empty() => {}
            Some(_) => {
                findings.push(Finding { kind: Kind::Transposition(None), edge, mv, chance, loss: 0.0 })
            }
        }
    }
    findings.sort_by(|first, second| first.rank().partial_cmp(&second.rank()).expect("no figure is NaN"));
    findings
}

struct Finder<'a, 'b> {
    repertoire: &'b Repertoire<'a>,
    results: &'b Results,
}

impl<'a> Finder<'a, '_> {
    fn holes(&self, vertex: &Vertex<'a>, chance: f64) -> impl Iterator<Item = Finding<'a>> {
        let chance = chance / vertex.edges.len() as f64;
        vertex.edges.iter().filter_map(move |&edge| {
            let mv = self.results.review(&edge);
            let is_sure =
                mv.judgement().is_some() || mv.before.depth.min(mv.after.depth) >= MIN_DEPTH_OF_SMALL_HOLE;
            let loss = mv.loss.filter(|&loss| loss >= HOLE_LOSS && is_sure && !mv.transposes_to_best())?;
            Some(Finding { kind: Kind::Hole(mv.judgement()), edge, mv: edge.mv, chance, loss })
        })
    }

    fn second_answers(&self, vertex: &Vertex<'a>, chance: f64) -> impl Iterator<Item = Finding<'a>> {
        vertex.edges.iter().skip(1).map(move |&edge| {
            let first = vertex.edges[0];
            let [own, other] = [edge, first].map(|edge| self.results.expected_score(edge.to.position()));
            Finding { kind: Kind::SecondAnswer(first), edge, mv: edge.mv, chance, loss: (own - other).abs() }
        })
    }

    /// A gap, unless a sound move leads back into the user's lines. `None` if the reply ends the game.
    fn unanswered(&self, edge: Edge<'a>, mv: Move, chance: f64) -> Option<Finding<'a>> {
        let position = edge.from.position().after(mv);
        self.results.best_move(&position)?;
        let (kind, loss) = match self.way_back(&position) {
            Some(answer) => (Kind::Transposition(Some(answer)), 0.0),
            None => (Kind::Gap, self.gap_loss(edge.from.position(), &position)),
        };
        Some(Finding { kind, edge, mv, chance, loss })
    }

    fn way_back(&self, position: &Position) -> Option<Move> {
        let best = self.results.of(position).best().score;
        let losses = position.legal_moves().into_iter().filter_map(|mv| {
            let known = self.repertoire.vertices[self.repertoire.find(&position.after(mv))?].position();
            Some((mv, judgement::loss(best, self.results.of(known).best().score)))
        });
        let (mv, loss) = losses.min_by(|first, second| first.1.total_cmp(&second.1))?;
        (loss <= UNPREPARED_LOSS).then_some(mv)
    }

    /// The cost of being unprepared, which shrinks in a lopsided position, and what the reply gains over the strongest
    /// one that the file has.
    fn gap_loss(&self, before: &Position, after: &Position) -> f64 {
        let expected = self.results.expected_score(after);
        let written =
            self.repertoire.find(before).into_iter().flat_map(|index| &self.repertoire.vertices[index].edges);
        let prepared =
            written.map(|edge| self.results.expected_score(edge.to.position())).fold(1.0, f64::min);
        UNPREPARED_LOSS * 4.0 * expected * (1.0 - expected) + (prepared - expected).max(0.0)
    }
}
