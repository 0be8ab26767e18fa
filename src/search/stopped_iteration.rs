//! The lines of a search that is stopped in the middle of an iteration.

use std::cmp::Reverse;

use super::{Bound, Line};
use crate::eval::score;

/// The stopped iteration's `finished` lines, filled up to `width` with the `earlier` iteration's. All are best first.
pub fn merged_lines(finished: &[Line], earlier: &[Line], width: usize) -> Vec<Line> {
    let others = earlier.iter().filter(|line| finished.iter().all(|new| new.moves[0] != line.moves[0]));
    let mut lines: Vec<_> = finished.iter().chain(others).cloned().collect();
    // A proven mate holds. Any other earlier line has now been found no better than the finished ones.
    lines.sort_by_key(|line| Reverse(line.is_exact_mate().then_some(line.value).filter(|&value| value > 0)));
    lines.truncate(width);
    let mut ceiling = score::INFINITE;
    for line in &mut lines {
        if line.value > ceiling {
            line.set_bound(ceiling, Bound::Upper);
        }
        ceiling = line.value;
    }
    lines
}

/// Corrects `lines` by a failed aspiration window. A fail high holds for its move, and a fail low for every move.
pub fn apply_bound(lines: &mut Vec<Line>, failed: &Line) {
    let is_its_move = |line: &Line| line.moves[0] == failed.moves[0];
    if failed.bound == Bound::Lower {
        // That a move lasts at least so long does not show that it loses.
        if score::is_loss(failed.value) {
            return;
        }
        if !lines.iter().any(is_its_move) {
            lines.push(failed.clone());
        }
    }
    for line in lines.iter_mut() {
        let is_proven = line.bound == Bound::Exact && score::is_decisive(line.value);
        let is_affected = is_its_move(line) || (failed.bound == Bound::Upper && line.value > failed.value);
        if is_affected && !is_proven && line.depth <= failed.depth {
            line.set_bound(failed.value, failed.bound);
            line.depth = failed.depth;
        }
    }
    lines.sort_by_key(|line| Reverse(line.value));
}

impl Line {
    fn set_bound(&mut self, value: i32, bound: Bound) {
        (self.value, self.bound) = (value, bound);
        // The old continuation does not lead to the mate or the tablebase result.
        if score::is_decisive(value) {
            self.moves.truncate(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Bound::{Exact, Lower, Upper};
    use super::*;
    use crate::chess::Position;

    type Scored<'a> = (&'a str, i32, Bound);

    const EARLIER: [Scored; 3] = [("e2e4", 50, Exact), ("d2d4", 40, Exact), ("c2c4", 10, Exact)];

    fn line(&(mv, value, bound): &Scored) -> Line {
        Line { bound, ..Line::exact(value, vec![Position::default().parse_move(mv).unwrap()]) }
    }

    fn lines(scored_moves: &[Scored]) -> Vec<Line> {
        scored_moves.iter().map(line).collect()
    }

    fn merged(finished: &[Scored]) -> Vec<Line> {
        merged_lines(&lines(finished), &lines(&EARLIER), 3)
    }

    fn bounded(mut earlier: Vec<Line>, failed: Scored) -> Vec<Line> {
        apply_bound(&mut earlier, &line(&failed));
        earlier
    }

    #[test]
    fn earlier_lines_are_capped_at_the_finished_ones() {
        let new = ("g1f3", 45, Exact);
        assert_eq!(merged(&[new]), lines(&[new, ("e2e4", 45, Upper), EARLIER[1]]));
    }

    #[test]
    fn the_moves_after_a_mated_line_are_mated_too() {
        let (best, mated) = (("d2d4", 30, Exact), score::mated_in(4));
        let second = ("e2e4", mated, Exact);
        assert_eq!(merged(&[best, second]), lines(&[best, second, ("c2c4", mated, Upper)]));
    }

    #[test]
    fn a_fail_low_caps_every_line_above_it() {
        let expected = [("e2e4", 20, Upper), ("d2d4", 20, Upper), EARLIER[2]];
        assert_eq!(bounded(lines(&EARLIER), ("e2e4", 20, Upper)), lines(&expected));
    }

    #[test]
    fn a_fail_high_lifts_its_move_alone() {
        let (listed, new) = (("d2d4", 70, Lower), ("g1f3", 70, Lower));
        assert_eq!(bounded(lines(&EARLIER), listed), lines(&[listed, EARLIER[0], EARLIER[2]]));
        assert_eq!(bounded(lines(&EARLIER), new)[..2], lines(&[new, EARLIER[0]]));
    }

    #[test]
    fn a_bound_replaces_neither_a_mate_nor_a_deeper_value() {
        let mate = line(&("e2e4", score::mate_in(5), Exact));
        let standing = vec![mate, Line { depth: 9, ..line(&EARLIER[1]) }];
        assert_eq!(bounded(standing.clone(), ("e2e4", 20, Upper)), standing);
    }
}
