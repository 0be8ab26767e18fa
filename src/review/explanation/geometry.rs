//! What the pieces of one position attack, defend and line up with.

use crate::chess::PieceKind::{King, Pawn};
use crate::chess::{Bitboard, Color, Position, Square, attacks};
use crate::review::material::points;

/// A slider, an enemy piece that it attacks, and the enemy piece behind that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Lineup {
    pub slider: Square,
    pub front: Square,
    pub back: Square,
}

/// The points of the piece on a square.
pub fn value(position: &Position, square: Square) -> i32 {
    position.kind_on(square).map_or(0, points)
}

/// The enemy pieces that the piece on a square attacks.
pub fn victims(position: &Position, square: Square) -> Bitboard {
    victims_among(position, square, position.occupied())
}

fn victims_among(position: &Position, square: Square, occupied: Bitboard) -> Bitboard {
    position
        .piece_on(square)
        .map_or(Bitboard::EMPTY, |piece| attacks::of(piece, square, occupied) & position.side(!piece.color))
}

/// The pieces that could take back, if the piece on `attacker` took the one on `victim`.
pub fn defenders(position: &Position, attacker: Square, victim: Square) -> Bitboard {
    let occupied = position.occupied() & !Bitboard::of(attacker);
    position
        .piece_on(victim)
        .map_or(Bitboard::EMPTY, |piece| position.attackers(victim, occupied) & position.side(piece.color))
}

/// Whether an attack has to be answered: it is a check, or the victim is worth more or is undefended.
pub fn is_threat(position: &Position, attacker: Square, victim: Square) -> bool {
    value(position, victim) > value(position, attacker) || defenders(position, attacker, victim).is_empty()
}

pub fn passed_pawns(position: &Position, side: Color) -> Bitboard {
    let guarded = position.pieces(!side, Pawn).front_span(!side);
    position.pieces(side, Pawn) & !(guarded | guarded.beside())
}

pub fn lineups(position: &Position, attacker: Color) -> Vec<Lineup> {
    let sliders = (position.diagonal_sliders() | position.orthogonal_sliders()) & position.side(attacker);
    let of_slider = |slider| {
        let attacked = victims(position, slider);
        attacked.into_iter().flat_map(move |front| {
            let behind = victims_among(position, slider, position.occupied() & !Bitboard::of(front));
            (behind & !attacked).into_iter().map(move |back| Lineup { slider, front, back })
        })
    };
    sliders.into_iter().flat_map(of_slider).collect()
}

impl Lineup {
    /// Whether the front piece shields one that is worth more, and that could not stand the attack.
    pub fn is_pin(self, position: &Position) -> bool {
        let Self { slider, front, back } = self;
        let is_guarded = (defenders(position, slider, back) & !Bitboard::of(front)).any();
        value(position, back) > value(position, front)
            && (value(position, back) > value(position, slider) || !is_guarded)
    }

    /// Whether the front piece is worth at least as much as the one that it exposes by moving.
    pub fn is_skewer(self, position: &Position) -> bool {
        position.kind_on(self.back) != Some(King) && value(position, self.front) >= value(position, self.back)
    }
}
