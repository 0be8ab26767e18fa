//! What the fifty-move rule does to the evaluation before a line reaches the draw itself.

use super::params;
use super::searcher::Searcher;
use crate::chess::Position;
use crate::eval::score::DRAW;
use crate::platform::Cpu;

/// Extensions take the main lines about this many plies past the iteration's depth.
const EXTENDED_PLIES: i32 = 4;
/// Below this halfmove clock at the root, no line is written off: reduced ones end too far from the draw to judge.
const MIN_ROOT_CLOCK: i32 = 50;

impl<C: Cpu> Searcher<'_, C> {
    /// Shrinks an evaluation as the halfmove clock runs.
    #[inline(always)]
    pub fn fifty_move_damped(&self, position: &Position, raw_eval: i32) -> i32 {
        if self.would_reach_fifty_move_draw(position) {
            return DRAW;
        }
        let span = params::fifty_move_damping_plies();
        raw_eval * (span - 100 + position.plies_to_fifty_move_draw()) / span
    }

    /// Whether the line has no capture or pawn move, and would reach the draw if it were searched unreduced.
    ///
    /// If only the unreduced lines saw that draw, every reduced move of the winning side would fail high and be
    /// re-searched, which is a search explosion. Fading the evaluation out over the last plies has the same effect.
    #[inline(always)]
    fn would_reach_fifty_move_draw(&self, position: &Position) -> bool {
        // Negative if the clock has been reset since the root.
        let root_clock = i32::from(position.halfmove_clock()) - self.ply as i32;
        root_clock >= MIN_ROOT_CLOCK && root_clock + self.root_depth + EXTENDED_PLIES >= 100
    }
}
