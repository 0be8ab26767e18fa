//! The results of a search.

use super::Bound;
use crate::chess::Move;
use crate::eval::score::Score;

/// A principal variation and its score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Line {
    pub(crate) value: i32,
    pub(crate) bound: Bound,
    pub(crate) seldepth: u32,
    pub(crate) moves: Vec<Move>,
}

impl Line {
    pub fn score(&self) -> Score {
        Score::from_value(self.value)
    }

    pub fn bound(&self) -> Bound {
        self.bound
    }

    /// The deepest ply reached in the search for this line.
    pub fn seldepth(&self) -> u32 {
        self.seldepth
    }

    #[deprecated(note = "renamed to `seldepth`")]
    pub fn selective_depth(&self) -> u32 {
        self.seldepth()
    }

    /// Legal moves from the root on. There are none only if the game is over.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }
}

/// The lines found at one depth, best first. There is always at least one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Iteration {
    pub depth: u32,
    pub lines: Vec<Line>,
}

impl Iteration {
    pub fn best(&self) -> &Line {
        &self.lines[0]
    }
}
