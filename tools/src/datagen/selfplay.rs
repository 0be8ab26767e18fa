//! One game of an engine against itself, and which of its positions are worth keeping.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use rand::prelude::*;
use rookery::Score;
use rookery::internal::client::{Adjudicator, DrawRule, Engine, Limit, RefereedGame, ResignRule, StopFlag};
use shakmaty::{Chess, Move, Position};

use crate::data::Record;
use crate::engines::Entrant;
use crate::openings::Openings;

const RESIGN: ResignRule = ResignRule { centipawns: 800, moves: 3 };
const DRAW: DrawRule = DrawRule { centipawns: 5, moves: 6, from_move: 40 };
const TIMEOUT: Duration = Duration::from_secs(120);
/// An occasional failure should not end a run of days, but an engine that cannot finish a game should.
const MAX_FAILURES_IN_A_ROW: u32 = 3;
const MAX_ATTEMPTS_AT_A_GAME: u32 = 1000;

pub struct Recipe {
    pub entrant: Entrant,
    pub limit: Limit,
    pub openings: Openings,
    pub play_out_share: f64,
}

pub struct SelfPlay<'a> {
    recipe: &'a Recipe,
    stop: &'a StopFlag,
    engine: Engine,
}

impl<'a> SelfPlay<'a> {
    pub fn new(recipe: &'a Recipe, stop: &'a StopFlag) -> Result<Self> {
        Ok(Self { recipe, stop, engine: recipe.entrant.start(stop)? })
    }

    /// Plays until a game yields some records, restarting the engine if it fails.
    pub fn next_game(&mut self, rng: &mut impl Rng, warn: impl Fn(String)) -> Result<Vec<Record>> {
        let mut failures = 0;
        for _ in 0..MAX_ATTEMPTS_AT_A_GAME {
            match self.play(rng).with_context(|| self.recipe.entrant.name.clone()) {
                Ok(records) if records.is_empty() => {}
                Err(error) if !self.stop.is_raised() && failures < MAX_FAILURES_IN_A_ROW => {
                    warn(format!("warning: {error:#}; dropping the game and restarting the engine"));
                    failures += 1;
                    self.engine = self.recipe.entrant.start(self.stop)?;
                }
                result => return result,
            }
        }
        bail!(
            "{MAX_ATTEMPTS_AT_A_GAME} games in a row gave no positions: check the openings and --max-opening-score"
        )
    }

    /// There are no records if the opening proves lopsided.
    fn play(&mut self, rng: &mut impl Rng) -> Result<Vec<Record>> {
        let Recipe { limit, openings, play_out_share, .. } = self.recipe;
        let mut game = RefereedGame::new(openings.pick(rng));
        let plays_out = rng.random_bool(*play_out_share);
        let mut adjudicator =
            if plays_out { Adjudicator::default() } else { Adjudicator::new(Some(RESIGN), Some(DRAW)) };
        self.engine.new_game(&game)?;

        let mut records = Vec::new();
        let mut is_opening = true;
        let outcome = loop {
            if let Some(ending) = game.ending() {
                break ending.outcome();
            }
            let reply = self.engine.search(&game, limit, limit.timeout(TIMEOUT))?;
            let score = reply.score().context("moved without giving a score")?;
            let best_move = game.legal_move(&reply.best_move).with_context(|| {
                format!("played the illegal move `{}` after `{}`", reply.best_move, game.position_command())
            })?;
            if std::mem::take(&mut is_opening) && score.centipawns().abs() > openings.settings.max_score {
                return Ok(records);
            }
            records.extend(label(game.position(), best_move, score));
            if let Some(outcome) = adjudicator.observe(game.position(), Some(score)) {
                break outcome;
            }
            game.play(best_move);
            if best_move.is_zeroing() {
                // No earlier position can recur, and replaying a long game costs as much as a shallow search.
                game = RefereedGame::new(game.position().clone());
            }
        };
        records.iter_mut().for_each(|record| record.set_outcome(outcome));
        Ok(records)
    }
}

/// An evaluation is only ever trusted in quiet positions, so only those should teach it.
fn label(position: &Chess, best_move: Move, score: Score) -> Option<Record> {
    let is_quiet = !position.is_check() && !best_move.is_capture() && !best_move.is_promotion();
    match score {
        Score::Centipawns(score) if is_quiet => Record::new(position, score),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use rookery::internal::notation::epd::Entry;

    use super::*;

    fn is_kept(epd: &str, score: Score) -> bool {
        let entry: Entry = epd.parse().unwrap();
        label(&entry.position, entry.best_moves[0], score).is_some()
    }

    #[test]
    fn only_quiet_positions_without_a_mate_score_are_kept() {
        let (position, level) = ("7k/P7/8/3pP3/8/8/8/K7 w - d6", Score::Centipawns(0));
        assert!(is_kept(&format!("{position} bm e6"), level));
        assert!(!is_kept(&format!("{position} bm e6"), Score::Mate(9)));
        assert!(!is_kept(&format!("{position} bm exd6"), level));
        assert!(!is_kept(&format!("{position} bm a8=Q"), level));
        assert!(!is_kept("r6k/8/8/8/8/8/8/K7 w - - bm Kb1", level));
    }
}
