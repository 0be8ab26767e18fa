//! Training positions made in our own process: rollouts, labelled with a teacher network's static evaluation.

use std::sync::Arc;

use anyhow::Result;
use rand::prelude::*;
use rookery::Position;
use rookery::internal::eval::Evaluation;
use rookery::internal::eval::nnue::{Accumulators, Head, Network};
use rookery::internal::notation::from_shakmaty;
use rookery::internal::platform::Backend;

use crate::data::Record;
use crate::openings::Openings;
use crate::rollout::{RolloutMaker, RolloutOptions};

/// Games are played until they have this many positions, which are then labelled. So the two networks seldom evict
/// each other from the cache.
pub const POSITIONS_AT_ONCE: usize = 8192;
/// A stack of this many accumulators stays in the cache.
const UPDATES_PER_REFRESH: usize = 16;
/// The most games at once, since a game may have no position to keep.
const MAX_GAMES_AT_ONCE: usize = 64;

/// How positions are made and labelled. Threads share it.
pub struct TeacherRecipe {
    pub teacher: Arc<Network>,
    pub player: Arc<Network>,
    pub rollout: RolloutOptions,
    pub openings: Openings,
    pub play_out_share: f64,
}

impl TeacherRecipe {
    /// The teacher's name. A Rookery network has none, so it goes by what it was trained on.
    pub fn labeller(&self) -> String {
        match self.teacher.head {
            Head::Stockfish(_) => self.teacher.origin.clone(),
            _ => format!("a Rookery network ({})", self.teacher.origin),
        }
    }
}

/// One thread's source of labelled positions.
pub struct Generator<'a> {
    recipe: &'a TeacherRecipe,
    maker: RolloutMaker,
    teacher: Accumulators,
    /// Those of the last game that did not fit. Equal shares keep threads from waiting for each other.
    unlabelled: Vec<Position>,
}

impl<'a> Generator<'a> {
    pub fn new(recipe: &'a TeacherRecipe) -> Self {
        let evaluation = Evaluation { network: Some(recipe.player.clone()), ..Evaluation::default() };
        Self {
            recipe,
            maker: RolloutMaker::new(&evaluation, recipe.rollout),
            teacher: Accumulators::new(recipe.teacher.clone()),
            unlabelled: Vec::new(),
        }
    }

    /// Some more positions, in the order played.
    pub fn next_records(&mut self, rng: &mut impl Rng) -> Result<Vec<Record>> {
        for _ in 0..MAX_GAMES_AT_ONCE {
            if self.unlabelled.len() >= POSITIONS_AT_ONCE {
                break;
            }
            let start = from_shakmaty(&self.recipe.openings.pick(rng))?;
            self.unlabelled.extend(self.maker.play(start, rng.random_bool(self.recipe.play_out_share), rng));
        }
        let positions: Vec<_> =
            self.unlabelled.drain(..self.unlabelled.len().min(POSITIONS_AT_ONCE)).collect();
        let (backend, mut records) = (Backend::fastest(), Vec::with_capacity(positions.len()));
        for run in positions.chunks(UPDATES_PER_REFRESH) {
            self.teacher.reset();
            for position in run {
                records.extend(Record::of_position(position, self.teacher.evaluate(backend, position)));
                // Neighbouring positions differ little, so each is updated from the last as if a move had led to it.
                self.teacher.push(position);
            }
        }
        Ok(records)
    }
}
