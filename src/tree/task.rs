//! What to do where the descent ends: search again with more nodes, or add a move to the tree.

use super::candidates::Candidates;
use super::choice::{Branch, Chooser};
use super::graph::Path;
use super::node::{NodePosition, Search};
use crate::chess::Move;

/// The longest search has this many times a new leaf's nodes. It bounds what a kill can lose.
const LONGEST_SEARCH: u64 = 64;

/// Up to two searches: one of `at` without some moves, and one of a move that is then added to the tree.
pub struct Task {
    /// The path from the root to `at`.
    pub path: Path,
    pub at: NodePosition,
    pub search: Option<PlannedSearch>,
    pub extension: Option<Move>,
}

/// A search to make.
pub struct PlannedSearch {
    pub left_out: Vec<Move>,
    pub nodes: u64,
    /// If it is stopped before this many nodes, it is not worth keeping.
    pub least_nodes: u64,
    /// The best child's score, if the main question is whether any of the other moves is better.
    pub score_to_beat: Option<i32>,
}

impl PlannedSearch {
    /// The search that a node [needs](Candidates::needs_search).
    pub fn first(candidates: &Candidates, nodes: u64) -> Self {
        let has_others = candidates.other_moves() > 0;
        let left_out = if has_others { &candidates.accounted } else { &candidates.node.excluded };
        Self { left_out: left_out.clone(), nodes, least_nodes: nodes / 4, score_to_beat: None }
    }

    /// Before `mv` becomes a child, the moves that remain need a search of their own, unless they have had one.
    pub fn before_adding(candidates: &Candidates, mv: Move, nodes: u64) -> Option<Self> {
        let mut left_out = candidates.accounted.clone();
        left_out.extend(Some(mv).filter(|mv| !candidates.accounted.contains(mv)));
        let is_needed = left_out.len() < candidates.node.legal_moves.into()
            && candidates.node.search_without(&left_out).is_none();
        is_needed.then_some(Self { left_out, nodes, least_nodes: nodes / 4, score_to_beat: None })
    }
}

impl Chooser<'_> {
    /// The task for a branch that ends the descent, without its path. `None` if it is another worker's, or
    /// needs more nodes than are left.
    pub fn task(&self, at: &NodePosition, candidates: &Candidates, branch: Branch) -> Option<Task> {
        let before_adding = |mv| PlannedSearch::before_adding(candidates, mv, self.leaf_nodes / 2);
        let (search, extension) = match (branch, &candidates.rest) {
            _ if !self.may_search(at, candidates) => return None,
            _ if candidates.needs_search() => (Some(PlannedSearch::first(candidates, self.leaf_nodes)), None),
            (Branch::Unsearched(mv), _) => (before_adding(mv), Some(mv)),
            (Branch::Rest, Some(rest)) => match self.repeat(candidates, rest) {
                Some(planned) => (Some(planned), None),
                None => (before_adding(rest.best_move()), Some(rest.best_move())),
            },
            _ => return None,
        };
        let fits = search.as_ref().is_none_or(|planned| planned.least_nodes <= self.nodes_left);
        fits.then(|| Task { path: Path::new(), at: at.clone(), search, extension })
    }

    /// A long search of all the root's moves, if such searches have had under half of the effort and there are nodes
    /// for a longer one than before. Alpha-beta compares close moves far more cheaply than separate searches do.
    pub fn whole_search(&self, root: &NodePosition, candidates: &Candidates) -> Option<Task> {
        let node = &candidates.node;
        let cap = self.leaf_nodes.saturating_mul(LONGEST_SEARCH);
        let nodes = (self.nodes_left / 3 * 2).min(cap);
        let longest = node.search_without(&node.excluded).map_or(0, |search| search.nodes);
        // The cap grows slowly, so searches that reach it would otherwise repeat at almost the same size.
        let is_due = self.may_deepen
            && cap / 3 * 2 >= longest
            && !self.awaits_split
            && node.whole_effort() <= node.effort() / 2
            && nodes > longest.max(self.leaf_nodes);
        let planned = PlannedSearch {
            left_out: node.excluded.clone(),
            nodes,
            least_nodes: longest + 1,
            score_to_beat: None,
        };
        (is_due && node.counts() && !candidates.is_solved() && self.may_search(root, candidates))
            .then(|| Task { path: Path::new(), at: root.clone(), search: Some(planned), extension: None })
    }

    fn may_search(&self, at: &NodePosition, candidates: &Candidates) -> bool {
        !self.leased.contains(&at.key())
            && self.split.is_none_or(|split| split.owns(at.key(), &candidates.node))
    }

    /// The search of the other moves once more, if that is better than adding its best move to the tree. It
    /// doubles the node's own effort.
    fn repeat(&self, candidates: &Candidates, rest: &Search) -> Option<PlannedSearch> {
        let score_to_beat = candidates.children.first().map(|child| child.value.score);
        let planned = |nodes, least_nodes| {
            Some(PlannedSearch { left_out: candidates.accounted.clone(), nodes, least_nodes, score_to_beat })
        };
        let best = candidates.best().map_or(0, |best| best.value().score);
        // A node earns one more child each time that its own searches double.
        let own_effort = candidates.node.own_effort();
        let earned = 1.0 + (own_effort as f64 / self.leaf_nodes as f64).log2();
        let is_due = rest.score >= best || (candidates.children.len() as f64) < earned || !self.may_deepen;
        let longest = self.leaf_nodes.saturating_mul(LONGEST_SEARCH);
        let more = rest.nodes.saturating_add(rest.nodes / 2);
        if self.is_outdated(rest) {
            planned(rest.nodes + 1, rest.nodes + 1)
        } else if rest.nodes < self.leaf_nodes / 4 {
            planned(self.leaf_nodes, more)
        } else if is_due || more > longest {
            None
        } else {
            planned(candidates.rest_effort().max(rest.nodes.saturating_mul(2)).min(longest), more)
        }
    }
}
