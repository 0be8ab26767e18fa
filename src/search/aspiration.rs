//! Aspiration windows: the search for one MultiPV line of an iteration.

use std::time::Duration;

use super::deepening_state::Deepening;
use super::node_args::NodeArgs;
use super::root_move::RootMove;
use super::searcher::Searched;
use super::stopped_iteration::apply_bound;
use super::{Bound, Iteration, Line, params};
use crate::eval::score::{self, INFINITE};
use crate::platform::Cpu;

/// Fail highs and fail lows are reported only from this time on; before it, the exact result soon follows.
const REPORT_BOUNDS_AFTER: Duration = Duration::from_secs(3);

impl<C: Cpu> Deepening<'_, C> {
    /// Searches for MultiPV line number `line`, among the moves that no earlier line has.
    ///
    /// The first line's search has shown that no other move beats it. So later lines are searched to a lower depth,
    /// and again to the full depth only if they then score above the first.
    pub fn search_line(&mut self, line: usize) -> Searched<()> {
        let (root_depth, lag) = (self.searcher.root_depth, self.lag(line));
        let mut expected = if line == 0 { self.mean_value } else { self.result.lines[line].value };
        if lag > 0 {
            self.search_in_windows(line, root_depth - lag, expected)?;
            if self.moves[line].line.value <= self.moves[0].line.value {
                return Ok(());
            }
            expected = self.moves[0].line.value;
        }
        self.search_in_windows(line, root_depth, expected)
    }

    /// How many plies less deep than the iteration the line is searched.
    fn lag(&self, line: usize) -> i32 {
        let (root_depth, best) = (self.searcher.root_depth, &self.moves[0]);
        // After a decisive first line or under tablebase ranks, a shallower search would misorder the lines.
        if line == 0 || best.rank.is_some() || score::is_decisive(best.line.value) {
            return 0;
        }
        // The lines catch up as a depth limit nears, so that all of them reach it.
        let limit = self.searcher.job.parameters.limits.depth.unwrap_or(u32::MAX);
        let plies_from_limit = limit.abs_diff(root_depth as u32).min(root_depth as u32) as i32;
        let usual = (root_depth / params::later_line_depth_per_lag()).min(params::later_line_lag());
        let wanted = if self.is_in_doubt(line) { usual - 1 } else { usual + usual.signum() };
        // No line is searched less deeply than in the iteration before.
        wanted.min(plies_from_limit).min(root_depth - self.result.lines[line].depth as i32).max(0)
    }

    /// Whether a later line is close to a neighbour, or is the last and has lately had a rival for its place.
    fn is_in_doubt(&self, line: usize) -> bool {
        let (lines, unlisted) = (&self.result.lines, &self.moves[self.width..]);
        let is_close = |pair: &[Line]| !score::clearly_exceeds(pair[0].value, pair[1].value);
        let is_rival = |other: &RootMove| other.line.depth + 1 >= lines[line].depth;
        lines[line - 1..].windows(2).take(2).any(is_close)
            || (line + 1 == self.width && unlisted.iter().any(is_rival))
    }

    /// Starts with a narrow window around the `expected` value, which widens on failure.
    fn search_in_windows(&mut self, line: usize, root_depth: i32, expected: i32) -> Searched<()> {
        // Lazy SMP: different window widths make the threads search different trees.
        let mut margin =
            params::aspiration_window() + (self.searcher.diversity % 8) as i32 + expected.abs() / 32;
        let (mut alpha, mut beta) = (-INFINITE, INFINITE);
        if root_depth >= params::aspiration_depth() {
            (alpha, beta) = ((expected - margin).max(-INFINITE), (expected + margin).min(INFINITE));
        }
        let mut depth = root_depth;
        let end =
            line + self.moves[line..].iter().take_while(|other| other.rank == self.moves[line].rank).count();
        self.searcher.seldepth = 0;
        loop {
            let outcome = self.searcher.search_root(
                &mut self.moves[line..end],
                line,
                NodeArgs::window(alpha, beta, depth),
            );
            self.adopt_new_best_move();
            let value = outcome?;
            let bound = Bound::of(value, alpha, beta);
            if line == 0 {
                self.fail_low = (bound == Bound::Upper).then_some(value);
            }
            match bound {
                Bound::Exact => return Ok(()),
                Bound::Upper => {
                    // The best move is in doubt again, so this thread withdraws its vote to stop.
                    self.vote_to_stop(false);
                    (alpha, beta, depth) = ((value - margin).max(-INFINITE), (alpha + beta) / 2, root_depth)
                }
                Bound::Lower => {
                    beta = (value + margin).min(INFINITE);
                    // Each fail high reduces the re-search by a ply, since the move is already known to be good. Not
                    // for later lines, which must not overtake the first on a shallower search.
                    let may_reduce = line == 0 && !score::is_decisive(value);
                    depth = (depth - i32::from(may_reduce)).max(root_depth - 3).max(1);
                }
            }
            self.note_bound(Line { value, bound, depth: root_depth as u32, ..self.moves[line].line.clone() });
            self.share_result();
            margin += margin * params::aspiration_growth_percent() / 100 + 1;
        }
    }

    /// With one line, an unfinished iteration's best move replaces the last iteration's.
    fn adopt_new_best_move(&mut self) {
        let best = &self.moves[0];
        let is_new = best.line.bound == Bound::Exact || best.mv != self.result.best().moves[0];
        // Being mated is proven only when all the moves have been searched.
        let is_proven = !score::is_loss(best.line.value);
        let loses_mate =
            score::is_mate(self.result.best().value) && best.line.value < self.result.best().value;
        if self.width == 1 && best.beat_alpha && is_new && is_proven && !loses_mate {
            self.result =
                Iteration { depth: self.searcher.root_depth as u32, lines: vec![best.line.clone()] };
            // Earlier bounds say nothing of this line.
            (self.fail_low, self.bounded) = (None, None);
        }
    }

    /// Keeps the bound of a failed window in case the search is stopped, and reports it in a long search for one line.
    fn note_bound(&mut self, failed: Line) {
        let job = self.searcher.job;
        if !job.reports_searched_values() {
            return;
        }
        apply_bound(self.bounded.get_or_insert_with(|| self.result.lines.clone()), &failed);
        let is_wanted = self.searcher.thread == 0 && job.parameters.multi_pv == 1;
        let is_mate = score::is_decisive(failed.value) || score::is_decisive(self.result.best().value);
        if is_wanted && !is_mate && job.progress.elapsed() >= REPORT_BOUNDS_AFTER {
            (self.report)(&Iteration { depth: failed.depth, lines: vec![failed] });
        }
    }
}
