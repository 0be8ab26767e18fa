//! One search for the tree: whether it is needed and allowed, what it is told, and how it is recorded.

use std::time::{Duration, Instant};

use super::place::Place;
use super::progress::{GrowthProgress, InHand};
use crate::chess::{Color, Game, Move};
use crate::eval::score::MAX_PLY;
use crate::search::{Bound, Control, Iteration, KnownResults, Parameters};
use crate::smp::{Running, Update};
use crate::tree::error::{Problem, Result};
use crate::tree::graph::{Graph, Path};
use crate::tree::grow::Growth;
use crate::tree::knowledge::Inquiry;
use crate::tree::node::{Node, NodePosition};
use crate::tree::recording::Recording;
use crate::tree::search::{Search, Source};
use crate::tree::searcher::{Searcher, search_without};
use crate::tree::shard::Split;
use crate::tree::value;

/// How often a running search renews its lease and looks at the steering.
const HEARTBEAT: Duration = Duration::from_secs(1);
/// A thread counts as this fast until its speed has been measured.
const GUESSED_NODES_PER_SECOND: f64 = 300_000.0;
/// A depth that is cheap in one position can be out of reach in the next. So a search for a depth is given up, for this
/// round, at this many times the root's own nodes.
const PATIENCE: u64 = 2;
const GREATEST_DEPTH: u32 = MAX_PLY as u32 - 1;

/// What ends a round early.
pub enum Interruption {
    /// A limit is reached, or the caller has said stop.
    Ended,
    Steered,
    Failed(Problem),
}

impl From<Problem> for Interruption {
    fn from(problem: Problem) -> Self {
        Self::Failed(problem)
    }
}

pub type Flow<T> = std::result::Result<T, Interruption>;

/// How far a search goes.
#[derive(Clone, Copy)]
pub enum Extent {
    /// To this depth, unless the tree has that already.
    Depth(u32),
    /// The iteration of this depth once more, with what has been found further on since.
    Repeat(u32),
    /// On from the tree's depth, to the end of the first iteration after this many nodes.
    Nodes(u64),
    /// A search from depth 1 for this many nodes, unless the position has had such a search.
    Fixed(u64),
}

pub struct Worker<'a> {
    graph: &'a mut Graph,
    searcher: &'a mut dyn Searcher,
    control: &'a Control,
    on_progress: &'a mut dyn FnMut(&GrowthProgress),
    pub game: &'a Game,
    pub growth: Growth,
    pub root: Place,
    /// The path from the file's root to this run's.
    path_to_root: Path,
    pub evaluation: u32,
    pub progress: GrowthProgress,
    started: Instant,
    /// The run's node count at which the present part of the round starts no more searches.
    allowance_end: u64,
    /// The root's own nodes.
    pub longest_search: u64,
    pub heeds_leases: bool,
    pub split: Option<Split>,
    /// The steering's version at the start of the round.
    steering_version: (Vec<i64>, Option<Color>),
}

impl<'a> Worker<'a> {
    pub fn new(
        graph: &'a mut Graph,
        searcher: &'a mut dyn Searcher,
        game: &'a Game,
        growth: Growth,
        control: &'a Control,
        on_progress: &'a mut dyn FnMut(&GrowthProgress),
    ) -> Result<Self> {
        let root = Place::start(NodePosition::of(game.position()));
        Ok(Self {
            path_to_root: graph.transaction(false, |graph| graph.path_from_root(root.key()))?,
            evaluation: searcher.neutral_evaluation_id().tree_stamp(),
            graph,
            searcher,
            control,
            on_progress,
            game,
            growth,
            root,
            progress: GrowthProgress::default(),
            started: Instant::now(),
            allowance_end: u64::MAX,
            longest_search: 1,
            heeds_leases: true,
            split: None,
            steering_version: (Vec::new(), None),
        })
    }

    pub fn start_round(&mut self) -> Flow<()> {
        self.check_limits()?;
        let (searcher, shard) = (&*self.searcher, self.growth.shard);
        (self.split, self.steering_version) = self.graph.transaction(true, |graph| {
            graph.adopt_evaluation(searcher.neutral_evaluation_id(), searcher.wdl_model())?;
            Ok((shard.map(|shard| graph.split(shard)).transpose()?.flatten(), graph.steering_version()?))
        })?;
        Ok(self.update_progress()?)
    }

    pub fn conclude(mut self) -> Result<GrowthProgress> {
        self.update_progress()?;
        Ok(GrowthProgress { in_hand: None, ..self.progress })
    }

    /// Reads the values as they are after the game that has led to the root.
    pub fn read<T>(&mut self, work: impl FnOnce(&mut Graph) -> Result<T>) -> Result<T> {
        self.graph.transaction(false, |graph| graph.with_history(self.game, work))
    }

    pub fn write<T>(&mut self, work: impl FnOnce(&mut Graph) -> Result<T>) -> Result<T> {
        self.graph.transaction(true, work)
    }

    pub fn threads(&self) -> u64 {
        self.searcher.threads()
    }

    pub fn side(&self) -> Option<Color> {
        self.steering_version.1
    }

    /// `--search-nodes` takes the place of `extent`.
    pub fn extent_or(&self, extent: Extent) -> Extent {
        self.growth.search_nodes.map_or(extent, Extent::Fixed)
    }

    /// The depth of the position's strongest search under the present evaluation.
    pub fn depth_of(&mut self, place: &Place) -> Result<Option<u32>> {
        let node = self.read(|graph| graph.node(place.key()))?;
        Ok(self.earlier_search(&node, &node.excluded).map(|search| search.depth))
    }

    fn earlier_search<'n>(&self, node: &'n Node, left_out: &[Move]) -> Option<&'n Search> {
        let mut searches = node.finished_searches().map(|search| &**search);
        searches.find(|search| search.is_of_all_but(left_out) && search.holds_under(self.evaluation))
    }

    /// Lets `work` start searches until they have had this many nodes.
    pub fn with_allowance(&mut self, nodes: u64, work: impl FnOnce(&mut Self) -> Flow<()>) -> Flow<()> {
        self.allowance_end = self.progress.nodes.saturating_add(nodes);
        let outcome = work(self);
        self.allowance_end = u64::MAX;
        outcome
    }

    pub fn has_allowance(&self) -> bool {
        self.progress.nodes < self.allowance_end
    }

    /// The nodes that the run's limits still allow.
    pub fn nodes_left(&self) -> u64 {
        let speed = match self.progress.search_time.as_secs_f64() {
            ..0.02 => GUESSED_NODES_PER_SECOND * self.threads() as f64,
            seconds => self.progress.nodes as f64 / seconds,
        };
        let by_time = self.time_left().map(|time| (time.as_secs_f64() * speed) as u64);
        by_time.into_iter().chain(self.budget_left()).min().unwrap_or(u64::MAX)
    }

    fn budget_left(&self) -> Option<u64> {
        self.growth.nodes.map(|nodes| nodes.saturating_sub(self.progress.nodes))
    }

    fn time_left(&self) -> Option<Duration> {
        self.growth.time.map(|time| time.saturating_sub(self.started.elapsed()))
    }

    pub fn check_limits(&self) -> Flow<()> {
        let is_over = self.control.is_stopped()
            || self.budget_left() == Some(0)
            || self.time_left() == Some(Duration::ZERO);
        if is_over { Err(Interruption::Ended) } else { Ok(()) }
    }

    /// Adds the move that leads to `place` to the tree.
    pub fn link(&mut self, place: &Place) -> Result<()> {
        match place.arrival() {
            Some((parent, mv)) if self.read(|graph| graph.node(parent.key()))?.edge(*mv).is_none() => {
                self.write(|graph| graph.link(parent.at(), *mv)).map(drop)
            }
            _ => Ok(()),
        }
    }

    /// Searches the moves of `place` that are neither `left_out` nor excluded. Returns whether the tree now has such a
    /// search. It has not if the position is another worker's, or if the nodes did not suffice.
    pub fn search(&mut self, place: &Place, left_out: &[Move], extent: Extent) -> Flow<bool> {
        let node = self.read(|graph| graph.node(place.key()))?;
        let left_out = [left_out, &node.excluded].concat();
        let parameters = search_without(place.at().canonical(), &left_out);
        if node.legal_moves == 0
            || parameters.limits.search_moves.is_empty()
            || self.has(&node, &left_out, extent)
        {
            return Ok(true);
        }
        self.check_limits()?;
        if !self.has_allowance() || !self.lease(place, &node)? {
            return Ok(false);
        }
        let parameters = self.limited(parameters, extent, self.earlier_search(&node, &left_out));
        let known = self.known_results(&parameters)?;
        let (running, started) = (self.searcher.start(parameters, known, self.control), Instant::now());
        let outcome = self.follow(running, place);
        self.progress.search_time += started.elapsed();
        outcome?;
        let node = self.read(|graph| graph.node(place.key()))?;
        Ok(!matches!(extent, Extent::Depth(_)) || self.has(&node, &left_out, extent))
    }

    fn has(&self, node: &Node, left_out: &[Move], extent: Extent) -> bool {
        let evidence = self.earlier_search(node, left_out).map_or(0, Search::evidence);
        match extent {
            Extent::Repeat(_) => false,
            _ if evidence >= GREATEST_DEPTH => true,
            Extent::Depth(depth) => evidence >= depth,
            Extent::Nodes(_) => false,
            Extent::Fixed(nodes) => {
                let mut own = node.finished_searches().filter(|search| search.source != Source::Inherited);
                node.own_effort() >= nodes / 2
                    && own.any(|search| search.is_of_all_but(left_out) && search.holds_under(self.evaluation))
            }
        }
    }

    /// Returns whether the position is this worker's to search.
    fn lease(&mut self, place: &Place, node: &Node) -> Flow<bool> {
        // Until a tree is large enough to divide, all shards search the same positions. That is too costly for the root.
        let is_deepening_root = place.key() == self.root.key() && !node.needs_search();
        if self.growth.shard.is_some_and(|shard| is_deepening_root && !shard.has(place.key()))
            || self.split.is_some_and(|split| !split.owns(place.key(), node))
        {
            return Ok(false);
        }
        let heeds_leases = self.heeds_leases;
        let is_ours = self.write(|graph| {
            let is_free = !graph.store.leases()?.contains(&place.key()) || !heeds_leases;
            is_free.then(|| graph.store.lease(place.key())).transpose().map(|_| is_free)
        })?;
        Ok(is_ours)
    }

    fn limited(&self, mut parameters: Parameters, extent: Extent, earlier: Option<&Search>) -> Parameters {
        let (limits, next_depth) = (&mut parameters.limits, earlier.map_or(1, |search| search.depth + 1));
        let patience = PATIENCE.saturating_mul(self.longest_search);
        (limits.depth, limits.nodes, parameters.soft_nodes, parameters.start_depth) = match extent {
            Extent::Depth(depth) => (Some(depth), Some(patience), None, next_depth),
            Extent::Repeat(depth) => (Some(depth), Some(patience), None, depth),
            Extent::Nodes(nodes) => (None, None, Some(nodes), next_depth),
            Extent::Fixed(nodes) => (None, Some(nodes), None, 1),
        };
        limits.nodes = limits.nodes.into_iter().chain(self.budget_left()).min();
        limits.move_time = self.time_left();
        parameters
    }

    fn known_results(&mut self, parameters: &Parameters) -> Result<KnownResults> {
        let (game, root_moves, model) =
            (&parameters.game, &parameters.limits.search_moves, self.searcher.wdl_model());
        let inquiry = Inquiry {
            game,
            root_moves,
            width: 1,
            evaluation: Some(self.evaluation),
            model,
            later_exclusions: &[],
        };
        let mut known = KnownResults::default();
        self.graph.transaction(false, |graph| {
            graph.inform(&NodePosition::of(game.position()), &inquiry, &mut known)
        })?;
        known.choose_root(game.position(), root_moves, Some(1));
        // The search has to make its first iteration itself, or it would only repeat what it was told.
        known.root.iter_mut().for_each(|root| root.depth = root.depth.min(parameters.start_depth - 1));
        known.root.take_if(|root| root.depth == 0);
        Ok(known)
    }

    /// Records each iteration in a transaction of its own, and ends the search if the steering changes.
    fn follow(&mut self, mut running: Running, place: &Place) -> Flow<()> {
        let (job, path) = (running.job.clone(), place.path());
        let is_below_root = place.way_back().last().is_some_and(|start| start.key() == self.root.key());
        let whole_path = if is_below_root { [&self.path_to_root[..], &path].concat() } else { path.clone() };
        let mut recording = Recording::new(place.at().clone(), whole_path, self.evaluation);
        recording.told_depth = job.resources.known.root.as_ref().map_or(0, |root| root.depth);
        let (before, mut next_beat) = (self.progress.clone(), Instant::now() + HEARTBEAT);
        let in_hand = |iteration: &Iteration| InHand {
            path: is_below_root.then(|| path.iter().map(|&(_, mv)| mv).collect()),
            position: place.at().position.clone(),
            depth: iteration.depth,
            score: job.resources.evaluation.wdl_model().score(iteration.best().value),
            line: iteration.best().moves.clone(),
        };
        loop {
            let update = running.next_update(next_beat);
            let mut nodes = job.nodes();
            match &update {
                Update::Report(iteration, reported_nodes) if iteration.best().bound == Bound::Exact => {
                    nodes = *reported_nodes;
                    self.write(|graph| recording.record(graph, &job, iteration, nodes))?;
                    self.progress.in_hand = Some(in_hand(iteration));
                }
                Update::Finished(result) => self.write(|graph| {
                    recording.finish(graph, &job, result)?;
                    graph.store.end_lease(place.key())
                })?,
                _ => {}
            }
            self.progress.searches = before.searches + u64::from(recording.has_written());
            self.progress.nodes = self.progress.nodes.max(before.nodes + nodes.max(1));
            let is_finished = matches!(update, Update::Finished(_));
            if Instant::now() >= next_beat && !is_finished {
                next_beat = Instant::now() + HEARTBEAT;
                self.write(|graph| graph.store.lease(place.key()))?;
            }
            let is_steered =
                self.graph.transaction(false, |graph| graph.steering_version())? != self.steering_version;
            self.update_progress()?;
            match (is_finished, is_steered) {
                (true, true) => return Err(Interruption::Steered),
                (true, false) => return Ok(()),
                (false, true) => job.progress.finish(),
                (false, false) => (self.on_progress)(&self.progress),
            }
        }
    }

    fn update_progress(&mut self) -> Result<()> {
        let (root, game) = (self.root.clone(), self.game);
        (self.progress.best, self.progress.positions, self.progress.root_nodes) = self.read(|graph| {
            let mut best = graph.moves(root.key())?.first().map(|best| (best.mv, best.score));
            // Only the line shows whether the game's history or clock spoils a win.
            if best.is_some_and(|(_, score)| value::is_decisive(score)) {
                best = graph
                    .scored_tree_moves(game, root.at())?
                    .first()
                    .map(|(score, shown)| (shown.line[0], *score));
            }
            let best = best.map(|(mv, score)| (mv, value::to_public(score)));
            Ok((best, graph.store.position_count()?, graph.node(root.key())?.effort()))
        })?;
        self.progress.time = self.started.elapsed();
        Ok(())
    }
}
