//! Threat bitboards for move ordering and pruning: the squares on which the side to move's pieces would be attacked.

use super::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Move, PieceKind, Position, attacks};

/// For each kind of piece, the squares that a less valuable enemy piece attacks. For the king, all attacked
/// squares.
#[derive(Clone, Copy)]
pub struct Threats([Bitboard; 6]);

impl Threats {
    pub const NONE: Self = Self([Bitboard::EMPTY; 6]);

    #[inline(always)]
    pub fn of(position: &Position) -> Self {
        let (enemy, occupied) = (!position.turn(), position.occupied());
        let by_pawns = attacks::pawns(enemy, position.pieces(enemy, Pawn));
        let mut up_to_minors = by_pawns;
        for square in position.pieces(enemy, Knight) {
            up_to_minors |= attacks::knight(square);
        }
        for square in position.pieces(enemy, Bishop) {
            up_to_minors |= attacks::bishop(square, occupied);
        }
        let mut up_to_rooks = up_to_minors;
        for square in position.pieces(enemy, Rook) {
            up_to_rooks |= attacks::rook(square, occupied);
        }
        let mut by_any = up_to_rooks | attacks::king(position.king(enemy));
        for square in position.pieces(enemy, Queen) {
            by_any |= attacks::bishop(square, occupied) | attacks::rook(square, occupied);
        }
        Self([Bitboard::EMPTY, by_pawns, by_pawns, up_to_minors, up_to_rooks, by_any])
    }

    #[inline(always)]
    pub fn to(&self, kind: PieceKind) -> Bitboard {
        self.0[kind.index()]
    }

    /// Every square that the enemy attacks.
    #[inline(always)]
    pub fn all(&self) -> Bitboard {
        self.to(King)
    }

    /// Whether a piece of the side to move is attacked by a less valuable one.
    #[inline(always)]
    pub(crate) fn has_threatened_piece(&self, position: &Position) -> bool {
        let mut attacked = Bitboard::EMPTY;
        for kind in [Knight, Bishop, Rook, Queen] {
            attacked |= self.to(kind) & position.all(kind);
        }
        attacked.intersects(position.side(position.turn()))
    }

    /// If this is false, the quiet move `mv` loses nothing by SEE, which spares most such moves that test. The
    /// origin counts too, since a slider that attacks it may see through to the destination.
    #[inline(always)]
    pub(crate) fn may_lose_material(&self, mv: Move) -> bool {
        self.all().intersects(Bitboard::of(mv.from()) | Bitboard::of(mv.to()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::chess::random_games::for_each_position;

    #[test]
    fn a_quiet_move_out_of_reach_loses_nothing() {
        for_each_position(50, |position, _| {
            let threats = Threats::of(position);
            for mv in position.legal_moves().into_iter().filter(|mv| !mv.is_noisy()) {
                assert!(threats.may_lose_material(mv) || position.see_ge(mv, 0), "{position}");
            }
        });
    }

    #[test]
    fn only_an_attack_by_a_cheaper_piece_is_a_threat() {
        let is_threatened = |board: &str| {
            let position: Position = format!("{board} w - -").parse().unwrap();
            Threats::of(&position).has_threatened_piece(&position)
        };
        assert_eq!(
            ["k7/8/8/3n4/8/2R5/8/6K1", "k7/8/8/3n4/8/2B5/8/6K1", "k7/8/8/3n4/8/2r5/8/6K1"].map(is_threatened),
            [true, false, false]
        );
    }

    #[test]
    fn a_piece_is_threatened_by_cheaper_ones_only() {
        let threats = Threats::of(&"r6k/8/7p/8/8/8/n7/6K1 w - -".parse().unwrap());
        let squares = |kind| {
            threats.to(kind).into_iter().map(|square| square.to_string()).collect::<Vec<_>>().join(" ")
        };
        assert_eq!([Pawn, Bishop, Rook].map(squares), ["", "g5", "c1 c3 b4 g5"]);
        assert_eq!([threats.to(Queen).count(), threats.all().count()], [17, 19]);
    }
}
