//! Zobrist keys: the random numbers that are XORed together into a position's hash key.
//!
//! They must never change, because saved transposition tables and experience files are indexed by them.

use super::{Piece, Square};

pub const BLACK_TO_MOVE: u64 = random(0);

static PIECES: [u64; Piece::COUNT * 64] = randoms(1000);
static CASTLING_ROOKS: [u64; 64] = randoms(2000);
static EN_PASSANT_FILES: [u64; 8] = randoms(3000);

#[inline(always)]
pub fn piece(piece: Piece, square: Square) -> u64 {
    PIECES[piece.index() * 64 + square.index()]
}

#[inline(always)]
pub fn castling_rook(square: Square) -> u64 {
    CASTLING_ROOKS[square.index()]
}

#[inline(always)]
pub fn en_passant(square: Square) -> u64 {
    EN_PASSANT_FILES[usize::from(square.file())]
}

/// The `index`th output of the SplitMix64 generator.
const fn random(index: usize) -> u64 {
    let mut bits = (index as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    bits ^ (bits >> 31)
}

const fn randoms<const N: usize>(first: usize) -> [u64; N] {
    let mut table = [0; N];
    let mut index = 0;
    while index < N {
        table[index] = random(first + index);
        index += 1;
    }
    table
}
