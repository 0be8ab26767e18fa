//! The tree's nodes, and the edges between them.

use std::sync::Arc;

use super::error::{Problem, Result};
use super::search::{SOLVED, Search, Source};
use super::value::Value;
use crate::chess::{Color, Move, Position, Variant};
use crate::eval::score::{DRAW, MATE};

/// From this halfmove clock on, the clock is part of a node's identity.
pub const CLOCK_MATTERS_FROM: u16 = 50;

/// A node's Zobrist key, signed as SQLite's integers are.
pub type Key = i64;

pub fn key_with_clock(position_key: u64, halfmove_clock: u16) -> Key {
    (position_key ^ u64::from(halfmove_clock.min(100)).wrapping_mul(0x9E37_79B9_7F4A_7C15)) as Key
}

/// A node's position. The file holds only keys, so this is carried along every walk through the tree.
#[derive(Clone, Debug)]
pub struct NodePosition {
    /// The position has the move counters of the path that has led here.
    pub position: Position,
    /// A node inherits this from its parent until a capture or pawn move. The children of a node without a clock have none either, as
    /// they must be the same by every path.
    has_clock: bool,
}

impl NodePosition {
    pub fn of(position: &Position) -> Self {
        Self { position: position.clone(), has_clock: position.halfmove_clock() >= CLOCK_MATTERS_FROM }
    }

    pub fn from_stored_fen(fen: &str) -> Result<Self> {
        let read = Position::from_fen(fen, Variant::Chess960);
        Ok(Self::of(&read.map_err(|error| Problem::Damaged(format!("a stored FEN is wrong: {error}")))?.0))
    }

    /// The plies of the halfmove clock that the node's searches know nothing of.
    pub fn unseen_clock(&self) -> u16 {
        if self.has_clock { 0 } else { self.position.halfmove_clock() }
    }

    pub fn without_clock(&self) -> Self {
        Self { has_clock: false, ..self.clone() }
    }

    pub fn key(&self) -> Key {
        key_with_clock(self.position.key(), if self.has_clock { self.position.halfmove_clock() } else { 0 })
    }

    /// Checks the move, because it may come from a damaged file.
    pub fn after(&self, mv: Move) -> Result<Self> {
        if !self.position.is_legal(mv) {
            return Err(Problem::Damaged(format!("it has the illegal move {mv:?} in {}", self.position)));
        }
        let position = self.position.after(mv);
        Ok(Self { has_clock: self.has_clock && position.halfmove_clock() > 0, position })
    }

    /// The position after a null move. `None` in check.
    pub fn after_pass(&self) -> Option<Self> {
        (!self.position.in_check()).then(|| Self::of(&self.canonical().after_null_move()))
    }

    /// The position as it is searched and stored: without a clock that belongs only to one path.
    pub fn canonical(&self) -> Position {
        if self.has_clock { self.position.clone() } else { self.position.with_halfmove_clock_reset() }
    }

    /// The plies since the start of the game.
    pub fn ply(&self) -> u32 {
        2 * u32::from(self.position.fullmove_number()) + u32::from(self.position.turn() == Color::Black) - 2
    }

    /// The node as it is before any search. One at which the game is over has no moves and has its value.
    pub fn new_node(&self) -> Node {
        let position = self.canonical();
        let is_drawn = position.is_fifty_move_draw() || position.has_insufficient_material();
        let legal_moves = if is_drawn { 0 } else { position.legal_move_list().len() as u16 };
        let result = || Value::at_leaf(if position.is_checkmate() { -MATE } else { DRAW });
        Node { legal_moves, value: (legal_moves == 0).then(result), ..Node::default() }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    /// The count is zero if the game is over.
    pub legal_moves: u16,
    /// The backed-up value. `None` until the position has been searched.
    pub value: Option<Value>,
    pub edges: Vec<Edge>,
    /// The searches, strongest first.
    pub searches: Vec<Arc<Search>>,
    /// The moves that the user has excluded.
    pub excluded: Vec<Move>,
}

impl Node {
    /// Whether the node takes part in the minimax.
    pub fn counts(&self) -> bool {
        self.legal_moves == 0 || !self.searches.is_empty()
    }

    pub fn edge(&self, mv: Move) -> Option<&Edge> {
        self.edges.iter().find(|edge| edge.mv == mv)
    }

    pub fn sort_searches(&mut self) {
        self.searches.sort_by_key(|search| std::cmp::Reverse(search.strength()));
    }

    /// The searches that ran to the end of an iteration, strongest first.
    pub fn finished_searches(&self) -> impl Iterator<Item = &Arc<Search>> {
        self.searches.iter().filter(|search| search.source != Source::Unfinished)
    }

    /// The strongest search that has looked at every move outside `moves`, and has chosen one of those.
    pub fn search_without(&self, moves: &[Move]) -> Option<&Arc<Search>> {
        self.finished_searches().find(|search| search.is_of_all_but(moves))
    }

    /// The strongest search that has chosen `mv`.
    pub fn search_of(&self, mv: Move) -> Option<&Arc<Search>> {
        self.finished_searches().find(|search| search.best_move() == mv)
    }

    /// The strongest search of all the moves that are not excluded.
    pub fn verdict(&self) -> Option<&Arc<Search>> {
        self.search_without(&self.excluded)
    }

    /// The strongest search that has looked at `mv`. It has found the move no better than its own score.
    pub fn ceiling(&self, mv: Move) -> Option<&Arc<Search>> {
        self.finished_searches()
            .find(|search| !search.left_out.contains(&mv) && !self.is_excluded_proof(search))
    }

    /// Such a search says nothing of the other moves, and no depth could replace it.
    pub fn is_excluded_proof(&self, search: &Search) -> bool {
        search.is_proven && self.excluded.contains(&search.best_move())
    }

    /// A search that has proven the position's result.
    pub fn proof(&self) -> Option<&Arc<Search>> {
        let mut proofs = self.searches.iter().take_while(|search| search.is_proven);
        proofs.find(|search| {
            !self.excluded.contains(&search.best_move())
                && (search.score > 0 || search.leaves_out_only(&self.excluded))
        })
    }

    /// Whether the rules or a search of the position itself have proven its result.
    pub fn is_proven(&self) -> bool {
        self.legal_moves == 0 || self.proof().is_some()
    }

    pub fn needs_search(&self) -> bool {
        !self.is_proven() && self.verdict().is_none()
    }

    /// How strong the evidence on the position is: the depth to which all its moves have been searched, or [`SOLVED`].
    /// Excluding the best move does not lower it, so that an exclusion counts wherever the move did.
    pub fn depth(&self) -> u32 {
        let whole = self.finished_searches().find(|search| search.leaves_out_only(&self.excluded));
        if self.is_proven() { SOLVED } else { whole.map_or(0, |search| search.evidence()) }
    }

    /// The nodes searched from this position itself.
    pub fn own_effort(&self) -> u64 {
        let own = self.searches.iter().filter(|search| search.source != Source::Inherited);
        own.map(|search| search.nodes).fold(0, u64::saturating_add)
    }

    /// The nodes searched from this position and below it.
    pub fn effort(&self) -> u64 {
        self.edges.iter().map(|edge| edge.effort).fold(self.own_effort(), u64::saturating_add)
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub mv: Move,
    pub child: Key,
    /// The nodes of the searches that were reached through this move.
    pub effort: u64,
}
