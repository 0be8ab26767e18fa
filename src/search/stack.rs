//! What the search remembers about each ply of its path.

use super::history::{PieceTo, Quiet};
use crate::chess::Bitboard;

#[derive(Clone, Copy)]
pub struct StackEntry {
    /// The move that led here.
    pub previous_move: PieceTo,
    /// The same, if it was a quiet move of the main search.
    pub quiet_arrival: Option<Quiet>,
    /// Its place among its node's moves, from 1.
    pub arrival_rank: i32,
    /// The plies by which it was reduced.
    pub reduction: i32,
    /// `None` in check.
    pub static_eval: Option<i32>,
    /// Those on the path up to here.
    pub double_extensions: i32,
    /// How many of the positions before this one could be the same as it.
    pub reversible_plies: usize,
    pub occupied: Bitboard,
}

impl StackEntry {
    #[inline(always)]
    pub fn new(previous_move: PieceTo, occupied: Bitboard, reversible_plies: usize) -> Self {
        Self {
            previous_move,
            quiet_arrival: None,
            arrival_rank: 0,
            reduction: 0,
            static_eval: None,
            double_extensions: 0,
            reversible_plies,
            occupied,
        }
    }
}
