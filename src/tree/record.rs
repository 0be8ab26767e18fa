//! Adding positions, moves and searches to the graph.

use super::error::Result;
use super::graph::Graph;
use super::node::{Key, NodePosition};
use super::search::{Search, Source};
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
        if is_new {
            let inherited = self.node(parent.key())?.search_of(mv).cloned();
            let changed = inherited.map(|search| self.pass_on(parent.key(), &search)).transpose()?;
            self.back_up(changed.into_iter().flatten().chain([parent.key()]))?;
        }
        Ok(is_new)
    }

    /// Links a line from a position in the tree, as far as the game goes on. Its positions are left pending, so
    /// that they get searched.
    pub fn link_line(&mut self, start: &NodePosition, line: &[Move]) -> Result<()> {
        let mut at = start.clone();
        for &mv in line {
            if self.node(at.key())?.legal_moves == 0 {
                break;
            }
            let child = at.after(mv)?;
            if self.link(&at, mv)? {
                self.store.add_pending(&at, None)?;
                self.store.add_pending(&child, None)?;
            }
            at = child;
        }
        Ok(())
    }

    /// Adds the game's position, and connects it: to the earliest position of the game that the tree has, or
    /// else to a parent near the root, and to any children that the tree has.
    pub fn add_game(&mut self, game: &Game) -> Result<()> {
        let at = NodePosition::of(game.position());
        let mut approach = self.approach_in_game(game)?;
        if approach.is_none() && self.find(at.key())?.is_none() {
            approach = self.approach_from_root(at.key())?;
        }
        approach.map(|(start, moves)| self.link_line(&start, &moves)).transpose()?;
        self.add_origin(&at)?;
        for mv in at.position.legal_moves() {
            if self.find(at.after(mv)?.key())?.is_some() {
                self.link_line(&at, &[mv])?;
            }
        }
        Ok(())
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

    /// Adds a search, passes its line on to the positions on it, and backs the values up.
    pub fn add_search(&mut self, key: Key, search: &Search) -> Result<()> {
        self.put_search(key, search)?;
        let changed = self.pass_on(key, search)?;
        self.back_up(changed.into_iter().chain([key]))
    }

    /// Gives each position on a search's line the rest of that line, with the depth that was left there. Whatever else is
    /// found at such a position then has to be as deep to count. Returns the positions that have changed.
    pub fn pass_on(&mut self, mut key: Key, search: &Search) -> Result<Vec<Key>> {
        let (mut changed, mut search) = (Vec::new(), search.clone());
        while let Some(&edge) = self.node(key)?.edge(search.best_move())
            && let Some(inherited) = search.inherited()
        {
            (key, search) = (edge.child, inherited);
            changed.extend(self.put_search(key, &search)?.then_some(key));
        }
        Ok(changed)
    }

    /// Stores a search, without backing up any value. An inherited line is kept only while it is the strongest search of
    /// all the moves. Returns whether the file has changed.
    pub fn put_search(&mut self, key: Key, search: &Search) -> Result<bool> {
        let node = self.node(key)?;
        let is_strongest =
            node.search_without(&[]).is_none_or(|strongest| search.strength() > strongest.strength());
        if node.legal_moves == 0 || (search.source == Source::Inherited && !is_strongest) {
            return Ok(false);
        }
        if is_strongest && search.left_out.is_empty() && search.source != Source::Unfinished {
            let mut inherited = node.searches.iter().filter(|old| old.source == Source::Inherited);
            inherited.try_for_each(|old| self.store.delete_search(key, old))?;
        }
        self.uncache(key);
        self.store.insert_search(key, search)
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
