//! Legal move generation, in stages: noisy moves and quiet moves.

use arrayvec::ArrayVec;

use super::PieceKind::{Bishop, Knight, Pawn, Queen, Rook};
use super::{Bitboard, Move, Position, Square, attacks};

/// Enough for any composed position: a piece has at most 27 moves and a square can be reached by at most
/// 16 pieces, which allows 648, and promotions add at most 66.
pub const MAX_MOVES: usize = 720;

pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// Which moves to generate.
pub mod stage {
    /// Captures, and promotions to a queen.
    pub const NOISY: u8 = 1;
    pub const QUIET: u8 = 2;
    pub const ALL: u8 = NOISY | QUIET;
}

impl Position {
    /// Every legal move.
    pub fn legal_moves(&self) -> Vec<Move> {
        self.legal_move_list().to_vec()
    }

    pub(crate) fn legal_move_list(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.generate::<{ stage::ALL }>(&mut moves);
        moves
    }

    /// Appends the legal moves of a stage.
    #[doc(hidden)]
    #[inline(always)]
    pub fn generate<const STAGE: u8>(&self, moves: &mut MoveList) {
        let (us, occupied) = (self.turn, self.occupied());
        let (ours, king) = (self.side(us), self.king(us));
        let wanted = match STAGE {
            stage::NOISY => self.side(!us),
            stage::QUIET => !occupied,
            _ => !ours,
        };
        let check_mask = self.check_mask();
        let targets = wanted & check_mask;

        let pawns = self.pieces(us, Pawn);
        self.add_pawn_moves::<STAGE>(pawns & !self.pinned, check_mask, moves);
        for from in pawns & self.pinned {
            self.add_pawn_moves::<STAGE>(Bitboard::of(from), check_mask & self.pin_ray(from), moves);
        }
        if let Some(to) = self.en_passant().filter(|_| STAGE != stage::QUIET) {
            for from in attacks::pawn(!us, to) & pawns {
                if self.is_en_passant_safe(from, to) {
                    moves.push(Move::en_passant(from, to));
                }
            }
        }
        for from in self.pieces(us, Knight) & !self.pinned {
            self.add_moves::<STAGE>(from, attacks::knight(from) & targets, moves);
        }
        for from in self.diagonal_sliders() & ours {
            self.add_moves::<STAGE>(
                from,
                attacks::bishop(from, occupied) & targets & self.pin_ray(from),
                moves,
            );
        }
        for from in self.orthogonal_sliders() & ours {
            self.add_moves::<STAGE>(
                from,
                attacks::rook(from, occupied) & targets & self.pin_ray(from),
                moves,
            );
        }
        for to in attacks::king(king) & wanted {
            if self.is_safe_for_king(to) {
                moves.push(Move::plain(king, to, occupied.contains(to)));
            }
        }
        if STAGE != stage::NOISY {
            for rook in self.castling_rooks & ours {
                if self.can_castle_with(rook) {
                    moves.push(Move::castling(king, rook));
                }
            }
        }
    }

    #[inline(always)]
    fn add_moves<const STAGE: u8>(&self, from: Square, targets: Bitboard, moves: &mut MoveList) {
        for to in targets {
            let captures =
                if STAGE == stage::ALL { self.occupied().contains(to) } else { STAGE == stage::NOISY };
            moves.push(Move::plain(from, to, captures));
        }
    }

    /// Adds the moves of `pawns` that end on an `allowed` square, except en passant.
    #[inline(always)]
    fn add_pawn_moves<const STAGE: u8>(&self, pawns: Bitboard, allowed: Bitboard, moves: &mut MoveList) {
        let (us, back) = (self.turn, -self.turn.pawn_step());
        let (single, double) = self.pawn_pushes(pawns);
        if STAGE != stage::QUIET {
            let victims = self.side(!us) & allowed;
            add_pawn_captures(pawns.ahead(us).west() & victims, back + 1, moves);
            add_pawn_captures(pawns.ahead(us).east() & victims, back - 1, moves);
            for to in single & allowed & Bitboard::BACK_RANKS {
                moves.push(Move::promoting(to.offset(back), to, false, Queen));
            }
        }
        if STAGE != stage::NOISY {
            for to in single & allowed & !Bitboard::BACK_RANKS {
                moves.push(Move::plain(to.offset(back), to, false));
            }
            for to in double & allowed {
                moves.push(Move::plain(to.offset(2 * back), to, false));
            }
            for to in single & allowed & Bitboard::BACK_RANKS {
                for kind in [Knight, Rook, Bishop] {
                    moves.push(Move::promoting(to.offset(back), to, false, kind));
                }
            }
        }
    }
}

#[inline(always)]
fn add_pawn_captures(targets: Bitboard, back: i8, moves: &mut MoveList) {
    for to in targets & !Bitboard::BACK_RANKS {
        moves.push(Move::plain(to.offset(back), to, true));
    }
    for to in targets & Bitboard::BACK_RANKS {
        for kind in Move::PROMOTIONS {
            moves.push(Move::promoting(to.offset(back), to, true, kind));
        }
    }
}
