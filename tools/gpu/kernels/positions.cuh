// Unpacking stored positions, and random walks that make new ones from them.

// A position of a chunk, as docs/tools.md lays it out. The label is the teacher's here, and for the side to move.
struct alignas(16) Record {
    u64 occupied, piece_codes[2];
    short label;
    u8 unused[3], black_to_move;
};

// SplitMix64.
struct Random {
    u64 state;

    FUNCTION unsigned below(unsigned limit) {
        u64 bits = state += 0x9e3779b97f4a7c15;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
        return (bits >> 32) * limit >> 32;
    }

    // One of `squares`, or none if there are none.
    FUNCTION u64 choose(u64 squares) {
        for (int skipped = below(__popcll(squares)); skipped > 0; skipped--) squares &= squares - 1;
        return lowest_bit(squares);
    }
};

FUNCTION Board unpacked(const Record& record) {
    constexpr int CASTLING_ROOK = 6, BLACK = 8;
    Board board = {};
    u64 low = record.piece_codes[0], high = record.piece_codes[1];
    for (u64 left = record.occupied; left; left &= left - 1, low = low >> 4 | high << 60, high >>= 4) {
        int role = (low & 7) == CASTLING_ROOK ? int(ROOK) : int(low & 7);
        UNROLL for (int kind = 0; kind < 6; kind++) board.kinds[kind] |= kind == role ? lowest_bit(left) : 0;
        board.sides[THEM] |= low & BLACK ? lowest_bit(left) : 0;
    }
    board.sides[US] = record.occupied ^ board.sides[THEM];
    return record.black_to_move ? flipped(board) : board;
}

KERNEL unpack(int count, const Record* records, Board* boards) {
    FOR_EACH_THREAD(index, count) boards[index] = unpacked(records[index]);
}

// Fills a batch with random ones of the `stored` records.
KERNEL draw(int count, int seed, const Record* records, int stored, Board* boards, short* labels) {
    FOR_EACH_THREAD(index, count) {
        Record record = records[Random{u64(seed) << 32 | index}.below(stored)];
        boards[index] = unpacked(record);
        labels[index] = record.label;
    }
}

constexpr u64 LAST_RANK = 0xffull << 56, THIRD_RANK = 0xffull << 16;

// In pawns. A king is worth most, so it only takes undefended pieces.
FUNCTION int piece_value(int kind) { return kind == PAWN ? 1 : kind <= BISHOP ? 3 : kind == ROOK ? 5 : kind == QUEEN ? 9 : 99; }

FUNCTION Board after(Board board, u64 from, u64 to) {
    int moved = board.kind_on(from), placed = moved == PAWN && (to & LAST_RANK) ? int(QUEEN) : moved;
    UNROLL for (int kind = 0; kind < 6; kind++) {
        board.kinds[kind] = (board.kinds[kind] & ~(from | to)) | (kind == placed ? to : 0);
    }
    board.sides[US] ^= from | to;
    board.sides[THEM] &= ~to;
    return flipped(board);
}

// Pseudo-legal, and without castling and en passant.
FUNCTION u64 destinations(const Board& board, u64 from) {
    int kind = board.kind_on(from);
    u64 empty = ~board.occupied(), attacked = attacks(US, kind, from, ~empty), pushed = from << 8 & empty;
    if (kind == PAWN) return (attacked & board.sides[THEM]) | pushed | ((pushed & THIRD_RANK) << 8 & empty);
    return attacked & ~board.sides[US];
}

// A stand-in for SEE: a capture wins if its victim is undefended or worth more than the attacker. Finds that of the
// most valuable victim by the least valuable attacker (MVV-LVA), and returns whether there is one.
FUNCTION bool find_winning_capture(const Board& board, const AttackMap& map, u64& from, u64& to) {
    int found = -1;
    UNROLL for (int victim = PAWN; victim <= QUEEN; victim++) {
        UNROLL for (int attacker = KING; attacker >= PAWN; attacker--) {
            u64 targets = map.by_kind[US][attacker] & board.pieces(THEM, victim);
            if (piece_value(attacker) >= piece_value(victim)) targets &= ~map.all[THEM];
            if (targets) found = attacker, from = board.pieces(US, attacker), to = lowest_bit(targets);
        }
    }
    if (found >= 0) from = lowest_bit(from & attacks(THEM, found, to, board.occupied()));
    return found >= 0;
}

// Plays a move, and the winning captures that follow it. The board only changes if they are legal, cost the mover
// no material, and end in a quiet position.
FUNCTION void try_move(Board& board, u64 from, u64 to) {
    constexpr int MAX_PLIES = 3;
    Board next = board;
    for (int ply = 0, gain = 0; ply < MAX_PLIES; ply++) {
        if (to & next.sides[THEM]) gain += (ply % 2 ? -1 : 1) * piece_value(next.kind_on(to));
        next = after(next, from, to);
        AttackMap map(next);
        if (map.all[US] & next.pieces(THEM, KING)) return;
        if (find_winning_capture(next, map, from, to)) continue;
        bool is_in_check = map.all[THEM] & next.pieces(US, KING);
        bool can_promote = next.pieces(US, PAWN) << 8 & LAST_RANK & ~next.occupied() & ~map.all[THEM];
        if (gain >= 0 && !is_in_check && !can_promote) board = next;
        return;
    }
}

// Moves each board on by a few random moves that lose no material, as a search's lines do.
KERNEL walk(int count, int seed, Board* boards) {
    constexpr int MIN_TRIES = 6, MAX_TRIES = 20;
    FOR_EACH_THREAD(index, count) {
        Random random = {~(u64(seed) << 32 | index)};
        Board board = boards[index];
        for (int tries = MIN_TRIES + random.below(MAX_TRIES - MIN_TRIES + 1); tries > 0; tries--) {
            // Pawns are half of the pieces, but make far fewer than half of a game's moves.
            u64 from = random.choose(board.sides[US] & (random.below(3) ? ~0ull : ~board.kinds[PAWN]));
            u64 to = random.choose(destinations(board, from) & ~board.kinds[KING]);
            if (to) try_move(board, from, to);
        }
        boards[index] = board;
    }
}
