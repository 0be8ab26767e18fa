//! The passes over a game, and which of its positions each of them searches.
//!
//! A pass depends only on the results of those before it, so a review is the same on any number of threads.

use std::ops::RangeInclusive;

use super::judgement::{Judgement, expected_score};
use super::reviewed::{Review, ReviewedMove};
use super::worker::{MarkedMove, Step, Work};
use crate::eval::score::Score;
use crate::search::Limits;

/// The depth of a review, unless its user gives another limit.
pub const DEFAULT_DEPTH: u32 = 14;
/// This depth settles most moves, which are either plainly sound or plainly bad.
const GLANCE_DEPTH: u32 = 9;
/// A plain blunder needs no more than this depth, for its lines to be worth showing.
const BLUNDER_DEPTH: u32 = 12;
/// The losses at which a deeper search may well change the mark.
const DOUBTFUL_LOSSES: RangeInclusive<f64> = 0.03..=0.20;
/// When the best move changes the expected score by this much, or any move gains it, one of two searches is wrong.
const SURPRISE: f64 = 0.08;
/// Neighbouring positions share a table, but no more than these, so that one game still keeps many threads busy.
const MAX_RUN: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Schedule {
    /// Every position is searched to the limits.
    Even,
    /// A game's positions get a short search, and the full limits only where a mark is in doubt.
    WhereInDoubt,
}

#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Pass {
    First,
    Doubts,
    Evidence,
}

impl Pass {
    pub const ALL: [Self; 3] = [Self::First, Self::Doubts, Self::Evidence];
}

impl Schedule {
    /// The jobs of a pass. The steps of one job are searched in turn by one engine, without clearing its table.
    pub fn jobs<'a>(
        self,
        pass: Pass,
        review: &'a Review,
        limits: &'a Limits,
    ) -> Box<dyn Iterator<Item = Vec<Step>> + 'a> {
        let task = review.task;
        let is_game = task.nodes.len() > 1;
        let follows_doubt = self == Self::WhereInDoubt && is_game;
        let search = move |node: usize, limits: &Limits| {
            let ends_its_line = task.nodes[node].children.is_empty();
            let proves_mates = is_game && pass == Pass::First;
            Step::new(
                task,
                node,
                limits.clone(),
                Work::Search { ends_its_line, proves_mates, judges_moves: is_game },
            )
        };
        match pass {
            Pass::First => {
                let limits = if follows_doubt { Limits::depth(GLANCE_DEPTH) } else { limits.clone() };
                Box::new((0..task.searched_nodes).map(move |node| vec![search(node, &limits)]))
            }
            Pass::Doubts if follows_doubt => {
                Box::new(second_searches(review, limits).into_iter().map(move |run| {
                    run.into_iter().map(|(node, depth)| search(node, &Limits::depth(depth))).collect()
                }))
            }
            Pass::Doubts => Box::new(std::iter::empty()),
            Pass::Evidence => Box::new(
                (0..task.searched_nodes)
                    .filter_map(|node| evidence_step(review, node, limits))
                    .map(|step| vec![step]),
            ),
        }
    }
}

/// The nodes to search again, with their depths, in runs along a line. Each run goes backwards, so that a search finds
/// the value of the move that was played in its table.
fn second_searches(review: &Review, limits: &Limits) -> Vec<Vec<(usize, u32)>> {
    let mut depths = vec![0; review.results.len()];
    for mv in review.moves() {
        let wanted = wanted_depth(&mv, limits.depth.unwrap_or(BLUNDER_DEPTH));
        for node in [mv.played.parent, mv.node] {
            depths[node] = depths[node].max(wanted);
        }
    }
    let is_worth_it = |&(node, depth): &(usize, u32)| {
        let result = &review.results[node];
        result.depth < depth && !result.best().pv.is_empty() && !matches!(result.best().score, Score::Mate(_))
    };
    let searches: Vec<_> = depths.into_iter().enumerate().filter(is_worth_it).collect();
    let runs = searches.chunk_by(|parent, child| review.task.nodes[parent.0].children.contains(&child.0));
    runs.flat_map(|run| run.chunks(MAX_RUN)).map(|run| run.iter().rev().copied().collect()).collect()
}

/// The depth that the positions before and after a move need.
fn wanted_depth(mv: &ReviewedMove, full_depth: u32) -> u32 {
    let drop = expected_score(mv.before.best().score) - expected_score(mv.score());
    let is_doubtful = if mv.is_best() { drop >= SURPRISE } else { DOUBTFUL_LOSSES.contains(&drop) };
    if mv.loss.is_some() && (is_doubtful || -drop >= SURPRISE) {
        full_depth
    } else if mv.judgement().is_some() {
        BLUNDER_DEPTH
    } else {
        GLANCE_DEPTH
    }
}

/// `None` unless a move from this node is marked.
fn evidence_step(review: &Review, node: usize, limits: &Limits) -> Option<Step> {
    let task = review.task;
    let marked = |mv: ReviewedMove| {
        let may_be_exercise = mv.judgement()? >= Judgement::Mistake && task.wants_exercise(mv.node);
        Some(MarkedMove { mv: mv.played.mv?, after: mv.after.clone(), may_be_exercise })
    };
    let moves: Vec<_> =
        task.nodes[node].children.iter().filter_map(|&child| marked(review.move_to(child)?)).collect();
    (!moves.is_empty()).then(|| {
        Step::new(task, node, limits.clone(), Work::Evidence { before: review.results[node].clone(), moves })
    })
}
