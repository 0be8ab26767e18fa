//! Plays a schedule's games on several threads.

use std::num::NonZeroUsize;
use std::time::Duration;

use anyhow::Result;
use rookery::internal::client::{Adjudicator, GameRecord, Player, Referee, SearchLimit, StopFlag};
use shakmaty::ByColor;

use super::schedule::{Fixture, Schedule};
use crate::engines::Entrant;
use crate::workers;

pub struct Tournament<'a> {
    pub entrants: &'a [Entrant],
    /// One for each entrant.
    pub search_limits: &'a [SearchLimit],
    pub schedule: &'a Schedule,
    pub adjudicator: Adjudicator,
    pub patience: Duration,
    pub concurrency: NonZeroUsize,
}

impl Tournament<'_> {
    /// Calls `on_game` on this thread for each finished game.
    pub fn play(
        &self,
        stop: &StopFlag,
        mut on_game: impl FnMut(Fixture, GameRecord) -> Result<()>,
    ) -> Result<()> {
        let work = |finished: &dyn Fn(_)| {
            self.run_worker(stop, finished);
            Ok(())
        };
        workers::run(self.concurrency, stop, work, |(fixture, record)| on_game(fixture, record))
    }

    /// One worker's games, on its own set of engines.
    fn run_worker(&self, stop: &StopFlag, finished: &dyn Fn((Fixture, GameRecord))) {
        let mut players: Vec<_> =
            self.entrants.iter().map(|entrant| Player::new(entrant.config.clone(), stop)).collect();
        while let Some(fixture) = self.schedule.take_next() {
            let ByColor { white, black } = fixture.engines;
            let [white, black] = players.get_disjoint_mut([white, black]).expect("no engine plays itself");
            let search_limits = fixture.engines.map(|engine| self.search_limits[engine]);
            let referee = Referee { search_limits, adjudicator: self.adjudicator, patience: self.patience };
            let Some(record) = referee.play(&fixture.opening, ByColor { white, black }) else { return };
            finished((fixture, record));
        }
    }
}
