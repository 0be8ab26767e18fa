//! Choosing among the threads' results.

use std::cmp::Reverse;

use crate::eval::score;
use crate::search::{Bound, Iteration};

/// Gives the thread with the lowest value a voice too.
const BASE_WEIGHT: i64 = 10;

/// The index of the result to play. The shortest proven mate wins. Otherwise each thread votes for its
/// move with its depth times its value. The result is never shallower than the main thread's, which the
/// GUI has seen, unless it is a mate. A thread at depth 0 has searched nothing, and has no say.
pub fn winner(results: &[Iteration]) -> usize {
    let voters = (0..results.len()).filter(|&index| results[index].depth > 0);
    let lowest = voters.clone().map(|index| results[index].best().value).min().unwrap_or_default();
    let weight = |result: &Iteration| {
        (i64::from(result.best().value - lowest) + BASE_WEIGHT) * i64::from(result.depth)
    };
    let standing = |&index: &usize| {
        let line = results[index].best();
        let mate = score::is_mate(line.value).then(|| (line.value > 0, line.value.abs()));
        let votes: i64 =
            results.iter().filter(|other| other.best().moves[0] == line.moves[0]).map(weight).sum();
        (
            mate,
            results[index].depth >= results[0].depth,
            votes,
            line.bound == Bound::Exact,
            weight(&results[index]),
            Reverse(index),
        )
    };
    voters.max_by_key(standing).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;
    use crate::search::Line;

    fn result(mv: &str, value: i32, depth: u32) -> Iteration {
        let moves = vec![Position::default().parse_move(mv).unwrap()];
        Iteration { depth, lines: vec![Line { value, bound: Bound::Exact, seldepth: depth, moves }] }
    }

    #[test]
    fn two_threads_outvote_one_unless_both_are_shallower() {
        assert_eq!(winner(&[result("e2e4", 30, 20), result("d2d4", 28, 19), result("d2d4", 28, 20)]), 2);
        assert_eq!(winner(&[result("e2e4", 30, 21), result("d2d4", 28, 19), result("d2d4", 28, 20)]), 0);
    }

    #[test]
    fn a_much_better_value_outvotes_the_majority() {
        assert_eq!(winner(&[result("e2e4", 30, 20), result("e2e4", 30, 22), result("d2d4", 90, 20)]), 2);
    }

    #[test]
    fn the_shortest_mate_comes_before_any_vote() {
        let slow = result("e2e4", score::mate_in(9), 30);
        assert_eq!(winner(&[slow.clone(), result("d2d4", score::mate_in(7), 8), slow]), 1);
        assert_eq!(winner(&[result("e2e4", -900, 20), result("d2d4", score::mated_in(8), 21)]), 1);
    }
}
