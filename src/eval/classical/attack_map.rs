//! What one side attacks, gathered while its pieces are counted and used by the terms that follow.

use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Bitboard, Color, PieceKind, Position, Square, attacks};

pub struct AttackMap {
    by_kind: [Bitboard; 6],
    pub once: Bitboard,
    pub twice: Bitboard,
    /// The squares around the enemy king.
    pub target_zone: Bitboard,
    /// The officers that attack the zone.
    pub zone_attackers: i32,
    /// The attacks on squares of the zone, by officer.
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
            target_zone: king_zone(position.king(!us)),
            zone_attackers: 0,
            zone_attacks: [0; 4],
        }
    }

    #[inline(always)]
    pub fn add_officer(&mut self, kind: PieceKind, attacked: Bitboard) {
        self.by_kind[kind.index()] |= attacked;
        self.twice |= self.once & attacked;
        self.once |= attacked;
        self.zone_attackers += i32::from(attacked.intersects(self.target_zone));
        self.zone_attacks[officer_index(kind)] += (attacked & self.target_zone).count();
    }

    #[inline(always)]
    pub fn by(&self, kind: PieceKind) -> Bitboard {
        self.by_kind[kind.index()]
    }

    /// The squares that this side guards with a pawn, or twice where `enemy` does not attack twice.
    #[inline(always)]
    pub fn firmly_held(&self, enemy: &Self) -> Bitboard {
        self.by(Pawn) | (self.twice & !enemy.twice)
    }
}

/// From 0 for a knight to 3 for a queen.
#[inline(always)]
pub fn officer_index(kind: PieceKind) -> usize {
    kind.index() - 1
}

/// Nine squares around the king, moved off the rim so that a corner is not safe merely for being small.
#[inline(always)]
fn king_zone(king: Square) -> Bitboard {
    let centre = Square::new(king.file().clamp(1, 6), king.rank().clamp(1, 6));
    attacks::king(centre) | Bitboard::of(centre)
}
