//! A fixed set of searches. On one thread its node count is a signature of the search and the evaluation.

use super::{Engine, Report, Statistics};
use crate::chess::{Game, Position};
use crate::platform::Backend;
use crate::search::{Control, Limits};
use crate::smp::ResourceError;

pub const DEFAULT_DEPTH: u32 = 13;

/// The positions are from games that Rookery played against itself.
pub fn positions() -> impl Iterator<Item = Position> {
    include_str!("bench.fen").lines().map(|fen| fen.parse().expect("the bench positions are valid"))
}

/// An engine of its own, so that neither the user's options nor their transposition table is touched.
pub struct Bench(Engine);

impl Bench {
    pub fn new(backend: Backend) -> Result<Self, ResourceError> {
        Engine::with_backend(backend).map(Self)
    }

    /// The engine, on which options can be set.
    pub fn engine(&mut self) -> &mut Engine {
        &mut self.0
    }

    /// Returns the totals.
    pub fn run(
        &mut self,
        depth: u32,
        control: &Control,
        mut on_result: impl FnMut(&Position, &Report),
    ) -> Statistics {
        let mut total = Statistics::default();
        for position in positions().take_while(|_| !control.is_stopped()) {
            let game = Game::new(position);
            self.0.new_game_without_autosave();
            let report = self.0.search(&game, &Limits::depth(depth), control, drop);
            total.nodes += report.statistics.nodes;
            total.time += report.statistics.time;
            on_result(game.position(), &report);
        }
        total
    }
}
