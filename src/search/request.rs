//! A request for a search: what to search, apart from the resources that the search uses.

use std::sync::Arc;
use std::time::Duration;

use super::{Control, Exchange, KnownResults, Limits, SearchStyle};
use crate::chess::{Game, Move};
use crate::eval::Evaluation;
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
    /// Moves that are not to be played further down the line, each with the key of its position.
    pub later_exclusions: Vec<(u64, Move)>,
    /// `UCI_AnalyseMode`.
    pub analyse_mode: bool,
    /// The search ends with the first iteration that is finished after this many nodes, so that none of its work is lost.
    pub soft_nodes: Option<u64>,
}

/// What a search draws on, and shares with its caller or with other searches.
#[derive(Clone, Default)]
pub struct Resources {
    pub control: Control,
    pub evaluation: Evaluation,
    pub tablebase: Option<Tablebase>,
    pub known: KnownResults,
    /// The table stamp of the evaluation whose keys have no salt in the transposition table.
    pub unsalted_stamp: u32,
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
            later_exclusions: Vec::new(),
            analyse_mode: false,
            soft_nodes: None,
        }
    }
}

impl Request {
    /// A request with the default evaluation, and no other resource.
    pub fn new(game: Game, limits: Limits) -> Self {
        Self { parameters: Parameters::new(game, limits), resources: Resources::default() }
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
