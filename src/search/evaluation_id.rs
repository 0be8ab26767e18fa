//! What tells apart the settings under which scores can be compared.
//!
//! Files store it as a stamp of 32 bits. Each format has its own, whose formula must not change.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::{Request, Selectivity};
use crate::eval::wdl::WdlModel;

/// The hash file's stamp for the default settings of release 0.1.0. Every other stamp is defined relative to it, so that none
/// changes with the built-in network.
pub const FIRST_RELEASE_STAMP: u32 = 0x1178_E749;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct EvaluationId {
    /// A checksum of the evaluation, the style and the later exclusions.
    values: u32,
    /// That of the WDL model, which turns values into centipawns.
    midpoint: i32,
    /// A checksum of the tablebases in use; zero for none.
    tablebases: u32,
    ignores_fifty_moves: bool,
}

impl Request {
    /// Without the tablebases, whose results hold under any evaluation.
    pub fn evaluation_id(&self) -> EvaluationId {
        let (style, evaluation) = (&self.parameters.style, &self.resources.evaluation);
        let white_contempt =
            style.contempt_for(WdlModel::CLASSICAL) * self.parameters.game.position().turn().sign();
        let selectivity = style.selectivity.0 - Selectivity::NEUTRAL.0;
        let has_lessons = self.resources.known.lessons.is_some();
        let values =
            match [evaluation.checksum(), white_contempt as u32, selectivity as u32, has_lessons.into()] {
                [0, 0, 0, 0] => 0,
                traits => crc32fast::hash(traits.map(u32::to_le_bytes).as_flattened()),
            };
        let mut hasher = crc32fast::Hasher::new_with_initial(values);
        for (key, mv) in &self.parameters.later_exclusions {
            hasher.update(&(key ^ u64::from(mv.bits())).to_le_bytes());
        }
        let values = hasher.finalize();
        EvaluationId { values, midpoint: evaluation.wdl_model().midpoint, ..EvaluationId::default() }
    }
}

impl EvaluationId {
    /// That of the default settings.
    pub fn built_in() -> Self {
        static BUILT_IN: LazyLock<EvaluationId> =
            LazyLock::new(|| Request::new(Default::default(), Default::default()).evaluation_id());
        *BUILT_IN
    }

    pub fn with_tablebases(self, checksum: u32, fifty_move_rule: bool) -> Self {
        Self { tablebases: checksum, ignores_fifty_moves: !fifty_move_rule, ..self }
    }

    pub fn has_tablebases(self) -> bool {
        self.tablebases != 0
    }

    /// `Syzygy50MoveRule`.
    pub fn fifty_move_rule(self) -> bool {
        !self.ignores_fifty_moves
    }

    /// Tells apart the entries of a transposition table. It has 31 bits, since the hash file has room for no more.
    pub fn table_stamp(self) -> u32 {
        self.values << 1 >> 1
    }

    /// Is mixed into every key of a transposition table, so that no score passes from one evaluation to another. The
    /// evaluation whose table stamp is `unsalted` has none.
    pub(super) fn salt(self, unsalted: u32) -> u64 {
        let seed = match self.values {
            _ if self.table_stamp() == unsalted => 0,
            0 => u32::MAX,
            values => values,
        };
        u64::from(seed).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    pub fn kept_lines_stamp(self) -> u32 {
        FIRST_RELEASE_STAMP ^ self.values ^ self.tablebases << 1 ^ u32::from(self.ignores_fifty_moves)
    }

    pub fn checkpoint_stamp(self) -> u32 {
        self.kept_lines_stamp() ^ self.midpoint_bits()
    }

    pub fn tree_stamp(self) -> u32 {
        self.values ^ self.midpoint_bits()
    }

    /// The midpoint behind a tree's `stamp`, if nothing else tells that evaluation from this one.
    pub fn midpoint_behind(self, stamp: u32) -> Option<i32> {
        u8::try_from(self.tree_stamp() ^ stamp).ok().map(|difference| self.midpoint ^ i32::from(difference))
    }

    /// For files that store centipawns. The classical midpoint adds nothing, since the oldest such files all have that one.
    fn midpoint_bits(self) -> u32 {
        (self.midpoint ^ WdlModel::CLASSICAL.midpoint) as u32
    }
}
