//! Growing a tree as a careful analyst would, in rounds.
//!
//! A round obeys the steering, settles the doubts, searches what was imported, studies the main line and its rivals, and then
//! searches the root for as long again as it has been searched so far. What is left to do follows from the tree alone, so a
//! run that was stopped goes on where it was.

mod place;
mod progress;
mod settle;
mod study;
mod worker;

use std::time::Duration;

use self::place::Place;
pub use self::progress::GrowthProgress;
use self::worker::{Extent, Flow, Interruption, Worker};
use super::error::Result;
use super::searcher::Searcher;
use super::shard::Shard;
use super::store::SteeringKind;
use super::{Tree, TreeError, value};
use crate::chess::{Game, Move};
use crate::search::Control;

/// The fewest nodes of a search of an imported position, for each thread. A smaller search would be mostly bookkeeping.
const SMALLEST_LEAF_NODES: u64 = 16_000;
/// An imported position's nodes are this many times the square root of the root's effort.
const LEAF_NODES_FACTOR: u64 = 60;
/// The root's first search has this many times a leaf's nodes, or a quarter of a short run's.
const FIRST_SEARCH_FACTOR: u64 = 4;
/// In a round the steering may have this many times the root's own nodes.
const STEERING_FACTOR: u64 = 3;
/// A threat is searched this many plies less deep than the position.
const THREAT_LAG: u32 = 2;
/// The least depth of the steering, since a solved root may have hardly any.
const LEAST_STEERING_DEPTH: u32 = 10;
/// Pending positions are read from the file this many at a time.
const PENDING_BATCH: usize = 8;

/// How long and in what way to grow a [`Tree`]. By default it grows until it is stopped.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Growth {
    /// The nodes of all the searches of this run together.
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// Fixes the size of the search of a new position, so that the tree grows wider and not deeper.
    pub search_nodes: Option<u64>,
    pub(crate) shard: Option<Shard>,
}

impl Growth {
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }
}

/// The nodes of a short search in a tree that has had this much effort.
pub fn leaf_nodes(effort: u64) -> u64 {
    (LEAF_NODES_FACTOR * effort.isqrt()).max(SMALLEST_LEAF_NODES)
}

impl Tree {
    pub(crate) fn grow(
        &mut self,
        searcher: &mut dyn Searcher,
        game: &Game,
        growth: &Growth,
        control: &Control,
        on_progress: &mut dyn FnMut(&GrowthProgress),
    ) -> std::result::Result<GrowthProgress, TreeError> {
        self.write(|graph| graph.offer_root(game).and_then(|()| graph.add_game(game)))?;
        let worker = Worker::new(&mut self.graph, searcher, game, growth.clone(), control, on_progress);
        worker.and_then(Worker::run).map_err(|problem| problem.in_file(&self.path))
    }
}

impl Worker<'_> {
    fn run(mut self) -> Result<GrowthProgress> {
        // While the root is another worker's, the study goes a ply deeper in each round.
        let mut extra_depth = 0;
        while !self.progress.is_complete {
            let searches = self.progress.searches;
            match self.round(&mut extra_depth) {
                Ok(()) if self.progress.searches > searches => self.heeds_leases = true,
                // Rather than wait for a worker that may be dead, this one repeats its search.
                Ok(()) if self.heeds_leases => self.heeds_leases = false,
                Ok(()) => self.progress.is_complete = true,
                Err(Interruption::Steered) => {}
                Err(Interruption::Ended) => break,
                Err(Interruption::Failed(problem)) => return Err(problem),
            }
        }
        self.conclude()
    }

    fn round(&mut self, extra_depth: &mut u32) -> Flow<()> {
        self.start_round()?;
        if self.depth_of(&self.root.clone())?.is_none() {
            self.deepen_root()?;
        }
        let (root, own_effort) = (self.root.clone(), self.root_effort()?);
        let depth = self.depth_of(&root)?.unwrap_or(0);
        self.with_allowance(STEERING_FACTOR.saturating_mul(own_effort), |worker| {
            worker.obey_steering(depth)
        })?;
        self.with_allowance(own_effort, Self::settle_lines)?;
        self.with_allowance(own_effort.min(self.nodes_left() / 2), Self::search_pending)?;
        let allowance = match self.growth.search_nodes {
            Some(_) => u64::MAX,
            None if *extra_depth > 0 => own_effort.max(self.progress.nodes / 2),
            None => self.study_allowance()?,
        };
        self.with_allowance(allowance, |worker| worker.study(depth + *extra_depth))?;
        *extra_depth = if self.deepen_root()? { 0 } else { *extra_depth + 1 };
        Ok(())
    }

    /// Returns whether the root has got a new search.
    fn deepen_root(&mut self) -> Flow<bool> {
        let (root, searches) = (self.root.clone(), self.progress.searches);
        let nodes = self.root_effort()?;
        let spoilt = self.spoilt_mates()?;
        if !spoilt.is_empty() || !self.is_solved(&root)? {
            self.search(&root, &spoilt, self.extent_or(Extent::Nodes(nodes)))?;
        }
        Ok(self.progress.searches > searches)
    }

    /// The root's moves that have been found to mate, if the game's history, its clock or an exclusion spoils them all.
    fn spoilt_mates(&mut self) -> Result<Vec<Move>> {
        let (root, game, wins) =
            (self.root.clone(), self.game, |score: i32| score > 0 && value::is_mate(score));
        self.read(|graph| {
            if graph.scored_tree_moves(game, root.at())?.first().is_some_and(|&(score, _)| wins(score)) {
                return Ok(Vec::new());
            }
            let node = graph.node(root.key())?;
            let found = node.searches.iter().map(|search| (search.best_move(), search.score));
            let backed_up = graph.moves(root.key())?.into_iter().map(|scored| (scored.mv, scored.score));
            Ok(found.chain(backed_up).filter(|&(_, score)| wins(score)).map(|(mv, _)| mv).collect())
        })
    }

    /// The root's own nodes, or those of its first search. They are the measure of all other work.
    fn root_effort(&mut self) -> Flow<u64> {
        let first = FIRST_SEARCH_FACTOR * SMALLEST_LEAF_NODES * self.threads();
        let first = self.growth.search_nodes.unwrap_or(first.min(self.growth.nodes.unwrap_or(u64::MAX) / 4));
        let key = self.root.key();
        self.longest_search = self.read(|graph| Ok(graph.node(key)?.own_effort()))?.max(first).max(1);
        Ok(self.longest_search)
    }

    fn obey_steering(&mut self, root_depth: u32) -> Flow<()> {
        let root = self.root.clone();
        for (path, row) in self.read(|graph| graph.steering_below(root.key()))? {
            let place = path.iter().try_fold(root.clone(), |place, &(_, mv)| place.after(mv))?;
            let depth = root_depth
                .saturating_sub(path.len() as u32)
                .max(self.depth_of(&place)?.unwrap_or(0))
                .max(LEAST_STEERING_DEPTH);
            match (row.kind, place.at().after_pass()) {
                (SteeringKind::Threat, Some(passed)) => {
                    let extent = self.extent_or(Extent::Depth(depth.saturating_sub(THREAT_LAG).max(1)));
                    self.search(&Place::start(passed), &[], extent)?;
                }
                (SteeringKind::Try, _) => self.try_line(&place, &row.line, depth)?,
                _ => self.go_back(&place)?,
            }
        }
        Ok(())
    }

    /// Gives a short search to the positions that have none. The latest in the game come first, so that each search knows
    /// what follows.
    fn search_pending(&mut self) -> Flow<()> {
        let nodes = leaf_nodes(self.longest_search).max(SMALLEST_LEAF_NODES * self.threads()) / 2;
        let (extent, mut skipped) =
            (self.extent_or(Extent::Nodes(nodes.min(self.longest_search / 4).max(1))), Vec::new());
        loop {
            let shard = self.split.map(|split| split.shard);
            let is_ours = |key| !skipped.contains(&key) && shard.is_none_or(|shard| shard.has(key));
            let batch = self.read(|graph| graph.store.pending(PENDING_BATCH, is_ours))?;
            if batch.is_empty() || !self.has_allowance() {
                return Ok(());
            }
            for pending in batch {
                let key = pending.at.key();
                let needs_search = self.read(|graph| Ok(graph.node(key)?.needs_search()))?;
                if needs_search && !self.search(&Place::start(pending.at), &[], extent)? {
                    skipped.push(key);
                } else {
                    self.write(|graph| graph.store.remove_pending(key))?;
                }
            }
        }
    }
}
