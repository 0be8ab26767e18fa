//! Iterative deepening with aspiration windows: the loop that each thread runs for a search.

use std::cmp::Reverse;
use std::time::Duration;

use super::node::Query;
use super::root::RootMove;
use super::searcher::{Searched, Searcher};
use super::time::Trend;
use super::{Bound, Iteration, Job, Line, ThreadState, params};
use crate::eval::score::{self, INFINITE, MAX_PLY};
use crate::platform::{Cpu, CpuTask};

/// Before this, a result is along too soon for a bound to be news.
const REPORT_BOUNDS_AFTER: Duration = Duration::from_secs(3);
/// On the clock, a forced move is searched only this deep, for a score and a move to ponder on.
const FORCED_MOVE_DEPTH: u32 = 6;
/// Reductions hide a mate for a while: this much beyond twice its length, no shorter one is expected.
const MATE_DEPTH_SLACK: u32 = 12;

/// One thread's part in a job. Thread 0 is the main thread, which reports and decides when to stop.
pub struct Assignment<'a> {
    pub job: &'a Job,
    pub thread: usize,
    pub state: &'a mut ThreadState,
    pub report: &'a mut dyn FnMut(&Iteration),
}

impl CpuTask for Assignment<'_> {
    /// The best that the thread found. The job must have a root move.
    type Output = Iteration;

    fn run<C: Cpu>(self, cpu: C) -> Iteration {
        let mut searcher = Searcher::new(cpu, self.job, self.thread, self.state);
        let moves = searcher.unsearched_root_moves();
        let width = self.job.request.multi_pv.min(moves.len());
        let result = Iteration { depth: 1, lines: leading_lines(&moves, width) };
        let mut deepening = Deepening { searcher, moves, width, result, report: self.report };
        // An abort is one of the normal ways to end, and leaves the result as it should be.
        let _ = deepening.deepen();
        self.job.publish_nodes(self.thread, deepening.searcher.nodes);
        if self.thread == 0 {
            self.job.finish();
        }
        deepening.result
    }
}

struct Deepening<'a, C> {
    searcher: Searcher<'a, C>,
    moves: Vec<RootMove>,
    /// The number of lines to find.
    width: usize,
    /// What to answer if the search ends now.
    result: Iteration,
    report: &'a mut dyn FnMut(&Iteration),
}

impl<C: Cpu> Deepening<'_, C> {
    fn deepen(&mut self) -> Searched<()> {
        let mut iterations_unchanged = 0;
        let mut usual_value = self.result.best().value;
        for depth in 1..MAX_PLY as u32 {
            let previous_best = self.moves[0].mv;
            self.searcher.root_depth = depth as i32;
            for line in 0..self.width {
                self.search_line(line)?;
            }
            self.rank_moves();
            self.result = Iteration { depth, lines: leading_lines(&self.moves, self.width) };
            self.searcher.grace_nodes = 0;
            if self.searcher.thread != 0 {
                continue;
            }
            self.searcher.job.publish_nodes(0, self.searcher.nodes);
            (self.report)(&self.result);

            let best = &self.moves[0];
            iterations_unchanged = if best.mv == previous_best { iterations_unchanged + 1 } else { 0 };
            let trend = Trend {
                best_move_node_share: best.nodes as f64 / self.searcher.nodes as f64,
                iterations_unchanged,
                centipawns_lost: usual_value - best.line.value,
            };
            usual_value = (2 * usual_value + best.line.value) / 3;
            let has_thought_enough = self.has_thought_enough(trend);
            if self.has_met_goal() || (has_thought_enough && !self.searcher.job.is_pondering()) {
                break;
            }
            // Pondering goes on, but may be ready to move as soon as the hit comes.
            self.searcher.time_limit =
                if has_thought_enough { Some(Duration::ZERO) } else { self.searcher.job.time_limit };
        }
        Ok(())
    }

    /// Sorts the iteration's lines. Pruning can lose sight of a mate, so proven ones are brought back.
    fn rank_moves(&mut self) {
        for (place, root_move) in self.moves.iter_mut().enumerate() {
            let searched = (place < self.width).then_some(root_move.line.value);
            if let Some(mate) = root_move.shortest_mate.as_ref().filter(|mate| Some(mate.value) > searched) {
                root_move.line = mate.clone();
            } else if searched.is_none() {
                root_move.line.value = -INFINITE;
            }
        }
        self.moves.sort_by_key(|root_move| Reverse(root_move.line.value));
    }

    /// Finds the best move from `line` on, in a narrow window around its last value that widens on failure.
    fn search_line(&mut self, line: usize) -> Searched<()> {
        let (root_depth, expected) = (self.searcher.root_depth, self.result.lines[line].value);
        // Different widths send the threads into different trees.
        let mut margin =
            params::aspiration_window() + (self.searcher.thread % 8) as i32 + expected.abs() / 32;
        let (mut alpha, mut beta) = (-INFINITE, INFINITE);
        if root_depth >= params::aspiration_depth() {
            (alpha, beta) = ((expected - margin).max(-INFINITE), (expected + margin).min(INFINITE));
        }
        let mut depth = root_depth;
        self.searcher.selective_depth = 0;
        loop {
            let outcome =
                self.searcher.search_root(&mut self.moves[line..], line, Query::window(alpha, beta, depth));
            self.adopt_new_best_move();
            let value = outcome?;
            let bound = Bound::of(value, alpha, beta);
            match bound {
                Bound::Exact => return Ok(()),
                Bound::Upper => {
                    (alpha, beta, depth) = ((value - margin).max(-INFINITE), (alpha + beta) / 2, root_depth)
                }
                Bound::Lower => {
                    beta = (value + margin).min(INFINITE);
                    // The move is good already, so a cheaper search may settle how good.
                    depth = (depth - i32::from(!score::is_decisive(value))).max(root_depth - 3).max(1);
                }
            }
            self.searcher.time_limit = self.searcher.job.time_limit;
            self.report_bound(value, bound);
            margin += margin * params::aspiration_growth_percent() / 100 + 1;
        }
    }

    /// A single line can use a part of an iteration. Several lines have to be of one depth.
    fn adopt_new_best_move(&mut self) {
        let best = &self.moves[0];
        let is_news = best.line.bound == Bound::Exact || best.mv != self.result.best().moves[0];
        // Being mated is proven only when all the moves have been searched.
        let is_sound = !score::is_loss(best.line.value);
        let loses_mate =
            score::is_win(self.result.best().value) && best.line.value < self.result.best().value;
        if self.width == 1 && best.beat_alpha && is_news && is_sound && !loses_mate {
            self.result =
                Iteration { depth: self.searcher.root_depth as u32, lines: vec![best.line.clone()] };
        }
    }

    fn report_bound(&mut self, value: i32, bound: Bound) {
        let job = self.searcher.job;
        let is_wanted = self.searcher.thread == 0 && job.request.multi_pv == 1;
        let is_mate = score::is_decisive(value) || score::is_decisive(self.result.best().value);
        if is_wanted && !is_mate && job.elapsed() >= REPORT_BOUNDS_AFTER {
            let line = Line { value, bound, ..self.moves[0].line.clone() };
            (self.report)(&Iteration { depth: self.searcher.root_depth as u32, lines: vec![line] });
        }
    }

    fn has_met_goal(&self) -> bool {
        let (limits, depth) = (&self.searcher.job.request.limits, self.result.depth);
        let mate_is_settled = |moves: u32| {
            let plies = moves.saturating_mul(2);
            self.plies_to_mate().is_some_and(|found| found <= plies) || depth >= depth_to_settle_mate(plies)
        };
        limits.depth.is_some_and(|limit| depth >= limit) || limits.mate.is_some_and(mate_is_settled)
    }

    fn has_thought_enough(&self, trend: Trend) -> bool {
        let (job, depth) = (self.searcher.job, self.result.depth);
        job.budget.is_some_and(|budget| {
            budget.is_spent(job.elapsed(), trend)
                || (self.moves.len() == 1 && depth >= FORCED_MOVE_DEPTH)
                || self.plies_to_mate().is_some_and(|plies| depth >= depth_to_settle_mate(plies))
        })
    }

    fn plies_to_mate(&self) -> Option<u32> {
        let value = self.result.best().value;
        score::is_decisive(value).then(|| score::plies_to_mate(value) as u32)
    }
}

fn depth_to_settle_mate(plies: u32) -> u32 {
    plies.saturating_mul(2).saturating_add(MATE_DEPTH_SLACK)
}

fn leading_lines(moves: &[RootMove], width: usize) -> Vec<Line> {
    moves[..width].iter().map(|root_move| root_move.line.clone()).collect()
}
