//! One side's attack on the enemy king.
//!
//! An attack grows faster than its number of pieces. Giving each level of attack its own weights
//! expresses that while every term stays a count times a weight.

use super::attack_map::{AttackMap, officer_index};
use super::shelter;
use super::tally::Tally;
use super::terms::*;
use crate::chess::PieceKind::{Bishop, King, Knight, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, attacks};

#[inline(always)]
pub fn count(position: &Position, us: Color, ours: &AttackMap, theirs: &AttackMap, tally: &mut impl Tally) {
    let king = position.king(!us);
    let has_queen = usize::from(position.pieces(us, Queen).any());
    let level = has_queen * 5 + ours.zone_attackers.min(4) as usize;

    let weak = ours.once & !theirs.twice & (!theirs.once | theirs.by(King) | theirs.by(Queen));
    let safe = !position.side(us) & (!theirs.once | (weak & ours.twice));
    let (diagonals, orthogonals) =
        (attacks::bishop(king, position.occupied()), attacks::rook(king, position.occupied()));
    let checking_squares = [
        (Knight, attacks::knight(king)),
        (Bishop, diagonals),
        (Rook, orthogonals),
        (Queen, (diagonals | orthogonals) & !theirs.by(Queen)),
    ];
    let mut pressure = 0;
    let mut unsafe_checks = Bitboard::EMPTY;
    for (kind, squares) in checking_squares {
        let (officer, checks) = (officer_index(kind), squares & ours.by(kind));
        let safe_checks = (checks & safe).count().min(2);
        tally.add(us, ZONE_ATTACK.at([level, officer]), ours.zone_attacks[officer]);
        tally.add(us, SAFE_CHECK.at([level, officer]), safe_checks);
        pressure += ours.zone_attacks[officer] + 3 * safe_checks;
        if kind != Queen {
            unsafe_checks |= checks & !safe;
        }
    }

    let weak_squares = (weak & ours.target_zone).count();
    let camp = shelter::wing(king) & Bitboard::ranks_of(!us, 0, 4);
    tally.add(us, UNSAFE_CHECK.at([level]), unsafe_checks.count());
    tally.add(us, WEAK_SQUARE.at([level]), weak_squares);
    tally.add(us, WING_ATTACK.at([level]), (ours.once & camp).count() + (ours.twice & camp).count());
    tally.add(
        us,
        WING_DEFENCE.at([level]),
        (theirs.once & camp).count() + (theirs.twice & camp).count() - 20,
    );
    tally.add(us, OPEN_LINE_TO_KING.at([level]), ((diagonals | orthogonals) & !position.side(!us)).count());
    pressure += 2 * weak_squares + unsafe_checks.count();
    tally.add(us, ATTACK_PRESSURE.at([has_queen, pressure.min(31) as usize]), 1);
}
