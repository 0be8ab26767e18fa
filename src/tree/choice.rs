//! Which search to make next.
//!
//! The choice descends from the root. At each node every move has a weight, which falls with the expected score
//! that the move gives up, and the descent takes the move whose effort is furthest behind its weight. It ends
//! at a node's own search, which is then repeated with more nodes, or has its best move added to the tree.

use std::collections::HashSet;

use super::candidates::{Candidates, Choice};
use super::error::Result;
use super::graph::{Graph, Path};
use super::node::{Key, NodePosition, Search};
use super::shard::Split;
use super::task::Task;
use super::value;
use crate::chess::{Color, Move};

/// A move that gives up this many centipawns has a quarter of the best move's weight. With little work behind
/// it, it may give up twice as many.
const GAP_SCALE: f64 = 10.0;
/// The least weight of the search of the other moves, as a share of all the children's weights. Alpha-beta finds
/// a hidden tactic among many moves far more cheaply than the tree does by adding them one by one.
const REST_WEIGHT: f64 = 0.7;
/// The share of a node's effort that its moves get alike, however bad they look.
const SECOND_LOOK_SHARE: f64 = 0.1;
/// The weight of the next move of a line to try. The best move's weight is one.
const TRIED_MOVE_WEIGHT: f64 = 5.0;
/// With a side chosen, its gaps count this many times more, and the opponent's this many times less.
const SIDE_FACTOR: f64 = 2.5;

/// What the choice depends on besides the tree.
pub struct Chooser<'a> {
    /// The nodes of a new leaf's search.
    pub leaf_nodes: u64,
    /// Whether any search may have more nodes than that.
    pub may_deepen: bool,
    /// Whether this is a shard whose tree is still too small to divide, so that the others repeat all that it does.
    pub awaits_split: bool,
    pub nodes_left: u64,
    pub evaluation: u32,
    pub side: Option<Color>,
    pub leased: &'a [Key],
    pub split: Option<Split>,
}

/// Where the descent can go from a node.
#[derive(Clone, Copy)]
pub enum Branch {
    Child(Move),
    /// A move that is in the tree, but whose position has not been searched.
    Unsearched(Move),
    /// The search of the other moves.
    Rest,
}

struct Weighted {
    branch: Branch,
    effort: u64,
    gap: f64,
    weight: f64,
}

/// A node on the descent's stack.
struct Frame {
    at: NodePosition,
    candidates: Candidates,
    /// The branches not yet taken, the most urgent last, each with its gap.
    branches: Vec<(Branch, f64)>,
    /// The expected score that the side to move, and its opponent, have given up on the way here.
    given_up: [f64; 2],
}

impl Chooser<'_> {
    /// The most urgent task at or below `start`, which `path` leads to. The descent has to take the first move
    /// of `tried`, and favours the later ones. It backtracks where there is nothing to do.
    pub fn descend(
        &self,
        graph: &mut Graph,
        mut path: Path,
        start: &NodePosition,
        tried: &[Move],
    ) -> Result<Option<Task>> {
        let (first_ply, mut visited) = (path.len(), HashSet::from([start.key()]));
        let mut stack = vec![self.frame(graph, start.clone(), [0.0; 2], tried.first().copied())?];
        if let Some(&first) = tried.first().filter(|_| !stack[0].candidates.needs_search()) {
            stack[0].branches.retain(
                |(branch, _)| matches!(branch, Branch::Child(mv) | Branch::Unsearched(mv) if *mv == first),
            );
        }
        while let Some(frame) = stack.last_mut() {
            match frame.branches.pop() {
                None => {
                    stack.pop();
                    path.pop();
                }
                Some((Branch::Child(mv), gap)) => {
                    let child = frame.at.after(mv)?;
                    if visited.insert(child.key()) {
                        path.push((frame.at.key(), mv));
                        let taken = &path[first_ply..];
                        let follows_line = taken.iter().zip(tried).all(|((_, mv), tried)| mv == tried);
                        let next_tried = tried.get(taken.len()).copied().filter(|_| follows_line);
                        let given_up = [frame.given_up[1], frame.given_up[0] + gap];
                        stack.push(self.frame(graph, child, given_up, next_tried)?);
                    }
                }
                Some((branch, _)) => {
                    if let Some(task) = self.task(&frame.at, &frame.candidates, branch) {
                        return Ok(Some(Task { path, ..task }));
                    }
                }
            }
        }
        Ok(None)
    }

    /// A search to replace one of another evaluation on the main line, the deepest first.
    pub fn refresh_main_line(&self, graph: &mut Graph, root: &NodePosition) -> Result<Option<Task>> {
        let (mut path, mut at, mut deepest) = (Path::new(), root.clone(), None);
        while path.iter().all(|&(key, _)| key != at.key()) {
            let candidates = graph.candidates(at.key())?;
            if candidates.is_solved() {
                break;
            } else if candidates.rest.as_ref().is_some_and(|rest| self.is_outdated(rest))
                && let Some(task) = self.task(&at, &candidates, Branch::Rest)
            {
                deepest = Some(Task { path: path.clone(), ..task });
            }
            let Some(Choice::Child(child)) = candidates.best() else { break };
            path.push((at.key(), child.mv));
            at = at.after(child.mv)?;
        }
        Ok(deepest)
    }

    pub fn is_outdated(&self, search: &Search) -> bool {
        search.evaluation != self.evaluation && !search.is_proven
    }

    fn frame(
        &self,
        graph: &mut Graph,
        at: NodePosition,
        given_up: [f64; 2],
        tried: Option<Move>,
    ) -> Result<Frame> {
        let candidates = graph.candidates(at.key())?;
        let branches = if candidates.is_solved() && tried.is_none() {
            Vec::new()
        } else if candidates.needs_search() {
            let children = candidates.children.iter().rev().map(|child| (Branch::Child(child.mv), 0.0));
            children.chain([(Branch::Rest, 0.0)]).collect()
        } else {
            let mut branches = self.branches(graph, &at, &candidates)?;
            self.weigh(&mut branches, at.position.turn(), given_up, tried);
            self.by_urgency(branches)
        };
        Ok(Frame { at, candidates, branches, given_up })
    }

    /// The branches of a node with their efforts and gaps: the children, best first, and then the rest.
    fn branches(
        &self,
        graph: &mut Graph,
        at: &NodePosition,
        candidates: &Candidates,
    ) -> Result<Vec<Weighted>> {
        let (node, best) = (&candidates.node, candidates.best().map_or(0, |best| best.value().score));
        let branch = |branch, score, effort| Weighted {
            branch,
            effort,
            gap: (expectation(best) - expectation(score)).max(0.0),
            weight: 0.0,
        };
        let children = candidates.children.iter();
        let mut branches: Vec<_> =
            children.map(|child| branch(Branch::Child(child.mv), child.value.score, child.effort)).collect();
        // A bare king cannot do better than draw, so one drawing move is all that it needs.
        if best >= 0 && !at.position.side(at.position.turn()).more_than_one() {
            branches.truncate(1);
            if branches.first().is_some_and(|first| first.gap == 0.0) {
                return Ok(branches);
            }
        }
        if let Some(rest) = candidates.rest.as_ref().filter(|rest| !rest.is_proven) {
            let effort = if self.is_outdated(rest) { 0 } else { candidates.rest_effort().max(rest.nodes) };
            branches.push(branch(Branch::Rest, rest.score, effort));
        }
        for edge in node.edges.iter().filter(|edge| !candidates.accounted.contains(&edge.mv)) {
            let score = graph.store.imported_score(edge.child)?.map_or(best, value::for_parent);
            branches.push(branch(Branch::Unsearched(edge.mv), score, 0));
        }
        Ok(branches)
    }

    fn weigh(&self, branches: &mut [Weighted], turn: Color, given_up: [f64; 2], tried: Option<Move>) {
        let side_factor =
            self.side.map_or(1.0, |side| if side == turn { SIDE_FACTOR } else { 1.0 / SIDE_FACTOR });
        // After the opponent has left the best line, one refutation is enough, as in alpha-beta.
        let surplus = (given_up[1] - given_up[0]).max(0.0);
        let mut earlier_weights = 0.0;
        for (rank, option) in branches.iter_mut().enumerate() {
            let doubt = 1.0 + (self.leaf_nodes as f64 / option.effort.max(self.leaf_nodes) as f64).sqrt();
            let falloff = |gap: f64| (1.0 + gap * side_factor / (GAP_SCALE * doubt)).powi(-2);
            let is_rest = matches!(option.branch, Branch::Rest);
            option.weight = match option.branch {
                Branch::Child(mv) | Branch::Unsearched(mv) if Some(mv) == tried => TRIED_MOVE_WEIGHT,
                _ if option.gap == 0.0 && (rank == 0 || is_rest) => 1.0,
                _ => falloff(option.gap + surplus),
            };
            if is_rest && self.may_deepen && tried.is_none() {
                let least = REST_WEIGHT * earlier_weights * falloff(surplus) / side_factor.max(1.0);
                option.weight = option.weight.max(least);
            }
            earlier_weights += option.weight;
        }
    }

    fn by_urgency(&self, mut branches: Vec<Weighted>) -> Vec<(Branch, f64)> {
        let total: f64 = branches.iter().map(|option| option.weight).sum();
        let even_share = SECOND_LOOK_SHARE / branches.len() as f64;
        let lead = |option: &Weighted| {
            let share = (1.0 - SECOND_LOOK_SHARE) * option.weight / total + even_share;
            (option.effort as f64 + self.leaf_nodes as f64) / share
        };
        branches.sort_by(|first, second| lead(first).total_cmp(&lead(second)));
        branches.iter().rev().map(|option| (option.branch, option.gap)).collect()
    }
}

/// The expected score as a sigmoid, scaled to be in centipawns near equality.
fn expectation(score: i32) -> f64 {
    let lead = f64::from(score);
    lead / (1.0 + (lead / 400.0).powi(2)).sqrt()
}
