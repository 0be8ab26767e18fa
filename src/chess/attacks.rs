//! Attack tables, and the rays between squares.
//!
//! Sliders use the obstruction difference. It takes more instructions than magic bitboards, but its table of 4 kB
//! leaves the cache to the network and the histories, which makes the search faster.

use super::{Bitboard, Color, Piece, PieceKind, Square};

/// A direction, as (file offset, rank offset).
type Step = (i8, i8);

const KING_STEPS: [Step; 8] = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)];

static KING: [Bitboard; 64] = leaper_attacks(&KING_STEPS);
static KNIGHT: [Bitboard; 64] =
    leaper_attacks(&[(1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1), (-2, 1), (-1, 2)]);
static PAWN: [[Bitboard; 64]; 2] = [leaper_attacks(&[(-1, 1), (1, 1)]), leaper_attacks(&[(-1, -1), (1, -1)])];
static DIAGONALS: [Bitboard; 64] = rays(&[(1, 1), (1, -1), (-1, -1), (-1, 1)]);
static ORTHOGONALS: [Bitboard; 64] = rays(&[(0, 1), (1, 0), (0, -1), (-1, 0)]);
static BISHOP_LINES: [[Line; 2]; 64] = lines([(1, 1), (-1, 1)]);
static ROOK_LINES: [[Line; 2]; 64] = lines([(1, 0), (0, 1)]);
static BETWEEN: [[Bitboard; 64]; 64] = ray_table(false);
static THROUGH: [[Bitboard; 64]; 64] = ray_table(true);

/// A rank, file or diagonal through a square, split into the squares with a lower index and those with a higher.
#[derive(Clone, Copy)]
#[repr(align(16))]
struct Line {
    lower: u64,
    upper: u64,
}

impl Line {
    /// Subtracting the nearest lower blocker from the upper ones flips every bit from it to the nearest upper one.
    #[inline(always)]
    fn attacks(&self, occupied: Bitboard) -> Bitboard {
        // Without a lower blocker, a1 stands in for one.
        let lower_blocker = 1 << (self.lower & occupied.0 | 1).ilog2();
        let upper_blockers = self.upper & occupied.0;
        Bitboard((self.lower | self.upper) & (upper_blockers ^ upper_blockers.wrapping_sub(lower_blocker)))
    }
}

#[inline(always)]
pub fn pawn(color: Color, square: Square) -> Bitboard {
    PAWN[color.index()][square.index()]
}

/// The squares that any of `pawns` attacks.
#[inline(always)]
pub fn pawns(color: Color, pawns: Bitboard) -> Bitboard {
    pawns.ahead(color).beside()
}

#[inline(always)]
pub fn knight(square: Square) -> Bitboard {
    KNIGHT[square.index()]
}

#[inline(always)]
pub fn bishop(square: Square, occupied: Bitboard) -> Bitboard {
    let [diagonal, antidiagonal] = &BISHOP_LINES[square.index()];
    diagonal.attacks(occupied) | antidiagonal.attacks(occupied)
}

#[inline(always)]
pub fn rook(square: Square, occupied: Bitboard) -> Bitboard {
    let [rank, file] = &ROOK_LINES[square.index()];
    rank.attacks(occupied) | file.attacks(occupied)
}

#[inline(always)]
pub fn king(square: Square) -> Bitboard {
    KING[square.index()]
}

#[inline(always)]
pub fn of(piece: Piece, square: Square, occupied: Bitboard) -> Bitboard {
    match piece.kind {
        PieceKind::Pawn => pawn(piece.color, square),
        PieceKind::Knight => knight(square),
        PieceKind::Bishop => bishop(square, occupied),
        PieceKind::Rook => rook(square, occupied),
        PieceKind::Queen => bishop(square, occupied) | rook(square, occupied),
        PieceKind::King => king(square),
    }
}

/// A bishop's attacks on an empty board.
#[inline(always)]
pub fn diagonals(square: Square) -> Bitboard {
    DIAGONALS[square.index()]
}

/// A rook's attacks on an empty board.
#[inline(always)]
pub fn orthogonals(square: Square) -> Bitboard {
    ORTHOGONALS[square.index()]
}

/// The squares strictly between two squares on a rank, file or diagonal. Empty if they are not aligned.
#[inline(always)]
pub fn between(from: Square, to: Square) -> Bitboard {
    BETWEEN[from.index()][to.index()]
}

/// The ray that starts at `from` (excluded) and runs through `to` to the edge of the board.
#[inline(always)]
pub fn through(from: Square, to: Square) -> Bitboard {
    THROUGH[from.index()][to.index()]
}

/// The squares reached by repeating a step up to `max_steps` times.
const fn walk(from: usize, (right, up): Step, max_steps: usize) -> u64 {
    let (mut file, mut rank) = ((from % 8) as i8 + right, (from / 8) as i8 + up);
    let mut reached: u64 = 0;
    while file >= 0 && file < 8 && rank >= 0 && rank < 8 && (reached.count_ones() as usize) < max_steps {
        reached |= 1 << (rank * 8 + file);
        (file, rank) = (file + right, rank + up);
    }
    reached
}

const fn walks(steps: &[Step], max_steps: usize) -> [Bitboard; 64] {
    let mut table = [Bitboard::EMPTY; 64];
    let mut case = 0;
    while case < 64 * steps.len() {
        table[case % 64].0 |= walk(case % 64, steps[case / 64], max_steps);
        case += 1;
    }
    table
}

const fn leaper_attacks(steps: &[Step]) -> [Bitboard; 64] {
    walks(steps, 1)
}

const fn rays(steps: &[Step]) -> [Bitboard; 64] {
    walks(steps, 7)
}

/// Each of the `upwards` steps leads to higher indices.
const fn lines(upwards: [Step; 2]) -> [[Line; 2]; 64] {
    let mut table = [[Line { lower: 0, upper: 0 }; 2]; 64];
    let mut case = 0;
    while case < 64 * 2 {
        let (from, (right, up)) = (case % 64, upwards[case / 64]);
        table[from][case / 64] =
            Line { lower: walk(from, (-right, -up), 7), upper: walk(from, (right, up), 7) };
        case += 1;
    }
    table
}

const fn ray_table(to_the_edge: bool) -> [[Bitboard; 64]; 64] {
    let mut table = [[Bitboard::EMPTY; 64]; 64];
    let mut case = 0;
    while case < 64 * 8 * 7 {
        let (from, step, skipped) = (case % 64, KING_STEPS[case / 64 % 8], case / (64 * 8));
        let before = walk(from, step, skipped);
        let target = walk(from, step, skipped + 1) ^ before;
        if target != 0 {
            table[from][target.trailing_zeros() as usize].0 =
                if to_the_edge { walk(from, step, 7) } else { before };
        }
        case += 1;
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slider_attacks_match_shakmaty_for_every_set_of_blockers() {
        for oracle_square in shakmaty::Square::ALL {
            let square = Square::from_index(oracle_square as _);
            for Bitboard(rays) in [diagonals(square), orthogonals(square)] {
                for blockers in shakmaty::Bitboard(rays).carry_rippler() {
                    let occupied = blockers | !shakmaty::Bitboard(rays);
                    assert_eq!(
                        [bishop, rook].map(|attacks| attacks(square, Bitboard(occupied.0)).0),
                        [shakmaty::attacks::bishop_attacks, shakmaty::attacks::rook_attacks]
                            .map(|attacks| attacks(oracle_square, occupied).0),
                    );
                }
            }
        }
    }
}
