// The layers after the sparse one, the loss, and backpropagation through them. A thread has one position.
//
// The sparse layer is a matrix product for all output buckets at once, of which each position uses its own part.

constexpr int OUTPUT_BUCKETS = 8, L1 = 16, L2 = 32;
// The label for an output of one.
constexpr float LABEL_ONE = 140;

// As in the network file.
struct DenseLayers {
    float l1_biases[L1], l2_weights[L2][L2], l2_biases[L2], output_weights[L1 + 2 * L2], output_bias;
};

// The dense layers' gradient is made of the outer products of these two. Their sizes suit the tensor cores.
struct alignas(16) HeadValues {
    float l1[L1], activated[L2], l2[L2], one, padding[3];
};
struct alignas(16) HeadDerivatives {
    float l2[L2], output, padding[3];
};
struct alignas(16) SparseOutputs {
    float neurons[L1];
};

FUNCTION float logistic(float value) { return 1 / (1 + expf(-value)); }
FUNCTION float unless_clipped(float activation, float derivative) { return activation > 0 && activation < 1 ? derivative : 0; }

// The squared error in expected points. A second, wider logistic keeps a gradient in won positions.
FUNCTION float loss(float output, float target, float& derivative) {
    float total = derivative = 0;
    UNROLL for (int is_wide = 0; is_wide < 2; is_wide++) {
        float factor = is_wide ? 0.25f : 1, weight = is_wide ? 0.1f : 1;
        float points = logistic(factor * output), error = points - logistic(factor * target);
        total += weight * error * error;
        derivative += weight * 2 * error * points * (1 - points) * factor;
    }
    return total;
}

FUNCTION float forward_dense(const DenseLayers& layers, SparseOutputs sums, HeadValues& values) {
    // The activations were divided by 128, where one is 255 * 255 / 512.
    constexpr float RESCALE = 128 * 512.f / (255 * 255);
    float output = layers.output_bias;
    UNROLL for (int neuron = 0; neuron < L1; neuron++) {
        float value = values.l1[neuron] = sums.neurons[neuron] * RESCALE + layers.l1_biases[neuron];
        values.activated[neuron] = clamp(value, 0.f, 1.f);
        values.activated[L1 + neuron] = min(value * value, 1.f);
        output += value * layers.output_weights[neuron];
    }
    UNROLL for (int neuron = 0; neuron < L2; neuron++) {
        float sum = layers.l2_biases[neuron];
        UNROLL for (int input = 0; input < L2; input++) sum += values.activated[input] * layers.l2_weights[input][neuron];
        values.l2[neuron] = clamp(sum, 0.f, 1.f);
        output += values.activated[neuron] * layers.output_weights[L1 + neuron];
        output += values.l2[neuron] * layers.output_weights[L1 + L2 + neuron];
    }
    values.one = 1;
    return output;
}

// Given `by_head.output`, fills in the rest of it, and returns the derivatives by the sparse layer's outputs.
FUNCTION SparseOutputs backward_dense(const DenseLayers& layers, const HeadValues& values, HeadDerivatives& by_head) {
    UNROLL for (int neuron = 0; neuron < L2; neuron++) {
        by_head.l2[neuron] = unless_clipped(values.l2[neuron], by_head.output * layers.output_weights[L1 + L2 + neuron]);
    }
    SparseOutputs by_l1;
    UNROLL for (int input = 0; input < L2; input++) {
        float sum = by_head.output * layers.output_weights[L1 + input];
        UNROLL for (int neuron = 0; neuron < L2; neuron++) sum += by_head.l2[neuron] * layers.l2_weights[input][neuron];
        sum = unless_clipped(values.activated[input], sum);
        if (input < L1) by_l1.neurons[input] = by_head.output * layers.output_weights[input] + sum;
        else by_l1.neurons[input - L1] += 2 * values.l1[input - L1] * sum;
    }
    return by_l1;
}

// `by_sparse` and `by_head` must be zero, since only each position's output bucket is written.
KERNEL run_head(int count, const Board* boards, const short* labels, const SparseOutputs* __restrict__ sums,
                const DenseLayers* stacks, float* outputs, float* losses, HeadValues* kept,
                SparseOutputs* by_sparse, HeadDerivatives* by_head) {
    FOR_EACH_THREAD(index, count) {
        int bucket = min((__popcll(boards[index].occupied()) - 2) / 4, OUTPUT_BUCKETS - 1);
        int place = index * OUTPUT_BUCKETS + bucket;
        HeadValues values = {};
        HeadDerivatives derivatives = {};
        float output = outputs[index] = forward_dense(stacks[bucket], sums[place], values);
        losses[index] = loss(output, labels[index] / LABEL_ONE, derivatives.output);
        kept[index] = values;
        by_sparse[place] = backward_dense(stacks[bucket], values, derivatives);
        by_head[place] = derivatives;
    }
}
