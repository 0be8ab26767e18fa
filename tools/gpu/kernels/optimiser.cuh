// AdamW, and the quantised weights that the forward pass uses. A thread has one weight, and clears its gradient.

struct Parameter {
    float value, mean, square;
};

// `square_correction` is Adam's bias correction. The means need none, because the learning rate warms up.
FUNCTION float descend(Parameter& stored, float gradient, float rate, float square_correction, float least, float most) {
    // Epsilon is a third of what one position adds to a typical gradient, so it damps only the rarest features.
    constexpr float DECAY = 0.02f, EPSILON = 3e-4f;
    Parameter parameter = stored;
    parameter.mean = 0.9f * parameter.mean + 0.1f * gradient;
    parameter.square = 0.999f * parameter.square + 0.001f * gradient * gradient;
    float step = parameter.mean / (sqrtf(parameter.square * square_correction) + EPSILON) + DECAY * parameter.value;
    parameter.value = clamp(parameter.value - rate * step, least, most);
    stored = parameter;
    return parameter.value;
}

FUNCTION float take(float& gradient) {
    float value = gradient;
    gradient = 0;
    return value;
}

// The bias or the threat rows. `limit` is a quantised weight.
KERNEL update_rows(int count, Parameter* parameters, float* gradient, short* rows, float rate, float correction, int limit) {
    FOR_EACH_THREAD(index, count) {
        float value = descend(parameters[index], take(gradient[index]), rate, correction, -limit / 255.f, limit / 255.f);
        rows[index] = short(rintf(255 * value));
    }
}

// The piece rows. Each king bucket is learnt as a difference from the factoriser, which all of them share.
KERNEL update_bucketed_rows(int count, Parameter* __restrict__ parameters, float* __restrict__ gradient,
                            short* __restrict__ rows, float rate, float correction, int limit, int buckets,
                            Parameter* __restrict__ factoriser) {
    FOR_EACH_THREAD(index, count) {
        float total = 0, most = limit / 255.f;
        for (int place = index; place < buckets * count; place += count) total += gradient[place];
        float shared = descend(factoriser[index], total, rate, correction, -most, most);
        for (int place = index; place < buckets * count; place += count) {
            float own = descend(parameters[place], take(gradient[place]), rate, correction, -most - shared, most - shared);
            rows[place] = short(rintf(255 * (shared + own)));
        }
    }
}

KERNEL update_sparse(int count, Parameter* parameters, float* gradient, float* weights, float rate, float correction) {
    FOR_EACH_THREAD(index, count) {
        float value = descend(parameters[index], take(gradient[index]), rate, correction, -127 / 64.f, 127 / 64.f);
        weights[index] = rintf(64 * value) / 64;
    }
}

// The engine keeps these as floats, so their limit only stops a run that diverges.
KERNEL update_dense(int count, Parameter* parameters, float* gradient, float* weights, float rate, float correction) {
    FOR_EACH_THREAD(index, count) weights[index] = descend(parameters[index], take(gradient[index]), rate, correction, -16, 16);
}
