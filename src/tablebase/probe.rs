//! WDL probes: whether a position is won, drawn or lost.

use std::ops::Neg;
use std::sync::Arc;

use shakmaty_syzygy::Wdl;

use super::Tables;
use crate::chess::Position;
use crate::notation;

/// The result for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Loss,
    Draw,
    Win,
}

impl Neg for Outcome {
    type Output = Self;

    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// The tables, with the options for probing them.
#[derive(Clone)]
pub struct Tablebase {
    pub tables: Arc<Tables>,
    max_pieces: i32,
    /// The least depth at which the search probes positions with `max_pieces`.
    probe_depth: i32,
    /// Whether cursed wins and blessed losses, which the fifty-move rule draws, count as draws.
    pub(super) fifty_move_rule: bool,
}

impl Tablebase {
    pub fn new(tables: Arc<Tables>, probe_limit: usize, fifty_move_rule: bool) -> Self {
        Self {
            max_pieces: tables.max_pieces().min(probe_limit) as i32,
            probe_depth: 1,
            tables,
            fifty_move_rule,
        }
    }

    pub fn with_probe_depth(self, probe_depth: i32) -> Self {
        Self { probe_depth, ..self }
    }

    /// For a caller that keeps results for good: they are those under the rules.
    pub fn for_proofs(self) -> Self {
        Self { fifty_move_rule: true, ..self }
    }

    /// Whether the position can be in the tables, which have none with castling rights.
    #[inline(always)]
    pub fn covers(&self, position: &Position) -> bool {
        position.occupied().count() <= self.max_pieces && position.castling_rooks().is_empty()
    }

    /// Whether the search should probe a node of `depth`. WDL is exact only at a halfmove clock of zero, but
    /// every capture into the tables has that. The largest tables are the least likely to be cached in memory.
    #[inline(always)]
    pub fn should_probe(&self, position: &Position, depth: i32) -> bool {
        position.halfmove_clock() == 0
            && self.covers(position)
            && (depth >= self.probe_depth || position.occupied().count() < self.max_pieces)
    }

    /// The result of a covered position, taking its halfmove clock as zero.
    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        Some(match self.wdl(position)? {
            Wdl::Win => Outcome::Win,
            Wdl::Loss => Outcome::Loss,
            Wdl::CursedWin if !self.fifty_move_rule => Outcome::Win,
            Wdl::BlessedLoss if !self.fifty_move_rule => Outcome::Loss,
            _ => Outcome::Draw,
        })
    }

    pub(super) fn wdl(&self, position: &Position) -> Option<Wdl> {
        self.tables.result_of(self.tables.syzygy.probe_wdl_after_zeroing(&notation::to_shakmaty(position)?))
    }
}
