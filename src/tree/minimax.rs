//! Backing values up through a graph that has transpositions and cycles.
//!
//! Endless play is a draw, so the values are found by retrograde analysis, as a tablebase's are: the largest
//! advantages are settled first, and whatever is never settled is zero. An old value is not an input, so a
//! cycle cannot keep it alive, and the result does not depend on the order in which searches were added.

use std::collections::{BinaryHeap, HashMap, HashSet};

use super::candidates::Counts;
use super::error::Result;
use super::graph::{Assumptions, Graph};
use super::node::{CLOCK_MATTERS_FROM, Key, key_with_clock};
use super::value::Value;
use crate::chess::Game;

/// A node whose value is being found.
#[derive(Default)]
struct Unsettled {
    /// The best of its searches and its settled children.
    best: Option<Value>,
    /// The unsettled children that always count. A child that counts only as a proof is settled before any estimate is.
    unsettled_children: usize,
    parents: Vec<(usize, Counts)>,
    is_settled: bool,
}

impl Unsettled {
    /// The side to move can be sure of an advantage as soon as one move gives it, but of a disadvantage only
    /// when every move does.
    fn certain_value(&self) -> Option<Value> {
        self.best.filter(|best| best.score > 0 || (best.score < 0 && self.unsettled_children == 0))
    }
}

impl Graph {
    /// Recomputes the values of nodes that have changed, and of the ancestors that this affects. A node's
    /// parents are checked even if its value stays, as they may not have counted it before.
    pub fn back_up(&mut self, changed: impl IntoIterator<Item = Key>) -> Result<()> {
        let mut region: HashSet<Key> = changed.into_iter().collect();
        let mut parents = HashSet::new();
        let mut added: Vec<Key> = region.iter().copied().collect();
        while !added.is_empty() {
            for key in added.drain(..) {
                parents.extend(self.store.parents(key)?.into_iter().map(|(parent, _)| parent));
            }
            parents.retain(|parent| !region.contains(parent));
            self.recompute(&Vec::from_iter(region.iter().copied()))?;
            for &parent in &parents {
                if self.value_from_children(parent)? != self.node(parent)?.value {
                    added.push(parent);
                }
            }
            region.extend(&added);
        }
        Ok(())
    }

    /// Recomputes the values of `region`, taking those of all other nodes as given. Returns how many changed.
    pub fn recompute(&mut self, region: &[Key]) -> Result<usize> {
        let values = settle(self.equations(region)?);
        let mut changes = 0;
        for (&key, value) in region.iter().zip(values) {
            let node = self.node(key)?;
            let value = if node.legal_moves == 0 { node.value } else { node.counts().then_some(value) };
            if value != node.value {
                drop(node);
                changes += 1;
                self.update_cached(key, |node| node.value = value);
                if self.assumptions.is_none() {
                    self.store.update_value(key, value)?;
                }
            }
        }
        Ok(changes)
    }

    /// Runs `work` on the values as they are after `game`, in which a third occurrence is a draw.
    pub fn with_history<T>(&mut self, game: &Game, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let (mut seen, mut drawn) = (HashSet::from([game.position().key()]), HashSet::new());
        for &repeated in game.key_history().iter().filter(|&&key| !seen.insert(key)) {
            for key in (CLOCK_MATTERS_FROM..100).chain([0]).map(|clock| key_with_clock(repeated, clock)) {
                drawn.extend(self.find(key)?.map(|_| key));
            }
        }
        if drawn.is_empty() {
            return work(self);
        }
        self.assuming(Assumptions { drawn: drawn.clone(), ..Assumptions::default() }, |graph| {
            graph.back_up(drawn)?;
            work(graph)
        })
    }

    fn is_drawn_by_history(&self, key: Key) -> bool {
        self.assumptions.as_ref().is_some_and(|supposed| supposed.drawn.contains(&key))
    }

    /// One step of minimax over the values as they stand.
    fn value_from_children(&mut self, key: Key) -> Result<Option<Value>> {
        let best = self.candidates(key)?.best();
        Ok(best.map(|best| if self.is_drawn_by_history(key) { Value::default() } else { best.value() }))
    }

    fn equations(&mut self, region: &[Key]) -> Result<Vec<Unsettled>> {
        let indices: HashMap<Key, usize> = region.iter().copied().zip(0..).collect();
        let mut nodes: Vec<_> = region.iter().map(|_| Unsettled::default()).collect();
        for (index, &key) in region.iter().enumerate() {
            let candidates = self.candidates(key)?;
            if candidates.node.legal_moves == 0 {
                nodes[index].best = candidates.node.value;
            } else if candidates.node.counts() && !self.is_drawn_by_history(key) {
                nodes[index].best = candidates.own_choice().map(|choice| choice.value());
                for child in &candidates.children {
                    if let Some(&child_index) = indices.get(&child.key) {
                        nodes[index].unsettled_children += usize::from(child.counts == Counts::Always);
                        nodes[child_index].parents.push((index, child.counts));
                    } else if child.counts.allows(child.value) {
                        nodes[index].best = nodes[index].best.max(Some(child.value));
                    }
                }
            }
        }
        Ok(nodes)
    }
}

/// Dijkstra's algorithm for two players: a value only weakens on its way up, so the strongest one that is
/// certain is final.
fn settle(mut nodes: Vec<Unsettled>) -> Vec<Value> {
    let entry = |index: usize, node: &Unsettled| node.certain_value().map(|value| (value.magnitude(), index));
    let mut queue: BinaryHeap<_> =
        nodes.iter().enumerate().filter_map(|(index, node)| entry(index, node)).collect();
    let mut values = vec![Value::default(); nodes.len()];
    while let Some((_, index)) = queue.pop() {
        if std::mem::replace(&mut nodes[index].is_settled, true) {
            continue;
        }
        values[index] = nodes[index].best.unwrap_or_default();
        let value = values[index].for_parent();
        for (parent_index, counts) in std::mem::take(&mut nodes[index].parents) {
            let parent = &mut nodes[parent_index];
            parent.best = parent.best.max(counts.allows(value).then_some(value));
            parent.unsettled_children -= usize::from(counts == Counts::Always);
            queue.extend(entry(parent_index, parent));
        }
    }
    values
}
