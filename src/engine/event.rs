//! What the engine tells its caller.

use std::time::Duration;

use crate::chess::{Move, Position};
use crate::eval::classical;
use crate::eval::score::Score;
use crate::eval::wdl::WdlModel;
use crate::search::{Bound, Counters, CurrentMove, Iteration};

/// A message from a running search, or from setting an option.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The best lines so far.
    Lines(Report),
    /// The root move being searched, about once a second.
    #[non_exhaustive]
    Progress {
        statistics: Statistics,
        current: CurrentMove,
    },
    Notice(String),
    /// Something is wrong, but the engine goes on.
    Warning(String),
}

/// The effort of a search so far, over all threads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// One for each move made.
    pub nodes: u64,
    pub time: Duration,
    /// The share of the transposition table, per mille, that this search has written.
    pub hashfull: u32,
    pub tablebase_hits: u64,
}

impl Statistics {
    pub fn nodes_per_second(&self) -> u64 {
        (u128::from(self.nodes) * 1_000_000 / self.time.as_micros().max(1)) as u64
    }
}

/// A principal variation and its score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    score: Score,
    wdl: [u32; 3],
    bound: Bound,
    depth: u32,
    seldepth: u32,
    moves: Vec<Move>,
}

impl Line {
    pub fn score(&self) -> Score {
        self.score
    }

    /// The score is only a bound after a failed aspiration window, or where a stopped search has capped it.
    pub fn bound(&self) -> Bound {
        self.bound
    }

    /// The depth to which this line has been searched. Lines after the first may lag behind it, unless the search has
    /// reached its depth limit.
    pub fn depth(&self) -> u32 {
        self.depth
    }

    /// The deepest ply reached in the search for this line.
    pub fn seldepth(&self) -> u32 {
        self.seldepth
    }

    /// Legal moves from the root on. There are none only if the game is over.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }
}

/// The lines of one iteration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The iteration's, which is zero only if the game is over. Each line has [its own](Line::depth).
    pub depth: u32,
    /// Best first: as many as `MultiPV` asks for and there are moves, and always at least one.
    pub lines: Vec<Line>,
    pub statistics: Statistics,
    pub(crate) counters: Counters,
    /// The same lines in the search's own units.
    pub(crate) iteration: Iteration,
}

impl Report {
    /// `is_solved` says that the rules or the tablebases know a root move's result, so that a score of zero is a sure draw.
    pub(super) fn new(
        iteration: Iteration,
        statistics: Statistics,
        model: WdlModel,
        root: &Position,
        is_solved: impl Fn(Move) -> bool,
    ) -> Self {
        let lines = iteration.lines.iter().map(|line| {
            let score = model.score(line.value);
            let is_sure_draw =
                score == Score::Centipawns(0) && line.moves.first().is_none_or(|&mv| is_solved(mv));
            let wdl =
                if is_sure_draw { [0, 1000, 0] } else { model.win_draw_loss(score, classical::phase(root)) };
            Line {
                score,
                wdl,
                bound: line.bound,
                depth: line.depth,
                seldepth: line.seldepth,
                moves: line.moves.clone(),
            }
        });
        Self {
            depth: iteration.depth,
            lines: lines.collect(),
            statistics,
            counters: Counters::default(),
            iteration,
        }
    }

    /// The wins, draws and losses per mille that the side to move can expect from one of the lines.
    pub fn wdl(&self, line: &Line) -> [u32; 3] {
        line.wdl
    }

    /// `None` only if there is no legal move.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.moves().first().copied()
    }

    /// The reply that the engine expects.
    pub fn ponder_move(&self) -> Option<Move> {
        self.lines.first()?.moves().get(1).copied()
    }
}
