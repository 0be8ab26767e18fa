//! Ranking the root's moves by the distance to the next capture or pawn move, which keeps a win in hand.

use shakmaty_syzygy::Dtz;

use super::{Outcome, Tablebase};
use crate::chess::{Game, Move};
use crate::notation;

/// Above any distance in a table.
const FAR: i32 = 1 << 20;

/// How good a root move is. The search chooses only among moves of the same rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub outcome: Outcome,
    preference: i32,
}

impl Tablebase {
    /// A rank for each of `moves`, if the tables have them all.
    pub fn rank_moves(&self, game: &Game, moves: &[Move]) -> Option<Vec<Rank>> {
        self.covers(game.position()).then(|| moves.iter().map(|&mv| self.rank(game, mv)).collect())?
    }

    fn rank(&self, game: &Game, mv: Move) -> Option<Rank> {
        let (distance, may_be_one_more) = self.distance_with(game, mv)?;
        let clock = i32::from(game.position().halfmove_clock());
        let plies_to_spare = 100 - clock - distance.abs();
        let resets_clock = distance.abs() == 1;
        let in_time = resets_clock || plies_to_spare >= 0 || !self.fifty_move_rule;
        // While there is time, the search may pick the win that it likes: as the clock runs, ever fewer
        // moves qualify, and so it has to make progress. After a repetition only the shortest way is safe.
        let is_free = plies_to_spare > i32::from(may_be_one_more) && !game.has_repeated();
        let (outcome, preference) = match distance.signum() {
            0 => (Outcome::Draw, 0),
            // A win that comes too late is still the best try, and a loss that does the worst.
            sign if !in_time => (Outcome::Draw, sign * FAR - distance),
            1 => (Outcome::Win, if is_free { 0 } else { -distance }),
            _ => (Outcome::Loss, -distance),
        };
        Some(Rank { outcome, preference })
    }

    /// The plies to zeroing that starts with `mv`: negative if it loses and zero if it draws.
    fn distance_with(&self, game: &Game, mv: Move) -> Option<(i32, bool)> {
        let child = game.position().after(mv);
        if child.is_checkmate() {
            return Some((1, false));
        }
        if child.is_fifty_move_draw() || game.repetitions(&child) >= 2 {
            return Some((0, false));
        }
        let (tables, theirs) = (&self.tables, notation::to_shakmaty(&child)?);
        if child.halfmove_clock() == 0 {
            let outcome = tables.accept(tables.syzygy.probe_wdl_after_zeroing(&theirs))?;
            return Some((Dtz::before_zeroing(-outcome).0, false));
        }
        let distance = tables.accept(tables.syzygy.probe_dtz(&theirs))?;
        Some(((-distance.ignore_rounding()).add_plies(1).0, distance.precise().is_none()))
    }
}
