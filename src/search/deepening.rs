//! Iterative deepening: the loop that each thread runs for a search.

use std::cmp::Reverse;
use std::sync::atomic::Ordering::Relaxed;

use super::deepening_state::Deepening;
use super::line::without_slower_losses;
use super::reporting::{truncate_tablebase_lines, with_reported_values};
use super::root_move::leading_lines;
use super::searcher::{Searched, Searcher};
use super::side_searches::SideSearches;
use super::stopped_iteration::merged_lines;
use super::time::{Trend, TrendTracker};
use super::{Iteration, Job, NodeLocal, Parameters, ThreadResult, ThreadState};
use crate::eval::score::{self, INFINITE, MAX_PLY};
use crate::platform::{Cpu, CpuTask};

/// On the clock, a forced move is searched only this deep, for a score and a move to ponder on.
const FORCED_MOVE_DEPTH: u32 = 6;
/// On the clock, a mate ends the search at twice its plies plus this depth. Until then LMR may hide a shorter one.
const MATE_DEPTH_SLACK: u32 = 12;

/// One thread's part in a job. Thread 0 is the main thread, which reports.
pub struct ThreadSearch<'a> {
    pub job: &'a Job,
    pub thread: usize,
    pub state: &'a mut ThreadState,
    pub local: NodeLocal<'a>,
    pub report: &'a mut dyn FnMut(&Iteration),
}

impl CpuTask for ThreadSearch<'_> {
    /// The best that the thread found. The job must have a root move.
    type Output = ThreadResult;

    fn run<C: Cpu>(self, cpu: C) -> ThreadResult {
        let mut searcher = Searcher::new(cpu, self.job, self.thread, self.state, self.local);
        searcher.notice_fortresses();
        let moves = searcher.unsearched_root_moves();
        let width = self.job.parameters.multi_pv.min(moves.len());
        // These are static values, so a helper's result has depth 0, which keeps it out of the vote.
        let result = Iteration { depth: u32::from(self.thread == 0), lines: leading_lines(&moves, width) };
        let mut deepening = Deepening {
            searcher,
            moves,
            width,
            result,
            report: self.report,
            solver_nodes: 0,
            mean_value: 0,
            completed: None,
            fail_low: None,
            bounded: None,
            has_voted_to_stop: false,
        };
        let earlier =
            self.job.resources.known.root.as_ref().filter(|earlier| !deepening.is_outdated(earlier));
        let depth_reached = earlier.map(|earlier| deepening.resume(earlier));
        // An abort is a normal end: `result` is kept valid at every point where one can happen.
        let _ = deepening.deepen(depth_reached);
        *self.job.progress.counters.lock() += deepening.searcher.counters;
        self.job.progress.publish_nodes(self.thread, deepening.searcher.nodes);
        if self.thread == 0 {
            self.job.progress.finish();
        } else if deepening.is_outdated(&deepening.result) {
            (deepening.result.depth, deepening.completed) = (0, None);
        }
        deepening.thread_result()
    }
}

impl<C: Cpu> Deepening<'_, C> {
    /// Whether a fortress has disproved one of the lines. They are then neither resumed nor a helper's vote.
    fn is_outdated(&self, found: &Iteration) -> bool {
        let root = self.searcher.job.parameters.game.position();
        found.lines.iter().any(|line| self.searcher.runs_into_fortress(root, line))
    }

    /// Resumes from an earlier search's lines, and returns their depth.
    fn resume(&mut self, earlier: &Iteration) -> u32 {
        for line in earlier.lines.iter().rev() {
            if let Some(place) = self.moves.iter().position(|root_move| root_move.mv == line.moves[0]) {
                self.moves[place].take_line(line.clone());
                self.moves[..=place].rotate_right(1);
            }
        }
        self.result = earlier.clone();
        self.completed = Some((earlier.depth, earlier.best().moves[0]));
        self.announce_result();
        earlier.depth
    }

    pub fn announce_result(&mut self) {
        self.searcher.grace_nodes = 0;
        if self.searcher.thread == 0 {
            self.searcher.job.progress.publish_nodes(0, self.searcher.nodes);
            let mut reported = with_reported_values(self.searcher.job, &self.result);
            truncate_tablebase_lines(self.searcher.job, &mut reported.lines);
            (self.report)(&reported);
        }
        self.share_result();
    }

    /// What this thread would vote with if the search ended now.
    fn thread_result(&self) -> ThreadResult {
        let iteration = with_reported_values(self.searcher.job, &self.result);
        // Tablebases and biases put the reported values on another scale than a fail low's.
        let is_as_searched = iteration.best().value == self.result.best().value;
        let value = iteration.best().value.min(self.fail_low.filter(|_| is_as_searched).unwrap_or(INFINITE));
        let reported =
            |lines| with_reported_values(self.searcher.job, &Iteration { depth: iteration.depth, lines });
        let bounded = self.bounded.clone().map(|lines| reported(lines).lines);
        ThreadResult { iteration, completed: self.completed, value, bounded }
    }

    /// The leader does not wait for a follower's search to end, so the follower's main thread keeps it up to date.
    pub fn share_result(&self) {
        let exchange = self.searcher.job.resources.exchange.as_ref();
        if let Some(exchange) = exchange.filter(|exchange| exchange.rank != 0 && self.searcher.thread == 0) {
            exchange.set_own_result(self.thread_result());
        }
    }

    fn deepen(&mut self, depth_reached: Option<u32>) -> Searched<()> {
        if depth_reached.is_some() && self.has_met_goal() {
            return Ok(());
        }
        self.mean_value = self.result.best().value;
        let job = self.searcher.job;
        let (mut trend, mut side_searches) = (TrendTracker::new(self.result.best()), SideSearches::default());
        // An iteration at the depth limit or beyond is repeated, since its later lines fall short of that.
        let reached = depth_reached.map_or(0, |depth| {
            depth - u32::from(job.parameters.limits.depth.is_some_and(|limit| depth >= limit))
        });
        for depth in depths(&job.parameters, reached) {
            self.iterate(depth)?;
            side_searches.take_turns(self)?;
            if self.searcher.thread == 0 && self.has_met_goal() {
                break;
            }
            let first_line_nodes = self.moves.iter().map(|root_move| root_move.nodes).sum();
            let trend = trend.update(&self.moves[0], first_line_nodes);
            if self.vote_to_stop(self.has_thought_enough(trend)) {
                self.searcher.job.progress.finish();
                break;
            }
        }
        Ok(())
    }

    /// One iteration: a search for each MultiPV line.
    fn iterate(&mut self, depth: u32) -> Searched<()> {
        self.searcher.root_depth = depth as i32;
        for line in 0..self.width {
            self.search_line(line).inspect_err(|_| self.keep_finished_lines(line))?;
        }
        self.rank_moves();
        let lines = without_slower_losses(leading_lines(&self.moves, self.width), &self.result.lines);
        (self.completed, self.bounded) = (Some((depth, lines[0].moves[0])), None);
        self.result = Iteration { depth, lines };
        let value = self.result.best().value;
        let is_decisive = score::is_decisive(value) || score::is_decisive(self.mean_value);
        self.mean_value = if is_decisive { value } else { self.mean_value.midpoint(value) };
        self.announce_result();
        Ok(())
    }

    /// Puts the `finished` lines of a stopped iteration in front of the last whole iteration's.
    fn keep_finished_lines(&mut self, finished: usize) {
        let mut fresh = self.moves[..finished].to_vec();
        for root_move in &mut fresh {
            let mate = root_move.shortest_mate.clone().filter(|mate| mate.value > root_move.line.value);
            root_move.line = mate.unwrap_or_else(|| root_move.line.clone());
        }
        fresh.sort_by_key(|root_move| Reverse(root_move.sort_key()));
        let fresh = leading_lines(&fresh, finished);
        for lines in self.bounded.iter_mut().chain([&mut self.result.lines]) {
            *lines = without_slower_losses(merged_lines(&fresh, lines, self.width), lines);
        }
    }

    /// Casts or withdraws this thread's vote, and says whether the search is to end now.
    pub fn vote_to_stop(&mut self, vote: bool) -> bool {
        let (job, earlier) = (self.searcher.job, std::mem::replace(&mut self.has_voted_to_stop, vote));
        job.vote_to_stop(self.searcher.thread, earlier, vote) && !job.is_pondering()
    }

    /// Sorts the iteration's lines. Pruning can lose sight of a mate, so proven ones are brought back.
    pub fn rank_moves(&mut self) {
        for (place, root_move) in self.moves.iter_mut().enumerate() {
            let searched = (place < self.width).then_some(root_move.line.value);
            if let Some(mate) = root_move.shortest_mate.as_ref().filter(|mate| Some(mate.value) > searched) {
                root_move.line = mate.clone();
            } else if searched.is_none() {
                root_move.line.value = -INFINITE;
            }
        }
        self.moves.sort_by_key(|root_move| Reverse(root_move.sort_key()));
    }

    pub fn has_met_goal(&self) -> bool {
        let job = self.searcher.job;
        job.parameters.limits.depth.is_some_and(|limit| self.has_reached(limit))
            || job.parameters.limits.mate.is_some_and(|moves| self.has_found_mate_in(moves))
            || job.parameters.soft_nodes.is_some_and(|nodes| job.nodes() >= nodes)
            || job.progress.mate_refuted.load(Relaxed)
    }

    fn has_reached(&self, depth: u32) -> bool {
        self.result.depth >= depth
            && self.result.lines.iter().all(|line| line.depth >= depth || line.is_exact_mate())
    }

    pub fn has_found_mate_in(&self, moves: u32) -> bool {
        self.plies_to_mate().is_some_and(|plies| plies <= moves.saturating_mul(2))
    }

    fn has_thought_enough(&self, trend: Trend) -> bool {
        let (job, depth) = (self.searcher.job, self.result.depth);
        job.budget.is_some_and(|budget| {
            budget.is_spent(job.progress.elapsed(), trend)
                || (self.moves.len() == 1 && depth >= FORCED_MOVE_DEPTH)
                || self.plies_to_mate().is_some_and(|plies| depth >= 2 * plies + MATE_DEPTH_SLACK)
        })
    }

    fn plies_to_mate(&self) -> Option<u32> {
        let value = self.result.best().value;
        score::is_mate(value).then(|| score::plies_to_mate(value) as u32)
    }
}

/// The depths to search after `reached`. Steps never pass over a depth limit.
fn depths(parameters: &Parameters, reached: u32) -> impl Iterator<Item = u32> + use<> {
    let (start, step) = (parameters.start_depth, parameters.depth_step);
    let (limit, greatest) = (parameters.limits.depth.unwrap_or(u32::MAX), MAX_PLY as u32 - 1);
    let after = move |&depth: &u32| {
        // One ply always comes first, so that there is an answer at once.
        let next = if depth == 0 {
            1
        } else if depth < start {
            start
        } else {
            depth + step
        };
        (depth < greatest).then(|| next.min(limit).max(depth + 1).min(greatest))
    };
    std::iter::successors(after(&reached), after)
}
