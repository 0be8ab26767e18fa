//! The results of a search.

use std::cmp::Reverse;

use super::Bound;
use crate::chess::{Color, Move, Position};
use crate::eval::score;

/// A principal variation and its value, in the search's own units.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub(crate) value: i32,
    pub(crate) bound: Bound,
    /// The depth of the search that gave the value.
    pub(crate) depth: u32,
    pub(crate) seldepth: u32,
    pub(crate) moves: Vec<Move>,
}

impl Line {
    /// A line that no iteration has searched, and so has depth 0.
    pub(crate) fn exact(value: i32, moves: Vec<Move>) -> Self {
        Self { value, bound: Bound::Exact, depth: 0, seldepth: moves.len() as u32, moves }
    }

    pub(crate) fn is_exact_mate(&self) -> bool {
        self.bound == Bound::Exact && score::is_mate(self.value)
    }

    /// Whether the moves are legal from `root`, and end in the mate that the score states.
    pub(crate) fn is_whole_mate(&self, root: &Position) -> bool {
        let plies = self.moves.len();
        let end =
            self.moves.iter().try_fold(root.clone(), |now, &mv| now.is_legal(mv).then(|| now.after(mv)));
        self.value == if plies % 2 == 1 { score::mate_in(plies) } else { score::mated_in(plies) }
            && end.is_some_and(|end| end.is_checkmate())
    }

    /// The same exact line from the position after its first move. It may have no move left.
    pub(crate) fn without_first_move(&self) -> Option<Self> {
        (self.bound == Bound::Exact && !self.moves.is_empty()).then(|| Self {
            value: -score::nearer_by(self.value, 1),
            bound: Bound::Exact,
            depth: self.depth.saturating_sub(1),
            seldepth: self.seldepth.saturating_sub(1),
            moves: self.moves[1..].to_vec(),
        })
    }

    /// The rest of an exact line, if it begins with the moves `played` and goes on.
    pub(crate) fn after(&self, played: &[Move]) -> Option<Self> {
        let goes_on = self.moves.strip_prefix(played).is_some_and(|rest| !rest.is_empty());
        played.iter().try_fold(goes_on.then(|| self.clone())?, |line, _| line.without_first_move())
    }

    /// The same exact line from the position before `mv`.
    pub(crate) fn with_first_move(&self, mv: Move) -> Self {
        Self {
            value: -score::nearer_by(self.value, -1),
            bound: Bound::Exact,
            depth: self.depth + 1,
            seldepth: self.seldepth + 1,
            moves: [&[mv], &self.moves[..]].concat(),
        }
    }
}

/// Pruning can lose sight of the opponent's quickest mate. If a line of `new` is mated later than `earlier` has proven for
/// its place, the earlier moves stay, each with its new line unless that is slower. Both are best first.
pub(super) fn without_slower_losses(new: Vec<Line>, earlier: &[Line]) -> Vec<Line> {
    let is_slower =
        |line: &Line, old: &Line| old.is_exact_mate() && score::is_loss(line.value) && line.value > old.value;
    if !new.iter().zip(earlier).any(|(line, old)| is_slower(line, old)) {
        return new;
    }
    let renewed = |old: &Line| {
        new.iter().find(|line| line.moves[0] == old.moves[0] && !is_slower(line, old)).unwrap_or(old).clone()
    };
    let mut lines: Vec<_> = earlier.iter().take(new.len()).map(renewed).collect();
    lines.sort_by_key(|line| Reverse(line.value));
    lines
}

/// The lines of one iteration, best first. There is always at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Iteration {
    pub depth: u32,
    pub lines: Vec<Line>,
}

impl Iteration {
    pub fn best(&self) -> &Line {
        &self.lines[0]
    }

    /// The same lines, which claim no more than `depth`.
    pub fn capped_at(&self, depth: u32) -> Self {
        let lines = self.lines.iter().map(|line| Line { depth: line.depth.min(depth), ..line.clone() });
        Self { depth, lines: lines.collect() }
    }
}

/// A set of positions in which one side has at most a draw.
pub struct Fortress {
    /// One of the positions. None has more pieces.
    pub start: Position,
    pub attacker: Color,
    /// The Zobrist key of each position, and its side to move.
    pub positions: Vec<(u64, Color)>,
}

/// What a thread ends a search with.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ThreadResult {
    /// It may come from an unfinished iteration.
    pub iteration: Iteration,
    /// The depth and the best move of the last finished iteration.
    pub completed: Option<(u32, Move)>,
    /// The best line's value or, if a deeper search of it has since failed low, that upper bound.
    pub value: i32,
    /// The lines with the bounds that failed aspiration windows have since put on them, if there are any.
    pub bounded: Option<Vec<Line>>,
}

#[cfg(test)]
impl ThreadResult {
    pub fn of_finished(iteration: Iteration) -> Self {
        let best = iteration.best();
        Self {
            completed: Some((iteration.depth, best.moves[0])),
            value: best.value,
            bounded: None,
            iteration,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(scored_moves: [(&str, i32); 2]) -> Vec<Line> {
        scored_moves
            .map(|(mv, value)| Line::exact(value, vec![Position::default().parse_move(mv).unwrap()]))
            .into()
    }

    #[test]
    fn a_proven_loss_gives_way_to_a_quicker_one_but_not_to_a_slower_one() {
        let [quick, proven, slow] = [6, 8, 10].map(score::mated_in);
        let earlier = lines([("e2e4", 10), ("f2f3", proven)]);
        let after = |second| without_slower_losses(lines([("e2e4", 20), second]), &earlier);
        assert_eq!(after(("g2g4", quick)), lines([("e2e4", 20), ("g2g4", quick)]));
        for mv in ["f2f3", "g2g4"] {
            assert_eq!(after((mv, slow)), lines([("e2e4", 20), ("f2f3", proven)]));
        }
    }
}
