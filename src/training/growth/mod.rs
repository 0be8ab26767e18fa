//! Automatic book expansion, best first: the position most likely to be reached is searched next, and the
//! scores become weights.
//!
//! The order of the searches depends only on the seed book and on their results. So a run is resumed by
//! replaying it from the cached results, and gives the same book on any number of threads.

mod backup;
mod searches;

pub use searches::CachedSearches;

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet};

use self::searches::Query;
use crate::book::{Book, Entry, polyglot_key};
use crate::chess::{Move, Position};
use crate::search::Control;

/// The searches that are chosen together, and so can run at once.
const BATCH: usize = 64;
/// The probability that a game stays in the book for another ply, beyond the seed book.
const STAY_PROBABILITY: f64 = 0.6;
/// The probability of each further move of a position, relative to the move before it.
const BRANCHING: f64 = 0.2;
/// The probability of a move that the seed book lacks, in a position that the seed book has.
const NOVELTY: f64 = 0.03;

#[derive(Clone, Copy)]
pub struct Settings {
    pub max_ply: usize,
    /// In centipawns: how far from level a line may go, and how much worse than the best a move may be.
    pub limit: i32,
}

struct Branch {
    mv: Move,
    /// The move's prior probability, before any score is considered.
    share: f64,
    is_seeded: bool,
}

struct Node {
    position: Position,
    ply: usize,
    probability: f64,
    /// The score from a search of the position itself, in centipawns.
    score: Option<i32>,
    branches: Vec<Branch>,
    searches: i32,
}

/// A queue entry: whether the seed book reaches the position, its probability as bits (which order like the
/// positive floats), and its key. The greatest is searched first.
type Task = (bool, u64, Reverse<u64>);

pub struct BookGrower<'a> {
    seed: &'a Book,
    settings: Settings,
    nodes: HashMap<u64, Node>,
    queue: BinaryHeap<Task>,
}

impl<'a> BookGrower<'a> {
    pub fn new(seed: &'a Book, root: Position, settings: Settings) -> Self {
        let mut growth = Self { seed, settings, nodes: HashMap::new(), queue: BinaryHeap::new() };
        growth.reach(root, 0, 1.0, true);
        growth
    }

    /// Runs up to `max_searches` searches, and returns how many. Zero means that the book is complete or the
    /// run was stopped.
    pub fn advance(
        &mut self,
        max_searches: usize,
        searches: &mut CachedSearches,
        control: &Control,
    ) -> usize {
        let keys: Vec<_> = std::iter::from_fn(|| self.queue.pop())
            .take(max_searches.min(BATCH))
            .map(|(_, _, Reverse(key))| key)
            .collect();
        let query = |key| {
            let Node { position, score, branches, .. } = &self.nodes[key];
            let known = branches.iter().map(|branch| branch.mv).filter(|_| score.is_some());
            Query { position: position.clone(), excluded: known.collect() }
        };
        let Some(answers) = searches.answer(&keys.iter().map(query).collect::<Vec<_>>(), control) else {
            return 0;
        };
        keys.iter().zip(answers).for_each(|(&key, (best, score))| self.add_result(key, best, score));
        keys.len()
    }

    /// The whole book as it now stands.
    pub fn entries(&self) -> Vec<Entry> {
        let is_searched = |key| self.nodes.get(&key).is_some_and(|node| node.score.is_some());
        let untouched = self.seed.entries().filter(|entry| !is_searched(entry.key));
        untouched.chain(backup::entries(&self.nodes, self.settings.limit)).collect()
    }

    /// How many of the seed book's positions the search has not come to. Their moves stay as they are.
    pub fn unreached_seed_positions(&self) -> usize {
        let keys = self.seed.entries().map(|entry| entry.key);
        keys.filter(|key| !self.nodes.contains_key(key)).collect::<HashSet<_>>().len()
    }

    fn reach(&mut self, position: Position, ply: usize, probability: f64, is_seeded: bool) {
        let key = polyglot_key(&position);
        if self.nodes.contains_key(&key) {
            return;
        }
        let moves = self.seed.moves(&position);
        let total: f64 = moves.iter().map(|entry| f64::from(entry.weight)).sum();
        let branches = moves
            .iter()
            .map(|entry| Branch { mv: entry.mv, share: f64::from(entry.weight) / total, is_seeded: true })
            .collect();
        self.nodes.insert(key, Node { position, ply, probability, score: None, branches, searches: 0 });
        self.queue.push((is_seeded, probability.to_bits(), Reverse(key)));
    }

    fn add_result(&mut self, key: u64, best: Option<Move>, score: i32) {
        let Settings { max_ply, limit } = self.settings;
        let Some(node) = self.nodes.get_mut(&key) else { return };
        let mut children = Vec::new();
        if node.score.is_none() {
            children.extend(node.branches.iter().map(|branch| (branch.mv, branch.share, true)));
        }
        let top = *node.score.get_or_insert(score);
        let is_playable = top.abs() <= limit && score.abs() <= limit && top - score <= limit / 2;
        if let Some(best) = best.filter(|_| is_playable && node.ply < max_ply) {
            if node.branches.iter().all(|branch| branch.mv != best) {
                let share = if self.seed.moves(&node.position).is_empty() { 1.0 } else { NOVELTY };
                node.branches.push(Branch { mv: best, share, is_seeded: false });
                children.push((best, STAY_PROBABILITY * share * BRANCHING.powi(node.searches), false));
            }
            node.searches += 1;
            let next = node.probability * STAY_PROBABILITY * BRANCHING.powi(node.searches);
            self.queue.push((false, next.to_bits(), Reverse(key)));
        }
        let (position, ply, probability) = (node.position.clone(), node.ply, node.probability);
        for (mv, share, is_seeded) in children.into_iter().filter(|_| ply < max_ply) {
            self.reach(position.after(mv), ply + 1, probability * share, is_seeded);
        }
    }
}
