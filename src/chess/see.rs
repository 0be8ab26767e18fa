//! Static exchange evaluation (SEE): the material that a move wins after all captures on its square.

use super::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Move, PieceKind, Position, attacks};

/// A piece's value for SEE, in centipawns.
#[inline(always)]
pub const fn see_value(kind: PieceKind) -> i32 {
    [100, 330, 330, 520, 1000, 0][kind.index()]
}

impl Position {
    /// The material that `mv` wins before any reply.
    #[doc(hidden)]
    #[inline(always)]
    pub fn material_gain(&self, mv: Move) -> i32 {
        let promotion = mv.promotion().map_or(0, |kind| see_value(kind) - see_value(Pawn));
        self.captured_kind(mv).map_or(0, see_value) + promotion
    }

    /// Whether the SEE of `mv` is at least `threshold`. Pins are ignored.
    #[doc(hidden)]
    #[inline(always)]
    pub fn see_ge(&self, mv: Move, threshold: i32) -> bool {
        // The material that the last side to capture can lose and still be on its side of the threshold.
        let mut balance = self.material_gain(mv) - threshold;
        if balance < 0 || mv.is_castling() {
            return balance >= 0;
        }
        let mut exposed = mv.promotion().unwrap_or(self.moved_piece(mv).kind);
        if see_value(exposed) <= balance {
            return true;
        }

        let to = mv.to();
        let mut occupied = self.occupied() ^ Bitboard::of(mv.from());
        if mv.is_en_passant() {
            occupied ^= Bitboard::of(to.ahead(!self.turn));
        }
        let mut attackers = self.attackers(to, occupied);
        let mut last_to_capture = self.turn;
        while see_value(exposed) > balance {
            attackers &= occupied;
            let recapturers = attackers & self.side(!last_to_capture);
            if recapturers.is_empty() {
                break;
            }
            let kind = self.least_valuable(recapturers);
            if kind == King && attackers.intersects(self.side(last_to_capture)) {
                break;
            }
            // One less, because a tie at the threshold goes to the side that moved first.
            balance = see_value(exposed) - balance - 1;
            (exposed, last_to_capture) = (kind, !last_to_capture);
            occupied ^= Bitboard::of((recapturers & self.all(kind)).first());
            attackers |= (attacks::bishop(to, occupied) & self.diagonal_sliders())
                | (attacks::rook(to, occupied) & self.orthogonal_sliders());
        }
        last_to_capture == self.turn
    }

    #[inline(always)]
    fn least_valuable(&self, pieces: Bitboard) -> PieceKind {
        for kind in [Pawn, Knight, Bishop, Rook, Queen] {
            if pieces.intersects(self.all(kind)) {
                return kind;
            }
        }
        King
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn see_matches_worked_values() {
        let cases = [
            ("4k3/8/8/3p4/4P3/8/8/4K3 w - -", "e4d5", 100),
            ("4k3/8/2p5/3p4/4P3/8/8/4K3 w - -", "e4d5", 0),
            ("4k3/8/2p5/3p4/8/8/3Q4/4K3 w - -", "d2d5", -900),
            ("3rk3/8/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", 100),
            ("3rk3/3r4/8/3p4/8/8/3R4/3RK3 w - -", "d2d5", -420),
            ("4k3/3p4/8/8/8/8/3R4/3RK3 w - -", "d2d7", 100),
            ("4k3/3p4/8/8/8/8/3R4/4K3 w - -", "d2d7", -420),
            ("4k3/2p5/8/3pP3/8/8/8/3RK3 w - d6", "e5d6", 100),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b7b8q", -100),
            ("r3k3/1P6/8/8/8/8/8/4K3 w - -", "b7a8q", 1420),
            ("4k3/8/2p5/8/8/2N5/8/4K3 w - -", "c3d5", -330),
            ("4k3/8/8/8/8/8/8/4K2R w K -", "e1g1", 0),
        ];
        for (fen, text, value) in cases {
            let position: Position = fen.parse().unwrap();
            let mv = position.parse_move(text).unwrap();
            assert!(position.see_ge(mv, value), "{fen} {text}");
            assert!(!position.see_ge(mv, value + 1), "{fen} {text}");
        }
    }
}
