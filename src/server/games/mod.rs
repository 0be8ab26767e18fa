//! The games on the server, and the place in them that the board shows.

mod game;
mod pgn;

pub use self::game::{LiveGame, Place};
pub use self::pgn::{Loaded, load};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use crate::chess::{Game, Move, Position};

/// Beyond this many the oldest games are dropped, those that were changed on the board last.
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
        let first = LiveGame { id: first_id, ..LiveGame::new(Position::default()) };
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

    /// Puts the first of the new games on the board. A blank game makes way for them.
    pub fn add(&mut self, games: Vec<LiveGame>) {
        self.games.retain(|game| !game.is_blank());
        while self.games.len() + games.len() > MAX_GAMES {
            self.games.remove(self.games.iter().position(|game| !game.is_edited).unwrap_or(0));
        }
        self.current = self.games.len();
        for game in games {
            self.games.push(LiveGame { id: self.next_id, ..game });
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

    /// Shows the position of an engine's game. Its moves go into a game of their own, whose `Event` is `event`.
    pub fn follow(&mut self, game: &Game, event: &str) -> Result<()> {
        let mut fresh = LiveGame::new(game.start().clone());
        ensure!(fresh.has_room_for(game.moves().len()), "the game is too long for the board");
        fresh.tags.push(("Event".into(), event.into()));
        let line: Vec<_> = game.moves().iter().copied().map(Some).collect();
        self.go_to(fresh, &line, |game| game.tag("Event") == Some(event))
    }

    pub fn data(&self) -> Value {
        self.games.iter().map(|game| json!({ "id": game.id, "title": game.title() })).collect()
    }
}
