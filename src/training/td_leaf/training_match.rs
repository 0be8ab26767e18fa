//! The learner's games against another engine.

use std::sync::Arc;
use std::time::Duration;

use rand::Rng;
use shakmaty::Chess;
use thiserror::Error;

use super::TrainingGame;
use super::gradient::Leaf;
use crate::book::{self, Book};
use crate::chess::{Color, Game, Move, Variant};
use crate::client::{self, EngineError, Limit};
use crate::engine::Engine;
use crate::eval::classical::Weights;
use crate::eval::score;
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

/// One game on our board and on the referee's.
struct Boards {
    own: Game,
    referees: client::Game,
}

impl Boards {
    fn play(&mut self, text: &str) -> Option<Move> {
        let (theirs, mv) = (self.referees.legal_move(text)?, self.own.position().parse_move(text).ok()?);
        self.referees.play(theirs);
        self.own.play(mv).ok().map(|()| mv)
    }
}

impl TrainingMatch {
    /// `None` if the control has stopped the game.
    pub fn play(
        &mut self,
        weights: Weights,
        learner: Color,
        random: &mut impl Rng,
    ) -> Result<Option<TrainingGame>, OpponentError> {
        let mut boards = Boards { own: Game::default(), referees: client::Game::new(Chess::default()) };
        for _ in 0..OPENING_PLIES {
            book::choose_by_weight(&self.book.moves(boards.own.position()), random)
                .and_then(|mv| boards.play(&mv.to_uci(Variant::Standard)));
        }
        let weights = Arc::new(weights);
        self.engine.set_weights(weights.clone());
        self.engine.new_game_without_autosave();
        self.opponent.new_game(&boards.referees)?;

        let (mut leaves, mut expected) = (Vec::<Leaf>::new(), None);
        for _ in 0..MAX_PLIES {
            if self.control.is_stopped() {
                return Ok(None);
            } else if boards.referees.ending().is_some() {
                break;
            } else if boards.own.position().turn() == learner {
                let line = self.think(&boards.own);
                leaves.extend(leaf_of(&boards.own, &line, &weights));
                expected = line.moves.get(1).copied();
                boards.play(&line.moves[0].to_uci(Variant::Standard));
            } else {
                let limit = self.opponent_limit;
                let reply = self
                    .opponent
                    .search(&boards.referees, limit, limit.timeout(PATIENCE))
                    .map_err(EngineError::from)?;
                let played =
                    boards.play(&reply.best_move).ok_or(OpponentError::IllegalMove(reply.best_move))?;
                leaves.last_mut().into_iter().for_each(|leaf| leaf.was_predicted &= expected == Some(played));
            }
        }
        let end = boards.own.position();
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
