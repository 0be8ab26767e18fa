//! Checksums that say under which settings stored scores hold. They are written into hash files.

use std::sync::LazyLock;

use crate::chess::Game;
use crate::search::{Limits, Request};

/// The checksum of the default settings of release 0.1.0. Every other checksum is defined relative to it,
/// so that none changes with the built-in network.
const FIRST_RELEASE: u32 = 0x1178_E749;

static DEFAULT_SIGNATURE: LazyLock<u32> =
    LazyLock::new(|| Request::new(Game::default(), Limits::default()).signature());

/// Everything that a search's scores depend on.
#[derive(Clone, Copy)]
pub struct Scoring {
    /// [`Request::signature`]: the evaluation and the style.
    pub signature: u32,
    /// Identifies the tablebases in use; zero for none.
    pub tablebases: u32,
    /// `Syzygy50MoveRule`.
    pub fifty_move_rule: bool,
}

impl Scoring {
    pub fn checksum(self) -> u32 {
        FIRST_RELEASE ^ self.signature ^ self.tablebases << 1 ^ u32::from(!self.fifty_move_rule)
    }
}

/// The settings behind a transposition table's scores that its keys do not record.
///
/// Each signature salts its keys, so that evaluations do not see each other's entries. Only the default
/// evaluation of the build that began the table has no salt. A build with another network can thus take
/// over those entries for their moves and mates, while an unchanged evaluation finds its own entries whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TableScoring {
    /// Without its top bit, for which the file has no room.
    unsalted_signature: u32,
    /// The rule under which tablebase results were stored.
    fifty_move_rule: bool,
}

impl Default for TableScoring {
    fn default() -> Self {
        Self::built_in(true)
    }
}

impl TableScoring {
    pub fn built_in(fifty_move_rule: bool) -> Self {
        Self { unsalted_signature: *DEFAULT_SIGNATURE << 1 >> 1, fifty_move_rule }
    }

    pub fn from_checksum(checksum: u32) -> Self {
        let bits = checksum ^ FIRST_RELEASE;
        Self { unsalted_signature: bits >> 1, fifty_move_rule: bits & 1 == 0 }
    }

    pub fn checksum(self) -> u32 {
        FIRST_RELEASE ^ self.unsalted_signature << 1 ^ u32::from(!self.fifty_move_rule)
    }

    pub fn unsalted_signature(self) -> u32 {
        self.unsalted_signature
    }

    /// What the table must become for a search under `scoring`. If that differs from `self`, the stored
    /// scores have to go. `has_own_entries` says whether the table was searched under `scoring` before,
    /// as when today's built-in network was once an `EvalFile`.
    pub fn adapted_to(mut self, scoring: Scoring, has_own_entries: impl FnOnce() -> bool) -> Self {
        if scoring.tablebases != 0 {
            self.fifty_move_rule = scoring.fifty_move_rule;
        }
        let built_in = Self::built_in(self.fifty_move_rule);
        let is_default = scoring.signature == *DEFAULT_SIGNATURE;
        if is_default && self != built_in && !has_own_entries() { built_in } else { self }
    }
}
