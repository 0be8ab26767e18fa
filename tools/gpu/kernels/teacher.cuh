// The head of Stockfish 17.1's large network, with the arithmetic of src/eval/nnue/stockfish/mod.rs.

// As in the network's file, but without the first layer's weights.
struct TeacherStack {
    int l1_biases[L1], l2_biases[L2];
    signed char l2_weights[L2][L2];
    int output_bias;
    signed char output_weights[L2];
};

FUNCTION long long positional_term(const TeacherStack& stack, const SparseOutputs& sums) {
    // The first layer's last output skips the others.
    constexpr int HIDDEN = L1 - 1;
    int l1[L1], inputs[2 * HIDDEN];
    UNROLL for (int neuron = 0; neuron < L1; neuron++) l1[neuron] = int(sums.neurons[neuron] * 128) + stack.l1_biases[neuron];
    UNROLL for (int neuron = 0; neuron < HIDDEN; neuron++) {
        int limited = clamp(l1[neuron], -8192, 8192);
        inputs[neuron] = min(limited * limited >> 19, 127);
        inputs[HIDDEN + neuron] = clamp(l1[neuron] >> 6, 0, 127);
    }
    long long output = stack.output_bias + l1[HIDDEN] * 9600ll / 8128;
    for (int neuron = 0; neuron < L2; neuron++) {
        int sum = stack.l2_biases[neuron];
        UNROLL for (int input = 0; input < 2 * HIDDEN; input++) sum += inputs[input] * stack.l2_weights[neuron][input];
        output += clamp(sum >> 6, 0, 127) * stack.output_weights[neuron];
    }
    return output / 16;
}

// Writes each board's static evaluation for the side to move, in Rookery's units.
KERNEL label(int count, const Board* boards, const FeatureList* lists, const SparseOutputs* sums, const int* psqt_weights,
             const TeacherStack* stacks, short* labels) {
    FOR_EACH_THREAD(index, count) {
        const int values[] = {535, 781, 825, 1276, 2538};
        int bucket = min((__popcll(boards[index].occupied()) - 1) / 4, OUTPUT_BUCKETS - 1), material = 0;
        UNROLL for (int kind = PAWN; kind < KING; kind++) material += values[kind] * __popcll(boards[index].kinds[kind]);
        long long psqt = 0, positional = positional_term(stacks[bucket], sums[index * OUTPUT_BUCKETS + bucket]);
        const FeatureList &ours = lists[2 * index], &theirs = lists[2 * index + 1];
        for (int feature = 0; feature < ours.count; feature++) {
            psqt += psqt_weights[ours.rows[feature] * OUTPUT_BUCKETS + bucket];
            psqt -= psqt_weights[theirs.rows[feature] * OUTPUT_BUCKETS + bucket];
        }
        psqt = psqt / 2 / 16;
        long long blended = (125 * psqt + 131 * positional) / 128;
        long long damped = blended - blended * min(abs(int(psqt - positional)), 18000) / 18000;
        labels[index] = clamp(damped * (77777 + material) * 31 / (77777 * 100), -32767ll, 32767ll);
    }
}
