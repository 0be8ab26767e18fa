//! What a node's value is the best of. The stronger evidence decides, as in a transposition table.
//!
//! A move's evidence is the position that it leads to, or a search that has chosen it. That evidence counts if it is at least
//! as deep as every search that has looked at the move. Weaker evidence has no part in any value.

use std::cmp::Reverse;
use std::sync::Arc;

use super::error::Result;
use super::graph::Graph;
use super::node::{Edge, Key, Node};
use super::search::{SOLVED, Search, Source};
use super::value::{self, Value};
use crate::chess::Move;
use crate::eval::score::{self, MAX_EVAL};

/// A move that leads to a position with a value.
#[derive(Clone, Copy)]
pub struct Child {
    pub mv: Move,
    pub key: Key,
    /// The child's value, from the parent's side.
    pub value: Value,
    /// The child's depth, with the move's own ply.
    pub depth: u32,
    pub effort: u64,
    pub counts: Counts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counts {
    Always,
    /// The child is too shallow, but a proof outranks any depth.
    IfItWins,
    /// The move is excluded, or a proof has settled what it is worth.
    Never,
}

impl Counts {
    pub fn allows(self, value: Value) -> bool {
        self == Self::Always || (self == Self::IfItWins && value.score > MAX_EVAL)
    }
}

/// Where a node's value, or a move's, comes from.
#[derive(Clone)]
pub enum Choice {
    Child(Child),
    Search(Arc<Search>),
    /// The moves without evidence that counts are known only to be no better than a search's best move. A score just below that
    /// search's stands in for them, so that one refuted move cannot condemn the position.
    StandIn {
        score: i32,
        depth: u32,
    },
}

impl Choice {
    pub fn value(&self) -> Value {
        match self {
            Self::Child(child) => child.value,
            Self::Search(search) => Value::at_leaf(search.score),
            Self::StandIn { score, .. } => Value::at_leaf(*score),
        }
    }

    pub fn mv(&self) -> Option<Move> {
        match self {
            Self::Child(child) => Some(child.mv),
            Self::Search(search) => Some(search.best_move()),
            Self::StandIn { .. } => None,
        }
    }

    /// Orders the choices of a node. Of equal values a child is the best, and then the first line of a search.
    pub fn rank(&self) -> impl Ord + use<> {
        let place = match self {
            Self::Child(_) => 0,
            Self::Search(search) => 1 + search.left_out.len(),
            Self::StandIn { .. } => usize::MAX,
        };
        (self.value(), Reverse(place), self.mv().map(Move::bits))
    }
}

pub struct Candidates {
    pub node: Arc<Node>,
    pub children: Vec<Child>,
    /// For each move that has no child as deep, the strongest search that has chosen it, and whether that counts.
    pub searches: Vec<(Arc<Search>, bool)>,
}

impl Graph {
    pub fn candidates(&mut self, key: Key) -> Result<Candidates> {
        let node = self.node(key)?;
        let mut searches = strongest_by_move(&node);
        let mut children = Vec::with_capacity(node.edges.len());
        for edge in &node.edges {
            let Some(mut child) = child(&node, edge, &*self.node(edge.child)?) else { continue };
            // A proven loss stays beside its child, since the other moves may resist for as long.
            let is_proven_loss = |search: &Search| search.is_proven && search.score <= 0;
            let outweighs = |search: &Search| search.evidence() > child.depth;
            searches.retain(|(search, counts)| {
                search.best_move() != edge.mv || outweighs(search) || (*counts && is_proven_loss(search))
            });
            let is_outweighed =
                searches.iter().any(|(search, _)| search.best_move() == edge.mv && outweighs(search));
            if child.counts == Counts::Always && is_outweighed {
                child.counts = Counts::IfItWins;
            }
            children.push(child);
        }
        Ok(Candidates { node, children, searches })
    }
}

fn child(parent: &Node, edge: &Edge, node: &Node) -> Option<Child> {
    let depth = node.depth().saturating_add(1);
    let counts = match parent.ceiling(edge.mv) {
        _ if parent.excluded.contains(&edge.mv) => Counts::Never,
        // The mate's own line counts, so that an exclusion on it reaches the root.
        Some(ceiling)
            if value::is_mate(ceiling.score) && ceiling.best_move() == edge.mv && depth == SOLVED =>
        {
            Counts::Always
        }
        Some(ceiling) if ceiling.is_proven && ceiling.score <= 0 => Counts::Never,
        Some(ceiling) if ceiling.evidence() > depth => Counts::IfItWins,
        _ => Counts::Always,
    };
    // Work that came by another path, or with an inherited line, is known only to the child.
    let effort =
        node.searches.iter().map(|search| search.nodes).fold(edge.effort.max(node.effort()), u64::max);
    let value = node.value.unwrap_or_default().for_parent();
    node.counts().then_some(Child { mv: edge.mv, key: edge.child, value, depth, effort, counts })
}

/// A search is left out if a stronger one has found its move worse.
fn strongest_by_move(node: &Node) -> Vec<(Arc<Search>, bool)> {
    let mut found: Vec<(Arc<Search>, bool)> = Vec::new();
    for search in &node.searches {
        let (mv, is_excluded) = (search.best_move(), node.excluded.contains(&search.best_move()));
        let stronger =
            node.ceiling(mv).filter(|ceiling| !is_excluded && ceiling.strength() > search.strength());
        let stands = stronger
            .is_none_or(|ceiling| search.score <= ceiling.score && search.source != Source::Unfinished);
        if stands && found.iter().all(|(earlier, _)| earlier.best_move() != mv) {
            found.push((search.clone(), stronger.is_none() && !is_excluded));
        }
    }
    found
}

impl Candidates {
    /// The moves that the stand-in is not for: those with evidence that counts, and the excluded ones.
    pub fn accounted(&self) -> Vec<Move> {
        let children =
            self.children.iter().filter(|child| child.counts == Counts::Always).map(|child| child.mv);
        let searched = self.counted_searches().map(|search| search.best_move());
        let mut moves: Vec<_> = children.chain(searched).chain(self.node.excluded.iter().copied()).collect();
        moves.sort_by_key(|mv| mv.bits());
        moves.dedup();
        moves
    }

    fn counted_searches(&self) -> impl Iterator<Item = &Arc<Search>> {
        self.searches.iter().filter(|(_, counts)| *counts).map(|(search, _)| search)
    }

    fn stand_in(&self) -> Option<Choice> {
        let (node, accounted) = (&self.node, self.accounted());
        let covering = node.finished_searches().filter(|search| search.leaves_out_only(&accounted));
        let is_allowed = |search: &Search| !node.is_excluded_proof(search);
        match covering.max_by_key(|search| (is_allowed(search), search.evidence(), -search.score)) {
            _ if accounted.len() >= node.legal_moves.into() => None,
            Some(search) if search.is_proven && is_allowed(search) => None,
            Some(search) => {
                let score = (search.score - score::drift(search.score)).clamp(-MAX_EVAL, MAX_EVAL);
                Some(Choice::StandIn { score, depth: search.depth })
            }
            // That some moves lose proves nothing of the position.
            None if accounted.len() > node.excluded.len() => {
                Some(Choice::StandIn { score: -MAX_EVAL, depth: 0 })
            }
            None => Some(Choice::StandIn { score: 0, depth: 0 }),
        }
    }

    /// The best that the node's own searches offer.
    pub fn own_choice(&self) -> Option<Choice> {
        self.counted_searches().cloned().map(Choice::Search).chain(self.stand_in()).max_by_key(Choice::rank)
    }

    /// `None` if the game is over or the position has not been searched.
    pub fn best(&self) -> Option<Choice> {
        let children = self.children.iter().filter(|child| child.counts.allows(child.value));
        let choices = children.copied().map(Choice::Child).chain(self.own_choice());
        choices.max_by_key(Choice::rank).filter(|_| !self.node.searches.is_empty())
    }

    /// Whether a proof gives the node's result, so that more searches could not change it.
    pub fn is_solved(&self) -> bool {
        self.node.is_proven() || self.best().is_some_and(|best| value::is_decisive(best.value().score))
    }
}
