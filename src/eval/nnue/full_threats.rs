//! Stockfish 19's threat inputs: a feature for each piece that attacks or defends another, with both their squares.
//!
//! Kings take no part. The victims that count are such that two pieces have at most one threat between them.

use super::board::Board;
use super::features::{Perspective, PieceSquare};
use crate::chess::PieceKind::{Bishop, King, Knight, Pawn, Queen, Rook};
use crate::chess::{Bitboard, Color, Piece, PieceKind, Square, attacks};

pub const FULL_THREAT_FEATURES: usize = 59_808;
/// A power of two above any [`Piece::index`], which spares the tables a bounds check.
const PIECES: usize = 16;

/// The victims that count for a kind of attacker, in the order of their features.
fn victim_kinds(attacker: PieceKind) -> &'static [PieceKind] {
    match attacker {
        Pawn => &[Knight, Rook],
        Bishop | Rook => &[Pawn, Knight, Bishop, Rook],
        Knight | Queen => &[Pawn, Knight, Bishop, Rook, Queen],
        King => &[],
    }
}

/// The numbering of the features: by attacker, victim, origin and target, with only the targets in an attacker's reach.
#[derive(Clone)]
pub struct FullThreats {
    /// The first feature of each attacker and victim.
    first_features: [[u16; PIECES]; PIECES],
    /// Each attacker's attacks from each origin, on an empty board.
    reach: [Bitboard; PIECES * 64],
    /// By attacker and origin: the number of targets in its reach from all lower origins.
    earlier_targets: [u16; PIECES * 64],
}

impl FullThreats {
    pub fn new() -> Self {
        let mut numbering =
            Self { first_features: [[0; _]; _], reach: [Bitboard::EMPTY; _], earlier_targets: [0; _] };
        let pieces = |kinds: &'static [PieceKind]| {
            Color::ALL.into_iter().flat_map(|color| kinds.iter().map(move |&kind| Piece::new(color, kind)))
        };
        let mut features = 0;
        for attacker in pieces(&PieceKind::ALL) {
            let mut targets = 0;
            for origin in if attacker.kind == Pawn { !Bitboard::BACK_RANKS } else { Bitboard::FULL } {
                let reach = attacks::of(attacker, origin, Bitboard::EMPTY);
                numbering.reach[PieceSquare::new(attacker, origin).index()] = reach;
                numbering.earlier_targets[PieceSquare::new(attacker, origin).index()] = targets;
                targets += reach.count() as u16;
            }
            for victim in pieces(victim_kinds(attacker.kind)) {
                numbering.first_features[attacker.index()][victim.index()] = features;
                features += targets;
            }
        }
        debug_assert_eq!(usize::from(features), FULL_THREAT_FEATURES);
        numbering
    }

    /// Visits, from both perspectives, the features of `board` that are missing from any board that differs from
    /// it on the `changed` squares: the threats from or to those squares, and those that pass over one.
    #[inline(always)]
    pub fn for_each_changed(
        &self,
        board: &Board,
        changed: Bitboard,
        perspectives: [Perspective; 2],
        mut visit: impl FnMut([usize; 2]),
    ) {
        let occupied = board.occupied();
        // A square leaves this set once its threats have been visited, so that none is visited twice.
        let mut unvisited = occupied & !board.all(King);
        for square in changed & unvisited {
            unvisited ^= Bitboard::of(square);
            let (piece, (victims, attackers)) =
                (board.piece_on(square), victims_and_attackers(board, square));
            for other in (victims | attackers) & unvisited {
                visit(self.features(perspectives, [piece, board.piece_on(other)], victims.contains(other)));
            }
        }
        for square in changed & !occupied {
            let (diagonal, orthogonal) = (attacks::bishop(square, occupied), attacks::rook(square, occupied));
            let mut ends = (diagonal | orthogonal) & unvisited;
            let sliders = (diagonal & board.all(Bishop)) | (orthogonal & board.all(Rook)) | board.all(Queen);
            for slider in sliders & ends {
                let is_queen = board.all(Queen).contains(slider);
                let victims = if is_queen { ends } else { ends & !board.all(Queen) };
                let victim = attacks::through(slider, square) & victims;
                // A threat that passes over several changed squares belongs to the lowest.
                if victim.any() && (attacks::between(slider, victim.first()) & changed).first() == square {
                    visit(self.features(
                        perspectives,
                        [board.piece_on(slider), board.piece_on(victim.first())],
                        true,
                    ));
                    ends ^= Bitboard::of(slider);
                }
            }
        }
    }

    /// The threat between two pieces. `first_attacks` says whether the second is a victim of the first.
    #[inline(always)]
    fn features(
        &self,
        perspectives: [Perspective; 2],
        pieces: [PieceSquare; 2],
        first_attacks: bool,
    ) -> [usize; 2] {
        [
            self.feature(perspectives[0], pieces, first_attacks),
            self.feature(perspectives[1], pieces, first_attacks),
        ]
    }

    #[inline(always)]
    fn feature(&self, perspective: Perspective, pieces: [PieceSquare; 2], first_attacks: bool) -> usize {
        let (first, second) = (perspective.orient(pieces[0]), perspective.orient(pieces[1]));
        // Two pieces of one kind attack each other, which counts once: from the higher square.
        let is_lower_twin = (pieces[0].kind_index() == pieces[1].kind_index())
            & (first.square_index() < second.square_index());
        let (attacker, victim) =
            std::hint::select_unpredictable(first_attacks & !is_lower_twin, (first, second), (second, first));
        let origin = attacker.index() % self.reach.len();
        let lower_targets = self.reach[origin].0 & ((1 << victim.square_index()) - 1);
        usize::from(self.first_features[attacker.piece_index() % PIECES][victim.piece_index() % PIECES])
            + usize::from(self.earlier_targets[origin])
            + lower_targets.count_ones() as usize
    }
}

/// The squares on which a piece other than a king would be a victim of the piece on `square`, and the pieces whose
/// victim it is. The rules are those of [`victim_kinds`], as a table, so that the kind costs no branch.
#[inline(always)]
fn victims_and_attackers(board: &Board, square: Square) -> (Bitboard, Bitboard) {
    let (occupied, none) = (board.occupied(), Bitboard::EMPTY);
    let color = if board.side(Color::White).contains(square) { Color::White } else { Color::Black };
    let [pawns, knights, bishops, rooks, queens, _] = board.by_kind;
    let (jumps, diagonal, orthogonal) =
        (attacks::knight(square), attacks::bishop(square, occupied), attacks::rook(square, occupied));
    let victims = [
        attacks::pawn(color, square) & (knights | rooks),
        jumps,
        diagonal & !queens,
        orthogonal & !queens,
        diagonal | orthogonal,
        none,
    ];
    let by_pawns = pawns
        & ((attacks::pawn(Color::White, square) & board.side(Color::Black))
            | (attacks::pawn(Color::Black, square) & board.side(Color::White)));
    let of_queen = (jumps & knights) | ((diagonal | orthogonal) & queens);
    let by_pieces = of_queen | (diagonal & bishops) | (orthogonal & rooks);
    let attackers = [by_pieces, by_pieces | by_pawns, by_pieces, by_pieces | by_pawns, of_queen, none];
    let kind = board.piece_on(square).kind_index();
    (victims[kind], attackers[kind])
}
