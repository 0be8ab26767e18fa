//! Builds a book by counting the moves of games. Memory grows with the distinct moves, not with the games.
//!
//! The counts are kept in a vector that is sorted and merged whenever it has doubled in length. A hash map
//! would cost a cache miss for every move, which takes as long as parsing the games.

use shakmaty::zobrist::Zobrist64;
use shakmaty::{EnPassantMode, Position};

use super::Entry;
use super::writer::move_bits;
use crate::notation::games::{ReplayedGame, Variations};

struct Count {
    key: u64,
    move_bits: u16,
    games: u32,
    /// Two for each win of the side that moved, and one for each draw.
    half_points: u32,
    /// The number of the last game that had the move, and its half points from that game.
    last_game: u32,
    last_half_points: u8,
}

impl Count {
    /// A game that repeats a move counts once for it, with the higher of its half points.
    fn add(&mut self, later: &Self) {
        let is_repeat = later.last_game == self.last_game;
        let counted = if is_repeat { self.last_half_points } else { 0 };
        (self.last_game, self.last_half_points) = (later.last_game, later.last_half_points.max(counted));
        self.games = self.games.saturating_add((!is_repeat).into());
        self.half_points = self.half_points.saturating_add((self.last_half_points - counted).into());
    }
}

#[derive(Default)]
pub struct Builder {
    counts: Vec<Count>,
    /// The length of `counts` after the last merge.
    distinct: usize,
    games: u32,
}

impl Builder {
    /// Counts the first `plies` of a game. A game without a result counts as a draw. In a repertoire
    /// (`Variations::Read`) every move counts at least as a draw, unless it is marked as a mistake.
    pub fn add(&mut self, game: &ReplayedGame, plies: usize, variations: Variations) {
        for step in game.steps.iter().filter(|step| step.ply < plies) {
            let Some(chess_move) = step.chess_move else { continue };
            let Zobrist64(key) = step.before.zobrist_hash(EnPassantMode::PseudoLegal);
            let winner = game.outcome.winner().filter(|_| step.is_main_line);
            let half_points = winner.map_or(1, |winner| 2 * u8::from(winner == step.before.turn()));
            let half_points = match variations {
                Variations::Skip => half_points,
                Variations::Read if game.condemns(step) => 0,
                Variations::Read => half_points.max(1),
            };
            self.counts.push(Count {
                key,
                move_bits: move_bits(chess_move),
                games: 1,
                half_points: half_points.into(),
                last_game: self.games,
                last_half_points: half_points,
            });
        }
        self.games = self.games.wrapping_add(1);
        if self.counts.len() > 2 * self.distinct {
            self.merge_counts();
        }
    }

    /// The moves that were played in at least `games` games.
    pub fn into_entries(mut self, games: u32) -> Vec<Entry> {
        self.merge_counts();
        let common = self.counts.iter().filter(|count| count.games >= games);
        common
            .map(|count| Entry {
                key: count.key,
                move_bits: count.move_bits,
                weight: count.half_points.into(),
            })
            .collect()
    }

    fn merge_counts(&mut self) {
        // The stable sort is adaptive, so it is quick on the first half, which is sorted already. It also
        // keeps a move's counts in the order of their games.
        self.counts.sort_by_key(|count| u128::from(count.key) << 16 | u128::from(count.move_bits));
        self.counts.dedup_by(|later, first| {
            let is_same = (later.key, later.move_bits) == (first.key, first.move_bits);
            if is_same {
                first.add(later);
            }
            is_same
        });
        self.distinct = self.counts.len();
    }
}
