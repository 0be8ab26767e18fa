//! The results of earlier searches of other positions, for the search to use when it reaches them.
//!
//! The transposition table would lose these results: PV nodes do not cut on it, and so overwrite deep entries
//! during their first shallow iterations.

use std::collections::HashMap;
use std::sync::OnceLock;

use super::{Bound, Iteration, Line};
use crate::chess::{Move, Position};
use crate::eval::score;
use crate::eval::wdl::WdlModel;

const FILTER_SIZE: usize = 1 << 14;
/// Scores drift from one depth to the next. Deeper analysis contradicts a score only beyond this many centipawns,
/// which are the classical evaluation's whatever the network.
const DEEPER_TOLERANCE: i32 = 25;
/// Shallower analysis of a move still counts, since late move reductions may have given the move even less.
const SHALLOWER_TOLERANCE: i32 = 100;

/// Positions that have been the root of a search, by Zobrist key and halfmove clock.
#[derive(Clone, Default)]
pub struct KeptPositions {
    analyses: HashMap<(u64, u16), Analysis>,
    /// A proven mate holds at any depth, but only as a bound, since there may be a shorter one.
    mates: HashMap<(u64, u16), Line>,
    /// A flag for each value of the key's low bits, which spares nearly all nodes a lookup in the maps.
    filter: Vec<bool>,
    additions: usize,
}

#[derive(Clone)]
struct Analysis {
    /// With its best line only, which may have a value but no moves.
    iteration: Iteration,
    /// The number of earlier additions.
    order: usize,
    /// Worked out when the search first reaches the position.
    is_contradicted: OnceLock<bool>,
}

impl KeptPositions {
    /// Add the oldest analysis first: only a newer one can contradict another. Each position keeps its deepest.
    pub fn add(&mut self, key: u64, halfmove_clock: u16, found: &Iteration) {
        let known = self.analyses.get(&(key, halfmove_clock));
        if found.best().bound == Bound::Exact
            && known.is_none_or(|known| found.depth >= known.iteration.depth)
        {
            let iteration = Iteration { depth: found.depth, lines: vec![found.best().clone()] };
            let analysis = Analysis { iteration, order: self.additions, is_contradicted: OnceLock::new() };
            self.analyses.insert((key, halfmove_clock), analysis);
            self.add_to_filter(key);
        }
        self.additions += 1;
    }

    /// Adds a mate by either side. Each position keeps its shortest.
    pub fn add_mate(&mut self, key: u64, halfmove_clock: u16, mate: &Line) {
        if self.mates.get(&(key, halfmove_clock)).is_none_or(|known| mate.value.abs() > known.value.abs()) {
            self.mates.insert((key, halfmove_clock), mate.clone());
            self.add_to_filter(key);
        }
    }

    fn add_to_filter(&mut self, key: u64) {
        self.filter.resize(FILTER_SIZE, false);
        self.filter[key as usize % FILTER_SIZE] = true;
    }

    pub(super) fn greatest_depth(&self) -> Option<u32> {
        self.analyses.values().map(|analysis| analysis.iteration.depth).max()
    }

    /// The calls of [`KeptPositions::add`] so far.
    pub fn additions(&self) -> usize {
        self.additions
    }

    #[inline(always)]
    pub(super) fn may_have(&self, position: &Position) -> bool {
        self.filter.get(position.key() as usize % FILTER_SIZE) == Some(&true)
    }

    /// The position's best line, if it is at least `depth` deep and nothing newer contradicts it.
    pub(super) fn line(&self, position: &Position, depth: i32) -> Option<&Line> {
        let Analysis { iteration, order, is_contradicted } = self.analyses.get(&map_key(position))?;
        let check = || {
            self.mate(position).is_some_and(|mate| is_shorter_mate(mate.value, iteration.best().value))
                || self.contradiction(position, &position.legal_moves(), iteration, *order).is_some()
        };
        (iteration.depth as i32 >= depth && !is_contradicted.get_or_init(check)).then(|| iteration.best())
    }

    /// The position's proven mate, checked move by move since keys can collide.
    pub fn mate(&self, position: &Position) -> Option<&Line> {
        self.mates.get(&map_key(position)).filter(|mate| mate.is_whole_mate(position))
    }

    /// Looks for a proven mate, or an analysis added after the first `additions`, that contradicts `old`, a
    /// search of `root_moves` in `root`. Returns the moves that lead to it.
    ///
    /// It looks at each position on the lines of `old`, and at each move that branches off them.
    pub fn contradiction(
        &self,
        root: &Position,
        root_moves: &[Move],
        old: &Iteration,
        additions: usize,
    ) -> Option<Vec<Move>> {
        let check = Check { positions: self, depth: old.depth, additions };
        let worst_listed = old.lines.last()?.value;
        let mut unlisted =
            root_moves.iter().filter(|&&mv| old.lines.iter().all(|line| line.moves.first() != Some(&mv)));
        if let Some(&better) = unlisted.find(|&&mv| check.is_better(&root.after(mv), 1, worst_listed)) {
            return Some(vec![better]);
        }
        old.lines.iter().find_map(|line| check.along(root, line))
    }
}

/// The comparison of an old search with what has been learned since.
struct Check<'a> {
    positions: &'a KeptPositions,
    /// The depth of the old search.
    depth: u32,
    /// Earlier additions were known to the old search.
    additions: usize,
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
        self.positions.mate(position).is_some_and(|mate| is_shorter_mate(mate.value, value))
            || self.newer(position).is_some_and(|newer| {
                let found = newer.best().value;
                self.is_deeper(newer, ply) && exceeds(found.max(value), found.min(value), DEEPER_TOLERANCE)
            })
    }

    /// Whether the move to `child` is known to be worth more than `value` to the side that plays it.
    fn is_better(&self, child: &Position, ply: usize, value: i32) -> bool {
        let value = child_value(value);
        self.positions.mate(child).is_some_and(|mate| mate.value < value.min(0))
            || self.newer(child).is_some_and(|newer| {
                let tolerance =
                    if self.is_deeper(newer, ply) { DEEPER_TOLERANCE } else { SHALLOWER_TOLERANCE };
                exceeds(value, newer.best().value, tolerance)
            })
    }

    /// The position's analysis, if it is newer than the old search and at least half as deep. A shallower one is too
    /// weak to contradict it.
    fn newer(&self, position: &Position) -> Option<&Iteration> {
        let analysis = self.positions.analyses.get(&map_key(position))?;
        (analysis.order >= self.additions && 2 * analysis.iteration.depth >= self.depth)
            .then_some(&analysis.iteration)
    }

    fn is_deeper(&self, newer: &Iteration, ply: usize) -> bool {
        newer.depth + ply as u32 >= self.depth
    }
}

/// The same result, as the opponent sees it one ply later.
fn child_value(value: i32) -> i32 {
    -score::nearer_by(value, 1)
}

/// Whether a proven `mate` shows that the position is not worth `value`.
fn is_shorter_mate(mate: i32, value: i32) -> bool {
    if mate > 0 { mate > value } else { mate < value }
}

/// Whether `high` is clearly more than `low`. Large scores drift more, so the tolerance grows with them.
fn exceeds(high: i32, low: i32, tolerance: i32) -> bool {
    let [high, low] = [high, low].map(|value| WdlModel::CLASSICAL.centipawns(value));
    high - low > tolerance + high.abs().min(low.abs()) / 8
}

fn map_key(position: &Position) -> (u64, u16) {
    (position.key(), position.halfmove_clock())
}
