//! The record of a game against the engine: its moves, its clocks and how it ended.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result};
use shakmaty::{ByColor, Chess, Color, KnownOutcome, Move, Outcome, Position};

use super::{Ending, RefereedGame, parse_seconds};
use crate::chess;
use crate::eval::score::Score;
use crate::notation;
use crate::notation::pgn::{self, GameWriter};
use crate::search::Clock;

/// The engine accepts a draw offer from this move on, if its score is not positive.
const FIRST_MOVE_FOR_DRAW: u32 = 20;

/// A time control as players write it: minutes, and an increment in seconds.
#[derive(Clone, Copy)]
pub struct ClockSetting(Clock);

impl FromStr for ClockSetting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (minutes, seconds) = text.split_once(['+', '|']).unwrap_or((text, "0"));
        match [minutes, seconds].map(|number| parse_seconds(number.trim())) {
            [Ok(minutes), Ok(seconds)] if !minutes.is_zero() => Ok(Self(Clock::new(minutes * 60, seconds))),
            _ => Err("expected minutes and seconds a move, such as 5+3 or 10"),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Termination {
    Rules(Ending),
    Resignation {
        loser: Color,
    },
    Flag {
        loser: Color,
    },
    /// A flag fell, but the other side has nothing to mate with.
    TimeoutAgainstInsufficientMaterial,
    Agreement,
    Abandoned,
}

impl Termination {
    fn outcome(self) -> Outcome {
        match self {
            Self::Rules(ending) => ending.outcome().into(),
            Self::Resignation { loser } | Self::Flag { loser } => {
                KnownOutcome::Decisive { winner: !loser }.into()
            }
            Self::TimeoutAgainstInsufficientMaterial | Self::Agreement => KnownOutcome::Draw.into(),
            Self::Abandoned => Outcome::Unknown,
        }
    }
}

impl fmt::Display for Termination {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let verdict =
            self.outcome().winner().map_or("Draw", |winner| winner.fold_wb("White wins", "Black wins"));
        match self {
            Self::Rules(ending) => write!(out, "{verdict} by {ending}"),
            Self::Resignation { .. } => write!(out, "{verdict} by resignation"),
            Self::Flag { .. } => write!(out, "{verdict} on time"),
            Self::TimeoutAgainstInsufficientMaterial => {
                write!(out, "{verdict}: time is up, but the other side cannot mate")
            }
            Self::Agreement => write!(out, "{verdict} by agreement"),
            Self::Abandoned => out.write_str("The game is unfinished"),
        }
    }
}

struct Turn {
    side: Color,
    chess_move: Move,
    elapsed: Duration,
    /// The engine's score and depth, if the move is its own.
    search: Option<(Score, u32)>,
}

pub struct Scoresheet {
    start: Chess,
    pub names: ByColor<String>,
    clock: Option<ClockSetting>,
    turns: Vec<Turn>,
    pub finish: Termination,
}

impl Scoresheet {
    pub fn new(start: Chess, names: ByColor<String>, clock: Option<ClockSetting>) -> Self {
        Self { start, names, clock, turns: Vec::new(), finish: Termination::Abandoned }
    }

    /// The game as the referee has it.
    pub fn game(&self) -> RefereedGame {
        let mut game = RefereedGame::new(self.start.clone());
        self.turns.iter().for_each(|turn| game.play(turn.chess_move));
        game
    }

    /// The game as the engine needs it.
    pub fn engine_game(&self) -> Result<chess::Game> {
        let mut game = chess::Game::new(notation::from_shakmaty(&self.start)?);
        for turn in &self.turns {
            game.play(
                notation::from_shakmaty_move(game.position(), turn.chess_move)
                    .context("the boards disagree")?,
            )?;
        }
        Ok(game)
    }

    pub fn last_move(&self) -> Option<Move> {
        self.turns.last().map(|turn| turn.chess_move)
    }

    /// The clock of `side` as it stood after that side's last move.
    pub fn clock(&self, side: Color) -> Option<Clock> {
        let ClockSetting(Clock { remaining, increment, .. }) = self.clock?;
        let own = self.turns.iter().filter(|turn| turn.side == side);
        Some(Clock::new(
            own.fold(remaining, |left, turn| left.saturating_sub(turn.elapsed) + increment),
            increment,
        ))
    }

    /// Adds a legal move, unless it has come too late.
    pub fn add(
        &mut self,
        chess_move: Move,
        elapsed: Duration,
        search: Option<(Score, u32)>,
    ) -> Result<(), Termination> {
        let side = self.game().position().turn();
        if self.clock(side).is_some_and(|clock| elapsed > clock.remaining) {
            return Err(self.flag(side));
        }
        self.turns.push(Turn { side, chess_move, elapsed, search });
        Ok(())
    }

    pub fn flag(&self, loser: Color) -> Termination {
        if self.game().position().has_insufficient_material(!loser) {
            Termination::TimeoutAgainstInsufficientMaterial
        } else {
            Termination::Flag { loser }
        }
    }

    pub fn has_move_of(&self, side: Color) -> bool {
        self.turns.iter().any(|turn| turn.side == side)
    }

    /// Takes back `side`'s last move and the reply, with their time. Returns whether there was one.
    pub fn undo(&mut self, side: Color) -> bool {
        let last = self.turns.iter().rposition(|turn| turn.side == side);
        last.map(|last| self.turns.truncate(last)).is_some()
    }

    pub fn engine_takes_draw(&self) -> bool {
        let last_search = self.turns.iter().rev().find_map(|turn| turn.search);
        last_search.is_some_and(|(score, _)| score.centipawns() <= 0)
            && self.game().position().fullmoves().get() >= FIRST_MOVE_FOR_DRAW
    }

    /// The PGN tags, without those of the starting position.
    pub fn tags(&self) -> Vec<(&'static str, String)> {
        let mut tags = vec![
            ("Event", "Casual game".into()),
            ("Date", pgn::today()),
            ("White", self.names.white.clone()),
            ("Black", self.names.black.clone()),
            ("Result", self.finish.outcome().to_string()),
        ];
        tags.extend(self.clock.map(|ClockSetting(clock)| {
            ("TimeControl", format!("{}+{}", clock.remaining.as_secs_f64(), clock.increment.as_secs_f64()))
        }));
        let termination = match self.finish {
            Termination::Flag { .. } | Termination::TimeoutAgainstInsufficientMaterial => "time forfeit",
            Termination::Abandoned => "unterminated",
            _ => "normal",
        };
        tags.push(("Termination", termination.into()));
        tags
    }

    /// `None` if nothing has happened.
    pub fn to_pgn(&self) -> Option<String> {
        if self.turns.is_empty() && self.finish.outcome() == Outcome::Unknown {
            return None;
        }
        let played = self.engine_game().ok()?;
        let mut game = GameWriter::new(played.start(), chess::Variant::Standard, self.finish.outcome());
        self.tags().into_iter().for_each(|(name, value)| game.set_tag(name, value));
        for (turn, &mv) in self.turns.iter().zip(played.moves()) {
            game.play(mv);
            turn.search.iter().for_each(|(score, depth)| game.comment(&format!("{score}/{depth}")));
        }
        game.comment(&self.finish.to_string());
        Some(game.to_string())
    }
}
