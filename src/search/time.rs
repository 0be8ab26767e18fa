//! Time management: a soft and a hard limit for one move.

use std::time::Duration;

use super::root_move::RootMove;
use super::{Clock, Line, params};
use crate::chess::Move;

/// No move takes more than this share of the remaining time.
const MAX_CLOCK_SHARE: f64 = 0.75;
/// This share of the time is for searching, however much the move overhead of later moves would reserve.
const MIN_USABLE_SHARE: f64 = 0.2;
/// Some of our thinking will be done on the opponent's time.
const PONDER_BONUS: f64 = 1.25;
/// Best-move stability and score stability: each has its full effect after this many iterations.
const STABLE_ITERATIONS: u32 = 6;
/// A value this near the running mean counts as stable.
const STABLE_VALUE_MARGIN: i32 = 7;
/// The horizon shrinks from the first of these move numbers to the second.
const HORIZON_SHRINKS: [u16; 2] = [10, 45];
/// It shrinks all the way if the increment is this share of the remaining time.
const USEFUL_INCREMENT_SHARE: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct TimeBudget {
    /// No iteration starts after the soft limit, which the [`Trend`] scales.
    soft: Duration,
    /// The search is aborted at the hard limit.
    pub hard: Duration,
}

/// What the iterations so far say about how hard the move is.
#[derive(Clone, Copy, Debug)]
pub struct Trend {
    pub best_move_node_share: f64,
    pub iterations_unchanged: u32,
    pub iterations_with_stable_value: u32,
    /// How far the value is below the running mean.
    pub score_drop: i32,
}

/// Follows the iterations of one search, to tell their [`Trend`].
pub struct TrendTracker {
    best_move: Move,
    iterations_unchanged: u32,
    iterations_with_stable_value: u32,
    /// A running mean of the best move's values.
    mean_value: i32,
}

impl TrendTracker {
    pub fn new(first: &Line) -> Self {
        Self {
            best_move: first.moves[0],
            iterations_unchanged: 0,
            iterations_with_stable_value: 0,
            mean_value: first.value,
        }
    }

    /// Takes an iteration's best move, and the nodes that all moves have had in the searches for the first line.
    pub fn update(&mut self, best: &RootMove, nodes: u64) -> Trend {
        self.iterations_unchanged = if best.mv == self.best_move { self.iterations_unchanged + 1 } else { 0 };
        let score_drop = self.mean_value - best.line.value;
        self.iterations_with_stable_value =
            if score_drop.abs() <= STABLE_VALUE_MARGIN { self.iterations_with_stable_value + 1 } else { 0 };
        (self.best_move, self.mean_value) = (best.mv, (2 * self.mean_value + best.line.value) / 3);
        Trend {
            best_move_node_share: best.nodes as f64 / nodes.max(1) as f64,
            iterations_unchanged: self.iterations_unchanged,
            iterations_with_stable_value: self.iterations_with_stable_value,
            score_drop,
        }
    }
}

impl TimeBudget {
    pub fn new(clock: Clock, move_number: u16, overhead: Duration, may_ponder: bool, factor: f64) -> Self {
        let [remaining, increment, overhead] =
            [clock.remaining, clock.increment, overhead].map(|time| time.as_secs_f64());
        let moves = moves_to_plan_for(clock, move_number);
        let income = remaining + increment * (moves - 1.0);
        let per_move =
            (income - overhead * (moves + 1.0)).max((income - overhead) * MIN_USABLE_SHARE) / moves;
        // A `factor` above one may not spend this reserve: twice the overhead for each later move, less its
        // increment.
        let reserve = overhead + (2.0 * overhead - increment).max(0.0) * moves;
        let portion = |share: f64| {
            let usual = (per_move * share * factor.min(1.0)).min((remaining - overhead) * MAX_CLOCK_SHARE);
            let slow = (per_move * share * factor).min((remaining - reserve) * MAX_CLOCK_SHARE);
            Duration::from_secs_f64(usual.max(slow).max(0.0))
        };
        let bonus = if may_ponder { PONDER_BONUS } else { 1.0 };
        Self {
            soft: portion(percent(params::time_soft_percent()) * bonus),
            hard: portion(percent(params::time_hard_percent())),
        }
    }

    /// Whether another iteration is not worth starting.
    pub fn is_spent(&self, elapsed: Duration, trend: Trend) -> bool {
        let by_nodes = percent(params::time_node_share_base())
            - percent(params::time_node_share_slope()) * trend.best_move_node_share;
        let by_iterations = |iterations: u32, first: i32, last: i32| {
            between(percent(first), percent(last), f64::from(iterations) / f64::from(STABLE_ITERATIONS))
        };
        let by_stability = by_iterations(
            trend.iterations_unchanged,
            params::time_unsettled_percent(),
            params::time_settled_percent(),
        ) * by_iterations(
            trend.iterations_with_stable_value,
            params::time_unstable_value_percent(),
            params::time_stable_value_percent(),
        );
        let by_score = 1.0 + f64::from(trend.score_drop * params::time_permille_per_score_drop()) / 1000.0;
        elapsed.as_secs_f64() >= self.soft.as_secs_f64() * by_nodes * by_stability * by_score.clamp(0.85, 1.5)
    }
}

/// The moves over which the time is spread. An increment keeps a long game playable, so with one the horizon
/// shrinks as the game goes on.
fn moves_to_plan_for(clock: Clock, move_number: u16) -> f64 {
    let [early, late] = [params::time_horizon_moves(), params::time_late_horizon_moves()].map(f64::from);
    let [from, to] = HORIZON_SHRINKS.map(f64::from);
    match clock.moves_to_go {
        // Planning for one more move keeps a reserve for the last moves before the time control.
        Some(moves) => (f64::from(moves) + 1.0).clamp(2.0, early + 6.0),
        None => {
            let by_increment = clock.increment.div_duration_f64(clock.remaining + Duration::from_millis(1));
            between(
                early,
                between(early, late, by_increment / USEFUL_INCREMENT_SHARE),
                (f64::from(move_number) - from) / (to - from),
            )
        }
    }
}

/// Linear interpolation, which stops at both ends.
fn between(first: f64, last: f64, progress: f64) -> f64 {
    first + (last - first) * progress.clamp(0.0, 1.0)
}

fn percent(value: i32) -> f64 {
    f64::from(value) / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    const OVERHEAD: Duration = Duration::from_millis(10);

    /// Plays 200 moves that all run into the hard limit and lose half the overhead as well.
    fn survives(base: u64, increment: u64, period: Option<u32>, factor: f64) -> bool {
        let mut clock = Clock::new(Duration::from_millis(base), Duration::from_millis(increment));
        (0..200).all(|played| {
            clock.moves_to_go = period.map(|moves| moves - played % moves);
            let used = TimeBudget::new(clock, played as u16 + 1, OVERHEAD, true, factor).hard + OVERHEAD / 2;
            let Some(left) = clock.remaining.checked_sub(used) else { return false };
            let refill = if clock.moves_to_go == Some(1) { base } else { 0 };
            clock.remaining = left + clock.increment + Duration::from_millis(refill);
            true
        })
    }

    #[test]
    fn the_slowest_play_never_loses_on_time() {
        for factor in [1.0, 5.0] {
            assert!(survives(1000, 10, None, factor));
            assert!(survives(100, 5000, None, factor));
            assert!(survives(60_000, 0, Some(1), factor));
            assert!(survives(2000, 0, Some(40), factor));
        }
    }

    #[test]
    fn the_factor_scales_both_limits() {
        let clock = Clock::new(Duration::from_secs(600), Duration::ZERO);
        let [half, whole] = [0.5, 1.0].map(|factor| TimeBudget::new(clock, 1, OVERHEAD, false, factor));
        assert_eq!(
            [half.soft, half.hard].map(|time| (time * 2).as_millis()),
            [whole.soft, whole.hard].map(|time| time.as_millis())
        );
    }

    #[test]
    fn a_slower_mover_never_gets_less_time() {
        for (remaining, increment) in [(6000, 2000), (6000, 0), (400, 100), (600_000, 0)] {
            let clock = Clock::new(Duration::from_millis(remaining), Duration::from_millis(increment));
            let budgets = [0.5, 1.0, 1.01, 5.0]
                .map(|factor| TimeBudget::new(clock, 1, Duration::from_millis(300), false, factor));
            assert!(budgets.is_sorted_by_key(|budget| budget.soft), "{budgets:?}");
            assert!(budgets.is_sorted_by_key(|budget| budget.hard), "{budgets:?}");
        }
    }

    #[test]
    fn a_large_overhead_leaves_time_to_think() {
        let budget = TimeBudget::new(
            Clock::new(Duration::from_secs(20), Duration::ZERO),
            1,
            Duration::from_secs(1),
            false,
            1.0,
        );
        assert!((100..500).contains(&budget.soft.as_millis()), "{budget:?}");
    }

    #[test]
    fn later_moves_get_more_of_the_clock_only_with_an_increment() {
        let soft = |increment, move_number| {
            let clock = Clock::new(Duration::from_secs(60), Duration::from_secs(increment));
            TimeBudget::new(clock, move_number, OVERHEAD, false, 1.0).soft
        };
        assert!(soft(1, 10) < soft(1, 30) && soft(1, 30) < soft(1, 60));
        assert_eq!([soft(1, 60), soft(0, 10)], [soft(1, 300), soft(0, 60)]);
    }

    #[test]
    fn a_doubtful_move_gets_more_time_than_an_obvious_one() {
        let budget =
            TimeBudget::new(Clock::new(Duration::from_secs(60), Duration::ZERO), 1, OVERHEAD, false, 1.0);
        let obvious = Trend {
            best_move_node_share: 0.95,
            iterations_unchanged: 10,
            iterations_with_stable_value: 10,
            score_drop: 0,
        };
        let doubtful = Trend {
            best_move_node_share: 0.3,
            iterations_unchanged: 0,
            iterations_with_stable_value: 0,
            score_drop: 40,
        };
        assert!(budget.is_spent(budget.soft, obvious));
        assert!(!budget.is_spent(budget.soft * 2, doubtful));
    }
}
