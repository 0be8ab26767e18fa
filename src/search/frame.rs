//! What the search remembers about each ply of its path.

use super::history::{PieceTo, Quiet};
use crate::chess::Bitboard;

#[derive(Clone, Copy)]
pub struct Frame {
    /// The move that led here.
    pub arrival: PieceTo,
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

impl Frame {
    #[inline(always)]
    pub fn new(arrival: PieceTo, occupied: Bitboard, reversible_plies: usize) -> Self {
        Self {
            arrival,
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
