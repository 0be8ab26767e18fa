//! Leads that may be fortresses, as a line of the search shows them.

use crate::chess::{Bitboard, Color, Position};
use crate::search::Line;

/// A lead is suspect if its line goes this many plies without a capture or a pawn move.
pub const PLIES_WITHOUT_PROGRESS: usize = 10;
/// A smaller lead promises no win anyway.
const MIN_LEAD: i32 = 75;
/// A larger lead wins by force, or comes from tablebases.
pub const MAX_LEAD: i32 = 3000;

pub struct Suspect {
    /// The first position from which the line makes no progress.
    pub start: Position,
    pub attacker: Color,
    pub lead: i32,
    /// Whether all of the defender's moves in those plies are checks, so that it may have a perpetual check.
    pub only_checks: bool,
}

impl Suspect {
    pub fn of(root: &Position, line: &Line) -> Option<Self> {
        let mut positions = vec![root.with_halfmove_clock_reset()];
        for &mv in &line.moves {
            positions.push(positions.last()?.after(mv));
        }
        let stalls = |plies: &&[Position]| {
            usize::from(plies[PLIES_WITHOUT_PROGRESS].halfmove_clock()) == PLIES_WITHOUT_PROGRESS
        };
        let (start, rest) = positions.windows(PLIES_WITHOUT_PROGRESS + 1).find(stalls)?.split_first()?;
        let (attacker, lead) = (if line.value > 0 { root.turn() } else { !root.turn() }, line.value.abs());
        let only_checks = rest.iter().all(|position| position.turn() != attacker || position.in_check());
        (MIN_LEAD..=MAX_LEAD).contains(&lead).then(|| Self {
            start: start.clone(),
            attacker,
            lead,
            only_checks,
        })
    }

    /// Whether one proof serves for both. The line changes with every iteration, but shuffling keeps the pawns and the pieces.
    pub fn is_like(&self, other: &Self) -> bool {
        let traits = |this: &Self| {
            (
                this.attacker,
                this.only_checks,
                this.start.pawn_key(),
                this.start.by_kind().map(Bitboard::count),
            )
        };
        traits(self) == traits(other)
    }
}
