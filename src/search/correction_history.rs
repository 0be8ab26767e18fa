//! Correction history: how far search results have been from the static evaluation in similar positions.
//! A group of threads on one NUMA node shares it.

use std::sync::atomic::{AtomicI16, Ordering::Relaxed};

use super::history::{PieceTo, PreviousMoves, with_gravity};
use super::params;
use crate::chess::{Color, Position};
use crate::platform::prefetch;

const LIMIT: i32 = 1024;
const SLOTS_PER_THREAD: usize = 1 << 17;

/// One table for five keys: the pawns, White's other pieces, Black's, and the last move paired with each of the two
/// moves that the side to move has made before it.
pub struct CorrectionHistory(Box<[AtomicI16]>);

impl CorrectionHistory {
    pub fn new(threads: usize) -> Self {
        Self(bytemuck::zeroed_slice_box(SLOTS_PER_THREAD * threads.next_power_of_two()))
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, position: &Position, previous_moves: PreviousMoves) {
        for slot in self.slots(position, previous_moves) {
            prefetch(slot);
        }
    }

    /// What to add to the evaluation.
    #[inline(always)]
    pub(super) fn get(&self, position: &Position, previous_moves: PreviousMoves) -> i32 {
        let [pawns, white, black, moves, older_moves] = self.slots(position, previous_moves);
        let read = |slot: &AtomicI16| i32::from(slot.load(Relaxed));
        let weighted = read(pawns) * params::pawn_correction_weight()
            + (read(white) + read(black)) * params::piece_correction_weight()
            + read(moves) * params::move_correction_weight()
            + read(older_moves) * params::older_move_correction_weight();
        weighted / LIMIT
    }

    /// Learns that a search of `depth` found the position `error` better than its corrected evaluation.
    #[inline(always)]
    pub(super) fn learn(&self, position: &Position, previous_moves: PreviousMoves, error: i32, depth: i32) {
        let bonus = (error * depth * params::correction_rate() / 256).clamp(-LIMIT / 4, LIMIT / 4);
        for slot in self.slots(position, previous_moves) {
            // A racing thread's update may be lost, which costs less than a locked instruction.
            let old = slot.load(Relaxed);
            let new = with_gravity(old, bonus, LIMIT);
            // Even a store of the same value takes the cache line from the other cores.
            if new != old {
                slot.store(new, Relaxed);
            }
        }
    }

    #[inline(always)]
    fn slots(&self, position: &Position, [last, before, older]: PreviousMoves) -> [&AtomicI16; 5] {
        let moves = |plies: usize, earlier: PieceTo| {
            ((plies << 20 | last.index() << 10 | earlier.index()) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
                >> 32
        };
        let slot = |kind: usize, key: u64| {
            &self.0[((key as usize) << 3 | kind << 1 | position.turn().index()) & (self.0.len() - 1)]
        };
        [
            slot(0, position.pawn_key()),
            slot(1, position.non_pawn_key(Color::White)),
            slot(2, position.non_pawn_key(Color::Black)),
            slot(3, moves(2, before)),
            slot(3, moves(4, older)),
        ]
    }
}
