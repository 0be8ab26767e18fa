//! An engine that answers in the review's terms.

use super::PositionResult;
use crate::chess::{Game, Variant};
use crate::engine::{Engine, Event};
use crate::search::{Control, Limits};

pub struct Searcher<'a> {
    pub engine: &'a mut Engine,
    /// How the results write castling.
    pub variant: Variant,
    pub control: &'a Control,
    pub on_warning: &'a (dyn Fn(String) + Sync),
}

impl Searcher<'_> {
    pub fn search(&mut self, game: &Game, limits: &Limits) -> PositionResult {
        let report = self.engine.search(game, limits, self.control, |event| {
            if let Event::Warning(cause) = event {
                (self.on_warning)(cause);
            }
        });
        PositionResult::new(game.position(), self.variant, &report)
    }
}
