//! The search stack: what is kept for each ply from the root.

use super::history::{Capture, PieceTo, Quiet};
use crate::chess::Bitboard;

#[derive(Clone, Copy)]
pub struct StackEntry {
    /// The move that led here.
    pub previous_move: PieceTo,
    /// That move's history indices, if it was a quiet move outside quiescence.
    pub previous_quiet: Option<Quiet>,
    /// That move's place in the parent's move loop, from 1.
    pub previous_move_count: i32,
    /// The plies by which LMR reduced that move.
    pub reduction: i32,
    /// That move's capture-history index, if it was a noisy move outside quiescence.
    pub previous_capture: Option<Capture>,
    /// `None` in check, like `static_eval`.
    pub raw_eval: Option<i32>,
    pub was_pv: bool,
    pub static_eval: Option<i32>,
    /// The double extensions from the root to here, which are capped.
    pub double_extensions: i32,
    /// The plies since the last irreversible move or null move: how far back a repetition can lie.
    pub reversible_plies: usize,
    pub occupied: Bitboard,
}

impl StackEntry {
    #[inline(always)]
    pub fn new(previous_move: PieceTo, occupied: Bitboard, reversible_plies: usize) -> Self {
        Self {
            previous_move,
            previous_quiet: None,
            previous_move_count: 0,
            reduction: 0,
            previous_capture: None,
            raw_eval: None,
            was_pv: false,
            static_eval: None,
            double_extensions: 0,
            reversible_plies,
            occupied,
        }
    }
}
