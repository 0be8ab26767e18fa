//! Thread voting: choosing among the threads' results.

use std::cmp::Reverse;

use crate::eval::score;
use crate::search::{Bound, Line, ThreadResult};

/// Gives the thread with the lowest value some weight too.
const BASE_WEIGHT: i64 = 10;

/// The index of the result to play. A proven result wins: the shortest mate, or else the nearest tablebase win.
/// Otherwise each thread votes for its move with its depth times its value, unless a deeper finished iteration has
/// chosen another move.
///
/// Among the moves that are left, a result as deep as the main thread's is preferred, since the GUI has seen
/// that depth. Of the results for the winning move the deepest is given, whatever its value.
/// A thread at depth 0 has searched nothing, and has no vote.
pub fn winner(results: &[ThreadResult]) -> usize {
    let best_move = |result: &ThreadResult| result.iteration.best().moves[0];
    let deepest =
        results.iter().filter_map(|result| result.completed).map(|(depth, _)| depth).max().unwrap_or(0);
    let has_failed_low = |result: &ThreadResult| result.value < result.iteration.best().value;
    // A switch counts only until the new move fails low in its turn.
    let has_switched = |result: &ThreadResult| {
        result.completed.is_none_or(|(_, mv)| mv != best_move(result)) && !has_failed_low(result)
    };
    // A move is current if one of the deepest finished iterations chose it, or if an unfinished one that is as deep
    // has just switched to it. It stops being so once a deeper one switches away from it.
    let is_current = |result: &ThreadResult| {
        let has_left = |other: &ThreadResult| {
            other.completed.is_some_and(|(_, mv)| mv == best_move(result))
                && has_switched(other)
                && other.iteration.depth > result.iteration.depth
        };
        let is_deepest = results.iter().any(|other| other.completed == Some((deepest, best_move(result))));
        (is_deepest || (has_switched(result) && result.iteration.depth >= deepest))
            && !results.iter().any(has_left)
    };
    // A fail low also caps the value that shallower threads have for the move.
    let value = |result: &ThreadResult| {
        let failed_low = results.iter().filter(|other| {
            has_failed_low(other)
                && best_move(other) == best_move(result)
                && other.iteration.depth >= result.iteration.depth
        });
        failed_low.map(|other| other.value).fold(result.value, i32::min)
    };
    let searched = || results.iter().enumerate().filter(|(_, result)| result.iteration.depth > 0);
    let lowest = searched().map(|(_, result)| result.value).min().unwrap_or_default();
    let weights: Vec<_> = results
        .iter()
        .map(|result| (i64::from(value(result) - lowest) + BASE_WEIGHT) * i64::from(result.iteration.depth))
        .collect();
    let rank = |&(index, result): &(usize, &ThreadResult)| {
        let line = result.iteration.best();
        let is_proven = score::is_mate(line.value) || score::is_win(line.value);
        let proven = is_proven.then(|| (line.value > 0, line.value.abs()));
        let votes: i64 = results
            .iter()
            .zip(&weights)
            .filter(|(other, _)| best_move(other) == best_move(result))
            .map(|(_, weight)| weight)
            .sum();
        let is_deep_enough = result.iteration.depth >= results[0].iteration.depth;
        (
            proven,
            is_current(result),
            is_deep_enough,
            votes,
            line.bound == Bound::Exact,
            result.iteration.depth,
            has_failed_low(result),
            Reverse(index),
        )
    };
    searched().max_by_key(rank).map_or(0, |(index, _)| index)
}

/// The index of the block of lines to give: the deepest finished one that has all of the main thread's mates.
pub fn deepest_block(results: &[ThreadResult]) -> usize {
    let keeps_mate = |(own, main): (&Line, &Line)| {
        !main.is_exact_mate() || (own.is_exact_mate() && own.value * main.value.signum() >= main.value.abs())
    };
    let keeps_mates = |&index: &usize| {
        results[index].iteration.lines.iter().zip(&results[0].iteration.lines).all(keeps_mate)
    };
    let depth = |index: usize| results[index].completed.map(|(depth, _)| depth);
    (0..results.len()).filter(keeps_mates).max_by_key(|&index| (depth(index), Reverse(index))).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;
    use crate::search::Iteration;

    fn result(mv: &str, value: i32, depth: u32) -> ThreadResult {
        let moves = vec![Position::default().parse_move(mv).unwrap()];
        ThreadResult::of_finished(Iteration {
            depth,
            lines: vec![Line { depth, ..Line::exact(value, moves) }],
        })
    }

    #[test]
    fn two_threads_outvote_one_unless_both_are_shallower() {
        assert_eq!(winner(&[result("e2e4", 30, 20), result("d2d4", 28, 19), result("d2d4", 28, 20)]), 2);
        assert_eq!(winner(&[result("e2e4", 30, 21), result("d2d4", 28, 19), result("d2d4", 28, 20)]), 0);
    }

    #[test]
    fn a_much_better_value_outvotes_the_majority_at_the_same_depth() {
        assert_eq!(winner(&[result("e2e4", 30, 20), result("e2e4", 30, 20), result("d2d4", 90, 20)]), 2);
    }

    #[test]
    fn a_move_that_a_deeper_thread_has_refuted_is_not_played() {
        assert_eq!(winner(&[result("e2e4", 90, 15), result("e2e4", 90, 15), result("d2d4", 10, 16)]), 2);
        // Starting an iteration with the old move does not make it as deep as a finished one.
        let mut begun = result("e2e4", 90, 15);
        begun.iteration.depth = 16;
        assert_eq!(winner(&[begun, result("d2d4", 10, 16)]), 1);
    }

    #[test]
    fn a_thread_that_has_failed_low_votes_with_its_upper_bound() {
        let failed_low = ThreadResult { value: -40, ..result("e2e4", 30, 20) };
        assert_eq!(winner(&[result("e2e4", 30, 20), failed_low, result("d2d4", 20, 20)]), 2);
    }

    #[test]
    fn a_move_that_an_unfinished_iteration_has_left_is_not_played() {
        let switched =
            ThreadResult { completed: result("e2e4", 30, 20).completed, ..result("d2d4", -100, 21) };
        assert_eq!(winner(&[result("e2e4", 30, 20), switched]), 1);
    }

    #[test]
    fn a_switch_that_has_failed_low_does_not_rule_out_the_old_move() {
        let old = result("e2e4", 30, 20);
        let switched = ThreadResult { completed: old.completed, value: 10, ..result("d2d4", 45, 21) };
        assert_eq!(winner(&[old, switched]), 0);
    }

    #[test]
    fn the_winning_move_gets_its_deepest_value_and_not_its_highest() {
        assert_eq!(winner(&[result("e2e4", 10, 20), result("e2e4", -50, 23), result("e2e4", 40, 22)]), 1);
        assert_eq!(winner(&[result("e2e4", 10, 20), result("e2e4", 40, 20)]), 0);
    }

    #[test]
    fn a_deeper_block_is_given_unless_it_lacks_a_mate() {
        assert_eq!(deepest_block(&[result("e2e4", 30, 20), result("d2d4", 40, 20)]), 0);
        assert_eq!(
            deepest_block(&[result("e2e4", 30, 20), result("d2d4", 10, 22), result("c2c4", 40, 21)]),
            1
        );
        for mate in [score::mate_in(7), score::mated_in(8)] {
            let slower = score::nearer_by(mate, -2);
            let values = [(mate, 20), (30, 24), (slower, 23), (-mate, 22), (mate, 21)];
            assert_eq!(deepest_block(&values.map(|(value, depth)| result("e2e4", value, depth))), 4);
        }
    }

    #[test]
    fn a_tablebase_win_comes_before_any_vote_but_after_a_mate() {
        let (deeper, win) = (result("e2e4", 300, 20), result("d2d4", score::tablebase_win_in(9), 19));
        assert_eq!(winner(&[deeper.clone(), win.clone(), deeper]), 1);
        assert_eq!(winner(&[win, result("c2c4", score::mate_in(31), 18)]), 1);
    }

    #[test]
    fn the_shortest_mate_comes_before_any_vote() {
        let slow = result("e2e4", score::mate_in(9), 30);
        assert_eq!(winner(&[slow.clone(), result("d2d4", score::mate_in(7), 8), slow]), 1);
        assert_eq!(winner(&[result("e2e4", -900, 20), result("d2d4", score::mated_in(8), 21)]), 1);
    }
}
