//! Endgame scale factors: shrink the evaluation where the remaining material tends to draw.

use super::terms::SCALE;
use super::{Weights, material};
use crate::chess::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Position, Square};

/// The scale factor that leaves an evaluation unchanged.
pub const FULL_SCALE: i32 = 128;

const QUEENSIDE: Bitboard = Bitboard(0x0F0F_0F0F_0F0F_0F0F);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Drawishness {
    /// The leader cannot force a win.
    Drawn,
    /// The index of the weight that is added to `FULL_SCALE`.
    Scaled(usize),
}

/// The kind of ending, which is the first index of [`SCALE`]. The other two are whether the leading side has
/// pawns on both wings, and how many pawns it has.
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
    /// Behind in non-pawn material, or level with a mix of pieces not listed above.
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
            Self::Scaled(index) => (FULL_SCALE + weights[index].endgame()).max(0),
        }
    }
}

impl Ending {
    #[inline(always)]
    fn of(position: &Position, leader: Color) -> Self {
        let pieces = position.non_pawn_pieces(leader) | position.non_pawn_pieces(!leader);
        if pieces.count() > 6 {
            return Self::Middlegame;
        }
        let lead =
            material::non_pawn_material(position, leader) - material::non_pawn_material(position, !leader);
        let bishops = position.all(Bishop);
        let opposite_bishops = bishops.count() == 2
            && (bishops & position.side(leader)).count() == 1
            && (bishops & Bitboard::DARK_SQUARES).count() == 1;
        match lead {
            1..=3 if position.non_pawn_pieces(!leader).any() => Self::SlightlyAhead,
            1..=6 => Self::FarAhead,
            7.. => Self::Overwhelming,
            ..0 => Self::Mixed,
            0 if pieces.is_empty() => Self::Pawns,
            0 if opposite_bishops && pieces == bishops => Self::OppositeBishops,
            0 if opposite_bishops => Self::OppositeBishopsAndMore,
            0 if pieces == position.minors() => Self::MinorPieces,
            0 if pieces == position.all(Rook) => Self::Rooks,
            0 if pieces == position.all(Queen) => Self::Queens,
            0 => Self::Mixed,
        }
    }
}

#[inline(always)]
pub fn cannot_win(position: &Position, leader: Color) -> bool {
    let (pawns, pieces) = (position.pieces(leader, Pawn), position.non_pawn_pieces(leader));
    if pawns.is_empty() {
        // Two knights need an enemy pawn to avoid stalemate.
        let two_knights = pieces == position.pieces(leader, Knight) && pieces.count() == 2;
        let same_coloured_bishops = pieces == position.pieces(leader, Bishop)
            && !(pieces.intersects(Bitboard::DARK_SQUARES) && pieces.intersects(!Bitboard::DARK_SQUARES));
        return material::non_pawn_material(position, leader) <= 3
            || same_coloured_bishops
            || (two_knights && position.all(Pawn).is_empty());
    }
    // Rook pawns with no bishop or the wrong-coloured one cannot drive the king from the corner. An enemy
    // pawn on the next file could be captured, which would change that.
    let file = pawns.first().file();
    let (own_file, corner) = (Bitboard::file(file), Square::new(file, 7).relative_to(leader));
    corner.files_from_edge() == 0
        && pawns == pawns & own_file
        && pieces == position.pieces(leader, Bishop) & !Bitboard::color_complex(corner)
        && position.king(!leader).distance(corner) <= 1
        && !position.pieces(!leader, Pawn).intersects(own_file.beside())
}
