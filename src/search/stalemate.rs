//! Stalemate where the search does not generate every move, and the desperado that offers itself for one.

use crate::chess::PieceKind::Pawn;
use crate::chess::{Position, Threats, attacks};

/// A side with a desperado counts as behind by its deficit divided by this.
const DESPERADO_DIVISOR: i32 = 4;

/// Shrinks the deficit of a side with a desperado. Its checks go on past any horizon, so with the full deficit the search
/// would prefer any line that ends them.
#[inline(always)]
pub fn desperado_damped(position: &Position, eval: i32) -> i32 {
    if eval < 0 && has_desperado(position) { eval / DESPERADO_DIVISOR } else { eval }
}

/// Whether the side to move, which is not in check, is stalemated with only its king and pawns.
#[inline(always)]
pub fn is_plain_stalemate(position: &Position) -> bool {
    position.non_pawn_pieces(position.turn()).is_empty() && are_king_and_pawns_stuck(position)
}

/// Whether the side to move has one piece, a rook or a queen, and would be stalemated without it. It can often check for ever.
#[inline(always)]
pub fn has_desperado(position: &Position) -> bool {
    let pieces = position.non_pawn_pieces(position.turn());
    !pieces.more_than_one()
        && pieces.intersects(position.orthogonal_sliders())
        && are_king_and_pawns_stuck(position)
}

#[inline(always)]
fn are_king_and_pawns_stuck(position: &Position) -> bool {
    let (us, pawns) = (position.turn(), position.pieces(position.turn(), Pawn));
    !pawns.ahead(us).intersects(!position.occupied())
        && !attacks::pawns(us, pawns).intersects(position.side(!us))
        && position.en_passant().is_none()
        && !attacks::king(position.king(us)).intersects(!position.side(us) & !Threats::of(position).all())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_move_of_the_king_or_a_pawn_rules_out_a_stalemate_and_a_desperado() {
        for (rest, is_stuck) in [
            ("7k/2R4P/8/8/p7/P7/1K6/@ b - -", true),
            ("7k/7P/8/8/p7/P7/1K6/@ b - -", false),
            ("7k/2R4P/8/p7/8/P7/1K6/@ b - -", false),
            ("7k/2R4P/8/8/p7/PP6/1K6/@ b - -", false),
            ("7k/2R4P/8/8/pP6/P7/2K5/@ b - b3", false),
        ] {
            let [bare, rook, knight] =
                ["8", "5r2", "5n2"].map(|rank| rest.replace('@', rank).parse::<Position>().unwrap());
            assert_eq!([is_plain_stalemate(&bare), has_desperado(&rook)], [is_stuck; 2], "{rest}");
            assert!(!is_plain_stalemate(&rook) && !has_desperado(&bare) && !has_desperado(&knight), "{rest}");
        }
    }
}
