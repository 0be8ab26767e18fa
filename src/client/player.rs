//! An engine that is started when it is needed, and again after it has failed.

use std::fmt::Display;
use std::time::Duration;

use super::{Engine, EngineConfig, EngineError, RefereedGame, Reply, StopFlag};

pub struct Player {
    config: EngineConfig,
    stop: StopFlag,
    engine: Option<Engine>,
}

impl Player {
    pub fn new(config: EngineConfig, stop: &StopFlag) -> Self {
        Self { config, stop: stop.clone(), engine: None }
    }

    /// Sets an option now, and after every restart.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), EngineError> {
        self.config.set_option(name, value);
        self.with_engine(|engine| engine.set_option(name, value))
    }

    /// See [`Engine::new_game`].
    pub fn new_game(&mut self, game: &RefereedGame) -> Result<(), EngineError> {
        self.with_engine(|engine| engine.new_game(game))
    }

    /// See [`Engine::timed_search`].
    pub fn search(
        &mut self,
        game: &RefereedGame,
        limits: impl Display,
        timeout: Duration,
    ) -> Result<Reply, EngineError> {
        self.with_engine(|engine| Ok(engine.timed_search(game, limits, timeout)?))
    }

    /// Keeps the engine only if `action` succeeds.
    fn with_engine<T>(
        &mut self,
        action: impl FnOnce(&mut Engine) -> Result<T, EngineError>,
    ) -> Result<T, EngineError> {
        let mut engine = self.engine.take().map_or_else(|| Engine::start(&self.config, &self.stop), Ok)?;
        let answer = action(&mut engine)?;
        self.engine = Some(engine);
        Ok(answer)
    }
}
