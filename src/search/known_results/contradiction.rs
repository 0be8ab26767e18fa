//! Whether what has been found further down a search's lines overturns that search.

use super::{Estimate, KnownResults};
use crate::chess::{Move, Position};
use crate::eval::score;
use crate::search::Line;

impl KnownResults {
    /// Looks for evidence against `old`, a search of `root_moves` in `root`, at each position on its lines and after each
    /// move that branches off them. Returns the moves that lead to it.
    pub(super) fn contradiction(
        &self,
        root: &Position,
        root_moves: &[Move],
        old: &Estimate,
    ) -> Option<Vec<Move>> {
        let (check, lines) = (Check { known: self, old }, &old.iteration.lines);
        let worst_listed = lines.last()?.value;
        let mut unlisted =
            root_moves.iter().filter(|&&mv| lines.iter().all(|line| line.moves.first() != Some(&mv)));
        if let Some(&better) = unlisted.find(|&&mv| check.is_better(&root.after(mv), 1, worst_listed)) {
            return Some(vec![better]);
        }
        lines.iter().find_map(|line| check.along(root, line))
    }

    /// Whether a proven mate shows that the position is not worth `value`.
    pub(super) fn has_shorter_mate(&self, position: &Position, value: i32) -> bool {
        self.mate(position)
            .is_some_and(|mate| if mate.value > 0 { mate.value > value } else { mate.value < value })
    }
}

struct Check<'a> {
    known: &'a KnownResults,
    old: &'a Estimate,
}

impl Check<'_> {
    fn along(&self, root: &Position, line: &Line) -> Option<Vec<Move>> {
        let (mut position, mut value) = (root.clone(), line.value);
        for (ply, &mv) in (1..).zip(&line.moves) {
            if !position.is_legal(mv) {
                break;
            }
            (position, value) = (position.after(mv), child_value(value));
            let path = &line.moves[..ply];
            if self.differs(&position, ply, value) {
                return Some(path.to_vec());
            }
            let mut others = position.legal_moves().into_iter().filter(|mv| line.moves.get(ply) != Some(mv));
            if let Some(better) = others.find(|&mv| self.is_better(&position.after(mv), ply + 1, value)) {
                return Some([path, &[better]].concat());
            }
        }
        None
    }

    /// Whether a position on the old line, `ply` plies from its root, is known not to be worth `value`.
    fn differs(&self, position: &Position, ply: usize, value: i32) -> bool {
        self.known.has_shorter_mate(position, value)
            || self
                .stronger_value(position, ply)
                .is_some_and(|found| score::clearly_exceeds(found.max(value), found.min(value)))
    }

    /// Whether the move to `child` is known to be worth more than `value` to the side that plays it.
    fn is_better(&self, child: &Position, ply: usize, value: i32) -> bool {
        let value = child_value(value);
        self.known.mate(child).is_some_and(|mate| mate.value < value.min(0))
            || self.stronger_value(child, ply).is_some_and(|found| score::clearly_exceeds(value, found))
    }

    /// The position's estimate, if it is as deep as what the old search had left there. One that is older was known to that
    /// search.
    fn stronger_value(&self, position: &Position, ply: usize) -> Option<i32> {
        let Estimate { iteration, order, .. } = self.known.estimate(position)?;
        (*order > self.old.order && iteration.depth + ply as u32 >= self.old.iteration.depth)
            .then(|| iteration.best().value)
    }
}

/// The same result, as the opponent sees it one ply later.
fn child_value(value: i32) -> i32 {
    -score::nearer_by(value, 1)
}
