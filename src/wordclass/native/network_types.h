/* What the bindings in _network.c hand to the algorithm in network.h, with every size checked. */
#ifndef WORDCLASS_NETWORK_TYPES_H
#define WORDCLASS_NETWORK_TYPES_H

#include <stddef.h>
#include <stdint.h>

#if defined(__x86_64__) || defined(_M_X64)
#define ON_X86 1
#elif defined(__aarch64__) && defined(__GNUC__)
#define ON_ARM 1
#endif

enum { STEP, SIGMOID, TANH, HARDTANH, RELU, CUBE, LINEAR };
enum {
    BLOCK = 24,    /* tokens that go through a layer together */
    LANES = 16,    /* scores are padded to a multiple of this */
    EDGE_ROWS = 2, /* <s> and </s> come before the words' rows */
    MOST_LAYERS = 17,
};

#define ROUND_UP(n, unit) (((n) + (unit) - 1) / (unit) * (unit))

typedef struct Engine Engine;

typedef struct {
    const Engine *engine;
    int inputs, outputs, activation, passes;
    int quads, columns;          /* inputs / 4 in whole pairs, and outputs in whole panels */
    int8_t *weights;             /* [columns / panel][quads][panel][4] */
    float *scales, *sums, *bias; /* [columns] */
} Layer;

typedef struct {
    int count;
    const Layer *layers[MOST_LAYERS];
} Stack;

typedef struct {
    int stride;      /* no layer has more inputs or columns */
    float *x, *y;    /* [BLOCK][stride] */
    uint8_t *levels; /* [BLOCK][stride] */
    int32_t *sums;   /* [BLOCK][stride] */
} Scratch;

typedef struct {
    int labels, window, hidden, direct_window, second_window, second_stride, activation;
    float hidden_step, direct_step, first_sharpness, second_sharpness, threshold;
    int padded;         /* labels, in whole LANES */
    const float *bias;  /* [hidden] */
    Stack first, second;
    const float *priors; /* [kinds][padded] */
    /* NULL, or [labels + 2][padded] scores, the same as weights, and [labels][padded] transposed */
    const float *chain;
} Network;

typedef struct {
    const int16_t *rows; /* [words][row_size] */
    size_t row_size;
    const int32_t *kinds;   /* [words] */
    const int32_t *numbers; /* [tokens] */
    const int64_t *bounds;  /* [sentences + 1] */
    int64_t tokens;
    uint16_t *labels;   /* [tokens] */
    float *confidences; /* [tokens] */
    float *scores;      /* [2 * BLOCK][padded]: those of the queue for the second stage */
    float *lattice;     /* with a chain, [2 * longest sentence + 2][padded] */
} Job;

typedef struct {
    const uint64_t *keys; /* [rows], sorted */
    const int8_t *values; /* [rows][size] */
    const float *scales;  /* [rows] */
    size_t rows, size;
} Table;

struct Engine {
    const char *name;
    int panel; /* the outputs that its kernel computes at once */
    void (*apply)(const Layer *, Scratch *, int rows);
    void (*bag)(const Table *, const uint64_t *keys, size_t count, size_t each, float *totals);
    void (*tag)(const Network *, const Job *, Scratch *);
};

extern const Engine vnni_engine, avx2_engine, neon_engine, dotprod_engine, portable_engine;

#endif
