//! Threats: attacked and hanging pieces, pawn-push threats, pins and discovered attacks.

use super::attack_map::AttackMap;
use super::sink::TermSink;
use super::terms::*;
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, Square, attacks};

#[inline(always)]
pub fn count(position: &Position, us: Color, ours: &AttackMap, theirs: &AttackMap, sink: &mut impl TermSink) {
    let to_move = usize::from(position.turn() == us);
    let protected = theirs.strongly_protected(ours);
    let victims = position.side(!us) & !position.all(King) & ours.once;
    // Strongly protected pawns are skipped for speed: they are the commonest victims and hardly matter.
    for square in victims & !(protected & position.all(Pawn)) {
        let (is_protected, victim) =
            (usize::from(protected.contains(square)), position.kind_on(square).unwrap_or(Pawn));
        for attacker in [Pawn, Knight, Bishop, Rook, Queen, King] {
            let index = THREAT.at([to_move, is_protected, attacker.index(), victim.index()]);
            sink.add_if(us, index, ours.by(attacker).contains(square));
        }
    }
    sink.add(us, HANGING.at([to_move]), (victims & !theirs.once).count());

    let (pawns, empty) = (position.pieces(us, Pawn), !position.occupied());
    let single = pawns.ahead(us) & empty;
    let pushes = single | ((single & Bitboard::relative_rank(us, 2)).ahead(us) & empty);
    let safe_pushes = pushes & !theirs.by(Pawn) & (ours.once | !theirs.once);
    sink.add(
        us,
        PAWN_PUSH_THREAT.at([to_move]),
        (attacks::pawns(us, safe_pushes) & position.non_pawn_pieces(!us)).count(),
    );

    count_x_rays(position, us, position.king(!us), false, sink);
    for queen in position.pieces(!us, Queen) {
        let landings = !protected & !pawns;
        let by_knight = attacks::knight(queen) & ours.by(Knight);
        let by_slider = (attacks::bishop(queen, !empty) & ours.by(Bishop))
            | (attacks::rook(queen, !empty) & ours.by(Rook));
        sink.add(us, KNIGHT_CAN_HIT_QUEEN.at([to_move]), (by_knight & landings).count());
        sink.add(us, SLIDER_CAN_HIT_QUEEN.at([to_move]), (by_slider & landings & ours.twice).count());
        count_x_rays(position, us, queen, true, sink);
    }
}

/// Pins and discovered attacks: our sliders with exactly one piece between them and `target`.
#[inline(always)]
fn count_x_rays(position: &Position, us: Color, target: Square, is_queen: bool, sink: &mut impl TermSink) {
    let lined_up = (attacks::diagonals(target) & position.diagonal_sliders())
        | (attacks::orthogonals(target) & position.orthogonal_sliders());
    let lesser = if is_queen { !position.all(Queen) } else { Bitboard::FULL };
    for slider in lined_up & lesser & position.side(us) {
        let screen = attacks::between(target, slider) & position.occupied();
        if screen.count() == 1 {
            let kind = position.kind_on(screen.first()).unwrap_or(Pawn);
            let is_pin = screen.intersects(position.side(!us));
            sink.add(us, X_RAY.at([usize::from(is_queen), usize::from(is_pin), kind.index()]), 1);
        }
    }
}
