//! Who plays whom from which opening.

use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Result;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use rookery::internal::cli::terminal;
use rookery::internal::notation::epd;
use shakmaty::{ByColor, CastlingMode, Chess, EnPassantMode, Position, PositionError};

use crate::chess960;
use std::path::Path;

/// One game to be played.
pub struct Fixture {
    /// Games are numbered from 1.
    pub number: u64,
    /// The same for the two games that differ only in colours.
    pub pair: u64,
    pub engines: ByColor<usize>,
    pub opening: Chess,
}

/// In each round, every two engines play one opening with both colours. So a match that is stopped
/// early is still balanced.
pub struct Schedule {
    openings: Vec<Chess>,
    pairings: Vec<(usize, usize)>,
    rounds: u32,
    games_taken: AtomicU64,
}

impl Schedule {
    pub fn new(openings: Vec<Chess>, pairings: Vec<(usize, usize)>, rounds: u32) -> Self {
        if openings.len() < rounds as usize {
            let fresh_games = 2 * openings.len();
            terminal::inform(format_args!(
                "warning: the openings repeat after {fresh_games} games, and repeated games make the margin too narrow"
            ));
        }
        Self { openings, pairings, rounds, games_taken: AtomicU64::new(0) }
    }

    pub fn games(&self) -> u64 {
        2 * u64::from(self.rounds) * self.pairings.len() as u64
    }

    pub fn has_chess960(&self) -> bool {
        self.openings.iter().any(|opening| opening.castles().mode().is_chess960())
    }

    /// Hands out each game once, whichever thread asks.
    pub fn take_next(&self) -> Option<Fixture> {
        let index = self.games_taken.fetch_add(1, Ordering::Relaxed);
        (index < self.games()).then(|| {
            let pair = index / 2;
            let round = pair as usize / self.pairings.len();
            let (first, second) = self.pairings[pair as usize % self.pairings.len()];
            let (white, black) = if index.is_multiple_of(2) { (first, second) } else { (second, first) };
            let opening = self.openings[round % self.openings.len()].clone();
            Fixture { number: index + 1, pair, engines: ByColor { white, black }, opening }
        })
    }
}

/// Every pair of engines, the earlier one first.
pub fn pairings(engines: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..engines).flat_map(move |first| (first + 1..engines).map(move |second| (first, second)))
}

/// The positions of a file, or the initial ones, in an order that `seed` decides.
pub fn load_openings(path: Option<&Path>, is_chess960: bool, seed: u64) -> Result<Vec<Chess>> {
    let mut openings: Vec<_> = match path {
        Some(path) => epd::read(path)?.into_iter().map(|entry| entry.position).collect(),
        None if is_chess960 => {
            (0..chess960::ARRANGEMENTS).map(|number| chess960::start(number, number)).collect()
        }
        None => vec![Chess::default()],
    };
    openings.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    if is_chess960 { openings.into_iter().map(as_chess960).collect() } else { Ok(openings) }
}

fn as_chess960(position: Chess) -> Result<Chess> {
    let converted = position.to_setup(EnPassantMode::Legal).position(CastlingMode::Chess960);
    Ok(converted.or_else(PositionError::ignore_too_much_material)?)
}
