//! Officers: placement, mobility, outposts and lines.

use super::attack_map::{AttackMap, officer_index};
use super::material;
use super::tally::Tally;
use super::terms::*;
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, PieceKind, Position, Square, attacks};

const CENTRE: Bitboard = Bitboard(0x0000_0018_1800_0000);

/// Finds one side's piece-square weights, which go by where the kings are.
#[derive(Clone, Copy)]
pub struct PieceSquares {
    us: Color,
    mirrored: bool,
    opposite_wings: bool,
}

impl PieceSquares {
    #[inline(always)]
    pub fn new(position: &Position, us: Color) -> Self {
        let on_queenside = |side| position.king(side).file() < 4;
        Self { us, mirrored: on_queenside(us), opposite_wings: on_queenside(us) != on_queenside(!us) }
    }

    #[inline(always)]
    pub fn place(self, kind: PieceKind, square: Square) -> usize {
        let square = if self.mirrored { square.mirrored() } else { square };
        PIECE_SQUARE.at([usize::from(self.opposite_wings), kind.index(), 0, 0])
            + square.seen_by(self.us).index()
    }
}

/// What is the same for all of one side's officers.
struct Surroundings<'a> {
    position: &'a Position,
    us: Color,
    piece_squares: PieceSquares,
    our_pawns: Bitboard,
    their_pawns: Bitboard,
    blocked_pawns: Bitboard,
    /// The squares that count for mobility.
    useful: Bitboard,
    /// Advanced squares that no enemy pawn can ever attack.
    outposts: Bitboard,
}

/// Counts the officers of `us` and adds their attacks to `ours`.
#[inline(always)]
pub fn count(
    position: &Position,
    us: Color,
    ours: &mut AttackMap,
    theirs: &AttackMap,
    tally: &mut impl Tally,
) {
    let (our_pawns, their_pawns) = (position.pieces(us, Pawn), position.pieces(!us, Pawn));
    let blocked_pawns = our_pawns & position.occupied().ahead(!us);
    let staying = blocked_pawns | (our_pawns & Bitboard::rank_of(us, 1)) | position.pieces(us, King);
    let surroundings = Surroundings {
        position,
        us,
        piece_squares: PieceSquares::new(position, us),
        our_pawns,
        their_pawns,
        blocked_pawns,
        useful: !(staying | theirs.by(Pawn)),
        outposts: Bitboard::ranks_of(us, 3, 5) & !their_pawns.front_span(!us).beside(),
    };
    surroundings.count_all(Knight, ours, tally);
    surroundings.count_all(Bishop, ours, tally);
    surroundings.count_all(Rook, ours, tally);
    surroundings.count_all(Queen, ours, tally);

    let forward = material::phase_units(position, position.side(us) & Bitboard::ranks_of(us, 4, 7));
    tally.add(us, FORWARDNESS.at([forward.min(12) as usize]), 1);
    let rights = position.castling_rooks() & position.side(us);
    tally.add(us, CASTLING_RIGHTS.at([rights.count() as usize]), 1);
}

impl Surroundings<'_> {
    #[inline(always)]
    fn count_all(&self, kind: PieceKind, ours: &mut AttackMap, tally: &mut impl Tally) {
        let (position, us) = (self.position, self.us);
        for square in position.pieces(us, kind) {
            let attacked = self.attacks(kind, square);
            ours.add_officer(kind, attacked);
            let moves = [(attacked & self.useful).count() as usize];
            let mobility = match kind {
                Knight => KNIGHT_MOBILITY.at(moves),
                Bishop => BISHOP_MOBILITY.at(moves),
                Rook => ROOK_MOBILITY.at(moves),
                _ => QUEEN_MOBILITY.at(moves),
            };
            tally.add(us, mobility, 1);
            tally.add(us, self.piece_squares.place(kind, square), 1);
            let closeness = 4 - i32::from(square.distance(position.king(!us)));
            tally.add(us, KING_TROPISM.at([officer_index(kind)]), closeness);

            if kind <= Bishop {
                self.count_minor(kind, square, attacked, ours.by(Pawn), tally);
            }
            if kind == Bishop {
                self.count_bishop(square, tally);
            } else if kind == Rook {
                self.count_rook(square, attacked, tally);
            }
        }
    }

    /// Bishops and rooks see through queens, and rooks through each other, as a battery does.
    #[inline(always)]
    fn attacks(&self, kind: PieceKind, square: Square) -> Bitboard {
        let (occupied, queens) = (self.position.occupied(), self.position.all(Queen));
        match kind {
            Knight => attacks::knight(square),
            Bishop => attacks::bishop(square, occupied ^ queens),
            Rook => attacks::rook(square, occupied ^ queens ^ self.position.pieces(self.us, Rook)),
            _ => attacks::bishop(square, occupied) | attacks::rook(square, occupied),
        }
    }

    #[inline(always)]
    fn count_minor(
        &self,
        kind: PieceKind,
        square: Square,
        attacked: Bitboard,
        guarded: Bitboard,
        tally: &mut impl Tally,
    ) {
        let (position, us, minor) = (self.position, self.us, officer_index(kind));
        let outpost =
            [minor, usize::from(guarded.contains(square)), usize::from(square.files_from_edge() == 0)];
        tally.add_if(us, OUTPOST.at(outpost), self.outposts.contains(square));
        let vacant_outposts = self.outposts & guarded & !position.side(us);
        tally.add_if(us, OUTPOST_IN_REACH.at([minor]), attacked.intersects(vacant_outposts));
        tally.add_if(us, MINOR_BEHIND_PAWN.at([minor]), position.all(Pawn).ahead(!us).contains(square));
        tally.add(us, MINOR_FAR_FROM_KING.at([minor]), i32::from(square.distance(position.king(us))) - 3);
    }

    #[inline(always)]
    fn count_bishop(&self, square: Square, tally: &mut impl Tally) {
        let (us, same_shade) = (self.us, self.our_pawns & Bitboard::shade_of(square));
        tally.add(us, BISHOP_PAWNS.at([0]), (same_shade & self.blocked_pawns).count());
        tally.add(us, BISHOP_PAWNS.at([1]), (same_shade & !self.blocked_pawns).count());
        tally.add(us, BISHOP_FACING_PAWNS.only(), (attacks::diagonals(square) & self.their_pawns).count());
        let seen = attacks::bishop(square, self.position.all(Pawn));
        tally.add_if(us, BISHOP_ON_LONG_DIAGONAL.only(), (seen & CENTRE).has_several());
    }

    #[inline(always)]
    fn count_rook(&self, square: Square, attacked: Bitboard, tally: &mut impl Tally) {
        let (position, us, file) = (self.position, self.us, Bitboard::file(square.file()));
        let (ours_on_file, theirs_on_file) =
            (file.intersects(self.our_pawns), file.intersects(self.their_pawns));
        tally.add_if(us, ROOK_ON_OPEN_FILE.only(), !ours_on_file & !theirs_on_file);
        tally.add_if(us, ROOK_ON_HALF_OPEN_FILE.only(), !ours_on_file & theirs_on_file);
        tally.add_if(us, ROOK_BEHIND_BLOCKED_PAWN.only(), file.intersects(self.blocked_pawns));
        tally.add_if(us, ROOKS_DOUBLED.only(), (attacked & file).intersects(position.pieces(us, Rook)));
        let confines_king = (square.seen_by(us).rank() == 6) & (position.king(!us).seen_by(us).rank() == 7);
        tally.add_if(us, ROOK_ON_SEVENTH.only(), confines_king);
    }
}
