// A position as bitboards, and attacks without lookup tables.

enum Kind { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING };
enum Side { US, THEM };

// Flipped so that the side to move, US, plays up the board. Castling and en passant are no inputs of a network.
struct Board {
    u64 kinds[6], sides[2];

    FUNCTION u64 occupied() const { return sides[US] | sides[THEM]; }
    FUNCTION u64 pieces(int side, int kind) const { return sides[side] & kinds[kind]; }

    FUNCTION int kind_on(u64 square) const {
        int found = 0;
        UNROLL for (int kind = 0; kind < 6; kind++) found += kinds[kind] & square ? kind : 0;
        return found;
    }
};

constexpr u64 FILE_A = 0x0101010101010101, FILE_H = FILE_A << 7;

FUNCTION int first_square(u64 squares) { return __ffsll(squares) - 1; }
FUNCTION u64 lowest_bit(u64 squares) { return squares & (0 - squares); }
FUNCTION u64 beside(u64 squares) { return (squares & ~FILE_H) << 1 | (squares & ~FILE_A) >> 1; }
FUNCTION u64 forward(int side, u64 squares) { return side == US ? squares << 8 : squares >> 8; }

FUNCTION u64 flip_ranks(u64 squares) {
    squares = (squares >> 8 & 0x00ff00ff00ff00ff) | (squares & 0x00ff00ff00ff00ff) << 8;
    squares = (squares >> 16 & 0x0000ffff0000ffff) | (squares & 0x0000ffff0000ffff) << 16;
    return squares >> 32 | squares << 32;
}

// The same pieces with the other side to move.
FUNCTION Board flipped(const Board& board) {
    Board result = {{}, {flip_ranks(board.sides[THEM]), flip_ranks(board.sides[US])}};
    UNROLL for (int kind = 0; kind < 6; kind++) result.kinds[kind] = flip_ranks(board.kinds[kind]);
    return result;
}

// Kogge-Stone fill: the attacks of all `sliders` in one direction. `allowed` keeps a ray from wrapping round the board.
FUNCTION u64 ray(u64 sliders, u64 occupied, int step, u64 allowed) {
    u64 empty = ~occupied & allowed;
    UNROLL for (int distance = 1; distance <= 4; distance *= 2) {
        sliders |= empty & (step > 0 ? sliders << step * distance : sliders >> -step * distance);
        empty &= step > 0 ? empty << step * distance : empty >> -step * distance;
    }
    return allowed & (step > 0 ? sliders << step : sliders >> -step);
}

// The squares that any of `pieces` attacks.
FUNCTION u64 attacks(int side, int kind, u64 pieces, u64 occupied) {
    u64 one_file = beside(pieces), squares = 0;
    if (kind == PAWN) return forward(side, one_file);
    if (kind == KING) return one_file | (pieces | one_file) << 8 | (pieces | one_file) >> 8;
    if (kind == KNIGHT) {
        u64 two_files = (pieces & ~(FILE_H | FILE_H >> 1)) << 2 | (pieces & ~(FILE_A | FILE_A << 1)) >> 2;
        return one_file << 16 | one_file >> 16 | two_files << 8 | two_files >> 8;
    }
    if (kind != ROOK) {
        squares |= ray(pieces, occupied, 9, ~FILE_A) | ray(pieces, occupied, -7, ~FILE_A);
        squares |= ray(pieces, occupied, 7, ~FILE_H) | ray(pieces, occupied, -9, ~FILE_H);
    }
    if (kind != BISHOP) {
        squares |= ray(pieces, occupied, 1, ~FILE_A) | ray(pieces, occupied, -1, ~FILE_H);
        squares |= ray(pieces, occupied, 8, ~0ull) | ray(pieces, occupied, -8, ~0ull);
    }
    return squares;
}

// The squares that each side attacks, with each kind of piece and in all.
struct AttackMap {
    u64 by_kind[2][6], all[2];

    FUNCTION explicit AttackMap(const Board& board) : all{} {
        UNROLL for (int side = 0; side < 2; side++) {
            UNROLL for (int kind = 0; kind < 6; kind++) {
                all[side] |= by_kind[side][kind] = attacks(side, kind, board.pieces(side, kind), board.occupied());
            }
        }
    }
};
