//! The tree's parts: nodes, the edges between them and the searches made at them.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::Relaxed};
use std::time::{SystemTime, UNIX_EPOCH};

use super::error::{Problem, Result};
use super::searcher::Found;
use super::value::{self, Value};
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
    /// With the move counters of the path that has led here.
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
    /// Zero if the game is over.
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

    /// The strongest search that has looked at every move outside `moves`, and has chosen one of those.
    pub fn search_without(&self, moves: &[Move]) -> Option<&Arc<Search>> {
        self.searches
            .iter()
            .find(|search| !moves.contains(&search.best_move()) && search.leaves_out_only(moves))
    }

    /// The strongest search that has chosen `mv`.
    pub fn search_of(&self, mv: Move) -> Option<&Arc<Search>> {
        self.searches.iter().find(|search| search.best_move() == mv)
    }

    /// The nodes searched from this position itself.
    pub fn own_effort(&self) -> u64 {
        let nodes_from = |source| {
            self.searches.iter().filter(move |search| search.source == source).map(|search| search.nodes)
        };
        // An iteration's count includes the iterations before it.
        nodes_from(Source::Iteration)
            .max()
            .into_iter()
            .chain(nodes_from(Source::Grow))
            .fold(0, u64::saturating_add)
    }

    /// The part of [`Node::own_effort`] that `grow` has spent on all of the moves at once.
    pub fn whole_effort(&self) -> u64 {
        let is_whole =
            |search: &&Arc<Search>| search.source == Source::Grow && search.leaves_out_only(&self.excluded);
        self.searches.iter().filter(is_whole).map(|search| search.nodes).fold(0, u64::saturating_add)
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Grow = 0,
    /// An iteration of a search with `TreeFile` set.
    Iteration = 1,
    /// The rest of the line of a parent's search.
    Inherited = 2,
}

/// The result of one search of a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    /// The root moves that were not searched, sorted.
    pub left_out: Vec<Move>,
    /// The principal variation. Never empty.
    pub line: Vec<Move>,
    pub score: i32,
    /// Whether the score is a mate or comes from the tablebases.
    pub is_proven: bool,
    pub nodes: u64,
    pub depth: u32,
    /// Identifies the network or the weights.
    pub evaluation: u32,
    pub source: Source,
    /// Milliseconds since 1970.
    pub time: i64,
}

impl Search {
    pub fn new(found: &Found, left_out: &[Move], evaluation: u32, source: Source) -> Self {
        let (score, mut left_out) = (found.score, left_out.to_vec());
        left_out.sort_by_key(|mv| mv.bits());
        Self {
            left_out,
            line: found.line.clone(),
            score,
            is_proven: found.is_solved || value::is_decisive(score),
            nodes: found.nodes,
            depth: found.depth,
            evaluation,
            source,
            time: timestamp(),
        }
    }

    pub fn best_move(&self) -> Move {
        self.line[0]
    }

    pub fn leaves_out_only(&self, moves: &[Move]) -> bool {
        self.left_out.iter().all(|mv| moves.contains(mv))
    }

    /// A proof outranks an estimate, a short mate a long one, and more nodes fewer. The remaining fields make
    /// the order total, so that it does not depend on the order of insertion.
    pub fn strength(&self) -> (Option<i32>, u64, u32, i64, i32) {
        (self.is_proven.then_some(self.score.abs()), self.nodes, self.depth, self.time, self.score)
    }

    /// What this search says of the position after its best move, which is credited with half the nodes.
    pub fn inherited(&self) -> Option<Self> {
        // After a tablebase result's first move, the line need not keep that result.
        let continues = self.line.len() > 1 && (!self.is_proven || value::is_mate(self.score));
        continues.then(|| Self {
            left_out: Vec::new(),
            line: self.line[1..].to_vec(),
            score: value::for_child(self.score),
            nodes: self.nodes / 2,
            depth: self.depth.saturating_sub(1),
            source: Source::Inherited,
            ..*self
        })
    }
}

pub fn now() -> i64 {
    SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as i64)
}

/// The time, but never the same twice, so that of two records the later one always wins.
pub fn timestamp() -> i64 {
    static LATEST: AtomicI64 = AtomicI64::new(0);
    LATEST.fetch_max(now(), Relaxed);
    LATEST.fetch_add(1, Relaxed)
}
