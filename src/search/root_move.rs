//! A move of the root, with what the iterations have found for it.

use super::{Bound, Line};
use crate::chess::Move;
use crate::eval::score;
use crate::tablebase::Rank;

#[derive(Clone)]
pub struct RootMove {
    pub mv: Move,
    /// What the tablebases say, if the root is in them.
    pub rank: Option<Rank>,
    /// The line from the last time that the move beat alpha.
    pub line: Line,
    /// Whether it beat alpha in the latest pass over the moves.
    pub beat_alpha: bool,
    /// The shortest mate that the move has been proven to give.
    pub shortest_mate: Option<Line>,
    /// The nodes spent on it in all the searches for the first line.
    pub nodes: u64,
}

impl RootMove {
    /// The order of root moves: a mate first, then as the tablebases say, and only then by value.
    pub fn sort_key(&self) -> impl Ord + use<> {
        (self.shortest_mate.as_ref().map(|mate| mate.value), self.rank, self.line.value)
    }

    pub fn take_line(&mut self, line: Line) {
        let is_shorter = self.shortest_mate.as_ref().is_none_or(|mate| line.value > mate.value);
        if line.bound == Bound::Exact && line.value > 0 && score::is_mate(line.value) && is_shorter {
            self.shortest_mate = Some(line.clone());
        }
        (self.line, self.beat_alpha) = (line, true);
    }
}

pub fn leading_lines(moves: &[RootMove], width: usize) -> Vec<Line> {
    moves[..width].iter().map(|root_move| root_move.line.clone()).collect()
}
