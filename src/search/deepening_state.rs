//! What a thread carries from one iteration to the next.

use super::root_move::RootMove;
use super::searcher::Searcher;
use super::{Iteration, Line};
use crate::chess::Move;

pub struct Deepening<'a, C> {
    pub searcher: Searcher<'a, C>,
    pub moves: Vec<RootMove>,
    /// The number of lines to find.
    pub width: usize,
    /// What to answer if the search ends now.
    pub result: Iteration,
    pub report: &'a mut dyn FnMut(&Iteration),
    pub solver_nodes: u64,
    /// A running mean of the best line's values, on which its aspiration window is centred.
    pub mean_value: i32,
    /// The depth and the best move of the last finished iteration.
    pub completed: Option<(u32, Move)>,
    /// The upper bound, while the first line has failed low and has no new value yet.
    pub fail_low: Option<i32>,
    /// The result's lines with the bounds of the windows that have failed since.
    pub bounded: Option<Vec<Line>>,
    /// Whether this thread has voted that the search has taken enough time.
    pub has_voted_to_stop: bool,
}
