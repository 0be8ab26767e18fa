//! Knights, bishops, rooks and queens: piece-square tables, mobility, outposts and open files.

use super::attack_map::{AttackMap, non_pawn_index};
use super::material;
use super::sink::TermSink;
use super::terms::*;
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, PieceKind, Position, Square, attacks};

const CENTRE: Bitboard = Bitboard(0x0000_0018_1800_0000);

/// Indexes one side's piece-square tables. They are mirrored with the own king, and differ when the kings are
/// on opposite wings.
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
    pub fn index(self, kind: PieceKind, square: Square) -> usize {
        let square = if self.mirrored { square.mirrored() } else { square };
        PIECE_SQUARE.at([usize::from(self.opposite_wings), kind.index(), 0, 0])
            + square.relative_to(self.us).index()
    }
}

/// The bitboards that the evaluation of each of one side's pieces needs.
struct PieceContext<'a> {
    position: &'a Position,
    us: Color,
    piece_squares: PieceSquares,
    our_pawns: Bitboard,
    their_pawns: Bitboard,
    blocked_pawns: Bitboard,
    /// The squares that count for mobility.
    mobility_area: Bitboard,
    /// Advanced squares that no enemy pawn can ever attack.
    outposts: Bitboard,
}

/// Counts the terms of the non-pawn pieces of `us`, and adds their attacks to `ours`.
#[inline(always)]
pub fn count(
    position: &Position,
    us: Color,
    ours: &mut AttackMap,
    theirs: &AttackMap,
    sink: &mut impl TermSink,
) {
    let (our_pawns, their_pawns) = (position.pieces(us, Pawn), position.pieces(!us, Pawn));
    let blocked_pawns = our_pawns & position.occupied().ahead(!us);
    let staying = blocked_pawns | (our_pawns & Bitboard::relative_rank(us, 1)) | position.pieces(us, King);
    let context = PieceContext {
        position,
        us,
        piece_squares: PieceSquares::new(position, us),
        our_pawns,
        their_pawns,
        blocked_pawns,
        mobility_area: !(staying | theirs.by(Pawn)),
        outposts: Bitboard::relative_ranks(us, 3, 5) & !their_pawns.front_span(!us).beside(),
    };
    context.count_all(Knight, ours, sink);
    context.count_all(Bishop, ours, sink);
    context.count_all(Rook, ours, sink);
    context.count_all(Queen, ours, sink);

    let forward = material::phase_units(position, position.side(us) & Bitboard::relative_ranks(us, 4, 7));
    sink.add(us, FORWARDNESS.at([forward.min(12) as usize]), 1);
    let rights = position.castling_rooks() & position.side(us);
    sink.add(us, CASTLING_RIGHTS.at([rights.count() as usize]), 1);
}

impl PieceContext<'_> {
    #[inline(always)]
    fn count_all(&self, kind: PieceKind, ours: &mut AttackMap, sink: &mut impl TermSink) {
        let (position, us) = (self.position, self.us);
        for square in position.pieces(us, kind) {
            let attacked = self.attacks(kind, square);
            ours.add_piece(kind, attacked);
            let moves = [(attacked & self.mobility_area).count() as usize];
            let mobility = match kind {
                Knight => KNIGHT_MOBILITY.at(moves),
                Bishop => BISHOP_MOBILITY.at(moves),
                Rook => ROOK_MOBILITY.at(moves),
                _ => QUEEN_MOBILITY.at(moves),
            };
            sink.add(us, mobility, 1);
            sink.add(us, self.piece_squares.index(kind, square), 1);
            let closeness = 4 - i32::from(square.distance(position.king(!us)));
            sink.add(us, KING_TROPISM.at([non_pawn_index(kind)]), closeness);

            if kind <= Bishop {
                self.count_minor(kind, square, attacked, ours.by(Pawn), sink);
            }
            if kind == Bishop {
                self.count_bishop(square, sink);
            } else if kind == Rook {
                self.count_rook(square, attacked, sink);
            }
        }
    }

    /// Attacks with x-rays, to credit batteries: bishops and rooks see through queens, and rooks through own
    /// rooks.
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
        sink: &mut impl TermSink,
    ) {
        let (position, us, minor) = (self.position, self.us, non_pawn_index(kind));
        let outpost =
            [minor, usize::from(guarded.contains(square)), usize::from(square.files_from_edge() == 0)];
        sink.add_if(us, OUTPOST.at(outpost), self.outposts.contains(square));
        let vacant_outposts = self.outposts & guarded & !position.side(us);
        sink.add_if(us, OUTPOST_IN_REACH.at([minor]), attacked.intersects(vacant_outposts));
        sink.add_if(us, MINOR_BEHIND_PAWN.at([minor]), position.all(Pawn).ahead(!us).contains(square));
        sink.add(us, MINOR_FAR_FROM_KING.at([minor]), i32::from(square.distance(position.king(us))) - 3);
    }

    #[inline(always)]
    fn count_bishop(&self, square: Square, sink: &mut impl TermSink) {
        let (us, same_color) = (self.us, self.our_pawns & Bitboard::color_complex(square));
        sink.add(us, BISHOP_PAWNS.at([0]), (same_color & self.blocked_pawns).count());
        sink.add(us, BISHOP_PAWNS.at([1]), (same_color & !self.blocked_pawns).count());
        sink.add(us, BISHOP_FACING_PAWNS.only(), (attacks::diagonals(square) & self.their_pawns).count());
        let seen = attacks::bishop(square, self.position.all(Pawn));
        sink.add_if(us, BISHOP_ON_LONG_DIAGONAL.only(), (seen & CENTRE).more_than_one());
    }

    #[inline(always)]
    fn count_rook(&self, square: Square, attacked: Bitboard, sink: &mut impl TermSink) {
        let (position, us, file) = (self.position, self.us, Bitboard::file(square.file()));
        let (ours_on_file, theirs_on_file) =
            (file.intersects(self.our_pawns), file.intersects(self.their_pawns));
        sink.add_if(us, ROOK_ON_OPEN_FILE.only(), !ours_on_file & !theirs_on_file);
        sink.add_if(us, ROOK_ON_HALF_OPEN_FILE.only(), !ours_on_file & theirs_on_file);
        sink.add_if(us, ROOK_BEHIND_BLOCKED_PAWN.only(), file.intersects(self.blocked_pawns));
        sink.add_if(us, ROOKS_DOUBLED.only(), (attacked & file).intersects(position.pieces(us, Rook)));
        let confines_king =
            (square.relative_to(us).rank() == 6) & (position.king(!us).relative_to(us).rank() == 7);
        sink.add_if(us, ROOK_ON_SEVENTH.only(), confines_king);
    }
}
