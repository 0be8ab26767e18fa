//! A worker: it chooses a task, leases it, searches, and records each search in a transaction of its own.

use std::time::{Duration, Instant};

use super::choice::Chooser;
use super::error::Result;
use super::graph::Graph;
use super::node::{Key, NodePosition, Search, Source};
use super::schedule::{Purpose, Spent};
use super::searcher::{Searcher, search_without};
use super::shard::Shard;
use super::task::{PlannedSearch, Task};
use super::{Tree, TreeError, value};
use crate::chess::{Color, Game, Move};
use crate::eval::score::Score;
use crate::search::Control;

/// The fewest nodes of a search, for each thread. A smaller search would be mostly bookkeeping.
const SMALLEST_LEAF_NODES: u64 = 16_000;
/// A new leaf's nodes are this many times the square root of the root's effort.
const LEAF_NODES_FACTOR: u64 = 60;
/// A short run makes its searches small enough to fit this many.
const LEAST_SEARCHES: u64 = 8;
/// For each thread, until the speed has been measured.
const GUESSED_NODES_PER_SECOND: f64 = 300_000.0;
/// How often a running search renews its lease and looks at the steering.
const HEARTBEAT: Duration = Duration::from_secs(1);

/// How long and in what way to grow a [`Tree`]. By default it grows until it is stopped.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Growth {
    /// The nodes of all the searches of this run together.
    pub nodes: Option<u64>,
    pub time: Option<Duration>,
    /// Fixes the size of a search. By default searches become longer as the tree gets more work.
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

/// How far a run has got.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GrowthProgress {
    /// The positions in the whole file.
    pub positions: u64,
    /// The searches of this run that are safely in the file.
    pub searches: u64,
    pub nodes: u64,
    pub time: Duration,
    /// The part of `time` that was spent searching.
    pub search_time: Duration,
    /// The best move and its score.
    pub best: Option<(Move, Score)>,
    /// Whether the run has ended because nothing is left to search.
    pub is_complete: bool,
}

/// The nodes of a new leaf's search in a tree that has had this much effort. Large searches are the more
/// efficient, and small ones give more of a tree, so both the size and the number grow with the effort.
pub fn leaf_nodes(effort: u64) -> u64 {
    (LEAF_NODES_FACTOR * effort.isqrt()).max(SMALLEST_LEAF_NODES)
}

struct Worker<'a> {
    searcher: &'a mut dyn Searcher,
    game: &'a Game,
    root: NodePosition,
    growth: &'a Growth,
    control: &'a Control,
    on_progress: &'a mut dyn FnMut(&GrowthProgress),
    started: Instant,
    spent: Spent,
    progress: GrowthProgress,
    /// As it was when the present task was chosen.
    steering_version: (Vec<i64>, Option<Color>),
    leaf_nodes: u64,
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
        let mut worker = Worker {
            searcher,
            game,
            root: NodePosition::of(game.position()),
            growth,
            control,
            on_progress,
            started: Instant::now(),
            spent: Spent::default(),
            progress: GrowthProgress::default(),
            steering_version: (Vec::new(), None),
            leaf_nodes: 0,
        };
        worker.run(&mut self.graph).map_err(|problem| problem.in_file(&self.path))?;
        Ok(worker.progress)
    }
}

impl Worker<'_> {
    fn run(&mut self, graph: &mut Graph) -> Result<()> {
        let path_to_root = graph.transaction(true, |graph| {
            graph.offer_root(self.game)?;
            graph.add_game(self.game)?;
            graph.path_from_root(self.root.key())
        })?;
        while !self.control.is_stopped()
            && let Some((purpose, mut task)) = graph.transaction(true, |graph| self.lease_next_task(graph))?
        {
            if task.path.first().map_or(task.at.key(), |&(key, _)| key) == self.root.key() {
                task.path.splice(..0, path_to_root.iter().copied());
            }
            self.carry_out(graph, purpose, &task)?;
            graph.transaction(true, |graph| graph.store.end_lease(task.at.key()))?;
        }
        graph.transaction(false, |graph| self.update_progress(graph))
    }

    /// The nodes that the limits still allow.
    fn nodes_left(&self) -> u64 {
        let speed = match self.progress.search_time.as_secs_f64() {
            ..0.02 => GUESSED_NODES_PER_SECOND * self.searcher.threads() as f64,
            seconds => self.spent.total as f64 / seconds,
        };
        let by_time = self.time_left().map(|time| (time.as_secs_f64() * speed) as u64);
        let by_nodes = self.growth.nodes.map(|nodes| nodes.saturating_sub(self.spent.total));
        by_time.into_iter().chain(by_nodes).min().unwrap_or(u64::MAX)
    }

    fn time_left(&self) -> Option<Duration> {
        self.growth.time.map(|time| time.saturating_sub(self.started.elapsed()))
    }

    fn lease_next_task(&mut self, graph: &mut Graph) -> Result<Option<(Purpose, Task)>> {
        let (nodes_left, evaluation) = (self.nodes_left(), self.searcher.evaluation_id());
        let usual = leaf_nodes(graph.node(self.root.key())?.effort())
            .max(SMALLEST_LEAF_NODES * self.searcher.threads());
        let most = nodes_left.saturating_add(self.spent.total) / LEAST_SEARCHES;
        self.leaf_nodes = self.growth.search_nodes.unwrap_or(usual.min(most)).clamp(4, u64::MAX / 8);
        self.steering_version = graph.steering_version()?;
        if nodes_left < self.leaf_nodes / 2 {
            return Ok(None);
        }
        let leased = graph.store.leases()?;
        let split = self.growth.shard.map(|shard| graph.split(shard)).transpose()?.flatten();
        let mut chooser = Chooser {
            leaf_nodes: self.leaf_nodes,
            may_deepen: self.growth.search_nodes.is_none(),
            nodes_left,
            evaluation,
            side: self.steering_version.1,
            leased: &leased,
            awaits_split: self.growth.shard.is_some() && split.is_none(),
            split,
        };
        let mut next =
            graph.with_history(self.game, |graph| chooser.next_task(graph, &self.root, self.spent))?;
        // Rather than wait for a worker that may be dead, repeat its search.
        if next.is_none() && !leased.is_empty() {
            chooser.leased = &[];
            next = graph.with_history(self.game, |graph| chooser.next_task(graph, &self.root, self.spent))?;
        }
        match &next {
            Some((_, task)) => {
                graph.adopt_evaluation(self.searcher)?;
                graph.store.lease(task.at.key())?;
            }
            None => {
                chooser.nodes_left = u64::MAX;
                self.progress.is_complete = chooser.next_task(graph, &self.root, self.spent)?.is_none();
            }
        }
        Ok(next)
    }

    fn carry_out(&mut self, graph: &mut Graph, purpose: Purpose, task: &Task) -> Result<()> {
        if let Some(planned) = &task.search {
            let Some(search) = self.search(graph, purpose, task.at.key(), &task.at, planned)? else {
                return Ok(());
            };
            self.record(graph, |graph| {
                graph.add_effort(&task.path, search.nodes)?;
                graph.add_search(&task.at, search)
            })?;
        }
        task.extension.map_or(Ok(()), |mv| self.extend(graph, purpose, task, mv))
    }

    /// Adds a move to the tree. Its position is searched, unless it has a value already or can inherit one.
    fn extend(&mut self, graph: &mut Graph, purpose: Purpose, task: &Task, mv: Move) -> Result<()> {
        let (parent, child) = (&task.at, task.at.after(mv)?);
        let planned = graph.transaction(true, |graph| {
            let inherited = graph.node(parent.key())?.search_of(mv).and_then(|search| search.inherited());
            let can_inherit =
                inherited.is_some_and(|search| search.is_proven || search.nodes >= self.leaf_nodes);
            let known = graph.find(child.key())?;
            if !can_inherit && !known.as_ref().map_or_else(|| child.new_node().counts(), |node| node.counts())
            {
                let whole = PlannedSearch {
                    left_out: Vec::new(),
                    nodes: self.leaf_nodes,
                    least_nodes: self.leaf_nodes / 4,
                    score_to_beat: None,
                };
                let candidates = known.map(|_| graph.candidates(child.key())).transpose()?;
                return Ok(Some(
                    candidates.map_or(whole, |candidates| PlannedSearch::first(&candidates, self.leaf_nodes)),
                ));
            }
            graph.link(parent, mv)?;
            graph.inherit(parent.key(), mv, &child).map(|()| None)
        })?;
        let search =
            planned.map(|planned| self.search(graph, purpose, parent.key(), &child, &planned)).transpose()?;
        let Some(search) = search.flatten() else { return Ok(()) };
        self.record(graph, |graph| {
            graph.link(parent, mv)?;
            graph.add_effort(&[&task.path[..], &[(parent.key(), mv)]].concat(), search.nodes)?;
            graph.add_search(&child, search)
        })
    }

    /// `None` if the search was stopped too early to be worth keeping.
    fn search(
        &mut self,
        graph: &mut Graph,
        purpose: Purpose,
        leased: Key,
        at: &NodePosition,
        planned: &PlannedSearch,
    ) -> Result<Option<Search>> {
        let budget = self.growth.nodes.map_or(u64::MAX, |nodes| nodes.saturating_sub(self.spent.total));
        let nodes = planned.nodes.min(budget);
        if nodes < planned.least_nodes || self.control.is_stopped() {
            return Ok(None);
        }
        let (mut parameters, started) =
            (search_without(at.canonical(), &planned.left_out, nodes), Instant::now());
        parameters.limits.move_time = self.time_left();
        parameters.value_to_beat =
            planned.score_to_beat.and_then(|score| value::to_search_value(score, self.searcher.wdl_model()));
        let (mut last_beat, mut go_on) = (started, Ok(true));
        let mut found = self.searcher.search_position(parameters, &mut |nodes| {
            if last_beat.elapsed() >= HEARTBEAT && matches!(go_on, Ok(true)) {
                last_beat = Instant::now();
                let (nodes, time) = (self.spent.total + nodes, self.started.elapsed());
                (self.on_progress)(&GrowthProgress { nodes, time, ..self.progress.clone() });
                go_on = graph.transaction(true, |graph| {
                    graph.store.lease(leased)?;
                    Ok(graph.steering_version()? == self.steering_version)
                });
            }
            matches!(go_on, Ok(true)) && !self.control.is_stopped()
        });
        // A search that ends early by itself has reached the greatest depth, and more nodes would add nothing.
        if go_on? && !self.control.is_stopped() && self.time_left() != Some(Duration::ZERO) {
            found.nodes = found.nodes.max(nodes);
        }
        self.progress.search_time += started.elapsed();
        self.spent.add(purpose, found.nodes);
        let search = Search::new(&found, &planned.left_out, self.searcher.evaluation_id(), Source::Grow);
        Ok((search.nodes >= planned.least_nodes || search.is_proven).then_some(search))
    }

    fn record(&mut self, graph: &mut Graph, add: impl FnOnce(&mut Graph) -> Result<()>) -> Result<()> {
        graph.transaction(true, |graph| add(graph).and_then(|()| self.update_progress(graph)))?;
        self.progress.searches += 1;
        (self.on_progress)(&self.progress);
        Ok(())
    }

    fn update_progress(&mut self, graph: &mut Graph) -> Result<()> {
        let best = graph.moves(self.root.key())?.into_iter().next();
        self.progress.best = best.map(|best| (best.mv, value::to_public(best.score)));
        self.progress.positions = graph.store.position_count()?;
        (self.progress.nodes, self.progress.time) = (self.spent.total, self.started.elapsed());
        Ok(())
    }
}
