//! The search's use of the transposition table: keys, probes, stores and cutoffs.

use super::node_args::NodeArgs;
use super::searcher::Searcher;
use super::{Counter, Entry, params};
use crate::chess::{Move, Position};
use crate::eval::score::{self, MAX_PLY};
use crate::platform::Cpu;

/// From this halfmove clock on, the clock is part of the key, in buckets of `CLOCK_BUCKET_PLIES`. A value found far
/// from the fifty-move draw does not hold near it.
const FIRST_KEYED_CLOCK: u16 = 14;
const CLOCK_BUCKET_PLIES: u16 = 8;
/// From this halfmove clock on, each value of the clock is a bucket of its own.
const EXACTLY_KEYED_CLOCK: u16 = 78;

impl<C: Cpu> Searcher<'_, C> {
    #[inline(always)]
    pub fn prefetch(&self, key: u64, halfmove_clock: u16) {
        self.table.prefetch(key ^ self.salt ^ clock_key(halfmove_clock));
    }

    /// The transposition table's entry, with a mate score counted from the root.
    #[inline(always)]
    pub fn probe(&mut self, position: &Position) -> Option<Entry> {
        self.counters.note(Counter::TtProbe, true);
        let key = position.key() ^ self.salt ^ clock_key(position.halfmove_clock());
        let entry = self.table.probe(key)?;
        self.counters.note(Counter::TtHit, true);
        if self.exceeds_fortress(position, entry) {
            self.table.discard_value(key);
            return Some(Entry { bound: None, ..entry });
        }
        // A clock bucket has several clocks, so a stored win may still come after the fifty-move draw.
        let plies_left = (position.plies_to_fifty_move_draw() as usize).min(MAX_PLY - self.ply);
        if score::plies_to_result(entry.value) > plies_left {
            return Some(Entry { bound: None, ..entry });
        }
        Some(entry.with_mate_nearer_by(-(self.ply as i32)))
    }

    #[inline(always)]
    pub fn store(&mut self, position: &Position, entry: Entry) {
        let (key, entry) = (
            position.key() ^ self.salt ^ clock_key(position.halfmove_clock()),
            entry.with_mate_nearer_by(self.ply as i32),
        );
        self.table.store(key, entry);
        // Each rank adds its own job's salt.
        self.outbox.offer(key ^ self.job.salt, entry);
    }

    /// Transposition-table cutoff: the value of a zero-window node, if its entry decides it.
    #[inline(always)]
    pub fn tt_cutoff(&mut self, position: &Position, entry: Option<Entry>, args: NodeArgs) -> Option<i32> {
        let entry = entry.filter(|entry| entry.depth >= args.depth && entry.settles(args.beta))?;
        // A shallow entry that contradicts the expected node type is cheap to check.
        let fails_high = entry.value >= args.beta;
        if fails_high != args.cut_node
            && !score::is_decisive(entry.value)
            && args.depth < params::tt_unexpected_cutoff_depth()
        {
            return None;
        }
        self.counters.note(Counter::TtCutoff, true);
        if fails_high {
            self.update_history_on_tt_cutoff(position, entry, args.depth);
        }
        Some(entry.value)
    }
}

/// What the halfmove clock adds to a key.
#[inline(always)]
fn clock_key(halfmove_clock: u16) -> u64 {
    let bucket = match halfmove_clock {
        0..FIRST_KEYED_CLOCK => 0,
        clock @ FIRST_KEYED_CLOCK..EXACTLY_KEYED_CLOCK => {
            (clock - FIRST_KEYED_CLOCK) / CLOCK_BUCKET_PLIES + 1
        }
        clock => clock,
    };
    u64::from(bucket).wrapping_mul(0xD6E8_FEB8_6659_FD93)
}

#[inline(always)]
pub fn legal_tt_move(position: &Position, entry: Option<Entry>) -> Option<Move> {
    let mv = entry?.best_move?;
    position.is_legal(mv).then_some(mv)
}

/// The static evaluation, or the transposition table's value if its bound shows that to be nearer the truth.
#[inline(always)]
pub fn tt_adjusted_eval(static_eval: i32, entry: Option<Entry>) -> i32 {
    match entry {
        Some(entry) if entry.settles(static_eval) && !score::is_decisive(entry.value) => entry.value,
        _ => static_eval,
    }
}
