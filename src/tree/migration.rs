//! Bringing a tree of format version 1 up to date.
//!
//! Version 1 worked some depths out from effort, and told them to searches whose iterations then repeated them. Now that
//! depth decides which evidence counts, each search keeps only the depth that it can be shown to have reached. No score and
//! no line is lost.

use std::collections::HashSet;

use super::error::Result;
use super::graph::Graph;
use super::node::Key;
use super::search::{Search, Source};
use super::store::Store;
use super::value;

/// A search of the other moves may have found its line to two thirds of its depth, and up to this many plies less.
const GREATEST_LAG: u32 = 5;

pub fn migrated(store: Store) -> Result<Graph> {
    let mut graph = Graph::new(store);
    graph.transaction(true, |graph| {
        // Another process may have been quicker.
        if graph.store.is_current()? {
            return Ok(());
        }
        graph.store.check_integrity(false)?;
        graph.store.upgrade_tables()?;
        graph.correct_searches()?;
        graph.derive_values().map(drop)
    })?;
    Ok(graph)
}

impl Graph {
    /// The oldest come first, so that a search which repeats another gets that one's corrected depth.
    fn correct_searches(&mut self) -> Result<()> {
        let mut searches = Vec::new();
        for key in self.store.all_keys()? {
            let mut earlier_nodes = 0;
            let mut own = self.store.node(key)?.unwrap_or_default().searches;
            own.sort_by_key(|search| search.time);
            for search in own {
                // An iteration's nodes used to include those of all the searches before it.
                let nodes = if search.source == Source::TreeFile {
                    search.nodes.saturating_sub(earlier_nodes)
                } else {
                    search.nodes
                };
                earlier_nodes +=
                    if search.source == Source::Inherited { 0 } else { nodes.min(u64::MAX - earlier_nodes) };
                searches.push((key, search, nodes));
            }
        }
        searches.sort_by_key(|(_, search, _)| search.time);
        let made = searches.iter().filter(|(_, search, _)| search.source != Source::Inherited);
        let times: HashSet<_> = made.map(|(_, search, _)| search.time).collect();
        for (key, old, nodes) in searches {
            self.store.delete_search(key, &old)?;
            self.uncache(key);
            // An inherited line has the time of its search, from which it is derived again.
            if old.source != Source::Inherited || !times.contains(&old.time) {
                let (depth, clock_limit) =
                    (self.searched_depth(key, &old)?.max(1), value::clock_limit(old.score));
                self.store
                    .insert_search(key, &Search { depth, clock_limit, nodes, ..Search::clone(&old) })?;
                self.uncache(key);
            }
        }
        Ok(())
    }

    fn searched_depth(&mut self, key: Key, search: &Search) -> Result<u32> {
        Ok(match search.source {
            // A search that has a proof runs through all the depths at no cost.
            _ if search.is_proven => search.depth.min(search.line.len() as u32),
            Source::Grow if search.left_out.is_empty() => search.depth,
            Source::Grow => search.depth - (search.depth / 3).min(GREATEST_LAG),
            _ => search.depth.min(depth_within_reach(search.nodes)).min(self.depth_of_original(key, search)?),
        })
    }

    /// If the search's line ends with that of an older search, it has only repeated that one, and is no deeper.
    fn depth_of_original(&mut self, mut key: Key, search: &Search) -> Result<u32> {
        let mut depth = u32::MAX;
        for (ply, &mv) in search.line.iter().enumerate() {
            let node = self.node(key)?;
            let is_original = |older: &Search| {
                older.time < search.time
                    && older.line == search.line[ply..]
                    && older.score.abs() == search.score.abs()
            };
            let originals = node.searches.iter().filter(|older| is_original(older));
            depth = depth.min(originals.map(|older| older.depth + ply as u32).max().unwrap_or(u32::MAX));
            let Some(edge) = node.edge(mv) else { break };
            key = edge.child;
        }
        Ok(depth)
    }
}

/// About what a middlegame search reaches: depth 13 with 16,000 nodes, and three plies more for each fourfold.
fn depth_within_reach(nodes: u64) -> u32 {
    (3 * nodes.max(1).ilog2() / 2).saturating_sub(6)
}
