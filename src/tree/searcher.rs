//! What the tree needs from the engine, which is a layer above it.

use crate::chess::{Game, Move, Position};
use crate::eval::wdl::WdlModel;
use crate::search::{Limits, Line, Parameters};

/// The engine, as the tree uses it.
pub trait Searcher {
    /// Identifies the network or the weights.
    fn evaluation_id(&self) -> u32;

    /// What turns its values into the centipawns that the tree stores.
    fn wdl_model(&self) -> WdlModel;

    fn threads(&self) -> u64;

    /// `go_on` is called several times a second with the nodes so far,
    /// and stops the search by returning false.
    fn search_position(&mut self, parameters: Parameters, go_on: &mut dyn FnMut(u64) -> bool) -> Found;
}

/// A line that the engine has found, and what it took.
pub struct Found {
    pub line: Vec<Move>,
    /// The line's score, in the form that the tree stores.
    pub score: i32,
    pub depth: u32,
    pub nodes: u64,
    /// Whether the tablebases have the position.
    pub is_solved: bool,
}

impl Found {
    pub fn new(line: &Line, model: WdlModel, depth: u32, nodes: u64, is_solved: bool) -> Self {
        Self { line: line.moves.clone(), score: model.centipawns(line.value), depth, nodes, is_solved }
    }
}

/// A search of `position` without its history and without the moves `left_out`.
pub fn search_without(position: Position, left_out: &[Move], nodes: u64) -> Parameters {
    let mut search_moves = position.legal_moves();
    search_moves.retain(|mv| !left_out.contains(mv));
    Parameters::new(Game::new(position), Limits { search_moves, ..Limits::nodes(nodes) })
}
