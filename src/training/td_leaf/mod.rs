//! TD-Leaf(lambda): learns the classical weights from play, by moving the evaluation of each PV leaf towards
//! those of later moves.

mod directions;
mod gradient;
mod training_match;

pub use training_match::TrainingMatch;

use std::io;

use serde::{Deserialize, Serialize};

use self::gradient::Leaf;
use super::checkpoint::{Checkpoint, LastOutputs};
use crate::eval::classical::terms::{self, Group, WEIGHT_COUNT};
use crate::eval::classical::{Weights, weights_file};
use crate::personality::level::{HIGHEST_ELO, LOWEST_ELO};

const VERSION: u64 = 1;
/// The learning rate: the largest step, in centipawns, that one game can cause along one basis vector.
const STEP: f64 = 4.0;
/// AdaGrad's initial accumulator. Keeps a rarely seen term from taking a full step on little evidence.
const INITIAL_SQUARE: f64 = 0.1;
/// How far the opponent's level moves after a win or a loss.
const LEVEL_STEP: i32 = 40;
const FIRST_LEVEL: i32 = 1700;

/// A learner's whole state, so that a run can be resumed.
#[derive(Serialize, Deserialize)]
pub struct Learner {
    rookery_learning: u64,
    /// The checksum of the weights that it began with.
    pub origin: u32,
    /// Losses, draws and wins.
    pub results: [u32; 3],
    /// The `UCI_Elo` of the opponent, which follows the learner's results.
    pub level: i32,
    /// For each weight index, the middlegame and then the endgame weight.
    weights: Vec<f64>,
    /// AdaGrad: the sum of squared gradients for each basis vector, which gives rare terms larger steps.
    squares: Vec<f64>,
    #[serde(default)]
    pub files: LastOutputs,
}

/// The PV leaves and the result of one game.
pub struct TrainingGame {
    leaves: Vec<Leaf>,
    /// The learner's result: 1, 0 or -1.
    result: i32,
}

impl Learner {
    pub fn new(start: &Weights) -> Self {
        Self {
            rookery_learning: VERSION,
            origin: start.checksum(),
            results: [0; 3],
            level: FIRST_LEVEL,
            weights: start.to_floats().into_flattened(),
            squares: vec![0.0; directions::ALL.len()],
            files: LastOutputs::default(),
        }
    }

    pub fn load(checkpoint: &Checkpoint) -> io::Result<Option<Self>> {
        let stored: Option<Self> = checkpoint.load("rookery_learning", VERSION)?;
        match stored {
            Some(learner)
                if [learner.weights.len(), learner.squares.len()]
                    != [2 * WEIGHT_COUNT, directions::ALL.len()] =>
            {
                Err(io::Error::other(format!("{} is damaged", checkpoint.path().display())))
            }
            stored => Ok(stored),
        }
    }

    pub fn games(&self) -> u32 {
        self.results.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    pub fn weights(&self) -> Weights {
        let within_range =
            |pair: &[f64; 2]| pair.map(|half| half.clamp(-weights_file::LARGEST, weights_file::LARGEST));
        Weights::from_floats(self.weights.as_chunks().0.iter().map(within_range))
    }

    /// The text of the weights file, which from now on counts as this run's output.
    pub fn next_file(&mut self) -> String {
        let text = weights_file::encode(&self.weights());
        self.files.add(0, text.as_bytes());
        text
    }

    pub fn learn(&mut self, game: &TrainingGame) {
        let gradients = gradient::of_game(&game.leaves, game.result.into(), self.weights.len());

        for (direction, square) in directions::ALL.iter().zip(&mut self.squares) {
            let gradient: f64 = direction.iter().map(|&(weight, part)| part * gradients[weight]).sum();
            *square += gradient * gradient;
            let distance = STEP * gradient / (*square + INITIAL_SQUARE).sqrt();
            direction.iter().for_each(|&(weight, part)| self.weights[weight] += part * distance);
        }
        self.results[(game.result + 1) as usize] += 1;
        self.level = self.level.saturating_add(LEVEL_STEP * game.result).clamp(LOWEST_ELO, HIGHEST_ELO);
    }

    /// For each group of terms, the root mean square of its weights' changes since `start`.
    pub fn drift(&self, start: &Weights) -> Vec<(Group, f64)> {
        let squares: Vec<_> = start
            .to_floats()
            .into_iter()
            .flatten()
            .zip(&self.weights)
            .map(|(was, is)| (is - was).powi(2))
            .collect();
        let of_group = |group: &[terms::Description]| {
            let squares = &squares[2 * group[0].indices.start..2 * group[group.len() - 1].indices.end];
            (group[0].group, (squares.iter().sum::<f64>() / squares.len() as f64).sqrt())
        };
        terms::ALL.chunk_by(|first, second| first.group == second.group).map(of_group).collect()
    }
}
