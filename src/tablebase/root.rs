//! Ranking root moves, and checking principal variations.
//!
//! DTZ (the distance to a zeroing move: a capture, a pawn move or mate) tells which moves win within the
//! fifty-move rule. Without the DTZ files, WDL still tells which moves keep the result.

use shakmaty_syzygy::{Dtz, Wdl};

use super::{Outcome, Tablebase};
use crate::chess::{Game, Move, Position};
use crate::notation;

/// This number is above any DTZ in a table.
const MAX_DTZ: i32 = 1 << 20;

/// How good a root move is. The search chooses only among moves of the same rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rank {
    pub outcome: Outcome,
    /// Orders the moves of one outcome.
    preference: i32,
    /// False for a win or a loss of which the tables cannot tell whether it comes before the fifty-move draw.
    pub is_certain: bool,
    metric: Metric,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Metric {
    Dtz,
    Wdl,
}

impl Rank {
    /// Whether the move keeps a win but may make no progress. The search then has to probe, to find the
    /// captures and pawn moves that convert the win.
    pub fn needs_search_probes(&self) -> bool {
        (self.outcome, self.metric) == (Outcome::Win, Metric::Wdl)
    }
}

impl Tablebase {
    /// A rank for each of `moves`: all by DTZ, or else all by WDL. `None` if the tables lack any of them.
    pub fn rank_moves(&self, game: &Game, moves: &[Move]) -> Option<Vec<Rank>> {
        let rank_all = |metric| moves.iter().map(|&mv| self.rank(game, mv, metric)).collect::<Option<_>>();
        self.covers(game.position()).then(|| rank_all(Metric::Dtz).or_else(|| rank_all(Metric::Wdl)))?
    }

    /// Of `moves` in a won or lost position, the one that wins soonest or resists longest by DTZ, and the greatest halfmove
    /// clock at which that result holds. `None` for a draw, or without the DTZ tables.
    pub fn surest_move(&self, position: &Position, moves: &[Move]) -> Option<(Move, u8)> {
        let game = Game::new(position.with_halfmove_clock_reset());
        let longest_dtz = |&mv: &Move| {
            let (dtz, may_be_rounded) = self.dtz_with(&game, mv, Metric::Dtz)?;
            Some((mv, dtz + dtz.signum() * i32::from(may_be_rounded && dtz.abs() != 100)))
        };
        let moves: Vec<_> = moves.iter().map(longest_dtz).collect::<Option<_>>()?;
        let (mv, dtz) = moves.into_iter().min_by_key(|&(_, dtz)| (-dtz.signum(), dtz))?;
        Some((mv, u8::try_from(100 - dtz.abs()).ok().filter(|_| dtz != 0)?))
    }

    /// Cuts a principal variation before the first move that the tables show not to keep `outcome`, which is
    /// for the side to move in `game`. The first move stays. Below the root the search does not know DTZ, and
    /// may not probe at all, so its line can throw the result away.
    pub fn truncate_pv(&self, game: &Game, pv: &mut Vec<Move>, mut outcome: Outcome) {
        let mut game = game.clone();
        let first_bad = pv.windows(2).position(|pair| {
            outcome = -outcome;
            game.play(pair[0]).is_err()
                || self.outcome_of(&game, pair[1]).is_some_and(|found| found != outcome)
        });
        pv.truncate(first_bad.map_or(pv.len(), |index| index + 1));
    }

    /// The result for the side that plays `mv`, if the position after it is in the tables.
    fn outcome_of(&self, game: &Game, mv: Move) -> Option<Outcome> {
        let rank = || self.rank(game, mv, Metric::Dtz).or_else(|| self.rank(game, mv, Metric::Wdl));
        Some(self.covers(&game.position().after(mv)).then(rank)??.outcome)
    }

    fn rank(&self, game: &Game, mv: Move, metric: Metric) -> Option<Rank> {
        let (dtz, may_be_rounded) = self.dtz_with(game, mv, metric)?;
        let plies_to_spare = 100 - i32::from(game.position().halfmove_clock()) - dtz.abs();
        let is_zeroing = dtz.abs() == 1;
        let in_time = is_zeroing || plies_to_spare >= 0 || !self.fifty_move_rule;
        // While there is time, the search may choose among all wins: as the clock runs, ever fewer moves
        // qualify, which forces progress. After a repetition only the lowest DTZ is safe.
        let is_free = plies_to_spare > i32::from(may_be_rounded) && !game.has_repeated();
        let fits_clock = match (metric, game.position().halfmove_clock()) {
            // The tables never round a DTZ that decides the result at a clock of zero.
            (Metric::Dtz, clock) => !may_be_rounded || plies_to_spare > 0 || clock == 0,
            // The move itself may be the ply that curses a win.
            (Metric::Wdl, 0) => !matches!(self.wdl(game.position())?, Wdl::CursedWin | Wdl::BlessedLoss),
            // A winning move that resets the clock is left to the search's probes, so that all wins share a rank.
            (Metric::Wdl, _) => dtz < 0 && game.position().halfmove_clock_after(mv) == 0,
        };
        let (outcome, preference) = match dtz.signum() {
            0 => (Outcome::Draw, 0),
            // A cursed win is the best kind of draw, and a blessed loss the worst.
            sign if !in_time => (Outcome::Draw, sign * MAX_DTZ - dtz),
            1 => (Outcome::Win, if is_free { 0 } else { -dtz }),
            _ => (Outcome::Loss, i32::from(!fits_clock) - dtz),
        };
        let is_certain = fits_clock || outcome == Outcome::Draw || !self.fifty_move_rule;
        Some(Rank { outcome, preference, is_certain, metric })
    }

    /// The DTZ in plies, counting `mv`: negative if it loses and zero if it draws. Also whether the table
    /// has rounded it, so that it may be one more. By WDL, every move counts as a zeroing move.
    fn dtz_with(&self, game: &Game, mv: Move, metric: Metric) -> Option<(i32, bool)> {
        let child = game.position().after(mv);
        if child.is_checkmate() {
            return Some((1, false));
        }
        if child.is_fifty_move_draw() || game.repetitions(&child) >= 2 {
            return Some((0, false));
        }
        if child.halfmove_clock() == 0 || metric == Metric::Wdl {
            return Some((Dtz::before_zeroing(-self.wdl(&child)?).0, false));
        }
        let dtz = self.tables.result_of(self.tables.syzygy.probe_dtz(&notation::to_shakmaty(&child)?))?;
        Some(((-dtz.ignore_rounding()).add_plies(1).0, dtz.precise().is_none()))
    }
}
