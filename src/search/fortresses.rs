//! Fortresses, in which the side that leads can make no progress, as the transposition table keeps them.
//!
//! The search sees such a draw only at the fifty-move rule, a hundred plies away. So each position of a proven fortress
//! gets an entry under a salt of its own, which holds at any halfmove clock. As entries, fortresses reach all threads at
//! once, and are saved, cleared and told apart by evaluation like the rest of the analysis.

use super::known::Known;
use super::line::Fortress;
use super::node_args::NodeArgs;
use super::searcher::Searcher;
use super::{Bound, Entry, Line};
use crate::chess::Position;
use crate::eval::score::{self, DRAW};
use crate::platform::Cpu;

/// A proof searches the exits from its fortress this deep, so it is as good as a search of this depth.
pub const EXIT_DEPTH: i32 = 8;
const SALT: u64 = 0xA076_1D64_78BD_642F;
/// A fortress's entries claim the greatest depth, so that no age makes them give way to a search's.
const ENTRY_DEPTH: i32 = 254;
/// The entry under this key has the most pieces that any fortress has. It spares all other positions the probe.
const SUMMARY_KEY: u64 = 0;

impl<C: Cpu> Searcher<'_, C> {
    pub fn store_fortress(&mut self, fortress: &Fortress) {
        for &(key, turn) in &fortress.positions {
            self.store_fortress_entry(
                key,
                DRAW,
                if turn == fortress.attacker { Bound::Upper } else { Bound::Lower },
            );
        }
        self.store_fortress_entry(
            SUMMARY_KEY,
            self.fortress_pieces.max(fortress.start.occupied().count()),
            Bound::Exact,
        );
        self.notice_fortresses();
    }

    /// Takes up the fortresses of earlier searches and of other threads.
    pub fn notice_fortresses(&mut self) {
        self.fortress_pieces = self.fortress_entry(SUMMARY_KEY).map_or(0, |entry| entry.value);
    }

    /// What a fortress says of a node. It stands in only for a shallow search, so a way in that the proof has missed can
    /// still be found. It yields to the tablebases, and to a mate in `entry` or in `known`.
    #[inline(always)]
    pub fn probe_fortress(
        &self,
        position: &Position,
        args: NodeArgs,
        entry: Option<Entry>,
        known: Known,
    ) -> Option<Known> {
        if args.depth > EXIT_DEPTH || args.excluded.is_some() {
            return None;
        }
        let bound = self.fortress_bound(position)?;
        let is_refuted = entry.is_some_and(|entry| entry.bound.is_some() && score::is_decisive(entry.value));
        let is_in_tablebase = self
            .job
            .tablebase_in_search()
            .is_some_and(|tablebase| tablebase.should_probe(position, args.depth));
        (!is_refuted && !is_in_tablebase && !known.is_decisive()).then_some(bound)
    }

    /// Whether the entry claims a lead that the position's fortress denies. Such entries come from before the proof and
    /// from pruning, and cutoffs would pass their lead round the fortress for ever.
    #[inline(always)]
    pub fn exceeds_fortress(&self, position: &Position, entry: Entry) -> bool {
        self.denies_lead(position, entry.value) && entry.settles(DRAW)
    }

    /// Whether the line from `position` claims a lead, though it leads into a fortress.
    pub fn runs_into_fortress(&self, position: &Position, line: &Line) -> bool {
        let (mut position, mut value) = (position.clone(), line.value);
        for &mv in &line.moves {
            if self.denies_lead(&position, value) || !position.is_legal(mv) {
                break;
            }
            (position, value) = (position.after(mv), -value);
        }
        self.denies_lead(&position, value)
    }

    /// Whether `value` is more than a draw for the attacker of the position's fortress, and yet no proven win.
    #[inline(always)]
    fn denies_lead(&self, position: &Position, value: i32) -> bool {
        let exceeds = |bound| if bound == Bound::Upper { value } else { -value } > self.contempt.abs();
        self.kind_of_fortress_bound(position).is_some_and(exceeds) && !score::is_decisive(value)
    }

    /// The bound on the position's value, if it is in a fortress.
    #[inline(always)]
    pub fn fortress_bound(&self, position: &Position) -> Option<Known> {
        Some(match self.kind_of_fortress_bound(position)? {
            Bound::Upper => Known { at_most: self.draw_value(), ..Known::NOTHING },
            Bound::Lower | Bound::Exact => Known { at_least: self.draw_value(), ..Known::NOTHING },
        })
    }

    /// In a fortress, a draw is an upper bound if the attacker is to move, and otherwise a lower bound.
    #[inline(always)]
    fn kind_of_fortress_bound(&self, position: &Position) -> Option<Bound> {
        if position.occupied().count() > self.fortress_pieces {
            return None;
        }
        self.fortress_entry(position.key())?.bound
    }

    fn store_fortress_entry(&self, key: u64, value: i32, bound: Bound) {
        let entry = Entry {
            best_move: None,
            value,
            bound: Some(bound),
            raw_eval: None,
            depth: ENTRY_DEPTH,
            was_pv: false,
        };
        self.table.store(key ^ self.job.salt ^ SALT, entry);
    }

    /// An ordinary entry with the same tag is told apart by its contents.
    #[cold]
    fn fortress_entry(&self, key: u64) -> Option<Entry> {
        let entry = self.table.probe(key ^ self.job.salt ^ SALT)?;
        (entry.depth == ENTRY_DEPTH && entry.bound.is_some() && entry.raw_eval.is_none()).then_some(entry)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::Color;
    use crate::eval::score::INFINITE;
    use crate::search::node_args::{NonPv, Pv};
    use crate::search::searcher::with_test_searcher;

    #[test]
    fn a_mate_that_a_deeper_search_finds_refutes_a_false_fortress_for_the_shallow_ones_too() {
        let start: Position = "7k/8/8/8/8/8/8/RR2K3 w - - 0 1".parse().unwrap();
        with_test_searcher(&start, |searcher| {
            let positions = vec![(start.key(), Color::White)];
            searcher.store_fortress(&Fortress { start: start.clone(), attacker: Color::White, positions });
            let values = [4, 12, 4].map(|depth| {
                searcher.root_depth = depth;
                searcher.search::<Pv>(&start, NodeArgs::window(-INFINITE, INFINITE, depth)).ok().unwrap()
            });
            assert!(values[0] == DRAW && score::is_win(values[1]) && score::is_win(values[2]), "{values:?}");
        });
    }

    #[test]
    fn an_entry_with_the_old_lead_does_not_refute_a_fortress() {
        let start: Position = "4k3/8/8/1p1p1p1p/pPpPpPpP/P1P1P1P1/8/2B1K3 w - - 0 1".parse().unwrap();
        with_test_searcher(&start, |searcher| {
            let positions = vec![(start.key(), Color::White)];
            searcher.store_fortress(&Fortress { start: start.clone(), attacker: Color::White, positions });
            let bound = Some(Bound::Lower);
            searcher.store(
                &start,
                Entry { best_move: None, value: 500, bound, raw_eval: None, depth: 20, was_pv: false },
            );
            assert_eq!(searcher.probe(&start).map(|entry| (entry.value, entry.bound)), Some((500, None)));
            // A shallower result can take its place, and an upper bound agrees with the fortress.
            let shallow = Entry {
                best_move: None,
                value: 90,
                bound: Some(Bound::Upper),
                raw_eval: None,
                depth: 2,
                was_pv: false,
            };
            searcher.store(&start, shallow);
            assert_eq!(searcher.probe(&start), Some(shallow));
            assert_eq!(searcher.search::<NonPv>(&start, NodeArgs::zero_window(1, 4, true)).ok(), Some(DRAW));
        });
    }
}
