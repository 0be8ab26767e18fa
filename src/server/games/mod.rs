//! The games on the server, and the place in them that the board shows.

mod game;
mod pasted_position;
mod pgn;

pub use self::game::{LiveGame, Loaded, Place, Review};
pub use self::pgn::load;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::searcher::is_same_game;
use crate::chess::{Game, Move, Position};

/// Beyond this many the oldest games are dropped, and first of all those that their user has elsewhere.
const MAX_GAMES: usize = 2000;

pub struct Games {
    /// Oldest first, and never empty.
    games: Vec<LiveGame>,
    /// The index of the game on the board.
    current: usize,
    /// The ids start at the clock, so that none from an earlier run is taken for one of this run's.
    next_id: u64,
}

impl Games {
    pub fn new(first_id: u64) -> Self {
        let first = LiveGame::new(Position::default()).with_id(first_id);
        Self { games: vec![first], current: 0, next_id: first_id + 1 }
    }

    pub fn current(&self) -> &LiveGame {
        &self.games[self.current]
    }

    pub fn current_mut(&mut self) -> &mut LiveGame {
        &mut self.games[self.current]
    }

    pub fn get_mut(&mut self, id: u64) -> Option<&mut LiveGame> {
        self.games.iter_mut().find(|game| game.id == id)
    }

    /// Puts a game on the board, at the node where it was left.
    pub fn open(&mut self, id: u64) -> Result<&mut LiveGame> {
        self.current = self.games.iter().position(|game| game.id == id).context("that game is gone")?;
        Ok(self.current_mut())
    }

    /// Puts the first of the new games on the board. Their ids are consecutive, and a blank game makes way for them.
    pub fn add(&mut self, games: Vec<LiveGame>) {
        self.games.retain(|game| !game.is_blank());
        while !self.games.is_empty() && self.games.len() + games.len() > MAX_GAMES {
            self.games.remove(self.games.iter().position(|game| !game.is_edited).unwrap_or(0));
        }
        self.current = self.games.len();
        for game in games {
            self.games.push(game.with_id(self.next_id));
            self.next_id += 1;
        }
    }

    /// Shows the position after a line: in a game that has the line, or else in one that `may_extend` with it, or else in
    /// `fresh`. The game on the board comes first, and then the latest.
    pub fn go_to(
        &mut self,
        mut fresh: LiveGame,
        line: &[Option<Move>],
        may_extend: impl Fn(&LiveGame) -> bool,
    ) -> Result<()> {
        let indices = [self.current].into_iter().chain((0..self.games.len()).rev());
        let mut alike = indices.filter(|&index| self.games[index].start() == fresh.start());
        let with_line = alike.clone().find(|&index| self.games[index].find(line).is_some());
        let has_room = |game: &LiveGame| may_extend(game) && game.has_room_for(line.len());
        match with_line.or_else(|| alike.find(|&index| has_room(&self.games[index]))) {
            Some(index) => {
                self.games[index].play(0, line)?;
                self.current = index;
            }
            None => {
                fresh.play(0, line)?;
                self.add(vec![fresh]);
            }
        }
        Ok(())
    }

    /// Shows the position of an engine's game. Its moves go into a game of their own, whose `Event` is `event`, and
    /// which replaces an earlier one that the user has left alone.
    pub fn follow(&mut self, game: &Game, event: &str) -> Result<()> {
        if is_same_game(&self.current().game(), game) {
            return Ok(());
        }
        let mut fresh = LiveGame::checked(game.start().clone())?;
        ensure!(fresh.has_room_for(game.moves().len()), "the game is too long for the board");
        fresh.set_tags(vec![("Event".into(), event.into())]);
        let line: Vec<_> = game.moves().iter().copied().map(Some).collect();
        let is_own = |game: &LiveGame| game.tag("Event") == Some(event);
        self.go_to(fresh, &line, is_own)?;
        let current = self.current().id;
        self.games.retain(|game| game.id == current || game.is_edited || !is_own(game));
        self.open(current).map(drop)
    }

    /// The games that are kept over a restart: the one on the board, and those that their user has nowhere else.
    pub fn worth_keeping(&self) -> impl Iterator<Item = &LiveGame> {
        self.games.iter().filter(|game| game.is_edited || game.id == self.current().id)
    }

    pub fn data(&self) -> Value {
        self.games
            .iter()
            .map(|game| json!({ "id": game.id, "title": game.title(), "detail": game.detail() }))
            .collect()
    }
}
