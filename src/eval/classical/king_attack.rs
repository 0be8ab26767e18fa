//! King safety: one side's attack on the enemy king.
//!
//! Danger grows faster than the number of attackers. Each attack level (the number of attackers, with or
//! without a queen) has its own weights, which expresses that while every term stays linear for the tuner.

use super::attack_map::{AttackMap, non_pawn_index};
use super::shelter;
use super::sink::TermSink;
use super::terms::*;
use crate::chess::PieceKind::{Bishop, King, Knight, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, attacks};

#[inline(always)]
pub fn count(position: &Position, us: Color, ours: &AttackMap, theirs: &AttackMap, sink: &mut impl TermSink) {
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
    let mut attack_units = 0;
    let mut unsafe_checks = Bitboard::EMPTY;
    for (kind, squares) in checking_squares {
        let (piece, checks) = (non_pawn_index(kind), squares & ours.by(kind));
        let safe_checks = (checks & safe).count().min(2);
        sink.add(us, ZONE_ATTACK.at([level, piece]), ours.zone_attacks[piece]);
        sink.add(us, SAFE_CHECK.at([level, piece]), safe_checks);
        attack_units += ours.zone_attacks[piece] + 3 * safe_checks;
        if kind != Queen {
            unsafe_checks |= checks & !safe;
        }
    }

    let weak_squares = (weak & ours.enemy_king_zone).count();
    let camp = shelter::wing(king) & Bitboard::relative_ranks(!us, 0, 4);
    sink.add(us, UNSAFE_CHECK.at([level]), unsafe_checks.count());
    sink.add(us, WEAK_SQUARE.at([level]), weak_squares);
    sink.add(us, WING_ATTACK.at([level]), (ours.once & camp).count() + (ours.twice & camp).count());
    sink.add(us, WING_DEFENCE.at([level]), (theirs.once & camp).count() + (theirs.twice & camp).count() - 20);
    sink.add(us, OPEN_LINE_TO_KING.at([level]), ((diagonals | orthogonals) & !position.side(!us)).count());
    attack_units += 2 * weak_squares + unsafe_checks.count();
    sink.add(us, ATTACK_PRESSURE.at([has_queen, attack_units.min(31) as usize]), 1);
}
