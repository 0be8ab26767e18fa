//! TD-Leaf(lambda): the classical weights learn from how the leaves of a game's searches came to be valued.

mod credit;
mod directions;
mod sparring;

pub use sparring::TrainingMatch;

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use self::credit::Leaf;
use super::checkpoint;
use crate::eval::classical::terms::{self, Group, WEIGHT_COUNT};
use crate::eval::classical::{Weights, weights_file};
use crate::personality::level::{HIGHEST_ELO, LOWEST_ELO};

const VERSION: u64 = 1;
/// The most, in centipawns, by which one game can move the weights in one direction.
const STEP: f64 = 4.0;
/// Keeps a term that has hardly been seen from taking a whole step on no evidence.
const PRIOR_SQUARE: f64 = 0.1;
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
    /// The `UCI_Elo` that suits it as an opponent.
    pub level: i32,
    /// For each place the middlegame and then the endgame weight.
    weights: Vec<f64>,
    /// The sum of the squares of each direction's credits. Dividing by its root gives rare terms their share.
    squares: Vec<f64>,
}

/// What a game has to teach.
pub struct Bout {
    leaves: Vec<Leaf>,
    /// For the learner: 1, 0 or -1.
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
        }
    }

    pub fn load(path: &Path) -> io::Result<Option<Self>> {
        let stored: Option<Self> = checkpoint::load(path, "rookery_learning", VERSION)?;
        match stored {
            Some(pupil)
                if [pupil.weights.len(), pupil.squares.len()]
                    != [2 * WEIGHT_COUNT, directions::ALL.len()] =>
            {
                Err(io::Error::other("it is damaged"))
            }
            stored => Ok(stored),
        }
    }

    pub fn save(&self, path: &Path) -> io::Result<()> {
        checkpoint::save(path, self)
    }

    pub fn games(&self) -> u32 {
        self.results.iter().fold(0, |sum, &count| sum.saturating_add(count))
    }

    pub fn weights(&self) -> Weights {
        let within_range =
            |pair: &[f64; 2]| pair.map(|half| half.clamp(-weights_file::LARGEST, weights_file::LARGEST));
        Weights::from_floats(self.weights.as_chunks().0.iter().map(within_range))
    }

    pub fn learn(&mut self, bout: &Bout) {
        let credits = credit::sums(&bout.leaves, bout.result.into(), self.weights.len());

        for (direction, square) in directions::ALL.iter().zip(&mut self.squares) {
            let credit: f64 = direction.iter().map(|&(weight, part)| part * credits[weight]).sum();
            *square += credit * credit;
            let distance = STEP * credit / (*square + PRIOR_SQUARE).sqrt();
            direction.iter().for_each(|&(weight, part)| self.weights[weight] += part * distance);
        }
        self.results[(bout.result + 1) as usize] += 1;
        self.level = self.level.saturating_add(LEVEL_STEP * bout.result).clamp(LOWEST_ELO, HIGHEST_ELO);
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
            let squares = &squares[2 * group[0].places.start..2 * group[group.len() - 1].places.end];
            (group[0].group, (squares.iter().sum::<f64>() / squares.len() as f64).sqrt())
        };
        terms::ALL.chunk_by(|first, second| first.group == second.group).map(of_group).collect()
    }
}
