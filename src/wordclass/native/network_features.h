/* The network over the sentence, as in annotating/recurrence.py. It is integers, and floats that are
   only added and compared, in loops that any compiler vectorises. */

/* Takes a state past one word, whose value and gate are at `block`. */
INLINE void pass_word(int16_t *restrict state, const int16_t *restrict block, size_t units) {
    for (size_t i = 0; i < units; i++) {
        int16_t value = block[i], gate = block[units + i];
        gate = gate < 0 ? 0 : gate;
        gate = gate > GATE_ONE ? GATE_ONE : gate;
        /* The factors 4 and 64 make the division by GATE_ONE the high half of a 16-bit product. */
        int16_t change = (int16_t)((state[i] - value) * 4), share = (int16_t)(gate * 64);
        state[i] = (int16_t)(value + (int16_t)((change * share) >> 16));
    }
}

INLINE uint16_t best_of(const Recurrence *net, uint32_t group, const int16_t *restrict hidden, size_t units) {
    int64_t highest = INT64_MIN;
    uint16_t best = 0;
    for (uint32_t at = net->offsets[group]; at < net->offsets[group + 1]; at++) {
        const int16_t *restrict weights = net->weights + net->choices[at] * units;
        int32_t sum = 0;
        for (size_t i = 0; i < units; i++) sum += hidden[i] * weights[i];
        int64_t score = (int64_t)sum + net->bias[net->choices[at]];
        if (score > highest) highest = score, best = net->choices[at];
    }
    return best;
}

/* The states run only as far as the last and the first word that has a choice. */
INLINE void analyse_sentence(const Recurrence *net, const uint32_t *pairs, int count, size_t units,
                                    int16_t *sums, uint16_t *analyses) {
    uint8_t unsure[LONGEST_PIECE];
    int first = count, last = -1;
    for (int i = 0; i < count; i++) {
        const uint32_t *range = net->offsets + net->groups[pairs[i]];
        analyses[i] = net->choices[range[0]];
        if ((unsure[i] = range[1] - range[0] > 1)) first = first < i ? first : i, last = i;
        const int16_t *row = net->rows + pairs[i] * ROW_BLOCKS * units;
        for (size_t at = unsure[i] ? 0 : units; at < ROW_BLOCKS * units; at += LINE / 2) PREFETCH(row + at);
    }
    int16_t state[MOST_STATES];
    memset(state, 0, 2 * units);
    for (int i = 0; i <= last; i++) {
        const int16_t *row = net->rows + pairs[i] * ROW_BLOCKS * units;
        int16_t *restrict sum = sums + i * units;
        if (unsure[i])
            for (size_t k = 0; k < units; k++) sum[k] = (int16_t)(row[k] + state[k]);
        pass_word(state, row + units, units);
    }
    memset(state, 0, 2 * units);
    for (int i = count - 1; i >= first; i--) {
        int16_t *restrict sum = sums + i * units;
        if (unsure[i]) {
            for (size_t k = 0; k < units; k++) {
                int16_t total = (int16_t)(sum[k] + state[k]);
                sum[k] = total > 0 ? total : 0;
            }
            analyses[i] = best_of(net, net->groups[pairs[i]], sum, units);
        }
        pass_word(state, net->rows + (pairs[i] * ROW_BLOCKS + 3) * units, units);
    }
}

static void analyse(const Recurrence *net, const uint32_t *pairs, const int64_t *bounds, int64_t sentences,
                    int16_t *sums, uint16_t *analyses) {
    for (int64_t i = 0; i < sentences; i++) {
        int64_t start = bounds[i];
        int count = (int)(bounds[i + 1] - start);
        /* With the usual size as a constant, the loops are unrolled. */
        if (net->units == 64) analyse_sentence(net, pairs + start, count, 64, sums, analyses + start);
        else analyse_sentence(net, pairs + start, count, net->units, sums, analyses + start);
    }
}

/* Each word's score for each state. */
INLINE void score_states(const Chain *net, const uint32_t *pairs, int count, size_t units, int16_t *sums,
                         float *scores) {
    int16_t state[MOST_STATES];
    for (int i = 0; i < count; i++)
        for (size_t at = 0; at < ROW_BLOCKS * units; at += LINE / 2)
            PREFETCH(net->rows + pairs[i] * ROW_BLOCKS * units + at);
    memset(state, 0, 2 * units);
    for (int i = 0; i < count; i++) {
        const int16_t *row = net->rows + pairs[i] * ROW_BLOCKS * units;
        int16_t *restrict sum = sums + i * units;
        for (size_t k = 0; k < units; k++) sum[k] = (int16_t)(row[k] + state[k]);
        pass_word(state, row + units, units);
    }
    memset(state, 0, 2 * units);
    for (int i = count - 1; i >= 0; i--) {
        int16_t *restrict sum = sums + i * units;
        for (size_t k = 0; k < units; k++) {
            int16_t total = (int16_t)(sum[k] + state[k]);
            sum[k] = total > 0 ? total : 0;
        }
        pass_word(state, net->rows + (pairs[i] * ROW_BLOCKS + 3) * units, units);
        for (size_t to = 0; to < net->states; to++) {
            const int16_t *restrict weights = net->weights + to * units;
            int32_t score = 0;
            for (size_t k = 0; k < units; k++) score += sum[k] * weights[k];
            scores[i * net->stride + to] = (float)score + net->bias[to];
        }
    }
}

/* `best` starts as the words' own scores. The way back finds each step again, so none is stored. */
INLINE void follow_chain(const Chain *net, int count, float *best, uint16_t *path) {
    const size_t states = net->states, stride = net->stride;
    const float *links = net->links, *start = links + states * stride, *end = start + stride;
    for (size_t to = 0; to < stride; to++) best[to] += start[to];
    for (float *here = best + stride; here < best + count * stride; here += stride)
        for (size_t first = 0; first < stride; first += CHAIN_LANES) {
            const float *before = here - stride;
            float highest[CHAIN_LANES];
            for (size_t k = 0; k < CHAIN_LANES; k++) highest[k] = before[0] + links[first + k];
            for (size_t from = 1; from < states; from++)
                for (size_t k = 0; k < CHAIN_LANES; k++) {
                    float way = before[from] + links[from * stride + first + k];
                    highest[k] = way > highest[k] ? way : highest[k];
                }
            for (size_t k = 0; k < CHAIN_LANES; k++) here[first + k] += highest[k];
        }
    for (int i = count - 1; i >= 0; i--) {
        const float *here = best + i * stride, *onward = i + 1 == count ? end : links + path[i + 1];
        size_t step = i + 1 == count ? 1 : stride, chosen = 0;
        float highest = here[0] + onward[0];
        for (size_t from = 1; from < states; from++) {
            float way = here[from] + onward[from * step];
            chosen = way > highest ? from : chosen;
            highest = way > highest ? way : highest;
        }
        path[i] = (uint16_t)chosen;
    }
}

static void best_path(const Chain *net, const uint32_t *pairs, const int64_t *bounds, int64_t sentences,
                      int16_t *sums, float *best, uint16_t *path) {
    for (int64_t i = 0; i < sentences; i++) {
        int64_t start = bounds[i];
        int count = (int)(bounds[i + 1] - start);
        if (!count) continue;
        memset(best, 0, count * net->stride * sizeof *best);
        if (net->units == 64) score_states(net, pairs + start, count, 64, sums, best);
        else score_states(net, pairs + start, count, net->units, sums, best);
        follow_chain(net, count, best, path + start);
    }
}
