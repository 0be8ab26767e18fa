//! A request for a search: what to search, apart from the resources that the search uses.

use std::sync::Arc;
use std::time::Duration;

use super::{
    Control, Exchange, ExperienceBounds, Iteration, KeptPositions, Limits, SearchStyle, Selectivity,
};
use crate::chess::{Game, Move};
use crate::eval::Evaluation;
use crate::eval::wdl::WdlModel;
use crate::tablebase::Tablebase;

#[derive(Clone)]
pub struct Request {
    pub parameters: Parameters,
    pub resources: Resources,
}

/// What to search, and how. Plain values, which do not change once the search has started.
#[derive(Clone)]
pub struct Parameters {
    pub game: Game,
    pub limits: Limits,
    pub style: SearchStyle,
    pub multi_pv: usize,
    pub move_overhead: Duration,
    /// Whether the GUI lets the engine think on the opponent's time.
    pub may_ponder: bool,
    /// The first depth, and the plies from each iteration to the next.
    pub start_depth: u32,
    pub depth_step: u32,
    /// For a search of one line: the value of a better move that it leaves out. The full depth then only tests whether
    /// any move is above that value, and until one is, the best line comes from a shallower search.
    pub value_to_beat: Option<i32>,
}

/// What a search draws on, and shares with its caller or with other searches.
#[derive(Clone, Default)]
pub struct Resources {
    pub control: Control,
    pub evaluation: Evaluation,
    pub tablebase: Option<Tablebase>,
    /// The result of an earlier search with the same parameters, to go on from.
    pub kept_root: Option<Iteration>,
    pub kept_positions: KeptPositions,
    pub experience: Option<Arc<ExperienceBounds>>,
    /// The signature whose keys have no salt in the transposition table, without its top bit.
    pub unsalted_signature: u32,
    /// Present if other ranks of a cluster search the same position.
    pub exchange: Option<Arc<Exchange>>,
}

impl Parameters {
    /// For one line, with no allowance for the time that a GUI takes.
    pub fn new(game: Game, limits: Limits) -> Self {
        Self {
            game,
            limits,
            style: SearchStyle::default(),
            multi_pv: 1,
            move_overhead: Duration::ZERO,
            may_ponder: false,
            start_depth: 1,
            depth_step: 1,
            value_to_beat: None,
        }
    }
}

impl Request {
    /// A request with the default evaluation, and no other resource.
    pub fn new(game: Game, limits: Limits) -> Self {
        Self { parameters: Parameters::new(game, limits), resources: Resources::default() }
    }

    /// A checksum of the evaluation and the style. Hash files store it, so its formula must not change.
    pub fn signature(&self) -> u32 {
        let contempt = self.parameters.style.contempt_for(WdlModel::CLASSICAL);
        let white_contempt = contempt * self.parameters.game.position().turn().sign();
        let selectivity = self.parameters.style.selectivity.0 - Selectivity::NEUTRAL.0;
        match [
            self.resources.evaluation.signature(),
            white_contempt as u32,
            selectivity as u32,
            self.resources.experience.is_some().into(),
        ] {
            [0, 0, 0, 0] => 0,
            traits => crc32fast::hash(traits.map(u32::to_le_bytes).as_flattened()),
        }
    }

    /// Mixed into every key of the transposition table, so that no score passes from one signature to another.
    pub(super) fn salt(&self) -> u64 {
        let seed = match self.signature() {
            signature if signature << 1 == self.resources.unsalted_signature << 1 => 0,
            0 => u32::MAX,
            signature => signature,
        };
        u64::from(seed).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    /// The moves to choose among.
    pub fn root_moves(&self) -> Vec<Move> {
        let mut moves = self.parameters.game.position().legal_moves();
        if moves.iter().any(|mv| self.parameters.limits.search_moves.contains(mv)) {
            moves.retain(|mv| self.parameters.limits.search_moves.contains(mv));
        }
        moves
    }
}
