//! What move ordering adds to a quiet move's history: facts of the position that no history knows.

use super::params;
use crate::chess::{Bitboard, Move, Position, Threats, see_value};

pub struct QuietOrder<'p> {
    position: &'p Position,
    threats: &'p Threats,
    /// For each kind of piece, the squares from which it gives check.
    checking_squares: [Bitboard; 6],
}

impl<'p> QuietOrder<'p> {
    #[inline(always)]
    pub fn new(position: &'p Position, threats: &'p Threats) -> Self {
        Self { position, threats, checking_squares: position.checking_squares() }
    }

    #[inline(always)]
    pub fn is_direct_check(&self, mv: Move) -> bool {
        self.checking_squares[self.position.moved_piece(mv).kind.index()].contains(mv.to())
    }

    /// Checks and escapes from a threat come earlier, and moves into a threat later.
    #[inline(always)]
    pub fn bonus(&self, mv: Move) -> i32 {
        let kind = self.position.moved_piece(mv).kind;
        let is_threatened = |square| i32::from(self.threats.to(kind).contains(square));
        i32::from(self.is_direct_check(mv)) * params::check_order_bonus()
            + (is_threatened(mv.from()) - is_threatened(mv.to()))
                * see_value(kind)
                * params::threat_order_weight()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn checks_and_escapes_come_earlier_and_moves_into_a_threat_later() {
        let position: Position = "7k/8/8/6p1/2p5/3N4/8/R5K1 w - -".parse().unwrap();
        let threats = Threats::of(&position);
        let order = QuietOrder::new(&position, &threats);
        let escape = see_value(crate::chess::PieceKind::Knight) * params::threat_order_weight();
        assert_eq!(
            ["a1a8", "d3e5", "d3f4", "a1a2"].map(|text| order.bonus(position.parse_move(text).unwrap())),
            [params::check_order_bonus(), escape, 0, 0]
        );
    }
}
