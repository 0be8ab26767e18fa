// A board's input features, as src/eval/nnue/features.rs and threats.rs define them.
//
// Each board has two accumulators, the side to move's first. A feature is the number of its row of weights: row 0
// is the bias, the piece features follow, and then the threat features.

constexpr int FEATURES_PER_BUCKET = 768;
// For one accumulator. That is far more than a position from a game has, and any further ones are left out.
constexpr int MAX_FEATURES = 127;

struct FeatureList {
    u16 count, rows[MAX_FEATURES];
};

struct FeatureWriter {
    FeatureList* lists;
    // For each perspective: what to XOR a colour and square with, and the first row of its king bucket.
    int masks[2], bucket_rows[2], count;

    FUNCTION FeatureWriter(const Board& board, const u8* king_buckets, FeatureList* lists) : lists(lists), count(1) {
        UNROLL for (int side = 0; side < 2; side++) {
            int king = first_square(board.pieces(side, KING)), flip = side * 56 + (king & 4 ? 7 : 0);
            masks[side] = side << 6 | flip;
            bucket_rows[side] = 1 + king_buckets[(king ^ flip) / 8 * 4 + (king ^ flip) % 8] * FEATURES_PER_BUCKET;
            lists[side].rows[0] = 0;
        }
    }

    FUNCTION void add(int our_first_row, int their_first_row, int feature) {
        if (count == MAX_FEATURES) return;
        lists[US].rows[count] = our_first_row + (feature ^ masks[US]);
        lists[THEM].rows[count++] = their_first_row + (feature ^ masks[THEM]);
    }
};

// The target squares of one kind of attacker. Kind 6 stands for passed pawns.
FUNCTION u64 threat_targets(const Board& board, const AttackMap& map, int side, int kind) {
    u64 occupied = board.occupied(), victims = occupied & ~board.kinds[KING], king = board.pieces(!side, KING);
    if (kind == KING) return map.by_kind[side][KING] & victims;
    if (kind < KING) {
        u64 safe_checks = kind == PAWN ? 0 : attacks(side, kind, king, occupied) & ~map.all[!side];
        return map.by_kind[side][kind] & (victims | ((map.by_kind[!side][KING] | safe_checks) & ~occupied));
    }
    u64 front_span = ray(board.pieces(!side, PAWN), 0, side == US ? -8 : 8, ~0ull);
    return board.pieces(side, PAWN) & ~(front_span | beside(front_span));
}

// `threat_row` is the first row of the threat features, or 0 for a network without them.
KERNEL list_features(int count, const Board* boards, const u8* king_buckets, int threat_row, FeatureList* lists) {
    constexpr int EMPTY_VICTIM = 5;
    FOR_EACH_THREAD(index, count) {
        Board board = boards[index];
        FeatureWriter writer(board, king_buckets, lists + 2 * index);
        for (u64 left = board.occupied(); left; left &= left - 1) {
            int side = (board.sides[THEM] & lowest_bit(left)) != 0, kind = board.kind_on(lowest_bit(left));
            writer.add(writer.bucket_rows[US], writer.bucket_rows[THEM], kind << 7 | side << 6 | first_square(left));
        }
        if (threat_row) {
            AttackMap map(board);
            UNROLL for (int set = 0; set < 14; set++) {
                int attacker = set / 2, side = set % 2;
                for (u64 left = threat_targets(board, map, side, attacker); left; left &= left - 1) {
                    u64 square = lowest_bit(left);
                    int victim = square & board.occupied() ? board.kind_on(square) : EMPTY_VICTIM;
                    int placed = ((square & board.sides[side]) != 0) << 7 | side << 6 | first_square(square);
                    writer.add(threat_row, threat_row, (6 * attacker + victim) << 8 | placed);
                }
            }
        }
        lists[2 * index].count = lists[2 * index + 1].count = writer.count;
    }
}
