//! Whether a position is won, drawn or lost.

use std::sync::Arc;

use shakmaty_syzygy::Wdl;

use super::Tables;
use crate::chess::Position;
use crate::notation;

/// For the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Loss,
    Draw,
    Win,
}

/// The tables, and how the user wants them used.
#[derive(Clone)]
pub struct Tablebase {
    pub tables: Arc<Tables>,
    pub(super) max_pieces: i32,
    /// Whether a win that takes more than fifty moves without a capture or pawn move is a draw.
    pub(super) fifty_move_rule: bool,
}

impl Tablebase {
    pub fn new(tables: Arc<Tables>, probe_limit: usize, fifty_move_rule: bool) -> Self {
        Self { max_pieces: tables.max_pieces().min(probe_limit) as i32, tables, fifty_move_rule }
    }

    /// The tables know nothing of castling.
    #[inline(always)]
    pub fn covers(&self, position: &Position) -> bool {
        position.occupied().count() <= self.max_pieces && position.castling_rooks().is_empty()
    }

    /// The result of a covered position whose halfmove clock is zero.
    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        Some(
            match self
                .tables
                .accept(self.tables.syzygy.probe_wdl_after_zeroing(&notation::to_shakmaty(position)?))?
            {
                Wdl::Win => Outcome::Win,
                Wdl::Loss => Outcome::Loss,
                Wdl::CursedWin if !self.fifty_move_rule => Outcome::Win,
                Wdl::BlessedLoss if !self.fifty_move_rule => Outcome::Loss,
                _ => Outcome::Draw,
            },
        )
    }
}
