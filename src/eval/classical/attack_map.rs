//! One side's attack bitboards, filled in during piece evaluation and used by the later terms.

use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Bitboard, Color, PieceKind, Position, Square, attacks};

pub struct AttackMap {
    by_kind: [Bitboard; 6],
    pub once: Bitboard,
    pub twice: Bitboard,
    /// The enemy king zone.
    pub enemy_king_zone: Bitboard,
    /// The number of non-pawn pieces that attack the enemy king zone.
    pub zone_attackers: i32,
    /// The number of attacks on squares of that zone, by knight, bishop, rook and queen.
    pub zone_attacks: [i32; 4],
}

impl AttackMap {
    #[inline(always)]
    pub fn of_pawns_and_king(position: &Position, us: Color) -> Self {
        let advanced = position.pieces(us, Pawn).ahead(us);
        let (by_pawns, by_king) = (advanced.beside(), attacks::king(position.king(us)));
        let mut by_kind = [Bitboard::EMPTY; 6];
        (by_kind[Pawn.index()], by_kind[King.index()]) = (by_pawns, by_king);
        Self {
            by_kind,
            once: by_pawns | by_king,
            twice: (advanced.east() & advanced.west()) | (by_pawns & by_king),
            enemy_king_zone: king_zone(position.king(!us)),
            zone_attackers: 0,
            zone_attacks: [0; 4],
        }
    }

    #[inline(always)]
    pub fn add_piece(&mut self, kind: PieceKind, attacked: Bitboard) {
        self.by_kind[kind.index()] |= attacked;
        self.twice |= self.once & attacked;
        self.once |= attacked;
        self.zone_attackers += i32::from(attacked.intersects(self.enemy_king_zone));
        self.zone_attacks[non_pawn_index(kind)] += (attacked & self.enemy_king_zone).count();
    }

    #[inline(always)]
    pub fn by(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind.index()]
    }

    /// Strongly protected squares: defended by a pawn, or defended twice and not attacked twice by `enemy`.
    #[inline(always)]
    pub fn strongly_protected(&self, enemy: &Self) -> Bitboard {
        self.by(Pawn) | (self.twice & !enemy.twice)
    }
}

/// The index runs from 0 for a knight to 3 for a queen.
#[inline(always)]
pub fn non_pawn_index(kind: PieceKind) -> usize {
    kind.index() - 1
}

/// The 3 by 3 king zone. It is shifted off the edge, so that a cornered king does not look safer for having a
/// smaller zone.
#[inline(always)]
fn king_zone(king: Square) -> Bitboard {
    let centre = Square::new(king.file().clamp(1, 6), king.rank().clamp(1, 6));
    attacks::king(centre) | Bitboard::of(centre)
}
