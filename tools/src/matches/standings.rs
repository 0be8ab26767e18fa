//! The count of results and faults.

use std::collections::HashMap;

use rookery::internal::client::Fault;
use shakmaty::{Color, KnownOutcome};

use super::schedule::Fixture;
use crate::stats::Pentanomial;

/// One engine's results against one opponent, or against all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    /// Losses, draws and wins, so that the index is the half points earned.
    pub games: [u32; 3],
    /// Counts only pairs of games in which both are finished.
    pub pairs: Pentanomial,
}

pub struct Standings {
    /// The results of each engine against each opponent.
    head_to_head: Vec<Vec<Results>>,
    overall: Vec<Results>,
    /// By pair and engine, the half points from the first game of a pair whose second is unfinished.
    first_halves: HashMap<(u64, usize), usize>,
    faults: HashMap<(usize, Fault), u32>,
    games: u64,
}

impl Standings {
    pub fn new(engines: usize) -> Self {
        let overall = vec![Results::default(); engines];
        let head_to_head = vec![overall.clone(); engines];
        Self { head_to_head, overall, first_halves: HashMap::new(), faults: HashMap::new(), games: 0 }
    }

    pub fn add_game(&mut self, fixture: &Fixture, outcome: KnownOutcome) {
        self.games += 1;
        for side in Color::ALL {
            let (engine, opponent) = (fixture.engines[side], fixture.engines[!side]);
            let half_points = outcome.winner().map_or(1, |winner| if winner == side { 2 } else { 0 });
            let first_half = self.first_halves.remove(&(fixture.pair, engine));
            if first_half.is_none() {
                self.first_halves.insert((fixture.pair, engine), half_points);
            }
            for results in [&mut self.head_to_head[engine][opponent], &mut self.overall[engine]] {
                results.games[half_points] += 1;
                if let Some(first_half) = first_half {
                    results.pairs.0[first_half + half_points] += 1;
                }
            }
        }
    }

    /// Returns how many of this kind the engine now has.
    pub fn add_fault(&mut self, engine: usize, fault: Fault) -> u32 {
        *self.faults.entry((engine, fault)).and_modify(|count| *count += 1).or_insert(1)
    }

    pub fn games(&self) -> u64 {
        self.games
    }

    pub fn head_to_head(&self, engine: usize, opponent: usize) -> Results {
        self.head_to_head[engine][opponent]
    }

    pub fn overall(&self, engine: usize) -> Results {
        self.overall[engine]
    }

    pub fn faults(&self, engine: usize, fault: Fault) -> u32 {
        self.faults.get(&(engine, fault)).copied().unwrap_or(0)
    }

    pub fn all_faults(&self) -> u32 {
        self.faults.values().sum()
    }
}

#[cfg(test)]
mod tests {
    use shakmaty::{ByColor, Chess};

    use super::*;

    #[test]
    fn games_find_their_partners_in_any_order() {
        let mut standings = Standings::new(2);
        for (pair, white, result) in
            [(0, 0, "1-0"), (1, 1, "0-1"), (2, 0, "0-1"), (1, 0, "1/2-1/2"), (0, 1, "1-0")]
        {
            let engines = ByColor { white, black: 1 - white };
            let fixture = Fixture { number: 0, pair, engines, opening: Chess::default() };
            standings.add_game(&fixture, result.parse().unwrap());
        }
        assert_eq!(
            standings.head_to_head(0, 1),
            Results { games: [2, 1, 2], pairs: Pentanomial([0, 0, 1, 1, 0]) }
        );
        assert_eq!(standings.overall(1).pairs, Pentanomial([0, 1, 1, 0, 0]));
    }
}
