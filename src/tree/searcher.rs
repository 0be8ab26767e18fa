//! What the tree needs from the engine, which is a layer above it.

use crate::chess::{Game, Move, Position};
use crate::eval::wdl::WdlModel;
use crate::search::{Control, EvaluationId, KnownResults, Limits, Parameters};
use crate::smp::Running;

/// The engine, as the tree uses it.
pub trait Searcher {
    /// The evaluation of the searches for the tree, which have no style.
    fn neutral_evaluation_id(&self) -> EvaluationId;

    /// What turns its values into the centipawns that the tree stores.
    fn wdl_model(&self) -> WdlModel;

    fn threads(&self) -> u64;

    fn start(&mut self, parameters: Parameters, known: KnownResults, control: &Control) -> Running;
}

/// A search of `position` without its history and without the moves `left_out`.
pub fn search_without(position: Position, left_out: &[Move]) -> Parameters {
    let mut search_moves = position.legal_moves();
    search_moves.retain(|mv| !left_out.contains(mv));
    Parameters::new(Game::new(position), Limits { search_moves, ..Limits::default() })
}
