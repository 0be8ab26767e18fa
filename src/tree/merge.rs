//! Uniting two trees.

use std::collections::HashMap;

use super::error::{Problem, Result};
use super::graph::Graph;
use super::node::{Key, NodePosition};
use super::{Tree, TreeError};

impl Tree {
    /// Adds the positions, searches and steering of other trees, all of them or none. Neither their order nor a
    /// repeated merge makes a difference. This tree keeps its root, if it has one.
    pub fn merge(&mut self, others: &mut [Tree]) -> std::result::Result<(), TreeError> {
        // Checked first, so that damage is reported under the name of the file that has it.
        for other in others.iter_mut() {
            other.read(|graph| graph.check_facts().map(drop))?;
        }
        self.write(|graph| {
            let mut has_changed = false;
            for other in others {
                has_changed |= other.graph.transaction(false, |source| graph.copy_from(source))?;
            }
            if has_changed { graph.rebuild() } else { Ok(()) }
        })
    }
}

impl Graph {
    /// Copies the facts, and returns whether any was new.
    fn copy_from(&mut self, source: &mut Graph) -> Result<bool> {
        let (origins, mut has_changed) = (source.store.origins()?, false);
        for origin in &origins {
            has_changed |= self.add_origin(origin)?;
        }
        source.walk(origins, |source, at, _| {
            let node = source.node(at.key())?;
            for edge in &node.edges {
                has_changed |= self.add_edge(at, edge.mv)?;
            }
            for search in &node.searches {
                has_changed |= self.put_search(at.key(), search)?;
            }
            Ok(())
        })?;
        for row in source.store.steering()? {
            has_changed |= self.store.put_steering(&row)?;
        }
        for pending in source.store.pending(usize::MAX, |_| true)? {
            self.store.add_pending(&pending.at, pending.imported_score)?;
        }
        if let (None, Some(root)) = (self.root()?, source.root()?) {
            self.set_root(&root)?;
            self.store.set_setting("side", source.store.setting::<String>("side")?)?;
        }
        if let (None, Some(evaluation)) = (self.evaluation()?, source.evaluation()?) {
            self.set_evaluation(evaluation)?;
        }
        Ok(has_changed)
    }

    /// Derives inherited lines, values, efforts and pending positions afresh from the searches.
    pub fn rebuild(&mut self) -> Result<()> {
        self.end_split()?;
        let order = self.derive_values()?;
        self.recount_effort(&order)
    }

    /// Returns a breadth-first walk of the tree: each position with its parent.
    pub fn derive_values(&mut self) -> Result<Vec<(Key, Option<Key>)>> {
        self.reload()?;
        let root = self.root()?.map(|root| NodePosition::of(root.position()));
        let starts = root.into_iter().chain(self.store.origins()?).collect();
        let mut order = Vec::new();
        self.walk(starts, |graph, at, arrival| {
            order.push((at.key(), arrival.map(|(parent, _)| parent)));
            graph
                .node(at.key())?
                .searches
                .iter()
                .try_for_each(|search| graph.pass_on(at.key(), search).map(drop))?;
            if graph.node(at.key())?.needs_search() { graph.store.add_pending(at, None) } else { Ok(()) }
        })?;
        if order.len() as u64 != self.store.position_count()? {
            return Err(Problem::Damaged("some positions cannot be reached".into()));
        }
        self.recompute(&Vec::from_iter(order.iter().map(|&(key, _)| key)))?;
        Ok(order)
    }

    /// Counts each position's searches for the moves by which the walk `order` first reached it.
    fn recount_effort(&mut self, order: &[(Key, Option<Key>)]) -> Result<()> {
        let mut efforts = HashMap::<Key, u64>::new();
        for &(key, parent) in order.iter().rev() {
            let total = efforts.entry(key).or_default();
            *total = total.saturating_add(self.node(key)?.own_effort());
            if let (total, Some(parent)) = (*total, parent) {
                efforts.entry(parent).and_modify(|sum| *sum = sum.saturating_add(total)).or_insert(total);
            }
        }
        for &(key, _) in order {
            for edge in self.node(key)?.edges.iter().filter(|edge| edge.effort != efforts[&edge.child]) {
                self.set_effort(key, edge.mv, efforts[&edge.child])?;
            }
        }
        Ok(())
    }
}
