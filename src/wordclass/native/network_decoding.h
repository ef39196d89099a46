/* From scores to labels and confidences, as in tagging/decoding.py. */

#define ONE 65536.f

/* exp(difference), for a difference of zero or less. */
INLINE float relative(float difference) {
    float power = larger(difference * 1.442695f, -60.f);
    int32_t whole = (int32_t)power;
    float part = power - (float)whole;
    float cubic = ((part * .039865f + .231388f) * part + .69161f) * part + 1.f;
    uint32_t bits;
    memcpy(&bits, &cubic, 4);
    bits += (uint32_t)whole << 23;
    memcpy(&cubic, &bits, 4);
    return cubic;
}

/* Gives `token` its best label. That is a real label even if the scores are not numbers. */
INLINE void choose(const Network *net, const Job *job, int64_t token, const float *z,
                   float sharpness) {
    const int padded = net->padded & -LANES, last = net->labels - 1;
    float best = largest(z, padded) * sharpness;
    uint32_t total = 0;
    int label = last;
    EACH(i, padded) {
        float score = z[i] * sharpness;
        int candidate = score >= best ? i : last;
        label = candidate < label ? candidate : label;
        total += (uint32_t)(int32_t)(relative(score - best) * ONE);
    }
    job->labels[token] = (uint16_t)label;
    job->confidences[token] = ONE / (float)(int32_t)total;
}

/* `weights` times a matrix, four rows at a time, for weights whose largest is 1. */
NOT_INLINE void spread_weights(const Network *net, const float *weights, const float *matrix,
                               float *restrict out) {
    const int padded = net->padded & -LANES;
    EACH(j, padded) out[j] = 0.f;
    for (int next = 0; next < net->labels;) {
        const float *rows[4] = {matrix, matrix, matrix, matrix};
        float w[4] = {0};
        for (int k = 0; k < 4 && next < net->labels; next++)
            if (weights[next] > 1e-12f) w[k] = weights[next], rows[k++] = matrix + (size_t)next * padded;
        EACH(j, padded) out[j] += (w[0] * rows[0][j] + w[1] * rows[1][j]) + (w[2] * rows[2][j] + w[3] * rows[3][j]);
    }
}

INLINE void product_peaking_at_one(const float *a, const float *b, float *out, int count) {
    EACH(j, count) out[j] = a[j] * b[j];
    float scale = 1.f / largest(out, count);
    EACH(j, count) out[j] *= scale;
}

/* A label that trails the best by more than any link can make up is on no best path. */
static void viterbi(const Network *net, const float *scores, float *best, float *restrict arriving,
                    size_t length, uint16_t *path) {
    const int labels = net->labels, padded = net->padded & -LANES;
    const float *links = net->chain, *start = links + (size_t)labels * padded;
    memcpy(arriving, start, padded * sizeof *arriving);
    for (size_t t = 0; t < length; t++) {
        float *reached = best + t * padded;
        EACH(j, padded) reached[j] = arriving[j] + scores[t * padded + j];
        float top = largest(reached, padded);
        EACH(j, padded) reached[j] -= top, arriving[j] = LOWEST;
        EACH(i, labels) {
            const float *restrict row = links + (size_t)i * padded, from = reached[i];
            if (from >= -net->link_range) EACH(j, padded) arriving[j] = larger(arriving[j], from + row[j]);
        }
    }
    const float *onward = start + padded;
    for (size_t t = length, spacing = 1; t--; spacing = padded) {
        float top = LOWEST;
        path[t] = 0;
        EACH(i, labels) {
            if (best[t * padded + i] < -net->link_range) continue;
            float score = best[t * padded + i] + onward[i * spacing];
            if (score > top) top = score, path[t] = (uint16_t)i;
        }
        onward = links + path[t];
    }
}

/* Decodes the sentence whose scores fill the start of job->scores. */
static void decode_sentence(const Network *net, const Job *job, int64_t start, size_t length) {
    const int padded = net->padded & -LANES;
    const size_t square = (size_t)net->labels * padded;
    const float *weights = net->chain + square + 2 * padded, *backwards = weights + square + 2 * padded;
    float *own = job->scores, *forward = own + length * padded;
    float *passing = forward + length * padded, *ahead = passing + padded;
    viterbi(net, own, forward, passing, length, job->labels + start);
    memcpy(passing, weights + square, padded * sizeof *passing);
    for (size_t t = 0; t < length; t++) {
        float *here = own + t * padded, top = largest(here, padded);
        EACH(j, padded) here[j] = relative(here[j] - top);
        product_peaking_at_one(here, passing, forward + t * padded, padded);
        spread_weights(net, forward + t * padded, weights, passing);
    }
    memcpy(passing, weights + square + padded, padded * sizeof *passing);
    for (size_t t = length; t--;) {
        const float *here = forward + t * padded;
        float total = 0.f;
        EACH(j, net->labels) total += here[j] * passing[j];
        int label = job->labels[start + t];
        job->confidences[start + t] = here[label] * passing[label] / total;
        product_peaking_at_one(own + t * padded, passing, ahead, padded);
        spread_weights(net, ahead, backwards, passing);
    }
}
