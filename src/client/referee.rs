//! Referees one game between two engines: keeps the clocks, and checks every move and PV.

use std::time::Duration;

use shakmaty::{ByColor, Chess, Color, Move, Position};

use super::clock::Clock;
use super::{
    Adjudicator, EngineError, Fault, Incident, Player, ProcessError, RefereedGame, SearchLimit, Termination,
    check_reply,
};
use crate::eval::score::Score;

#[derive(Clone, Copy, Debug)]
pub struct Referee {
    pub search_limits: ByColor<SearchLimit>,
    pub adjudicator: Adjudicator,
    /// How long to wait after an engine's time is up. A move within that is a time loss, and none is a hang.
    pub patience: Duration,
}

#[derive(Clone, Copy, Debug)]
pub struct PlayedMove {
    pub chess_move: Move,
    pub score: Option<Score>,
    pub depth: Option<u32>,
    pub elapsed: Duration,
}

#[derive(Clone, Debug)]
pub struct GameRecord {
    pub start: Chess,
    pub moves: Vec<PlayedMove>,
    pub termination: Termination,
    pub incidents: Vec<Incident>,
}

impl Referee {
    /// Plays a game from `start`. There is no record if the players' stop flag cut it short.
    pub fn play(&self, start: &Chess, players: ByColor<&mut Player>) -> Option<GameRecord> {
        let clocks = self.search_limits.map(|search_limit| match search_limit {
            SearchLimit::Clock(control) => Some(Clock::new(control)),
            SearchLimit::Fixed(_) => None,
        });
        let game = RefereedGame::new(start.clone());
        let mut state = GameInProgress {
            referee: *self,
            players,
            clocks,
            game,
            moves: Vec::new(),
            incidents: Vec::new(),
        };
        let Err(halt) = state.play_game();
        let Halt::GameOver(termination) = halt else { return None };
        Some(GameRecord { start: start.clone(), moves: state.moves, termination, incidents: state.incidents })
    }
}

/// Why no further move is played.
enum Halt {
    GameOver(Termination),
    Interrupted,
}

/// A game in progress.
struct GameInProgress<'a> {
    referee: Referee,
    players: ByColor<&'a mut Player>,
    clocks: ByColor<Option<Clock>>,
    game: RefereedGame,
    moves: Vec<PlayedMove>,
    incidents: Vec<Incident>,
}

impl GameInProgress<'_> {
    fn play_game(&mut self) -> Result<std::convert::Infallible, Halt> {
        for side in Color::ALL {
            self.players[side].new_game(&self.game).map_err(|error| self.engine_failed(side, &error))?;
        }
        let mut adjudication = None;
        loop {
            if let Some(termination) = self.game.ending().map(Termination::Rules).or(adjudication) {
                return Err(Halt::GameOver(termination));
            }
            let played = self.ask_for_move(self.game.position().turn())?;
            let outcome = self.referee.adjudicator.observe(self.game.position(), played.score);
            adjudication = outcome.map(Termination::Adjudication);
            self.game.play(played.chess_move);
            self.moves.push(played);
        }
    }

    fn ask_for_move(&mut self, side: Color) -> Result<PlayedMove, Halt> {
        let (limits, timeout) = self.limits(side);
        let reply = self.players[side].search(&self.game, &limits, timeout);
        let reply = reply.map_err(|error| self.engine_failed(side, &error))?;
        if let Some(Err(overrun)) = self.clocks[side].as_mut().map(|clock| clock.spend(reply.elapsed)) {
            return Err(self.forfeit(side, Fault::TimeLoss, format!("{overrun:.1?} late on `go {limits}`")));
        }
        let Some(chess_move) = self.game.legal_move(&reply.best_move) else {
            return Err(self.forfeit(side, Fault::IllegalMove, format!("bestmove `{}`", reply.best_move)));
        };
        if let Err((fault, info)) = check_reply(&self.game, &reply) {
            self.record_incident(side, Fault::BadPv, format!("{fault}: {}", info.text));
        }
        Ok(PlayedMove { chess_move, score: reply.score(), depth: reply.depth(), elapsed: reply.elapsed })
    }

    /// The words that follow `go`, and how long to wait for the answer.
    fn limits(&self, side: Color) -> (String, Duration) {
        if let SearchLimit::Fixed(limit) = self.referee.search_limits[side] {
            return (limit.to_string(), limit.timeout(self.referee.patience));
        }
        let words =
            Color::ALL.into_iter().filter_map(|owner| Some(self.clocks[owner]?.go_arguments(owner, side)));
        let remaining = self.clocks[side].map(|clock| clock.remaining()).unwrap_or_default();
        (words.collect::<Vec<_>>().join(" "), remaining + self.referee.patience)
    }

    fn engine_failed(&mut self, side: Color, error: &EngineError) -> Halt {
        let fault = match error {
            EngineError::Process(ProcessError::Interrupted) => return Halt::Interrupted,
            EngineError::Process(ProcessError::Hung) => Fault::Hang,
            _ => Fault::Crash,
        };
        self.forfeit(side, fault, format!("the engine {error}"))
    }

    fn forfeit(&mut self, loser: Color, fault: Fault, detail: String) -> Halt {
        self.record_incident(loser, fault, detail);
        Halt::GameOver(
            if fault == Fault::TimeLoss && self.game.position().has_insufficient_material(!loser) {
                Termination::TimeoutAgainstInsufficientMaterial
            } else {
                Termination::Forfeit { loser, fault }
            },
        )
    }

    fn record_incident(&mut self, side: Color, fault: Fault, detail: String) {
        let position_command = self.game.position_command().to_owned();
        self.incidents.push(Incident { side, fault, detail, position_command });
    }
}
