//! The MultiPV lines of a search that is stopped in the middle of an iteration.

use std::cmp::Reverse;

use super::Line;
use crate::eval::score;

/// The stopped iteration's `finished` lines, filled up to `width` with the `earlier` iteration's. All are best first.
pub fn merged_lines(finished: &[Line], earlier: &[Line], width: usize) -> Vec<Line> {
    let others = earlier.iter().filter(|line| finished.iter().all(|new| new.moves[0] != line.moves[0]));
    let mut lines: Vec<_> = finished.iter().chain(others).cloned().collect();
    // A proven mate holds. Any other earlier line has now been found no better than the finished ones.
    lines.sort_by_key(|line| Reverse(line.is_exact_mate().then_some(line.value).filter(|&value| value > 0)));
    lines.truncate(width);
    for later in 1..lines.len() {
        let ceiling = lines[later - 1].value;
        if lines[later].value <= ceiling {
            continue;
        }
        if score::is_decisive(ceiling) {
            // Capping would give the line a mate or tablebase score that its moves do not lead to. So the worst
            // finished line is given up, and the better ones stay.
            return match finished.split_last() {
                Some((_, better)) => merged_lines(better, earlier, width),
                None => earlier.to_vec(),
            };
        }
        // The cap is only an upper bound. Without its continuation, no later search takes it for the value
        // of the position after the move.
        lines[later].value = ceiling;
        lines[later].moves.truncate(1);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Position;
    use crate::search::Bound;

    fn lines(scored_moves: &[(&str, i32)]) -> Vec<Line> {
        let line = |&(mv, value): &(&str, i32)| {
            let moves = vec![Position::default().parse_move(mv).unwrap()];
            Line { value, bound: Bound::Exact, seldepth: 1, moves }
        };
        scored_moves.iter().map(line).collect()
    }

    fn merged(finished: &[(&str, i32)]) -> Vec<Line> {
        merged_lines(&lines(finished), &lines(&[("e2e4", 50), ("d2d4", 40), ("c2c4", 10)]), 3)
    }

    #[test]
    fn earlier_lines_are_capped_at_the_finished_ones() {
        assert_eq!(merged(&[("g1f3", 45)]), lines(&[("g1f3", 45), ("e2e4", 45), ("d2d4", 40)]));
    }

    #[test]
    fn a_finished_line_that_is_mated_does_not_take_the_better_ones_with_it() {
        let mated = ("e2e4", score::mated_in(4));
        assert_eq!(merged(&[("d2d4", 30), mated]), lines(&[("d2d4", 30), ("e2e4", 30), ("c2c4", 10)]));
        let mate = ("g1f3", score::mate_in(5));
        assert_eq!(merged(&[mate, mated]), lines(&[mate, ("e2e4", 50), ("d2d4", 40)]));
    }
}
