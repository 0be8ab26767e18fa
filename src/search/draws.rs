//! Draws by rule on the path from the root, and upcoming repetitions.

use super::searcher::Searcher;
use crate::chess::Position;
use crate::eval::score::DRAW;
use crate::platform::Cpu;

impl<C: Cpu> Searcher<'_, C> {
    /// What a draw is worth to the side to move.
    #[inline(always)]
    pub fn draw_value(&self) -> i32 {
        if self.ply.is_multiple_of(2) { DRAW - self.contempt } else { DRAW + self.contempt }
    }

    #[inline(always)]
    pub fn is_draw(&self, position: &Position) -> bool {
        position.is_fifty_move_draw() || position.has_insufficient_material() || self.is_repetition(position)
    }

    /// Upcoming repetition: whether one move leads back to a position below the root, so that a draw can be forced.
    #[inline(always)]
    pub fn has_upcoming_repetition(&self, position: &Position) -> bool {
        let mut plies_ago = 3;
        while plies_ago <= self.stack_before(0).reversible_plies && plies_ago < self.ply {
            if position
                .has_reversible_move_to(self.stack_before(plies_ago).occupied, self.earlier_key(plies_ago))
            {
                return true;
            }
            plies_ago += 2;
        }
        false
    }

    /// Below the root one recurrence is enough, since what was best once is best again. The root, whose move need not
    /// be its best, and the positions before it have to be there for the third time, as in the rules.
    #[inline(always)]
    fn is_repetition(&self, position: &Position) -> bool {
        let (mut plies_ago, mut has_recurred) = (4, false);
        while plies_ago <= self.stack_before(0).reversible_plies {
            if self.earlier_key(plies_ago) == position.key() {
                if plies_ago < self.ply || has_recurred {
                    return true;
                }
                has_recurred = true;
            }
            plies_ago += 2;
        }
        false
    }
}
