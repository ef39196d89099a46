/* What the bindings in engine.c hand to the algorithm in network.h, with every size checked. */
#ifndef WORDCLASS_NETWORK_TYPES_H
#define WORDCLASS_NETWORK_TYPES_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#if defined(__x86_64__) || defined(_M_X64)
#define ON_X86 1
#elif defined(__aarch64__) && defined(__GNUC__)
#define ON_ARM 1
/* GCC on Linux can compile dot products for the processors that have them, and ask at run time. */
#if defined(__ARM_FEATURE_DOTPROD) || (defined(__linux__) && __GNUC__ >= 9)
#define WITH_DOTPROD 1
#endif
#endif

#if defined(__GNUC__)
#define INLINE static inline __attribute__((always_inline))
#define NOT_INLINE static __attribute__((noinline))
#define UNROLLED _Pragma("GCC unroll 8")
#else
#define INLINE static __forceinline
#define NOT_INLINE static
#define UNROLLED
#endif

#define EACH(i, count) for (int i = 0; i < (count); i++)
#define ROUND_UP(n, unit) (((n) + (unit) - 1) / (unit) * (unit))

enum { STEP, SIGMOID, TANH, HARDTANH, RELU, CUBE, LINEAR };
enum {
    BLOCK = 24,    /* tokens that go through a layer together */
    LANES = 16,    /* scores are padded to a multiple of this */
    LINE = 64,     /* bytes in a cache line, and the most outputs that a kernel computes at once */
    EDGE_ROWS = 2, /* <s> and </s> come before the words' rows */
    LABEL_BITS = 14, /* a sure word's kind is ~(doubt << LABEL_BITS | label), as in tagging/sure.py */
    LABEL_MASK = (1 << LABEL_BITS) - 1,
    LARGEST_WEIGHT = 63,
    MOST_LAYERS = 17,
    MOST_TABLES = 6,
    MOST_ENGINES = 3,
};

typedef struct Engine Engine;

typedef struct {
    const Engine *engine;
    int inputs, outputs, activation, passes;
    int rectified;               /* most inputs are expected to be zero */
    int8_t *weights;             /* as the kernel packs them; inputs in whole 8s, outputs in whole LINEs */
    float *scales, *sums, *bias; /* [outputs, in whole LINEs] */
} Layer;

typedef struct {
    int count;
    const Layer *layers[MOST_LAYERS];
} Stack;

typedef struct {
    size_t stride;    /* above any layer's inputs or outputs */
    float *x, *y;     /* [BLOCK][stride] */
    int32_t *sums;    /* [BLOCK][stride] */
    uint32_t *places; /* [BLOCK][stride] */
    uint8_t *levels;  /* [BLOCK][stride] */
    int32_t level_sums[BLOCK];
    float *more;      /* the caller's own */
} Scratch;

typedef struct {
    const uint64_t *keys; /* [rows], sorted */
    const int8_t *values; /* [rows][size] */
    const float *scales;  /* [rows] */
    size_t rows;
    const uint32_t *starts; /* [2 ** (64 - shift)]: the first row whose key has those top bits or more */
    int shift;
    size_t run; /* no more keys than this share their top bits */
    int size;
    int first_feature, last_feature; /* it is looked up by these of a word's keys, the last excluded */
} Table;

typedef struct {
    int table_count;
    Table tables[MOST_TABLES]; /* the embeddings, then the sparse features if there are any */
    int embeddings;            /* how many of the tables go through the stack */
    Stack stack;
    int features, row_size;
    const float *units; /* [row_size] */
    float limit;
    int narrow; /* whether rows have 8 bits an entry, not 16 */
} Encoder;

typedef struct {
    int labels, window, hidden, direct_window, second_window, second_stride, activation;
    float hidden_step, direct_step, first_sharpness, second_sharpness, threshold;
    float verb_threshold, verb_margin;
    const float *sides; /* [2][padded]: 0 for the verbs' labels and then for the others; else far below */
    int padded;        /* labels, in whole LANES */
    const float *bias; /* [hidden] */
    Stack first, second;
    const float *priors; /* [kinds][padded] */
    /* NULL, or [labels + 2][padded] scores, the same as weights, and [labels][padded] transposed */
    const float *chain;
    float link_range; /* a little more than the scores of any two links differ by */
} Network;

typedef struct {
    const int8_t *rows; /* [words][row_bytes] */
    size_t row_bytes;
    int narrow;             /* whether rows have 8 bits an entry, not 16 */
    const int32_t *kinds;   /* [words]: a row of the priors, or negative for a sure word */
    const int32_t *numbers; /* [tokens] */
    const int64_t *bounds;  /* [sentences + 1] */
    int64_t tokens;
    uint16_t *labels;   /* [tokens] */
    float *confidences; /* [tokens] */
    /* [3 * BLOCK][padded] for the second stage's queue and a block, or a chain's [2 * longest sentence + 2][padded] */
    float *scores;
} Job;

enum { ROW_BLOCKS = 5, GATE_ONE = 256, MOST_STATES = 256, LONGEST_PIECE = 250 };
enum { MOST_CHAINED = 1024, CHAIN_LANES = 8 };

typedef struct {
    const int16_t *rows, *weights;
    const uint32_t *groups, *offsets;
    const uint16_t *choices;
    const int32_t *bias;
    size_t units;
} Recurrence;

typedef struct {
    const int16_t *rows, *weights;
    const float *bias, *links;
    size_t units, states, stride; /* a line of links, or of a word's scores, has whole lanes */
} Chain;

struct Engine {
    const char *name;
    void (*pack)(Layer *, const int8_t *weights);
    void (*apply)(const Layer *, Scratch *, int rows);
    void (*encode)(const Encoder *, const uint64_t *keys, size_t words, void *rows, Scratch *);
    void (*tag)(const Network *, const Job *, Scratch *);
    void (*analyse)(const Recurrence *, const uint32_t *pairs, const int64_t *bounds, int64_t sentences,
                    int16_t *sums, uint16_t *analyses);
    void (*best_path)(const Chain *, const uint32_t *pairs, const int64_t *bounds, int64_t sentences,
                      int16_t *sums, float *best, uint16_t *path);
};

extern const Engine vnni_engine, avx2_engine, dotprod_engine, neon_engine, portable_engine;

/* From network_setup.c. Whoever asks for a layer or for scratch frees the result, unless it is NULL. */
int find_engines(const Engine *engines[MOST_ENGINES]);
Layer *new_layer(Layer shape, const int8_t *weights, const float *scales, const float *bias);
void *new_scratch(Scratch *, int widest, size_t more_floats);

#endif
