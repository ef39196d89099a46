/* One int8 layer and one table look-up, as `Layer` and `bag` in engine/reference.py.

   The includer supplies the only code that differs by processor:
     Sums, Weights, Quad   vectors of WIDTH outputs' sums, of their 4 weights each, of 4 inputs
     zero, load_weights, spread, dot, store_sums
     QUADS                     how many quads, 1 or 2, `dot` takes at once
     TILE_ROWS, TILE_VECTORS   how many Sums fit its registers
   The rest is plain loops, which the compiler vectorises for that processor. */
#include <string.h>

#if defined(__GNUC__)
#define INLINE static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 8")
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define INLINE static __forceinline
#define UNROLLED
#define PREFETCH(address) ((void)0)
#endif

#define PANEL (WIDTH * TILE_VECTORS)
#define EACH(i, count) for (int i = 0; i < (count); i++)

INLINE float larger(float a, float b) { return a > b ? a : b; }
INLINE float smaller(float a, float b) { return a < b ? a : b; }

INLINE float rational_tanh(float x) {
    x = smaller(larger(x, -4.97f), 4.97f);
    float square = x * x;
    float above = ((square + 378.f) * square + 17325.f) * square + 135135.f;
    float below = ((square * 28.f + 3150.f) * square + 62370.f) * square + 135135.f;
    return x * above / below;
}

INLINE void activate(int activation, float *restrict x, int count) {
    switch (activation) {
    case STEP: EACH(i, count) x[i] = x[i] > 0.f ? 1.f : 0.f; break;
    case SIGMOID: EACH(i, count) x[i] = rational_tanh(x[i] * .5f) * .5f + .5f; break;
    case TANH: EACH(i, count) x[i] = rational_tanh(x[i]); break;
    case HARDTANH: EACH(i, count) x[i] = smaller(larger(x[i], -1.f), 1.f); break;
    case RELU: EACH(i, count) x[i] = larger(x[i], 0.f); break;
    case CUBE: EACH(i, count) x[i] = x[i] * x[i] * x[i]; break;
    }
}

/* `rows` is a constant at each call, so the sums stay in registers for the whole panel. */
INLINE void tile(const int rows, const uint8_t *levels, const int8_t *panel, int quads,
                 int32_t *out, size_t stride) {
    Sums sums[TILE_ROWS][TILE_VECTORS];
    UNROLLED EACH(r, rows) UNROLLED EACH(v, TILE_VECTORS) sums[r][v] = zero();
    for (size_t q = 0; q < (size_t)quads; q += QUADS) {
        Weights weights[TILE_VECTORS][QUADS];
        UNROLLED EACH(k, QUADS) UNROLLED EACH(v, TILE_VECTORS)
            weights[v][k] = load_weights(panel + ((q + k) * PANEL + v * WIDTH) * 4);
        UNROLLED EACH(r, rows) {
            Quad inputs[QUADS];
            UNROLLED EACH(k, QUADS) {
                int32_t four;
                memcpy(&four, levels + r * stride + (q + k) * 4, 4);
                inputs[k] = spread(four);
            }
            UNROLLED EACH(v, TILE_VECTORS) sums[r][v] = dot(sums[r][v], inputs, weights[v]);
        }
    }
    UNROLLED EACH(r, rows) UNROLLED EACH(v, TILE_VECTORS) store_sums(out + r * stride + v * WIDTH, sums[r][v]);
}

static void multiply(const Layer *layer, const Scratch *s, int rows) {
    size_t stride = (size_t)s->stride;
    for (int column = 0; column < layer->columns; column += PANEL) {
        const int8_t *panel = layer->weights + (size_t)column * layer->quads * 4;
        int32_t *out = s->sums + column;
        size_t r = 0;
#define TILES(height) \
    for (; r + height <= (size_t)rows; r += height) \
    tile(height, s->levels + r * stride, panel, layer->quads, out + r * stride, stride)
        TILES(TILE_ROWS);
        TILES(2);
        TILES(1);
    }
}

/* Takes `rows` rows of s->x through the layer. The result is the new s->x. */
static void apply(const Layer *layer, Scratch *s, int rows) {
    const int inputs = layer->inputs, outputs = ROUND_UP(layer->outputs, LANES);
    const size_t stride = (size_t)s->stride;
    float lows[BLOCK], spans[BLOCK];
    EACH(pass, layer->passes) {
        EACH(r, rows) {
            const float *x = s->x + r * stride;
            float low = 3e38f, high = -3e38f;
            EACH(i, inputs) low = smaller(low, x[i]), high = larger(high, x[i]);
            lows[r] = low, spans[r] = larger(high - low, 1e-20f);
        }
        EACH(r, rows) {
            float *restrict x = s->x + r * stride;
            uint8_t *restrict levels = s->levels + r * stride;
            float low = lows[r], per_unit = 127.f / spans[r], step = spans[r] * (1.f / 127.f);
            EACH(i, inputs) levels[i] = (uint8_t)(int32_t)((x[i] - low) * per_unit + .5f);
            for (int i = inputs; i % 8; i++) levels[i] = 0;
            if (pass + 1 < layer->passes) EACH(i, inputs) x[i] -= levels[i] * step + low;
        }
        multiply(layer, s, rows);
        EACH(r, rows) {
            const int32_t *restrict product = s->sums + r * stride;
            const float *restrict sums = layer->sums, *restrict scales = layer->scales;
            const float *restrict bias = layer->bias;
            float *restrict y = s->y + r * stride;
            float low = lows[r], step = spans[r] * (1.f / 127.f);
#define OUTPUT(o) (((float)product[o] * step + sums[o] * low) * scales[o])
            if (pass == 0) EACH(o, outputs) y[o] = OUTPUT(o) + bias[o];
            else EACH(o, outputs) y[o] += OUTPUT(o);
        }
    }
    EACH(r, rows) activate(layer->activation, s->y + r * stride, outputs);
    float *used = s->x;
    s->x = s->y, s->y = used;
}

/* Adds each key's row to its word's total. A word has `each` keys. */
static void bag(const Table *table, const uint64_t *keys, size_t count, size_t each, float *totals) {
    enum { AT_ONCE = 32 }; /* binary searches side by side hide each other's cache misses */
    const int size = (int)table->size;
    for (size_t first = 0; first < count; first += AT_ONCE) {
        size_t rows[AT_ONCE] = {0};
        int some = count - first < AT_ONCE ? (int)(count - first) : AT_ONCE;
        for (size_t left = table->rows; left > 1; left -= left / 2)
            EACH(i, some) rows[i] += left / 2 & -(size_t)(table->keys[rows[i] + left / 2] <= keys[first + i]);
        EACH(i, some) {
            if (table->keys[rows[i]] != keys[first + i]) rows[i] = 0;
            PREFETCH(table->values + rows[i] * size);
            PREFETCH(table->scales + rows[i]);
        }
        EACH(i, some) {
            const int8_t *restrict values = table->values + rows[i] * size;
            float *restrict total = totals + (first + i) / each * size, scale = table->scales[rows[i]];
            if (scale != 0.f) EACH(j, size) total[j] += values[j] * scale;
        }
    }
}
