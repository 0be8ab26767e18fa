//! What a node's value is the best of: its children, and a search of all its other moves.

use std::cmp::Reverse;
use std::sync::Arc;

use super::error::Result;
use super::graph::Graph;
use super::node::{Key, Node, Search};
use super::value::{self, Value};
use crate::chess::Move;
use crate::eval::score::MAX_EVAL;

/// A search with this many times the nodes of another limits that one's score, to this many centipawns below
/// its own.
const OVERRULING_FACTOR: u64 = 8;
const OVERRULING_MARGIN: i32 = 20;

/// A move that leads to a position with a value.
#[derive(Clone, Copy)]
pub struct Child {
    pub mv: Move,
    pub key: Key,
    /// The child's value, from the parent's side.
    pub value: Value,
    pub effort: u64,
}

pub struct Candidates {
    pub node: Arc<Node>,
    /// The children, best first and without the excluded moves.
    pub children: Vec<Child>,
    pub excluded_children: Vec<Child>,
    /// The moves that the rest search need not look at: the children's, and the excluded ones.
    pub accounted: Vec<Move>,
    /// The strongest search of all the other moves.
    pub rest: Option<Arc<Search>>,
}

/// Where a node's value comes from.
#[derive(Clone)]
pub enum Choice {
    Child(Child),
    Search(Arc<Search>),
    /// The other moves have not been searched on their own. A search that included them scored this, and it
    /// stands for them until they are, so that one refuted move cannot condemn the position.
    UpperBound(i32),
}

impl Choice {
    pub fn value(&self) -> Value {
        match self {
            Self::Child(child) => child.value,
            Self::Search(search) => Value::at_leaf(search.score),
            Self::UpperBound(score) => Value::at_leaf(*score),
        }
    }
}

impl Graph {
    pub fn candidates(&mut self, key: Key) -> Result<Candidates> {
        let node = self.node(key)?;
        let mut children = Vec::with_capacity(node.edges.len());
        for edge in &node.edges {
            let child = self.node(edge.child)?;
            if child.counts() {
                let value = child.value.unwrap_or_default().for_parent();
                // Work that came by another path, or with an inherited line, is known only to the child.
                let searches = child.searches.iter().map(|search| search.nodes);
                let effort = searches.fold(edge.effort.max(child.effort()), u64::max);
                children.push(Child { mv: edge.mv, key: edge.child, value, effort });
            }
        }
        children.sort_by_key(|child| Reverse(child.value));
        let excluded_children = children.extract_if(.., |child| node.excluded.contains(&child.mv)).collect();
        let accounted: Vec<_> =
            children.iter().map(|child| child.mv).chain(node.excluded.iter().copied()).collect();
        let rest = node.search_without(&accounted).map(|rest| capped(rest, &node, &accounted));
        Ok(Candidates { node, children, excluded_children, accounted, rest })
    }
}

/// A much longer search has seen the same moves and preferred a child. If the short one scores them as high as
/// that child, the likely cause is its own horizon, so its score is held below the child's old one.
fn capped(rest: &Arc<Search>, node: &Node, accounted: &[Move]) -> Arc<Search> {
    let longer = node.searches.iter().filter(|other| {
        other.nodes / OVERRULING_FACTOR >= rest.nodes
            && other.leaves_out_only(accounted)
            && !node.excluded.contains(&other.best_move())
            && !other.is_proven
    });
    match longer.map(|other| other.score - OVERRULING_MARGIN).min() {
        Some(cap) if cap < rest.score && !rest.is_proven => {
            Arc::new(Search { score: cap.max(-MAX_EVAL), ..Search::clone(rest) })
        }
        _ => rest.clone(),
    }
}

impl Candidates {
    /// The number of legal moves that are neither children nor excluded.
    pub fn other_moves(&self) -> usize {
        usize::from(self.node.legal_moves).saturating_sub(self.accounted.len())
    }

    /// The nodes of the position's own searches that went to moves outside the tree. A search of all the moves
    /// spends most on the best one.
    pub fn rest_effort(&self) -> u64 {
        self.node.own_effort() - if self.children.is_empty() { 0 } else { self.node.whole_effort() }
    }

    /// Whether the position has never been searched, or its other moves have not.
    pub fn needs_search(&self) -> bool {
        !self.node.counts() || (self.other_moves() > 0 && self.rest.is_none())
    }

    /// A proof that every move loses, or that none does better than draw. No estimate of a child can beat it.
    pub fn proven_limit(&self) -> Option<&Arc<Search>> {
        self.node.search_without(&self.node.excluded).filter(|search| search.is_proven && search.score <= 0)
    }

    /// A proof that one move wins, whether or not that move is a child.
    pub fn proven_win(&self) -> Option<&Arc<Search>> {
        let mut proofs = self.node.searches.iter().take_while(|search| search.is_proven);
        proofs.find(|search| search.score > 0 && !self.node.excluded.contains(&search.best_move()))
    }

    /// The children whose values take part in this node's.
    pub fn counted_children(&self) -> &[Child] {
        if self.proven_limit().is_some() { &[] } else { &self.children }
    }

    /// The best that the node's own searches offer.
    pub fn own_choice(&self) -> Option<Choice> {
        let search = self.proven_limit().or_else(|| self.proven_win()).or(self.rest.as_ref());
        search.cloned().map(Choice::Search).or_else(|| self.upper_bound().map(Choice::UpperBound))
    }

    fn upper_bound(&self) -> Option<i32> {
        let searches = self.node.searches.iter();
        let bounds = searches.clone().filter(|search| {
            search.leaves_out_only(&self.accounted) && !self.node.excluded.contains(&search.best_move())
        });
        let lowest = bounds.map(|search| search.score).min().filter(|_| self.other_moves() > 0);
        // Between an exclusion and the next search there may be nothing else to go by.
        lowest.or_else(|| searches.map(|search| search.score).min().filter(|_| self.children.is_empty()))
    }

    /// `None` if the game is over or the position has not been searched. A child wins a tie.
    pub fn best(&self) -> Option<Choice> {
        let child = self.counted_children().first().copied().map(Choice::Child);
        self.own_choice().into_iter().chain(child).max_by_key(Choice::value).filter(|_| self.node.counts())
    }

    /// Whether a proof gives the node's result, so that more searches could not change it.
    pub fn is_solved(&self) -> bool {
        let is_decided = |choice: Choice| {
            !matches!(choice, Choice::UpperBound(_)) && value::is_decisive(choice.value().score)
        };
        self.node.legal_moves == 0
            || self.proven_limit().is_some()
            || self
                .best()
                .is_some_and(|best| (best.value().score > 0 || !self.needs_search()) && is_decided(best))
    }
}
