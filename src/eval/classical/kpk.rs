//! The KPK bitbase (king and pawn against king), computed by retrograde analysis on first use.
//!
//! All 64 squares of the defending king are solved at once as a bitboard, which takes about a millisecond.

use std::sync::LazyLock;

use crate::chess::Color::{Black, White};
use crate::chess::{Bitboard, Piece, PieceKind, Square, attacks};

/// For each square of White's king, the squares of Black's king with which White wins.
type Wins = [Bitboard; 64];

#[derive(Clone, Copy)]
struct Solution {
    white_to_move: Wins,
    black_to_move: Wins,
}

/// One solution for each square of the pawn on files a to d.
static SOLUTIONS: LazyLock<Vec<Solution>> = LazyLock::new(|| {
    let unsolved = Solution { white_to_move: [Bitboard::EMPTY; 64], black_to_move: [Bitboard::EMPTY; 64] };
    let mut solutions = vec![unsolved; 64];
    for pawn in (8..56).rev().map(Square::from_index).filter(|pawn| pawn.file() < 4) {
        solutions[pawn.index()] = solve(pawn, &solutions);
    }
    solutions
});

/// Whether White, who has the pawn, wins.
pub fn wins(king: Square, pawn: Square, bare_king: Square, white_to_move: bool) -> bool {
    let [king, pawn, bare_king] =
        [king, pawn, bare_king].map(|square| if pawn.file() < 4 { square } else { square.mirrored() });
    let solution = &SOLUTIONS[pawn.index()];
    let wins = if white_to_move { &solution.white_to_move } else { &solution.black_to_move };
    wins[king.index()].contains(bare_king)
}

/// Solves one pawn square. `further` has the solutions for every more advanced pawn.
fn solve(pawn: Square, further: &[Solution]) -> Solution {
    let kings = !Bitboard::of(pawn);
    let mut solution =
        Solution { white_to_move: [Bitboard::EMPTY; 64], black_to_move: [Bitboard::EMPTY; 64] };
    for king in kings {
        solution.white_to_move[king.index()] = wins_by_pushing(king, pawn, further);
    }
    loop {
        let before = solution.white_to_move;
        for king in kings {
            let attacked = attacks::king(king) | attacks::pawn(White, pawn);
            let escapes = !attacked & !(solution.white_to_move[king.index()] & kings);
            let lost = neighbours(!attacked) & !neighbours(escapes) & kings & !surroundings(king);
            solution.black_to_move[king.index()] = lost;
            for earlier_king in attacks::king(king) & kings {
                solution.white_to_move[earlier_king.index()] |= lost;
            }
        }
        if solution.white_to_move == before {
            return solution;
        }
    }
}

fn wins_by_pushing(king: Square, pawn: Square, further: &[Solution]) -> Bitboard {
    let stop = pawn.ahead(White);
    if king == stop {
        return Bitboard::EMPTY;
    }
    let mut wins = match pawn.rank() {
        6 => wins_by_promoting(king, stop, PieceKind::Queen) | wins_by_promoting(king, stop, PieceKind::Rook),
        _ => further[stop.index()].black_to_move[king.index()],
    };
    if pawn.rank() == 1 {
        wins |= further[stop.ahead(White).index()].black_to_move[king.index()];
    }
    wins & !Bitboard::of(stop)
}

/// A promotion wins unless it stalemates or the new piece is taken.
fn wins_by_promoting(king: Square, square: Square, kind: PieceKind) -> Bitboard {
    let checks = attacks::of(Piece::new(White, kind), square, Bitboard::of(king));
    let not_stalemate = checks | neighbours(!(checks | attacks::king(king)));
    let takes = if attacks::king(king).contains(square) { Bitboard::EMPTY } else { attacks::king(square) };
    not_stalemate & !takes
}

fn surroundings(king: Square) -> Bitboard {
    attacks::king(king) | Bitboard::of(king)
}

/// The squares one king's move from any of `squares`.
fn neighbours(squares: Bitboard) -> Bitboard {
    let widened = squares | squares.beside();
    squares.beside() | widened.ahead(White) | widened.ahead(Black)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The totals of the three-man tablebase, with the pawn on any file.
    #[test]
    fn wins_as_many_positions_as_the_tablebase() {
        let (mut white_to_move, mut black_to_move) = (0, 0);
        for pawn in !Bitboard::BACK_RANKS {
            for king in !Bitboard::of(pawn) {
                for bare_king in !Bitboard::of(pawn) & !surroundings(king) {
                    let in_check = attacks::pawn(White, pawn).contains(bare_king);
                    white_to_move += u32::from(!in_check && wins(king, pawn, bare_king, true));
                    black_to_move += u32::from(wins(king, pawn, bare_king, false));
                }
            }
        }
        assert_eq!((white_to_move, black_to_move), (124_960, 97_604));
    }
}
