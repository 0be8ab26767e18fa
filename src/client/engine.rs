//! The GUI's side of the UCI protocol.

use std::fmt::Display;
use std::io;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use shakmaty::{CastlingMode, Position};
use thiserror::Error;

use super::process::Process;
use super::{Info, ProcessError, RefereedGame, Reply, StopFlag};

/// Long enough to load a network or clear a large hash table on a busy machine.
const TIME_TO_GET_READY: Duration = Duration::from_secs(30);
const CHESS960_OPTION: &str = "UCI_Chess960";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EngineConfig {
    pub program: PathBuf,
    pub arguments: Vec<String>,
    /// Names and values, set in this order.
    pub options: Vec<(String, String)>,
    /// Options that the engine accepts but does not list, such as those that Rookery's `basic.ini` hides.
    pub unlisted_options: Vec<String>,
}

impl EngineConfig {
    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(set, _)| set.eq_ignore_ascii_case(name)).map(|(_, value)| value.as_str())
    }

    pub fn set_option(&mut self, name: &str, value: &str) {
        self.options.retain(|(set, _)| !set.eq_ignore_ascii_case(name));
        self.options.push((name.to_owned(), value.to_owned()));
    }
}

#[derive(Debug, Error)]
pub enum EngineError {
    #[error("cannot be started: {0}")]
    Spawn(io::Error),
    #[error("has no option named `{0}`")]
    UnknownOption(String),
    #[error("does not accept its options: {0}")]
    Complaint(String),
    #[error(transparent)]
    Process(#[from] ProcessError),
}

/// A running engine. After a [`ProcessError`] it is of no more use; dropping it ends its process.
pub struct Engine {
    process: Process,
    name: String,
    option_names: Vec<String>,
    castling_mode: CastlingMode,
}

impl Engine {
    /// Starts the engine, sets its options and waits until it is ready.
    pub fn start(config: &EngineConfig, stop: &StopFlag) -> Result<Self, EngineError> {
        let process = Process::spawn(&config.program, &config.arguments, stop).map_err(EngineError::Spawn)?;
        let name = config.program.display().to_string();
        let mut engine = Self {
            process,
            name,
            option_names: config.unlisted_options.clone(),
            castling_mode: CastlingMode::Standard,
        };
        for line in engine.ask("uci", "uciok")? {
            let line = line.split_whitespace().collect::<Vec<_>>().join(" ");
            if let Some(name) = line.strip_prefix("id name ") {
                engine.name = name.to_owned();
            } else if let Some((name, _)) =
                line.strip_prefix("option name ").and_then(|s| s.split_once(" type "))
            {
                engine.option_names.push(name.to_owned());
            }
        }
        for (name, value) in &config.options {
            engine.set_option(name, value)?;
        }
        // A rejected option is an error: the games would measure another configuration than the one asked
        // for.
        let is_rejection = |line: &String| {
            let line = line.to_ascii_lowercase();
            line.starts_with("info string error") || line.starts_with("info string warning")
        };
        match engine.ask("isready", "readyok")?.into_iter().find(is_rejection) {
            Some(complaint) => Err(EngineError::Complaint(complaint)),
            None => Ok(engine),
        }
    }

    /// The engine's `id name`.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.listed_name(name).is_some()
    }

    /// Sets `UCI_Chess960` as the game needs, and sends `ucinewgame`.
    pub fn new_game(&mut self, game: &RefereedGame) -> Result<(), EngineError> {
        self.set_variant(game.position().castles().mode())?;
        self.process.send("ucinewgame")?;
        Ok(self.wait_until_ready()?)
    }

    pub fn set_variant(&mut self, mode: CastlingMode) -> Result<(), EngineError> {
        if mode != self.castling_mode {
            self.set_option(CHESS960_OPTION, &mode.is_chess960().to_string())?;
            self.castling_mode = mode;
        }
        Ok(())
    }

    /// Searches the game's last position. `limits` are the words that follow `go`.
    pub fn search(
        &mut self,
        game: &RefereedGame,
        limits: impl Display,
        timeout: Duration,
    ) -> Result<Reply, ProcessError> {
        self.go(&format!("{}\ngo {limits}", game.position_command()), timeout)
    }

    /// Like [`Self::search`], but waits for `readyok` after `position`, so that parsing it is not on the
    /// clock.
    pub fn timed_search(
        &mut self,
        game: &RefereedGame,
        limits: impl Display,
        timeout: Duration,
    ) -> Result<Reply, ProcessError> {
        self.process.send(game.position_command())?;
        self.wait_until_ready()?;
        self.go(&format!("go {limits}"), timeout)
    }

    fn go(&mut self, command: &str, timeout: Duration) -> Result<Reply, ProcessError> {
        let start = Instant::now();
        self.process.send(command)?;
        let mut reply = Reply::default();
        loop {
            let batch = self.process.receive(start + timeout)?;
            for line in &batch.lines {
                let mut words = line.split_ascii_whitespace();
                match words.next() {
                    Some("info") => reply.add(Info::parse(line)),
                    Some("bestmove") => {
                        reply.best_move = words.next().unwrap_or_default().to_owned();
                        reply.elapsed = batch.arrival.saturating_duration_since(start);
                        return Ok(reply);
                    }
                    _ => {}
                }
            }
        }
    }

    /// The option's name as the engine spells it. UCI ignores case, but some engines do not.
    fn listed_name(&self, name: &str) -> Option<&String> {
        self.option_names.iter().find(|listed| listed.eq_ignore_ascii_case(name))
    }

    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        let name = self.listed_name(name).ok_or_else(|| EngineError::UnknownOption(name.to_owned()))?;
        Ok(self.process.send(&format!("setoption name {name} value {value}"))?)
    }

    fn wait_until_ready(&mut self) -> Result<(), ProcessError> {
        self.ask("isready", "readyok").map(drop)
    }

    /// Sends a command and returns the lines up to and including its answer.
    fn ask(&mut self, command: &str, answer: &str) -> Result<Vec<String>, ProcessError> {
        self.process.send(command)?;
        let deadline = Instant::now() + TIME_TO_GET_READY;
        let mut lines = Vec::new();
        while lines.last().is_none_or(|line| line != answer) {
            lines.extend(self.process.receive(deadline)?.lines);
        }
        Ok(lines)
    }
}
