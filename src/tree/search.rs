//! The tree's evidence: the result of one search of a position.

use std::time::{SystemTime, UNIX_EPOCH};

use super::value;
use crate::chess::Move;

/// Stands for the depth of a proof when evidence is compared. It is never stored or shown.
pub const SOLVED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Grow = 0,
    TreeFile = 1,
    /// The rest of the line of an earlier position's search, with the depth that was left there.
    Inherited = 2,
    /// A move that had beaten the best one when its iteration was stopped. The score is only a lower bound.
    Unfinished = 3,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    /// The root moves that were not searched, sorted.
    pub left_out: Vec<Move>,
    /// The principal variation. Never empty.
    pub line: Vec<Move>,
    pub score: i32,
    /// Whether the score is a mate or comes from the tablebases.
    pub is_proven: bool,
    /// For a tablebase win or loss, the greatest halfmove clock at which it holds, if that is known.
    pub clock_limit: Option<u8>,
    /// The search's own nodes, without those of the earlier searches that it went on from.
    pub nodes: u64,
    pub depth: u32,
    /// The stamp of the network or the weights.
    pub evaluation: u32,
    pub source: Source,
    /// The date, in microseconds since 1970.
    pub time: i64,
}

impl Search {
    pub fn best_move(&self) -> Move {
        self.line[0]
    }

    pub fn leaves_out_only(&self, moves: &[Move]) -> bool {
        self.left_out.iter().all(|mv| moves.contains(mv))
    }

    /// Whether it has looked at every move outside `moves`, and has chosen one of those.
    pub fn is_of_all_but(&self, moves: &[Move]) -> bool {
        !moves.contains(&self.best_move()) && self.leaves_out_only(moves)
    }

    /// Whether it holds under `evaluation`, as a proof does under any.
    pub fn holds_under(&self, evaluation: u32) -> bool {
        self.is_proven || self.evaluation == evaluation
    }

    /// Whether it is sure to hold at a halfmove clock that it did not see.
    pub fn holds_at(&self, clock: u16) -> bool {
        !value::is_tablebase_result(self.score) || clock <= self.clock_limit.unwrap_or(0).into()
    }

    /// The search's depth, or [`SOLVED`].
    pub fn evidence(&self) -> u32 {
        if self.is_proven { SOLVED } else { self.depth }
    }

    /// A proof outranks an estimate, a short mate a long one, and a deeper search a shallower one.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.evidence(), self.is_proven.then_some((self.score.abs(), self.clock_limit)))
    }

    /// Of equal ranks the position's own search wins, and then the later one. The order is total, so it does not depend on
    /// the order of insertion.
    pub fn strength(&self) -> impl Ord + use<> {
        (self.rank(), self.source != Source::Inherited, self.time, self.score)
    }

    /// What this search says of the position after its best move, which is credited with half the nodes.
    pub fn inherited(&self) -> Option<Self> {
        // After a tablebase result's first move, the line need not keep that result.
        let continues = if self.is_proven { value::is_mate(self.score) } else { self.depth > 1 };
        (continues && self.line.len() > 1 && self.source != Source::Unfinished).then(|| Self {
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

/// A date as the file has it, in microseconds. No two searches share a time, so with a coarser unit quick searches would be
/// dated in the future.
pub fn time_of(date: SystemTime) -> i64 {
    date.duration_since(UNIX_EPOCH).map_or(0, |time| time.as_micros() as i64)
}

pub fn now() -> i64 {
    time_of(SystemTime::now())
}
