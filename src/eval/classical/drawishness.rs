//! How much of its lead a side can expect to turn into a win, given the material that is left.

use super::terms::SCALE;
use super::{Weights, material};
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, Square};

/// The scale that leaves an evaluation as it is.
pub const FULL_SCALE: i32 = 128;

const QUEENSIDE: Bitboard = Bitboard(0x0F0F_0F0F_0F0F_0F0F);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawishness {
    /// The leader cannot force a win.
    Drawn,
    /// The place of the weight that adjusts the scale.
    Scaled(usize),
}

/// The first index of [`SCALE`]. The others are whether the leader has pawns on both wings, and how many.
#[derive(Clone, Copy)]
enum Ending {
    Pawns,
    OppositeBishops,
    OppositeBishopsAndMore,
    MinorPieces,
    Rooks,
    Queens,
    /// Ahead by at most a minor piece, against a defender who can give one up for a pawn.
    SlightlyAhead,
    FarAhead,
    /// Ahead by about a queen.
    Overwhelming,
    /// Neither ahead in officers nor one of the above.
    Mixed,
    Middlegame,
}

impl Drawishness {
    #[inline(always)]
    pub(super) fn of(position: &Position, leader: Color) -> Self {
        let pawns = position.pieces(leader, Pawn);
        let ending = Ending::of(position, leader);
        if !matches!(ending, Ending::Middlegame) && cannot_win(position, leader) {
            return Self::Drawn;
        }
        let both_wings = pawns.intersects(QUEENSIDE) & pawns.intersects(!QUEENSIDE);
        Self::Scaled(SCALE.at([ending as usize, usize::from(both_wings), pawns.count().min(7) as usize]))
    }

    #[inline(always)]
    pub fn scale(self, weights: &Weights) -> i32 {
        match self {
            Self::Drawn => 0,
            Self::Scaled(place) => (FULL_SCALE + weights[place].endgame()).max(0),
        }
    }
}

impl Ending {
    #[inline(always)]
    fn of(position: &Position, leader: Color) -> Self {
        let officers = position.officers(leader) | position.officers(!leader);
        if officers.count() > 6 {
            return Self::Middlegame;
        }
        let lead = material::officer_points(position, leader) - material::officer_points(position, !leader);
        let bishops = position.all(Bishop);
        let opposite_bishops = bishops.count() == 2
            && (bishops & position.side(leader)).count() == 1
            && (bishops & Bitboard::DARK_SQUARES).count() == 1;
        match lead {
            1..=3 if position.officers(!leader).any() => Self::SlightlyAhead,
            1..=6 => Self::FarAhead,
            7.. => Self::Overwhelming,
            ..0 => Self::Mixed,
            0 if officers.is_empty() => Self::Pawns,
            0 if opposite_bishops && officers == bishops => Self::OppositeBishops,
            0 if opposite_bishops => Self::OppositeBishopsAndMore,
            0 if officers == position.minors() => Self::MinorPieces,
            0 if officers == position.all(Rook) => Self::Rooks,
            0 if officers == position.all(Queen) => Self::Queens,
            0 => Self::Mixed,
        }
    }
}

#[inline(always)]
pub fn cannot_win(position: &Position, leader: Color) -> bool {
    let (pawns, officers) = (position.pieces(leader, Pawn), position.officers(leader));
    if pawns.is_empty() {
        // Two knights need an enemy pawn to avoid stalemate.
        let two_knights = officers == position.pieces(leader, Knight) && officers.count() == 2;
        return material::officer_points(position, leader) <= 3
            || (two_knights && position.all(Pawn).is_empty());
    }
    // Rook pawns cannot drive the king from a corner that no bishop covers. Enemy pawns on the next
    // file could be captured, which would change that.
    let file = pawns.first().file();
    let (own_file, corner) = (Bitboard::file(file), Square::new(file, 7).seen_by(leader));
    corner.files_from_edge() == 0
        && pawns == pawns & own_file
        && officers == position.pieces(leader, Bishop) & !Bitboard::shade_of(corner)
        && position.king(!leader).distance(corner) <= 1
        && !position.pieces(!leader, Pawn).intersects(own_file.beside())
}
