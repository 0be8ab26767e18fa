//! Results that the search is given rather than finds: tablebases, experience, and earlier analysis
//! further down the line.

use super::node_args::{NodeArgs, NodeKind};
use super::searcher::Searcher;
use super::{Bound, Entry, Line};
use crate::chess::{Move, Position};
use crate::eval::score::{self, INFINITE, MAX_PLY};
use crate::platform::Cpu;
use crate::tablebase::Outcome;

/// A tablebase result holds at any depth, so it is stored as deeper than was asked. Not as the deepest
/// possible, or such entries would crowd all others out.
const TABLEBASE_DEPTH_BONUS: i32 = 6;

/// What is known of a node's value before it is searched.
#[derive(Clone, Copy)]
pub struct Known {
    pub at_least: i32,
    pub at_most: i32,
}

impl Known {
    pub const NOTHING: Self = Self { at_least: -INFINITE, at_most: INFINITE };

    #[inline(always)]
    fn exactly(value: i32) -> Self {
        Self { at_least: value, at_most: value }
    }

    #[inline(always)]
    pub fn clamp(self, value: i32) -> i32 {
        value.clamp(self.at_least, self.at_most)
    }

    /// Whether either side is known to win.
    #[inline(always)]
    pub fn is_decisive(self) -> bool {
        score::is_win(self.at_least) || score::is_loss(self.at_most)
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
        if self.job.resources.known.may_have(position)
            && let Some(known) = self.recall_analysis(position, args.depth, K::IS_PV)
        {
            return known;
        }
        Known { at_least: self.experience_bound(position), ..Known::NOTHING }
    }

    /// The tablebases' result, unless `known` has a mate, which says more. A result that ends the node is stored,
    /// so that the next visit takes a transposition-table cutoff and decompresses nothing.
    #[inline(always)]
    pub fn probe_tablebase<K: NodeKind>(
        &mut self,
        position: &Position,
        args: NodeArgs,
        known: Known,
    ) -> Option<Known> {
        let tablebase = self
            .job
            .tablebase_in_search()
            .filter(|tablebase| tablebase.should_probe(position, args.depth))?;
        if args.excluded.is_some() || known.is_decisive() {
            return None;
        }
        let outcome = tablebase.outcome(position)?;
        self.job.progress.count_tablebase_hit(self.thread);
        let win = score::tablebase_win_in(self.ply);
        // A win is only a lower bound, so that the search can still find the mate.
        let (known, bound) = match outcome {
            Outcome::Win => (Known { at_least: win, ..Known::NOTHING }, Bound::Lower),
            Outcome::Loss => (Known { at_most: -win, ..Known::NOTHING }, Bound::Upper),
            Outcome::Draw => (Known::exactly(self.draw_value()), Bound::Exact),
        };
        if let Some(value) = known.answer(args) {
            let depth = (args.depth + TABLEBASE_DEPTH_BONUS).min(MAX_PLY as i32);
            self.store(
                position,
                Entry { best_move: None, value, bound: Some(bound), raw_eval: None, depth, was_pv: K::IS_PV },
            );
        }
        Some(known)
    }

    /// Whether the user has excluded any of the position's moves.
    #[inline(always)]
    pub fn is_steered(&self, position: &Position) -> bool {
        self.job.parameters.later_exclusions.iter().any(|&(key, _)| key == position.key())
    }

    #[cold]
    pub fn is_excluded_by_user(&self, position: &Position, mv: Move) -> bool {
        self.job.parameters.later_exclusions.contains(&(position.key(), mv))
    }

    /// The lower bound that the experience file has for the position.
    #[inline(always)]
    pub fn experience_bound(&self, position: &Position) -> i32 {
        self.job.resources.known.lesson(position).unwrap_or(-INFINITE)
    }

    /// Brings a searched node's value within what is known. If a proven mate replaces the value, its line
    /// replaces the PV.
    #[inline(always)]
    pub fn clamp_to_known<K: NodeKind>(&mut self, position: &Position, value: i32, known: Known) -> i32 {
        let clamped = known.clamp(value);
        if K::IS_PV && clamped != value && score::is_mate(clamped) {
            self.recall_mate(position, true);
        }
        clamped
    }

    #[cold]
    fn recall_analysis(&mut self, position: &Position, depth: i32, wants_line: bool) -> Option<Known> {
        let line = self
            .job
            .resources
            .known
            .line(position, depth)
            .filter(|line| !self.runs_into_fortress(position, line));
        let value = line.and_then(|line| self.adopt_line(position, line, wants_line));
        value.map(Known::exactly).or_else(|| self.recall_mate(position, wants_line))
    }

    #[cold]
    fn recall_mate(&mut self, position: &Position, wants_line: bool) -> Option<Known> {
        let value = self.adopt_line(position, self.job.resources.known.mate(position)?, wants_line)?;
        Some(if value > 0 {
            Known { at_least: value, ..Known::NOTHING }
        } else {
            Known { at_most: value, ..Known::NOTHING }
        })
    }

    /// The line's value at this ply, if the line can be played from here.
    fn adopt_line(&mut self, position: &Position, line: &Line, wants_line: bool) -> Option<i32> {
        let fits = self.ply + line.moves.len().max(score::plies_to_result(line.value)) <= MAX_PLY;
        if !fits || !self.can_follow(position, line) {
            return None;
        }
        if wants_line {
            self.set_pv(&line.moves);
        }
        Some(score::nearer_by(line.value, -(self.ply as i32)))
    }

    /// Whether the line is legal and meets no draw. It was found after other moves, so here it may repeat a
    /// position.
    fn can_follow(&mut self, position: &Position, line: &Line) -> bool {
        let (start, nodes, mut position) = (self.ply, self.nodes, position.clone());
        let is_playable = line.moves.iter().all(|&mv| {
            let goes_on = position.is_legal(mv) && !self.is_draw(&position);
            if goes_on {
                position = self.make_move(&position, mv);
            }
            goes_on
        });
        (start..self.ply).for_each(|_| self.unmake_move());
        self.nodes = nodes;
        is_playable
    }
}
