//! Backs the scores up through the book by minimax, and turns them into weights with a softmax.

use std::collections::HashMap;

use super::{Branch, Node};
use crate::book::{Entry, polyglot_key};

/// A move that is this many centipawns worse than the best is played 1/e as often.
const TEMPERATURE: f64 = 30.0;
const TOP_WEIGHT: f64 = 1000.0;

struct Backup<'a> {
    nodes: &'a HashMap<u64, Node>,
    /// Each position's minimax value, for the side to move.
    values: HashMap<u64, i32>,
}

/// The moves of every position that has been searched.
pub fn entries(nodes: &HashMap<u64, Node>, limit: i32) -> Vec<Entry> {
    let mut backup = Backup { nodes, values: HashMap::new() };
    // Deepest first, so that the recursion stays shallow, and in a fixed order, since cycles depend on it.
    let mut searched: Vec<_> = nodes.iter().filter(|(_, node)| node.score.is_some()).collect();
    searched.sort_by_key(|&(key, node)| (std::cmp::Reverse(node.ply), key));
    searched.into_iter().flat_map(|(&key, node)| backup.weigh(key, node, limit)).collect()
}

impl Backup<'_> {
    /// `None` for a position that has not been searched.
    fn value(&mut self, key: u64) -> Option<i32> {
        let node = self.nodes.get(&key)?;
        let own = node.score?;
        if let Some(&known) = self.values.get(&key) {
            return Some(known);
        }
        // A provisional value, which ends the recursion if a line leads back to this position.
        self.values.insert(key, own);
        let best = node
            .branches
            .iter()
            .filter_map(|branch| self.value(child_key(node, branch)).map(|value| -value))
            .max();
        // Averaged with the position's own search, because the book may lack the best move and a long line
        // gathers noise.
        let value = best.map_or(own, |best| (best + own) / 2);
        self.values.insert(key, value);
        Some(value)
    }

    fn weigh(&mut self, key: u64, node: &Node, limit: i32) -> Vec<Entry> {
        let (own, value) = (node.score.unwrap_or_default(), self.value(key).unwrap_or_default());
        let mut priority = |branch: &Branch| {
            let child = child_key(node, branch);
            let Some(backed_up) = self.value(child) else { return branch.is_seeded.then_some(branch.share) };
            let (direct, loss) = (-self.nodes[&child].score?, (value + backed_up).max(0));
            // A line stays level for both sides, unless it punishes a move that the book itself would not play.
            let is_level = direct >= -limit && (direct <= limit || own > limit);
            (is_level && loss <= limit).then(|| branch.share * (-f64::from(loss) / TEMPERATURE).exp())
        };
        let priorities: Vec<_> =
            node.branches.iter().filter_map(|branch| Some((branch.mv, priority(branch)?))).collect();
        let top = priorities.iter().map(|&(_, priority)| priority).fold(0.0, f64::max);
        priorities
            .iter()
            .map(|&(mv, priority)| {
                Entry::new(&node.position, mv, (TOP_WEIGHT * priority / top).ceil() as u64)
            })
            .collect()
    }
}

fn child_key(node: &Node, branch: &Branch) -> u64 {
    polyglot_key(&node.position.after(branch.mv))
}
