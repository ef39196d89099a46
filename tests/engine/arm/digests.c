/* Runs seeded random networks on every engine of this processor, and prints a digest for each.
   Engines agree to the bit, so all digests are equal, on any processor. */
#include <stdio.h>
#include <stdlib.h>

#include "network_types.h"

enum { WORDS = 60, FEATURES = 3, KEYS = 40, TOKENS = 130, CASES = 56 };
static uint64_t state, digest;

static int below(int limit) {
    state = state * 6364136223846793005u + 1442695040888963407u;
    return (int)(state >> 33) % limit;
}

static void note(const void *data, size_t size) {
    while (size--) digest = (digest ^ ((const uint8_t *)data)[size]) * 1099511628211u;
}

static float *floats(int count, float low, float high) {
    float *x = malloc(count * sizeof *x);
    EACH(i, count) x[i] = low + (high - low) * (float)below(1000) / 1000.f;
    return x;
}

/* Some are all at the limit, where a narrow sum would overflow. */
static int8_t *integers(int count, int largest) {
    int8_t *x = malloc(count);
    int extreme = below(4) ? 0 : below(2) ? largest : -largest;
    EACH(i, count) x[i] = (int8_t)(extreme && below(9) ? extreme : below(2 * largest + 1) - largest);
    return x;
}

static void push(Stack *stack, const Engine *engine, int inputs, int outputs, int activation) {
    Layer shape = {engine, inputs, outputs, activation};
    shape.passes = 1 + below(2), shape.rectified = below(2);
    const int8_t *weights = integers(inputs * outputs, LARGEST_WEIGHT);
    const float *scales = floats(outputs, 0.f, .1f / (float)(inputs + 8));
    stack->layers[stack->count++] = new_layer(shape, weights, scales, floats(outputs, -.5f, .5f));
}

static void *encoded(const Engine *engine, int row_size, int sparse_size, int narrow, Scratch *scratch) {
    static uint64_t known[KEYS], keys[WORDS * FEATURES];
    EACH(i, KEYS) known[i] = (uint64_t)i << 58;
    EACH(i, WORDS * FEATURES) keys[i] = (uint64_t)below(KEYS + 9) << 58;
    Encoder e = {.table_count = 2, .embeddings = 1, .features = FEATURES, .row_size = row_size,
                 .limit = narrow ? 127 : 4000, .narrow = narrow};
    static const uint32_t starts[2];
    int sizes[2] = {1 + below(70), sparse_size}, units = 1 + below(200);
    EACH(t, 2) {
        e.tables[t] = (Table){known, integers(KEYS * sizes[t], 127), NULL, KEYS, starts, 63, KEYS, sizes[t], t, FEATURES};
        e.tables[t].scales = floats(KEYS, 0.f, .01f);
    }
    push(&e.stack, engine, sizes[0], units, RELU);
    push(&e.stack, engine, units, row_size - sparse_size, LINEAR);
    e.units = floats(row_size, e.limit / 4, e.limit * .75f);
    void *rows = malloc(WORDS * row_size << !narrow);
    engine->encode(&e, keys, WORDS, rows, scratch);
    note(rows, WORDS * row_size << !narrow);
    return rows;
}

static void run_case(const Engine *engine, int activation, int with_chain) {
    Network net = {.direct_window = 1, .second_window = 3, .second_stride = 2, .activation = activation,
                   .hidden_step = 5e-4f, .direct_step = 1e-3f, .first_sharpness = 2.f,
                   .second_sharpness = 1.5f, .threshold = .5f, .verb_threshold = .9f, .verb_margin = 1.f};
    net.labels = 2 + below(120), net.window = 3 + 2 * below(3), net.hidden = 1 + below(130);
    const int padded = net.padded = ROUND_UP(net.labels, LANES), units = 1 + below(140);
    net.bias = floats(net.hidden, -1.f, 1.f);
    push(&net.first, engine, net.hidden, net.labels, LINEAR);
    float *priors = floats(2 * padded, -1.f, 1.f);
    EACH(i, 2 * padded) if (i % padded >= net.labels) priors[i] = -1e11f;
    net.priors = priors;
    float *sides = floats(2 * padded, 0.f, 1.f);
    EACH(i, 2 * padded) sides[i] = (i % padded % 3 == 0) == (i < padded) ? 0.f : -1e9f;
    net.sides = sides;
    if (with_chain) {
        net.chain = floats((3 * net.labels + 4) * padded, .01f, 3.f);
        net.link_range = 3.f;
    } else {
        push(&net.second, engine, 3 * net.hidden, units, activation);
        push(&net.second, engine, units, net.labels, LINEAR);
    }

    static const int64_t bounds[] = {0, 1, 1, 4, 40, 47, TOKENS};
    int32_t kinds[WORDS], numbers[TOKENS];
    uint16_t labels[TOKENS];
    float confidences[TOKENS];
    EACH(i, WORDS) kinds[i] = below(2);
    EACH(i, TOKENS) numbers[i] = below(WORDS - EDGE_ROWS);
    const int row_size = net.window * net.hidden + net.labels, narrow = below(2);
    Scratch scratch;
    new_scratch(&scratch, row_size + 256, (2 * TOKENS + 2) * padded);
    Job job = {encoded(engine, row_size, net.labels, narrow, &scratch), row_size << !narrow, narrow, kinds,
               numbers, bounds, TOKENS, labels, confidences, scratch.more};
    engine->tag(&net, &job, &scratch);
    note(labels, sizeof labels);
    note(confidences, sizeof confidences);
}

int main(void) {
    const Engine *engines[MOST_ENGINES + 1];
    int count = find_engines(engines);
#ifdef EMULATED_ENGINE
    engines[count++] = &EMULATED_ENGINE;
#endif
    EACH(i, count) {
        state = digest = 1;
        EACH(number, CASES) run_case(engines[i], number % (LINEAR + 1), number % 4 == 3);
        printf("%s %016llx\n", engines[i]->name, (unsigned long long)digest);
    }
    return 0;
}
