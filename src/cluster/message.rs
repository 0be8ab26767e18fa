//! The messages between ranks. A packet is a list of them, encoded with postcard.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::chess::{Game, Move, Position, Variant};
use crate::search::{
    Bound, Clock, EvaluationId, Iteration, Limits, Line, Parameters, Request, SharedEntry, ThreadResult,
};

/// Raise it with any change to the messages. Ranks that differ in it are refused.
pub const PROTOCOL_VERSION: u32 = 5;

/// Identifies an engine of the leader, and its followers.
pub type SessionId = u32;
/// Counts a session's searches, so that messages about an earlier one can be dropped.
pub type SearchId = u64;

#[derive(Clone, Serialize, Deserialize)]
pub enum Message {
    Session(SessionId, SessionMessage),
    /// The sender's last message.
    Shutdown,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum SessionMessage {
    // The leader opens a session.
    Open,
    SetOption(OptionChange),
    Start(SearchId, SearchStart),
    Stop(SearchId),
    Close,

    // To the leader.
    OptionReply(OptionReply),
    Status(SearchId, Status),

    // Any rank sends entries to any other.
    Entries(SearchId, Vec<SharedEntry>),
}

/// An option with its parsed value.
#[derive(Clone, Serialize, Deserialize)]
pub struct OptionChange {
    pub name: String,
    pub number: i64,
    pub text: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct OptionReply {
    /// Errors too, since the leader has set the option already.
    pub warnings: Vec<String>,
    /// The checksum of the options that the follower's scores now depend on. `None` if its engine did not start.
    pub evaluation: Option<EvaluationId>,
}

/// Decides the evaluation: the analysis tree's searches ignore the style.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Purpose {
    Search,
    Tree,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct SearchStart {
    pub purpose: Purpose,
    /// Where the game began.
    fen: String,
    moves: Vec<u16>,
    search_moves: Vec<u16>,
    multi_pv: usize,
    clock: Option<Clock>,
    move_overhead: Duration,
    may_ponder: bool,
    /// The leader's.
    pub evaluation: EvaluationId,
}

impl SearchStart {
    pub fn new(request: &Request, purpose: Purpose, evaluation: EvaluationId) -> Self {
        let Parameters { ref game, ref limits, multi_pv, move_overhead, may_ponder, .. } = request.parameters;
        Self {
            purpose,
            fen: game.start().to_string(),
            moves: encode(game.moves()),
            search_moves: encode(&limits.search_moves),
            multi_pv,
            clock: limits.clock,
            move_overhead,
            may_ponder,
            evaluation,
        }
    }

    /// The leader's search, but without an end. On a clock it ponders, so that its threads vote to stop but go on.
    pub fn parameters(&self) -> Parameters {
        let limits = Limits {
            search_moves: decode(&self.search_moves),
            clock: self.clock,
            ponder: self.clock.is_some(),
            ..Limits::default()
        };
        Parameters {
            multi_pv: self.multi_pv,
            move_overhead: self.move_overhead,
            may_ponder: self.may_ponder,
            ..Parameters::new(self.game(), limits)
        }
    }

    fn game(&self) -> Game {
        let (position, _) =
            Position::from_fen(&self.fen, Variant::Chess960).expect("a position's own FEN is valid");
        let mut game = Game::new(position);
        decode(&self.moves).into_iter().for_each(|mv| game.play(mv).expect("the leader has played it"));
        game
    }
}

/// A follower's progress since its last such message. The vote to stop travels with the result that it rests on.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Status {
    pub nodes: u64,
    pub tablebase_hits: u64,
    /// Whether most of its threads find that the move has had enough time.
    pub votes_to_stop: bool,
    pub result: Option<RankResult>,
}

/// The [`ThreadResult`] of a follower's main thread, with its best line alone, for the vote on the move.
#[derive(Clone, Serialize, Deserialize)]
pub struct RankResult {
    depth: u32,
    line: RankLine,
    completed: Option<(u32, u16)>,
    value: i32,
    bounded: Option<RankLine>,
}

#[derive(Clone, Serialize, Deserialize)]
struct RankLine {
    value: i32,
    bound: Bound,
    depth: u32,
    seldepth: u32,
    moves: Vec<u16>,
}

impl From<&Line> for RankLine {
    fn from(&Line { value, bound, depth, seldepth, ref moves }: &Line) -> Self {
        Self { value, bound, depth, seldepth, moves: encode(moves) }
    }
}

impl From<RankLine> for Line {
    fn from(RankLine { value, bound, depth, seldepth, moves }: RankLine) -> Self {
        Self { value, bound, depth, seldepth, moves: decode(&moves) }
    }
}

impl From<ThreadResult> for RankResult {
    fn from(ThreadResult { iteration, completed, value, bounded }: ThreadResult) -> Self {
        Self {
            depth: iteration.depth,
            line: iteration.best().into(),
            completed: completed.map(|(depth, mv)| (depth, mv.bits())),
            value,
            bounded: bounded.map(|lines| (&lines[0]).into()),
        }
    }
}

impl From<RankResult> for ThreadResult {
    fn from(RankResult { depth, line, completed, value, bounded }: RankResult) -> Self {
        Self {
            iteration: Iteration { depth, lines: vec![line.into()] },
            completed: completed.and_then(|(depth, mv)| Some((depth, Move::from_bits(mv)?))),
            value,
            bounded: bounded.map(|line| vec![line.into()]),
        }
    }
}

fn encode(moves: &[Move]) -> Vec<u16> {
    moves.iter().map(|mv| mv.bits()).collect()
}

fn decode(moves: &[u16]) -> Vec<Move> {
    moves.iter().copied().filter_map(Move::from_bits).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_iteration_reaches_the_leader_as_a_thread_would_return_it() {
        let moves = Position::default().legal_moves();
        let line = Line { value: 30, bound: Bound::Lower, depth: 10, seldepth: 14, moves: vec![moves[1]] };
        let bounded = Some(vec![Line { value: 12, bound: Bound::Upper, ..line.clone() }]);
        let iteration = Iteration { depth: 10, lines: vec![line] };
        let sent = ThreadResult { iteration, completed: Some((9, moves[0])), value: 12, bounded };
        let bytes = postcard::to_stdvec(&RankResult::from(sent.clone())).unwrap();
        assert_eq!(ThreadResult::from(postcard::from_bytes::<RankResult>(&bytes).unwrap()), sent);
    }
}
