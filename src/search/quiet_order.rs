//! What move ordering adds to a quiet move's history: facts of the position that no history knows.

use super::params;
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Rook};
use crate::chess::{Bitboard, Move, Position, Threats, attacks, see_value};

pub struct QuietOrder<'p> {
    position: &'p Position,
    threats: &'p Threats,
    /// For each kind of piece, the squares from which it gives check.
    checking_squares: [Bitboard; 6],
    /// For each kind of piece, the squares from which it attacks a more valuable piece, and that no enemy attacks.
    attacking_squares: [Bitboard; 6],
    /// The pawns next to a king on its first rank, castled or not.
    pawn_shield: Bitboard,
}

impl<'p> QuietOrder<'p> {
    #[inline(always)]
    pub fn new(position: &'p Position, threats: &'p Threats) -> Self {
        let king = position.king(position.turn());
        let is_home = Bitboard::relative_rank(position.turn(), 0).contains(king);
        Self {
            position,
            threats,
            checking_squares: position.checking_squares(),
            attacking_squares: attacking_squares(position, !threats.all()),
            pawn_shield: if is_home { attacks::king(king) & position.all(Pawn) } else { Bitboard::EMPTY },
        }
    }

    #[inline(always)]
    pub fn is_direct_check(&self, mv: Move) -> bool {
        self.checking_squares[self.position.moved_piece(mv).kind.index()].contains(mv.to())
    }

    /// Checks, attacks and escapes from a threat come earlier. Moves into a threat or out of the pawn shield come later.
    #[inline(always)]
    pub fn bonus(&self, mv: Move) -> i32 {
        let kind = self.position.moved_piece(mv).kind;
        let is_threatened = |square| i32::from(self.threats.to(kind).contains(square));
        i32::from(self.is_direct_check(mv)) * params::check_order_bonus()
            + i32::from(self.attacking_squares[kind.index()].contains(mv.to())) * params::attack_order_bonus()
            + (is_threatened(mv.from()) - is_threatened(mv.to()))
                * see_value(kind)
                * params::threat_order_weight()
            - i32::from(self.pawn_shield.contains(mv.from())) * params::pawn_shield_order_malus()
    }
}

/// A bishop or rook that attacks the queen is left out, since the queen attacks its square.
#[inline(always)]
fn attacking_squares(position: &Position, safe: Bitboard) -> [Bitboard; 6] {
    let (enemy, mut squares) = (!position.turn(), [Bitboard::EMPTY; 6]);
    squares[Pawn.index()] = attacks::pawns(enemy, position.non_pawn_pieces(enemy)) & safe;
    for victim in position.orthogonal_sliders() & position.side(enemy) {
        squares[Knight.index()] |= attacks::knight(victim) & safe;
    }
    for victim in position.pieces(enemy, Rook) {
        squares[Bishop.index()] |= attacks::bishop(victim, position.occupied()) & safe;
    }
    squares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn safe_attacks_come_earlier_and_moves_of_the_pawn_shield_later() {
        let position: Position = "r6k/7p/8/7n/8/3N4/4B1P1/6K1 w - -".parse().unwrap();
        let threats = Threats::of(&position);
        let order = QuietOrder::new(&position, &threats);
        let (attack, shield) = (params::attack_order_bonus(), params::pawn_shield_order_malus());
        assert_eq!(
            ["e2f3", "g2g4", "g2g3", "d3c5"].map(|text| order.bonus(position.parse_move(text).unwrap())),
            [attack, attack - shield, -shield, 0]
        );
    }
}
