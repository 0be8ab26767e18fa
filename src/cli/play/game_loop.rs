//! The game loop: whose turn it is, what is shown, and what the player's commands do.

use std::io::Write;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use shakmaty::{Chess, Color, Move, Position};

use super::keyboard::{Input, Keyboard};
use super::{board, move_input};
use crate::cli::terminal;
use crate::client::scoresheet::{Scoresheet, Termination};
use crate::engine::{Engine, Report, Statistics};
use crate::notation::san::{self, move_number};
use crate::notation::to_shakmaty_move;
use crate::notation::words::is_same_name;
use crate::search::Limits;

const HELP: &str = "\
Type a move as Nf3, exd5, O-O, e8=Q or g1f3, or one of these:
  hint    suggest a move          undo    take back your last move
  moves   list the legal moves    board   show the board again
  draw    offer a draw            resign  give up
  quit    leave the game unfinished";
const HINT_NODES: u64 = 200_000;

pub struct GameLoop {
    pub sheet: Scoresheet,
    pub engine: Engine,
    human: Option<Color>,
    move_time: Duration,
    keyboard: Keyboard,
    /// The depth and statistics of each of the engine's moves.
    searches: Vec<(u32, Statistics)>,
}

fn say(text: impl std::fmt::Display) -> Result<()> {
    Ok(writeln!(anstream::stdout(), "{text}")?)
}

impl GameLoop {
    pub fn new(
        sheet: Scoresheet,
        engine: Engine,
        human: Option<Color>,
        move_time: Duration,
        keyboard: Keyboard,
    ) -> Self {
        Self { sheet, engine, human, move_time, keyboard, searches: Vec::new() }
    }

    pub fn play(&mut self) -> Result<()> {
        say(format_args!("{} - {}", self.sheet.names.white, self.sheet.names.black))?;
        self.human.map(|_| say(HELP)).transpose()?;
        self.sheet.finish = loop {
            let game = self.sheet.game();
            let finish = match game.ending() {
                Some(ending) => {
                    self.show_board()?;
                    (!self.takes_back_mate(game.position())?).then_some(Termination::Rules(ending))
                }
                None if self.human == Some(game.position().turn()) => self.ask_player(game.position())?,
                None => self.ask_engine(game.position())?,
            };
            if let Some(finish) = finish {
                break finish;
            }
        };
        say(format_args!("{}.", self.sheet.finish))?;
        if self.human.is_none() && !self.searches.is_empty() { say(self.summary()) } else { Ok(()) }
    }

    fn show_board(&self) -> Result<()> {
        say(board::draw(
            self.sheet.game().position(),
            self.sheet.last_move(),
            self.human.unwrap_or(Color::White),
        ))
    }

    /// Returns when the position has changed or the game is over.
    fn ask_player(&mut self, position: &Chess) -> Result<Option<Termination>> {
        self.show_board()?;
        let (side, started) = (position.turn(), Instant::now());
        loop {
            let time_left =
                self.sheet.clock(side).map(|clock| clock.remaining.saturating_sub(started.elapsed()));
            self.prompt(position, time_left)?;
            let line = match self.keyboard.wait(time_left) {
                Input::Line(line) => line,
                Input::TimeIsUp => return say("").map(|()| Some(self.sheet.flag(side))),
                Input::Gone => return say("").map(|()| Some(Termination::Abandoned)),
            };
            if !self.keyboard.echoes {
                say(&line)?;
            }
            match line.to_lowercase().as_str() {
                "" => {}
                "help" | "?" => say(HELP)?,
                "board" => self.show_board()?,
                "moves" => say(move_input::names(position, &position.legal_moves(), " "))?,
                "hint" => say(format_args!("Try {}.", self.hint(position)?))?,
                _ if is_undo(&line) && self.undo(side) => return Ok(None),
                _ if is_undo(&line) => say("There is no move of yours to take back.")?,
                "draw" if self.sheet.engine_takes_draw() => return Ok(Some(Termination::Agreement)),
                "draw" => say(format_args!("{} plays on.", self.sheet.names[!side]))?,
                "resign" => return Ok(Some(Termination::Resignation { loser: side })),
                "quit" | "exit" => return Ok(Some(Termination::Abandoned)),
                _ => match move_input::read(position, &line) {
                    Ok(chess_move) => return Ok(self.sheet.add(chess_move, started.elapsed(), None).err()),
                    Err(reply) => say(reply)?,
                },
            }
        }
    }

    fn undo(&mut self, side: Color) -> bool {
        self.sheet.undo(side) && self.searches.pop().is_some()
    }

    /// A person at a terminal may try another move after a mate. A script must not be kept waiting.
    fn takes_back_mate(&mut self, position: &Chess) -> Result<bool> {
        let is_mated = position.is_checkmate() && self.human == Some(position.turn());
        if !is_mated || !self.keyboard.echoes || self.searches.is_empty() {
            return Ok(false);
        }
        loop {
            say("Checkmate. Type undo to try another move, or press Enter to finish.")?;
            match self.keyboard.wait(None) {
                Input::Line(line) if is_undo(&line) => return Ok(self.undo(position.turn())),
                Input::Line(line) if !line.is_empty() => {}
                _ => return Ok(false),
            }
        }
    }

    fn prompt(&self, position: &Chess, time_left: Option<Duration>) -> Result<()> {
        let minutes = |time: Duration| format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60);
        let clocks = time_left.zip(self.sheet.clock(!position.turn()));
        let clocks = clocks
            .map(|(own, other)| format!("[you {}, Rookery {}] ", minutes(own), minutes(other.remaining)));
        let mut screen = anstream::stdout();
        write!(screen, "{}{} ", clocks.unwrap_or_default(), move_number(position))?;
        Ok(screen.flush()?)
    }

    /// Searches with a separate engine, so that the hint is at full strength whatever the opponent's level.
    fn hint(&self, position: &Chess) -> Result<String> {
        let report = Engine::new()?.search(
            &self.sheet.engine_game()?,
            &Limits::nodes(HINT_NODES),
            &self.keyboard.control,
            drop,
        );
        Ok(san::format(position, chosen_move(position, &report)?))
    }

    fn ask_engine(&mut self, position: &Chess) -> Result<Option<Termination>> {
        if self.human.is_none() {
            self.show_board()?;
        }
        let limits =
            self.sheet.clock(position.turn()).map_or(Limits::move_time(self.move_time), Limits::clock);
        let started = Instant::now();
        let report = self.engine.search(
            &self.sheet.engine_game()?,
            &limits,
            &self.keyboard.control,
            terminal::show_warning,
        );
        if self.keyboard.control.is_stopped() {
            return Ok(Some(Termination::Abandoned));
        }
        let score = report.lines[0].score();
        let chess_move = chosen_move(position, &report)?;
        if let Err(finish) = self.sheet.add(chess_move, started.elapsed(), Some((score, report.depth))) {
            return Ok(Some(finish));
        }
        self.searches.push((report.depth, report.statistics));
        let played = format!("{} {}", move_number(position), san::format(position, chess_move));
        match self.human {
            Some(_) => say(played)?,
            None => say(format_args!(
                "{played}  score {score}, depth {}, {}",
                report.depth,
                effort(report.statistics)
            ))?,
        }
        Ok(None)
    }

    fn summary(&self) -> String {
        let (mut depths, mut total) = (0, Statistics::default());
        for (depth, statistics) in &self.searches {
            (depths, total.nodes, total.time) =
                (depths + depth, total.nodes + statistics.nodes, total.time + statistics.time);
        }
        let searches = self.searches.len();
        format!(
            "{searches} searches, mean depth {:.1}, {}",
            f64::from(depths) / searches as f64,
            effort(total)
        )
    }
}

fn is_undo(line: &str) -> bool {
    ["undo", "takeback"].iter().any(|word| is_same_name(word, line))
}

fn chosen_move(position: &Chess, report: &Report) -> Result<Move> {
    report.best_move().and_then(|mv| to_shakmaty_move(position, mv)).context("the boards disagree")
}

fn effort(statistics: Statistics) -> String {
    format!(
        "{} nodes in {:.2} s, {} nps",
        statistics.nodes,
        statistics.time.as_secs_f64(),
        statistics.nodes_per_second()
    )
}
