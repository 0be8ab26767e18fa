//! Counts the moves of games. Memory grows with the distinct moves, not with the games.

use std::collections::HashMap;

use shakmaty::zobrist::Zobrist64;
use shakmaty::{EnPassantMode, Position};

use super::entry::{Entry, move_bits};
use crate::notation::games::Game;

#[derive(Default)]
struct Count {
    games: u32,
    /// Two for each win of the side that moved, and one for each draw.
    half_points: u32,
}

#[derive(Default)]
pub struct Builder(HashMap<(u64, u16), Count>);

impl Builder {
    /// A game without a result counts as a draw, and so does any variation.
    pub fn add(&mut self, game: &Game, plies: usize) {
        for step in game.steps.iter().filter(|step| step.ply < plies) {
            let Some(chess_move) = step.chess_move else { continue };
            let Zobrist64(key) = step.before.zobrist_hash(EnPassantMode::PseudoLegal);
            let winner = game.outcome.winner().filter(|_| step.is_main_line);
            let half_points = winner.map_or(1, |winner| 2 * u32::from(winner == step.before.turn()));
            let count = self.0.entry((key, move_bits(chess_move))).or_default();
            (count.games, count.half_points) =
                (count.games.saturating_add(1), count.half_points.saturating_add(half_points));
        }
    }

    /// The moves that were played in at least `games` games.
    pub fn into_entries(self, games: u32) -> Vec<Entry> {
        let common = self.0.into_iter().filter(|(_, count)| count.games >= games);
        common
            .map(|((key, move_bits), count)| Entry { key, move_bits, weight: count.half_points.into() })
            .collect()
    }
}
