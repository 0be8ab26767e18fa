//! The learner's games against another engine.

use std::sync::Arc;
use std::time::Duration;

use rand::Rng;
use shakmaty::Chess;
use thiserror::Error;

use super::TrainingGame;
use super::gradient::Leaf;
use crate::book::{self, Book};
use crate::chess::{Color, Game, Move};
use crate::client::{self, EngineError, Limit};
use crate::engine::Engine;
use crate::eval::classical::Weights;
use crate::eval::score;
use crate::notation;
use crate::search::{Control, Limits, Line};

/// Random book plies at the start, so that the games differ.
const OPENING_PLIES: usize = 8;
/// A longer game is a draw.
const MAX_PLIES: usize = 400;
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Debug, Error)]
pub enum OpponentError {
    #[error("the opponent {0}")]
    Failed(#[from] EngineError),
    #[error("the opponent played the illegal move {0:?}")]
    IllegalMove(String),
}

pub struct TrainingMatch {
    pub engine: Engine,
    /// The learner's node limit for each move.
    pub nodes: u64,
    pub control: Control,
    pub book: Book,
    pub opponent: client::Engine,
    pub opponent_limit: Limit,
}

/// Plays a legal move in the engine's game, and in the referee's, which the opponent is told.
fn play_in_both(game: &mut Game, refereed: &mut client::RefereedGame, mv: Move) {
    notation::to_shakmaty_move(refereed.position(), mv).into_iter().for_each(|theirs| refereed.play(theirs));
    game.play(mv).expect("the move is legal");
}

impl TrainingMatch {
    /// `None` if the control has stopped the game.
    pub fn play(
        &mut self,
        weights: Weights,
        learner: Color,
        random: &mut impl Rng,
    ) -> Result<Option<TrainingGame>, OpponentError> {
        let (mut game, mut refereed) = (Game::default(), client::RefereedGame::new(Chess::default()));
        for _ in 0..OPENING_PLIES {
            if let Some(mv) = book::choose_by_weight(&self.book.moves(game.position()), random) {
                play_in_both(&mut game, &mut refereed, mv);
            }
        }
        let weights = Arc::new(weights);
        self.engine.set_weights(weights.clone());
        self.engine.new_game_without_autosave();
        self.opponent.new_game(&refereed)?;

        let (mut leaves, mut expected) = (Vec::<Leaf>::new(), None);
        for _ in 0..MAX_PLIES {
            if self.control.is_stopped() {
                return Ok(None);
            } else if refereed.ending().is_some() {
                break;
            } else if game.position().turn() == learner {
                let line = self.think(&game);
                leaves.extend(leaf_of(&game, &line, &weights));
                expected = line.moves.get(1).copied();
                play_in_both(&mut game, &mut refereed, line.moves[0]);
            } else {
                let limit = self.opponent_limit;
                let reply = self
                    .opponent
                    .search(&refereed, limit, limit.timeout(PATIENCE))
                    .map_err(EngineError::from)?;
                let played = game.position().parse_move(&reply.best_move);
                let played = played.map_err(|_| OpponentError::IllegalMove(reply.best_move))?;
                play_in_both(&mut game, &mut refereed, played);
                leaves.last_mut().into_iter().for_each(|leaf| leaf.was_predicted &= expected == Some(played));
            }
        }
        let end = game.position();
        let result = if end.is_checkmate() { -end.turn().sign() * learner.sign() } else { 0 };
        Ok(Some(TrainingGame { leaves, result }))
    }

    fn think(&mut self, game: &Game) -> Line {
        self.engine.search(game, &Limits::nodes(self.nodes), &self.control, drop).iteration.best().clone()
    }
}

/// `None` for a line that ends in a mate or a forced draw.
fn leaf_of(game: &Game, line: &Line, weights: &Weights) -> Option<Leaf> {
    let mut end = game.clone();
    line.moves.iter().try_for_each(|&mv| end.play(mv)).ok()?;
    let position = end.position();
    let is_drawn =
        end.repetitions(position) > 0 || position.is_fifty_move_draw() || position.legal_moves().is_empty();
    Leaf::new(position, game.position().turn(), weights)
        .filter(|_| !is_drawn && !score::is_decisive(line.value))
}
