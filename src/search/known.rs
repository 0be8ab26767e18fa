//! Results that the search is given rather than finds: tablebases, experience, and earlier analysis
//! further down the line.

use std::collections::HashMap;

use super::node_args::{NodeArgs, NodeKind};
use super::searcher::Searcher;
use super::{Bound, Iteration, Line};
use crate::chess::Position;
use crate::eval::score::{self, INFINITE, MAX_PLY};
use crate::platform::Cpu;
use crate::tablebase::Outcome;

const FILTER_BITS: usize = 1 << 14;

/// Positions that have been the root of an analysis, with what it found. The transposition table would lose that:
/// PV nodes do not cut on it, and so overwrite deep entries in their first shallow iterations.
#[derive(Clone, Default)]
pub struct Landmarks {
    /// By key and halfmove clock: the depth, and the best line.
    found: HashMap<(u64, u16), (u32, Line)>,
    /// Spares nearly all nodes a look into the map.
    filter: Vec<bool>,
}

impl Landmarks {
    pub fn add(&mut self, key: u64, halfmove_clock: u16, found: &Iteration) {
        let is_deeper = self.found.get(&(key, halfmove_clock)).is_none_or(|(depth, _)| found.depth > *depth);
        if is_deeper && found.best().bound == Bound::Exact {
            self.found.insert((key, halfmove_clock), (found.depth, found.best().clone()));
            self.filter.resize(FILTER_BITS, false);
            self.filter[key as usize % FILTER_BITS] = true;
        }
    }

    #[inline(always)]
    fn may_have(&self, position: &Position) -> bool {
        self.filter.get(position.key() as usize % FILTER_BITS) == Some(&true)
    }
}

/// What is known of a node's value before it is searched.
#[derive(Clone, Copy)]
pub struct Known {
    pub at_least: i32,
    pub at_most: i32,
}

impl Known {
    const NOTHING: Self = Self { at_least: -INFINITE, at_most: INFINITE };

    #[inline(always)]
    fn exactly(value: i32) -> Self {
        Self { at_least: value, at_most: value }
    }

    /// The value to return, if searching could not change the answer.
    #[inline(always)]
    pub fn answer(self, args: NodeArgs) -> Option<i32> {
        if self.at_least >= args.beta || self.at_least == self.at_most {
            Some(self.at_least)
        } else {
            (self.at_most <= args.alpha).then_some(self.at_most)
        }
    }
}

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn known<K: NodeKind>(&mut self, position: &Position, args: NodeArgs) -> Known {
        if args.excluded.is_some() {
            return Known::NOTHING;
        }
        if self.job.request.landmarks.may_have(position)
            && let Some(value) = self.recall_landmark(position, args.depth, K::IS_PV)
        {
            return Known::exactly(value);
        }
        // The tables tell nothing of a running clock, but every way into them resets it.
        match self.job.tablebase_in_search() {
            Some(tablebase) if position.halfmove_clock() == 0 && tablebase.covers(position) => {
                let outcome = tablebase.outcome(position);
                self.job.count_tablebase_hits(outcome.is_some().into());
                let win = score::tablebase_win_in(self.ply);
                // A win is only a floor, so that the search can still find the mate.
                match outcome {
                    Some(Outcome::Win) => Known { at_least: win, ..Known::NOTHING },
                    Some(Outcome::Loss) => Known { at_most: -win, ..Known::NOTHING },
                    Some(Outcome::Draw) => Known::exactly(self.draw_value()),
                    None => Known::NOTHING,
                }
            }
            _ => Known { at_least: self.floor(position), ..Known::NOTHING },
        }
    }

    /// The least that experience says the position is worth.
    #[inline(always)]
    pub fn floor(&self, position: &Position) -> i32 {
        self.job.request.floors.as_ref().and_then(|floors| floors.of(position)).unwrap_or(-INFINITE)
    }

    #[cold]
    fn recall_landmark(&mut self, position: &Position, depth: i32, wants_line: bool) -> Option<i32> {
        let job = self.job;
        let (found_depth, line) =
            job.request.landmarks.found.get(&(position.key(), position.halfmove_clock()))?;
        let is_deep_enough = *found_depth as i32 >= depth;
        let fits = self.ply + line.moves.len().max(score::plies_to_result(line.value)) <= MAX_PLY;
        if !is_deep_enough || !fits || !self.can_follow(position, line) {
            return None;
        }
        if wants_line {
            self.set_pv(&line.moves);
        }
        Some(score::nearer_by(line.value, -(self.ply as i32)))
    }

    /// The line was found after another history, so here it may run into a repetition.
    fn can_follow(&mut self, position: &Position, line: &Line) -> bool {
        let (start, nodes, mut position) = (self.ply, self.nodes, position.clone());
        let is_open = line.moves.iter().all(|&mv| {
            let goes_on = position.is_legal(mv) && !self.is_draw(&position);
            if goes_on {
                position = self.make_move(&position, mv);
            }
            goes_on
        });
        (start..self.ply).for_each(|_| self.unmake_move());
        self.nodes = nodes;
        is_open
    }
}
