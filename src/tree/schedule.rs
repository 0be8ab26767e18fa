//! Sharing a run's effort among pending positions, the user's lines and the tree at large.

use super::choice::Chooser;
use super::error::Result;
use super::graph::{Graph, Path};
use super::node::NodePosition;
use super::store::{SteeringKind, SteeringRow};
use super::task::{PlannedSearch, Task};
use crate::chess::Move;

/// Pending positions are read from the file this many at a time.
const PENDING_BATCH: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    Pending,
    Steering,
    Best,
}

/// The nodes that a run has spent.
#[derive(Clone, Copy, Default)]
pub struct Spent {
    pub total: u64,
    pending: u64,
    steering: u64,
}

impl Spent {
    pub fn add(&mut self, purpose: Purpose, nodes: u64) {
        self.total += nodes;
        match purpose {
            Purpose::Pending => self.pending += nodes,
            Purpose::Steering => self.steering += nodes,
            Purpose::Best => {}
        }
    }
}

/// A line to try or a threat, as the start of a descent.
struct Idea {
    path: Path,
    start: NodePosition,
    line: Vec<Move>,
    effort: u64,
    /// The effort that it is due.
    fair_share: u64,
}

impl Chooser<'_> {
    /// Pending positions get up to half of a run, and the user's ideas up to three quarters. Either gets more if
    /// there is nothing else to do.
    pub fn next_task(
        &self,
        graph: &mut Graph,
        root: &NodePosition,
        spent: Spent,
    ) -> Result<Option<(Purpose, Task)>> {
        let has_value = graph.node(root.key())?.counts();
        let urgent = [
            (Purpose::Pending, has_value && spent.pending <= spent.total / 2 + 4 * self.leaf_nodes),
            (Purpose::Steering, has_value && spent.steering <= spent.total / 4 * 3),
        ];
        let first =
            urgent.into_iter().filter(|&(_, is_urgent)| is_urgent).map(|(purpose, _)| (purpose, true));
        for (purpose, is_urgent) in
            first.chain([Purpose::Best, Purpose::Pending, Purpose::Steering].map(|purpose| (purpose, false)))
        {
            let task = match purpose {
                Purpose::Pending => self.pending_task(graph)?,
                Purpose::Steering => self.steering_task(graph, root, is_urgent)?,
                Purpose::Best => self.best_task(graph, root)?,
            };
            if let Some(task) = task {
                return Ok(Some((purpose, task)));
            }
        }
        Ok(None)
    }

    fn best_task(&self, graph: &mut Graph, root: &NodePosition) -> Result<Option<Task>> {
        let candidates = graph.candidates(root.key())?;
        let whole_search = match self.whole_search(root, &candidates) {
            // A search can leave out only its root's moves, so it would play those that are excluded further down.
            Some(_) if has_later_exclusion(graph, root)? => None,
            task => task,
        };
        match self.refresh_main_line(graph, root)?.or(whole_search) {
            None => self.descend(graph, Path::new(), root, &[]),
            task => Ok(task),
        }
    }

    /// The latest in the game first, so that a position's children have values when it is searched.
    fn pending_task(&self, graph: &mut Graph) -> Result<Option<Task>> {
        let is_ours =
            |key| !self.leased.contains(&key) && self.split.is_none_or(|split| split.shard.has(key));
        loop {
            let batch = graph.store.pending(PENDING_BATCH, is_ours)?;
            if batch.is_empty() {
                return Ok(None);
            }
            for pending in batch {
                let candidates = graph.candidates(pending.at.key())?;
                if candidates.needs_search() {
                    let search = Some(PlannedSearch::first(&candidates, self.leaf_nodes / 2));
                    return Ok(Some(Task { path: Path::new(), at: pending.at, search, extension: None }));
                }
                graph.store.remove_pending(pending.at.key())?;
            }
        }
    }

    fn steering_task(
        &self,
        graph: &mut Graph,
        root: &NodePosition,
        only_if_due: bool,
    ) -> Result<Option<Task>> {
        let mut ideas = Vec::new();
        for (path, row) in graph.steering_below(root.key())? {
            ideas.extend(idea(graph, path, row)?);
        }
        let count = ideas.len() as u64;
        ideas.retain(|idea| !only_if_due || idea.effort <= idea.fair_share / count);
        ideas.sort_by_key(|idea| idea.effort);
        for Idea { path, start, line, .. } in ideas {
            if let Some(task) = self.descend(graph, path, &start, &line)? {
                return Ok(Some(task));
            }
        }
        Ok(None)
    }
}

fn has_later_exclusion(graph: &Graph, root: &NodePosition) -> Result<bool> {
    let steering = graph.steering_below(root.key())?;
    Ok(steering.iter().any(|(path, row)| row.kind == SteeringKind::Exclude && !path.is_empty()))
}

fn idea(graph: &mut Graph, path: Path, row: SteeringRow) -> Result<Option<Idea>> {
    let candidates = graph.candidates(row.at.key())?;
    let others = candidates.children.iter().filter(|child| row.line.first() != Some(&child.mv));
    let rival_effort = others.map(|child| child.effort).fold(candidates.rest_effort(), u64::max);
    Ok(match (row.kind, row.at.after_pass()) {
        (SteeringKind::Try, _) => {
            let (mut end, mut effort) = (graph.node(row.at.key())?, 0);
            for &mv in &row.line {
                let Some(&edge) = end.edge(mv) else { break };
                (end, effort) = (graph.node(edge.child)?, edge.effort);
            }
            Some(Idea { path, start: row.at, line: row.line, effort, fair_share: rival_effort })
        }
        (SteeringKind::Threat, Some(start)) => {
            let effort = graph.node(start.key())?.effort();
            Some(Idea { path: Path::new(), start, line: Vec::new(), effort, fair_share: rival_effort / 2 })
        }
        _ => None,
    })
}

#[cfg(test)]
mod tests;
