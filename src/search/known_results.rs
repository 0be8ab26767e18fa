//! The one table through which earlier results reach a search: kept lines, proven mates, the tree and experience.
//!
//! The stronger evidence decides: a proof outranks an estimate, and a deeper estimate a shallower one.
//!
//! The transposition table would lose these results. PV nodes do not cut on it, and so overwrite deep entries
//! during their first shallow iterations.

mod contradiction;

use std::sync::{Arc, OnceLock};

use super::filtered_map::{FilteredMap, PositionKey};
use super::{Bound, Iteration, Line};
use crate::chess::{Move, Position};

#[derive(Clone, Default)]
pub struct KnownResults {
    /// The lines from which the search goes on, once [`KnownResults::choose_root`] has picked them.
    pub root: Option<Iteration>,
    pub lessons: Option<Lessons>,
    /// Earlier searches of the root.
    root_candidates: Vec<Estimate>,
    positions: FilteredMap<PositionResults>,
    additions: usize,
}

#[derive(Clone, Default)]
struct PositionResults {
    /// With its best line only, which may have a value but no moves.
    estimate: Option<Estimate>,
    /// A proven mate holds at any depth, but only as a bound, since there may be a shorter one.
    mate: Option<Line>,
}

#[derive(Clone)]
struct Estimate {
    iteration: Iteration,
    /// The number of earlier additions.
    order: usize,
    /// Worked out when the search first reaches the position.
    is_contradicted: OnceLock<bool>,
}

/// Lower bounds for the side to move, which learning from lost games has found. They hold at any halfmove clock, and all
/// the searches of a game share them.
#[derive(Clone)]
pub struct Lessons(Arc<FilteredMap<i32>>);

impl FromIterator<(u64, i32)> for Lessons {
    fn from_iter<I: IntoIterator<Item = (u64, i32)>>(bounds: I) -> Self {
        let mut map = FilteredMap::default();
        bounds.into_iter().for_each(|(key, bound)| *map.get_or_default((key, 0)) = bound);
        Self(Arc::new(map))
    }
}

impl Lessons {
    pub fn is_empty(&self) -> bool {
        self.0.values().next().is_none()
    }
}

/// The earlier searches of the root that a search does not go on from.
#[derive(Default)]
pub struct PassedOver {
    /// Each comes with the moves that lead to the stronger evidence.
    pub contradicted: Vec<(Iteration, Vec<Move>)>,
    /// These have too few lines. Their scores stand until the search reaches their depth.
    pub deeper: Vec<Iteration>,
}

impl KnownResults {
    /// Adds a position's best line. Add the oldest first: only a newer estimate can contradict another.
    pub fn add_estimate(&mut self, key: PositionKey, depth: u32, line: &Line) {
        let estimate = self.next_estimate(Iteration { depth, lines: vec![line.clone()] });
        let known = &mut self.positions.get_or_default(key).estimate;
        if line.bound == Bound::Exact && known.as_ref().is_none_or(|known| depth >= known.iteration.depth) {
            *known = Some(estimate);
        }
    }

    /// Adds a mate by either side. Each position keeps its shortest.
    pub fn add_mate(&mut self, key: PositionKey, mate: &Line) {
        let known = &mut self.positions.get_or_default(key).mate;
        if known.as_ref().is_none_or(|known| mate.value.abs() > known.value.abs()) {
            *known = Some(mate.clone());
        }
    }

    /// Adds an exact line of `root`, whose first move is legal, as a result of the position after that move.
    pub fn add_first_move(&mut self, root: &Position, depth: u32, line: &Line) {
        let Some(rest) = line.without_first_move() else { return };
        let child = root.after(line.moves[0]).key_and_clock();
        if rest.is_exact_mate() {
            self.add_mate(child, &rest);
        } else {
            self.add_estimate(child, depth.saturating_sub(1), &rest);
        }
    }

    /// Adds the legal lines of an earlier search of the root.
    pub fn add_root(&mut self, iteration: Iteration) {
        let estimate = self.next_estimate(iteration);
        self.root_candidates.push(estimate);
    }

    fn next_estimate(&mut self, iteration: Iteration) -> Estimate {
        self.additions += 1;
        Estimate { iteration, order: self.additions, is_contradicted: OnceLock::new() }
    }

    /// Picks the deepest earlier search of the root that has `width` lines and still stands. Without a width the search
    /// starts from depth 1.
    pub fn choose_root(&mut self, root: &Position, root_moves: &[Move], width: Option<usize>) -> PassedOver {
        let mut passed_over = PassedOver::default();
        for candidate in std::mem::take(&mut self.root_candidates) {
            match self.contradiction(root, root_moves, &candidate) {
                Some(path) => passed_over.contradicted.push((candidate.iteration, path)),
                None => passed_over.deeper.push(candidate.iteration),
            }
        }
        let leading = |found: &Iteration| {
            Some(Iteration { depth: found.depth, lines: found.lines.get(..width?)?.into() })
        };
        self.root = passed_over.deeper.iter().filter_map(leading).max_by_key(|found| found.depth);
        passed_over.deeper.retain(|found| self.root.as_ref().is_none_or(|chosen| found.depth > chosen.depth));
        for line in passed_over.deeper.iter().flat_map(|found| &found.lines) {
            self.add_first_move(root, line.depth, line);
        }
        passed_over
    }

    pub(super) fn greatest_depth(&self) -> Option<u32> {
        let estimates = self.positions.values().filter_map(|known| Some(&known.estimate.as_ref()?.iteration));
        estimates.chain(&self.root).map(|iteration| iteration.depth).max()
    }

    #[inline(always)]
    pub(super) fn may_have(&self, position: &Position) -> bool {
        self.positions.may_have(position.key())
    }

    /// The position's best line, if it is at least `depth` deep and no stronger evidence contradicts it.
    pub(super) fn line(&self, position: &Position, depth: i32) -> Option<&Line> {
        let estimate = self.estimate(position).filter(|estimate| estimate.iteration.depth as i32 >= depth)?;
        let check = || {
            self.has_shorter_mate(position, estimate.iteration.best().value)
                || self.contradiction(position, &position.legal_moves(), estimate).is_some()
        };
        (!estimate.is_contradicted.get_or_init(check)).then(|| estimate.iteration.best())
    }

    /// The position's proven mate, checked move by move since keys can collide.
    pub(super) fn mate(&self, position: &Position) -> Option<&Line> {
        self.positions
            .get(position.key_and_clock())?
            .mate
            .as_ref()
            .filter(|mate| mate.is_whole_mate(position))
    }

    #[inline(always)]
    pub(super) fn lesson(&self, position: &Position) -> Option<i32> {
        let Lessons(bounds) = self.lessons.as_ref().filter(|lessons| lessons.0.may_have(position.key()))?;
        bounds.get((position.key(), 0)).copied()
    }

    fn estimate(&self, position: &Position) -> Option<&Estimate> {
        self.positions.get(position.key_and_clock())?.estimate.as_ref()
    }
}
