// The feature transformer and its pairwise activation, forward and backward.
//
// A thread has eight neurons. Threads go through the whole batch for one slice of 128 neurons before the next, so that
// the slice's weights or derivatives stay in the cache.

constexpr int LANES = 8, SLICE = 128;
typedef Vector<u8, LANES> Bytes;
typedef Vector<float, 4> Floats;
// bfloat16, the upper half of a float, which halves the memory traffic of the backward pass.
typedef Vector<u16, LANES> Derivatives;

FUNCTION void add_row(Vector<unsigned, LANES / 2>& sums, const short* weights) {
    auto row = *(const Vector<unsigned, LANES / 2>*)weights;
    UNROLL for (int lane = 0; lane < LANES / 2; lane++) sums.lanes[lane] = __vadd2(sums.lanes[lane], row.lanes[lane]);
}

// Computes exactly the engine's activations, over 128. The clipped accumulators are kept if `clipped` is given.
KERNEL transform(int count, const FeatureList* __restrict__ lists, const short* __restrict__ rows, int width, int ceiling,
                 float* __restrict__ activations, u8* __restrict__ clipped) {
    constexpr int THREADS_PER_SLICE = SLICE / 2 / LANES;
    int half = width / 2, accumulators = count / (half / LANES);
    FOR_EACH_THREAD(index, count) {
        int accumulator = index / THREADS_PER_SLICE % accumulators, slice = index / THREADS_PER_SLICE / accumulators;
        int pair = (slice * THREADS_PER_SLICE + index % THREADS_PER_SLICE) * LANES;
        const FeatureList& list = lists[accumulator];
        Vector<unsigned, LANES / 2> sums[2] = {};
#pragma unroll 4
        for (int feature = 0; feature < list.count; feature++) {
            const short* row = rows + list.rows[feature] * width + pair;
            add_row(sums[0], row);
            add_row(sums[1], row + half);
        }
        Bytes factors[2];
        Floats products[2];
        UNROLL for (int lane = 0; lane < LANES; lane++) {
            UNROLL for (int factor = 0; factor < 2; factor++) {
                factors[factor].lanes[lane] = clamp<int>(short(sums[factor].lanes[lane / 2] >> lane % 2 * 16), 0, ceiling);
            }
            products[lane / 4].lanes[lane % 4] = (factors[0].lanes[lane] * factors[1].lanes[lane] >> 9) / 128.f;
        }
        UNROLL for (int part = 0; part < 2; part++) {
            *(Floats*)(activations + u64(accumulator) * half + pair + 4 * part) = products[part];
            if (clipped) *(Bytes*)(clipped + u64(accumulator) * width + pair + half * part) = factors[part];
        }
    }
}

// From the loss's derivatives by the activations to those by the accumulators. It adds a group lasso penalty on each
// four activations, since the engine's sparse layer skips the groups that are all zero.
KERNEL backpropagate_pairs(int count, const u8* __restrict__ clipped, const Floats* __restrict__ by_activation, int width,
                           float penalty, u16* __restrict__ by_accumulator) {
    int half = width / 2;
    FOR_EACH_THREAD(index, count) {
        u64 first = u64(index / (half / LANES)) * width + index % (half / LANES) * LANES;
        Bytes factors[2] = {*(const Bytes*)(clipped + first), *(const Bytes*)(clipped + first + half)};
        Floats upstream[2] = {by_activation[2 * index], by_activation[2 * index + 1]};
        float products[LANES], squares[2] = {};
        UNROLL for (int lane = 0; lane < LANES; lane++) {
            products[lane] = factors[0].lanes[lane] * factors[1].lanes[lane];
            squares[lane / 4] += products[lane] * products[lane];
        }
        float penalties[2] = {penalty / sqrtf(squares[0] + 1), penalty / sqrtf(squares[1] + 1)};
        UNROLL for (int factor = 0; factor < 2; factor++) {
            Derivatives derivatives;
            UNROLL for (int lane = 0; lane < LANES; lane++) {
                int own = factors[factor].lanes[lane], partner = factors[1 - factor].lanes[lane];
                float derivative = upstream[lane / 4].lanes[lane % 4] + penalties[lane / 4] * products[lane];
                derivative *= own > 0 && own < 255 ? partner * (1.f / 255) : 0;
                derivatives.lanes[lane] = (bit_cast<unsigned>(derivative) + 0x8000) >> 16;
            }
            *(Derivatives*)(by_accumulator + first + half * factor) = derivatives;
        }
    }
}

// A row's gradient is the sum of the derivatives of the accumulators that used it. An atomic addition for each use
// would be slow, so a counting sort brings a row's uses together. It sorts each group of accumulators on its own.
struct alignas(8) Use {
    int row, accumulator;
};

// Without `uses` this counts into `ends`. With them, `ends` has the running totals, and is counted down to the starts.
KERNEL sort_uses(int count, const FeatureList* lists, int group_size, int rows, int* ends, Use* uses) {
    constexpr int THREADS_PER_LIST = 16;
    FOR_EACH_THREAD(index, count) {
        int accumulator = index / THREADS_PER_LIST;
        for (int feature = index % THREADS_PER_LIST; feature < lists[accumulator].count; feature += THREADS_PER_LIST) {
            int row = lists[accumulator].rows[feature], *end = ends + accumulator / group_size * rows + row;
            if (uses) uses[atomicAdd(end, -1) - 1] = {row, accumulator};
            else atomicAdd(end, 1);
        }
    }
}

FUNCTION void flush(float* gradient, float* sums) {
    atomic_add_four(gradient, sums);
    atomic_add_four(gradient + 4, sums + 4);
    UNROLL for (int lane = 0; lane < LANES; lane++) sums[lane] = 0;
}

// Each thread sums a run of the sorted uses, and adds to the gradient only where the row changes.
KERNEL sum_gradient(int, const Use* __restrict__ uses, const int* __restrict__ use_count,
                    const u16* __restrict__ by_accumulator, int width, float* __restrict__ gradient) {
    constexpr int THREADS_PER_SLICE = SLICE / LANES, RUN = 128, LOADS_IN_FLIGHT = 8;
    int total = *use_count, runs = (total + RUN - 1) / RUN;
    FOR_EACH_THREAD(index, runs * (width / LANES)) {
        int start = index / THREADS_PER_SLICE % runs * RUN, end = min(start + RUN, total), row = uses[start].row;
        int neuron = index / THREADS_PER_SLICE / runs * SLICE + index % THREADS_PER_SLICE * LANES;
        float sums[LANES] = {};
        for (; start < end; start += LOADS_IN_FLIGHT) {
            int next_rows[LOADS_IN_FLIGHT];
            Vector<unsigned, LANES / 2> terms[LOADS_IN_FLIGHT];
            UNROLL for (int load = 0; load < LOADS_IN_FLIGHT; load++) {
                Use use = uses[min(start + load, end - 1)];
                next_rows[load] = use.row;
                terms[load] = *(const Vector<unsigned, LANES / 2>*)(by_accumulator + u64(use.accumulator) * width + neuron);
            }
            UNROLL for (int load = 0; load < LOADS_IN_FLIGHT; load++) {
                if (start + load >= end) break;
                if (next_rows[load] != row) flush(gradient + row * width + neuron, sums);
                row = next_rows[load];
                UNROLL for (int lane = 0; lane < LANES / 2; lane++) {
                    sums[2 * lane] += bit_cast<float>(terms[load].lanes[lane] << 16);
                    sums[2 * lane + 1] += bit_cast<float>(terms[load].lanes[lane] & 0xffff0000);
                }
            }
        }
        flush(gradient + row * width + neuron, sums);
    }
}
