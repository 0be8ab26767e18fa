//! Adding positions, moves and searches to the graph.

use super::error::Result;
use super::graph::Graph;
use super::node::{Key, NodePosition, Search};
use crate::chess::{Game, Move};

/// A position that comes without its moves is looked for among the children of this many positions near the root.
const POSSIBLE_PARENTS: usize = 500;

impl Graph {
    /// Adds a position without an edge to it. Returns whether it is new.
    pub fn add_origin(&mut self, at: &NodePosition) -> Result<bool> {
        let is_new = self.add_position(at)?;
        if is_new {
            self.store.insert_origin(at)?;
        }
        Ok(is_new)
    }

    pub fn add_position(&mut self, at: &NodePosition) -> Result<bool> {
        let is_new = self.find(at.key())?.is_none();
        if is_new {
            self.store.insert_position(at.key(), &at.new_node())?;
        }
        Ok(is_new)
    }

    /// Adds a move and its position, without backing up any value. Returns whether the move is new.
    pub fn add_edge(&mut self, parent: &NodePosition, mv: Move) -> Result<bool> {
        let (node, child) = (self.node(parent.key())?, parent.after(mv)?);
        let is_new = node.edge(mv).is_none();
        if is_new {
            self.add_position(&child)?;
            self.store.insert_edge(parent.key(), mv, child.key())?;
            self.uncache(parent.key());
        }
        Ok(is_new)
    }

    /// Makes a move part of the tree. Returns whether it is new.
    pub fn link(&mut self, parent: &NodePosition, mv: Move) -> Result<bool> {
        let is_new = self.add_edge(parent, mv)?;
        let child = parent.after(mv)?;
        if is_new && self.node(child.key())?.counts() {
            self.inherit(parent.key(), mv, &child)?;
            self.back_up([parent.key()])?;
        }
        Ok(is_new)
    }

    /// Links a line from a position in the tree, as far as the game goes on. Its positions are left pending, so
    /// that they get searched. Returns the moves, each with its position.
    pub fn link_line(&mut self, start: &NodePosition, line: &[Move]) -> Result<Vec<(NodePosition, Move)>> {
        let (mut steps, mut at) = (Vec::new(), start.clone());
        for &mv in line {
            if self.node(at.key())?.legal_moves == 0 {
                break;
            }
            let child = at.after(mv)?;
            if self.link(&at, mv)? {
                self.store.add_pending(&at, None)?;
                self.store.add_pending(&child, None)?;
            }
            steps.push((std::mem::replace(&mut at, child), mv));
        }
        Ok(steps)
    }

    /// Adds the game's position, and connects it: to the earliest position of the game that the tree has, or
    /// else to a parent near the root, and to any children that the tree has. Returns the moves that lead to it,
    /// each with its position.
    pub fn add_game(&mut self, game: &Game) -> Result<Vec<(NodePosition, Move)>> {
        let at = NodePosition::of(game.position());
        let mut approach = self.approach_in_game(game)?;
        if approach.is_none() && self.find(at.key())?.is_none() {
            approach = self.approach_from_root(at.key())?;
        }
        let steps = approach.map(|(start, moves)| self.link_line(&start, &moves)).transpose()?;
        self.add_origin(&at)?;
        for mv in at.position.legal_moves() {
            if self.find(at.after(mv)?.key())?.is_some() {
                self.link_line(&at, &[mv])?;
            }
        }
        Ok(steps.unwrap_or_default())
    }

    fn approach_in_game(&mut self, game: &Game) -> Result<Option<(NodePosition, Vec<Move>)>> {
        let mut earlier = game.start().clone();
        for (ply, &mv) in game.moves().iter().enumerate() {
            if let Some(start) = self.locate(&earlier)? {
                return Ok(Some((start, game.moves()[ply..].to_vec())));
            }
            earlier = earlier.after(mv);
        }
        Ok(None)
    }

    fn approach_from_root(&mut self, key: Key) -> Result<Option<(NodePosition, Vec<Move>)>> {
        let Some(root) = self.root()? else { return Ok(None) };
        let outline = self.outline(&NodePosition::of(root.position()), None, POSSIBLE_PARENTS)?;
        Ok(outline.nodes.into_iter().map(|node| node.at).find_map(|parent| {
            let leads_there = |&mv: &Move| parent.after(mv).is_ok_and(|child| child.key() == key);
            let mv = parent.position.legal_moves().into_iter().find(leads_there)?;
            Some((parent, vec![mv]))
        }))
    }

    /// Adds a search, passes its line on to the children on it, and backs the values up.
    pub fn add_search(&mut self, at: &NodePosition, search: Search) -> Result<()> {
        let is_first = !self.node(at.key())?.counts();
        let (mut changed, mut next) = (Vec::new(), Some((at.clone(), search)));
        while let Some((at, search)) = next.take() {
            self.store.insert_search(at.key(), &search)?;
            self.uncache(at.key());
            changed.push(at.key());
            if let Some(edge) = self.node(at.key())?.edge(search.best_move())
                && self.node(edge.child)?.counts()
                && let Some(inherited) = self.inherited_if_stronger(&search, edge.child)?
            {
                next = Some((at.after(edge.mv)?, inherited));
            }
        }
        self.back_up(changed)?;
        if is_first {
            for (parent, mv) in self.store.parents(at.key())? {
                self.inherit(parent, mv, at)?;
            }
        }
        Ok(())
    }

    /// Gives a child the rest of its parent's line, so that a short search of the child cannot replace what a
    /// long search of the parent has found.
    pub fn inherit(&mut self, parent: Key, mv: Move, child: &NodePosition) -> Result<()> {
        let Some(search) = self.node(parent)?.search_of(mv).cloned() else { return Ok(()) };
        let inherited = self.inherited_if_stronger(&search, child.key())?;
        inherited.map_or(Ok(()), |inherited| self.add_search(child, inherited))
    }

    pub fn inherited_if_stronger(&mut self, search: &Search, child: Key) -> Result<Option<Search>> {
        let child = self.node(child)?;
        let is_stronger = |inherited: &Search| {
            child.search_without(&[]).is_none_or(|own| inherited.strength() > own.strength())
        };
        Ok(search.inherited().filter(|inherited| child.legal_moves > 0 && is_stronger(inherited)))
    }

    /// Counts `nodes` as effort for each move of a path.
    pub fn add_effort(&mut self, path: &[(Key, Move)], nodes: u64) -> Result<()> {
        for &(parent, mv) in path {
            let effort = self.node(parent)?.edge(mv).map_or(0, |edge| edge.effort).saturating_add(nodes);
            self.set_effort(parent, mv, effort)?;
        }
        Ok(())
    }

    pub fn set_effort(&mut self, parent: Key, mv: Move, effort: u64) -> Result<()> {
        self.update_cached(parent, |node| {
            node.edges.iter_mut().filter(|edge| edge.mv == mv).for_each(|edge| edge.effort = effort);
        });
        self.store.update_effort(parent, mv, effort)
    }
}
