//! The nodes in memory: a cache in front of the store, and the transactions that keep the two in step.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use super::error::{Problem, Result};
use super::node::{Key, Node, NodePosition};
use super::store::{SteeringKind, SteeringRow, Store};
use crate::chess::{Move, Position};

/// Between transactions the cache is emptied once it is larger than this.
const CACHED_NODES: usize = 200_000;

/// Edges, each as its parent and its move, that lead from one position to another.
pub type Path = Vec<(Key, Move)>;

pub struct Graph {
    pub store: Store,
    /// The active rows.
    pub steering: Vec<SteeringRow>,
    /// What is being assumed in [`Graph::assuming`].
    pub assumptions: Option<Assumptions>,
    nodes: HashMap<Key, Arc<Node>>,
    /// The store's data version when the cache was filled. `None` if the cache has to be refilled.
    version: Option<i64>,
}

/// A departure from what the file says. Values computed under one are never written.
#[derive(Default)]
pub struct Assumptions {
    /// Positions that are drawn when they are reached, because the game has had them twice.
    pub drawn: HashSet<Key>,
    pub ignores_exclusions: bool,
    /// Searches after this time are ignored.
    pub until: Option<i64>,
}

impl Graph {
    pub fn new(store: Store) -> Self {
        Self { store, steering: Vec::new(), assumptions: None, nodes: HashMap::new(), version: None }
    }

    /// Runs `work` on one snapshot of the file. If it fails, nothing has been written.
    pub fn transaction<T>(&mut self, writes: bool, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outcome = self.begin(writes).and_then(|()| work(self));
        let outcome = outcome.and_then(|result| self.store.commit().map(|()| result));
        if outcome.is_err() {
            self.store.roll_back();
            self.version = None;
        }
        outcome
    }

    fn begin(&mut self, writes: bool) -> Result<()> {
        let version = Some(self.store.begin(writes)?);
        if std::mem::replace(&mut self.version, version) != version || self.nodes.len() > CACHED_NODES {
            self.reload()?;
        }
        Ok(())
    }

    /// Empties the cache and reads the steering again.
    pub fn reload(&mut self) -> Result<()> {
        self.nodes.clear();
        self.steering = self.store.steering()?;
        self.steering.retain(|row| row.is_active);
        Ok(())
    }

    /// Runs `work` with a cache of its own. It has to back up the values that the assumptions change.
    pub fn assuming<T>(
        &mut self,
        assumptions: Assumptions,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = (std::mem::take(&mut self.nodes), self.assumptions.replace(assumptions));
        let outcome = work(self);
        (self.nodes, self.assumptions) = outer;
        outcome
    }

    pub fn find(&mut self, key: Key) -> Result<Option<Arc<Node>>> {
        if let Some(node) = self.nodes.get(&key) {
            return Ok(Some(node.clone()));
        }
        let Some(mut node) = self.store.node(key)? else { return Ok(None) };
        let supposed = self.assumptions.as_ref();
        if !supposed.is_some_and(|supposed| supposed.ignores_exclusions) {
            let rows =
                self.steering.iter().filter(|row| row.kind == SteeringKind::Exclude && row.at.key() == key);
            let mut rows: Vec<_> = rows.collect();
            // Merged trees may exclude every move between them. Then the oldest exclusion has no effect.
            rows.sort_by_key(|row| std::cmp::Reverse(row.time));
            let moves = rows.into_iter().flat_map(|row| row.line.iter().copied());
            node.excluded = moves.take(usize::from(node.legal_moves).saturating_sub(1)).collect();
        }
        if let Some(until) = supposed.and_then(|supposed| supposed.until) {
            node.searches.retain(|search| search.time <= until);
        }
        Ok(Some(self.nodes.entry(key).or_insert(Arc::new(node)).clone()))
    }

    /// A node that the file refers to, and so has to have.
    pub fn node(&mut self, key: Key) -> Result<Arc<Node>> {
        self.find(key)?.ok_or_else(|| Problem::Damaged("a position is missing".into()))
    }

    /// Changes a node in the cache, if it is there. The caller makes the same change in the store.
    pub fn update_cached(&mut self, key: Key, change: impl FnOnce(&mut Node)) {
        self.nodes.get_mut(&key).map(Arc::make_mut).map(change);
    }

    /// Makes the next use of a node read it from the store.
    pub fn uncache(&mut self, key: Key) {
        self.nodes.remove(&key);
    }

    /// The node from which to read about a position. Near the fifty-move limit that is the node with the clock
    /// if there is one, and otherwise the one without.
    pub fn locate(&mut self, position: &Position) -> Result<Option<NodePosition>> {
        let exact = NodePosition::of(position);
        for at in [exact.clone(), exact.without_clock()] {
            if self.find(at.key())?.is_some() {
                return Ok(Some(at));
            }
        }
        Ok(None)
    }

    /// A shortest path, found backwards, because a node has far fewer ancestors than the root has descendants.
    pub fn path_between(&self, from: Key, to: Key) -> Result<Option<Path>> {
        let (mut queue, mut onward) = (VecDeque::from([to]), HashMap::from([(to, None)]));
        while !onward.contains_key(&from) {
            let Some(child) = queue.pop_front() else { return Ok(None) };
            for (parent, mv) in self.store.parents(child)? {
                onward.entry(parent).or_insert_with(|| {
                    queue.push_back(parent);
                    Some((mv, child))
                });
            }
        }
        let (mut path, mut key) = (Path::new(), from);
        while let Some((mv, child)) = onward[&key] {
            path.push((key, mv));
            key = child;
        }
        Ok(Some(path))
    }

    /// Visits every position that can be reached from `starts` once, breadth first. The visitor also gets the
    /// edge by which the position was first reached.
    pub fn walk(
        &mut self,
        starts: Vec<NodePosition>,
        mut visit: impl FnMut(&mut Self, &NodePosition, Option<(Key, Move)>) -> Result<()>,
    ) -> Result<()> {
        let (mut seen, mut queue) = (HashSet::new(), VecDeque::new());
        for start in starts {
            queue.extend(seen.insert(start.key()).then_some((start, None)));
            while let Some((at, arrival)) = queue.pop_front() {
                visit(self, &at, arrival)?;
                for edge in &self.node(at.key())?.edges {
                    let child = at.after(edge.mv)?;
                    if child.key() != edge.child {
                        let cause = format!("{:?} in {} leads to the wrong position", edge.mv, at.position);
                        return Err(Problem::Damaged(cause));
                    }
                    queue.extend(seen.insert(edge.child).then_some((child, Some((at.key(), edge.mv)))));
                }
            }
        }
        Ok(())
    }
}
