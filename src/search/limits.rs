//! What a caller can ask of a search.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::chess::Move;

/// The clock of the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clock {
    pub remaining: Duration,
    pub increment: Duration,
    /// The moves until the clock is filled again, if it will be.
    pub moves_to_go: Option<u32>,
}

impl Clock {
    pub fn new(remaining: Duration, increment: Duration) -> Self {
        Self { remaining, increment, moves_to_go: None }
    }
}

/// When a search ends. All the limits that are set apply together; with none it runs until stopped.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
    pub move_time: Option<Duration>,
    pub clock: Option<Clock>,
    /// Ends the search on a mate, for either side, in at most this many moves, or on a proof that there is none.
    pub mate: Option<u32>,
    /// Holds the result back until the search is stopped, even if there is nothing left to search.
    pub infinite: bool,
    /// Like `infinite` until [`Control::ponder_hit`](crate::Control::ponder_hit), and then like a
    /// search that began when this one did.
    pub ponder: bool,
    /// If any of these is legal, only they are searched.
    pub search_moves: Vec<Move>,
}

impl Limits {
    pub fn depth(depth: u32) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    pub fn move_time(time: Duration) -> Self {
        Self { move_time: Some(time), ..Self::default() }
    }

    pub fn clock(clock: Clock) -> Self {
        Self { clock: Some(clock), ..Self::default() }
    }

    /// Whether only a stop ends the search.
    pub(crate) fn is_endless(&self) -> bool {
        let timed = self.move_time.is_some() || self.clock.is_some();
        self.infinite || !(timed || self.depth.is_some() || self.nodes.is_some() || self.mate.is_some())
    }
}
