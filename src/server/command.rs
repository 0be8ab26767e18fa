//! What a page can ask for. `page/protocol.js` has the same from its side.

use serde::Deserialize;

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Command {
    Move { game: u64, node: usize, moves: Vec<String> },
    Visit { game: u64, node: usize },
    Promote { game: u64, node: usize },
    Delete { game: u64, node: usize },
    Undo { game: u64 },
    Goto { fen: String, moves: Vec<String> },
    Open { game: u64 },
    Load { text: String },
    Pgn,
    Analyse,
    Pause,
    Lines { count: usize },
    Only { moves: Vec<String> },
    Threat { on: bool },
    Grow,
    Steer { order: SteeringKind, fen: String, path: Vec<String>, moves: Vec<String> },
    Changes { since: f64, fen: String, moves: Vec<String> },
    Review,
    CancelReview,
    Play(Challenge),
    TakeBack,
    OfferDraw,
    Resign,
    Abandon,
}

#[derive(Clone, Copy, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "camelCase")]
pub enum SteeringKind {
    Try,
    Exclude,
    Release,
    Threat,
    ReleaseThreat,
    ReleaseAll,
    Root,
}

/// The terms of a game against the engine.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Challenge {
    pub human: String,
    pub personality: Option<String>,
    pub elo: Option<u32>,
    pub clock: Option<String>,
    pub from_here: bool,
}
