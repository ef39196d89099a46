/* One int8 layer, as `Layer` in tagging/reference.py.

   Only the product differs by processor: the includer has included network_tiles.h or
   network_strips.h, or both. The rest is plain loops, which the compiler vectorises. */

#if defined(__GNUC__)
#define PREFETCH(address) __builtin_prefetch(address)
#else
#define PREFETCH(address) ((void)0)
#endif

#define LOWEST -3e38f

INLINE float larger(float a, float b) { return a > b ? a : b; }
INLINE float smaller(float a, float b) { return a < b ? a : b; }

/* MSVC vectorises a minimum or a maximum only where it may reorder floats. That leaves these two
   exact but not the sums, so they alone are relaxed, and are kept out of their callers. */
#if defined(_MSC_VER) && !defined(__clang__)
#pragma float_control(precise, off, push)
#define RELAXED static __declspec(noinline)
#else
#define RELAXED INLINE
#endif

RELAXED float largest(const float *x, int count) {
    float best = LOWEST;
    EACH(i, count) best = best > x[i] ? best : x[i];
    return best;
}

RELAXED void find_range(const float *x, int count, float *lowest, float *highest) {
    float low = -LOWEST, high = LOWEST;
    EACH(i, count) low = low < x[i] ? low : x[i], high = high > x[i] ? high : x[i];
    *lowest = low, *highest = high;
}

#if defined(_MSC_VER) && !defined(__clang__)
#pragma float_control(pop)
#pragma fp_contract(off) /* on by default before Visual Studio 2022 */
#endif

INLINE float rational_tanh(float x) {
    x = smaller(larger(x, -4.97f), 4.97f);
    float square = x * x;
    float above = ((square + 378.f) * square + 17325.f) * square + 135135.f;
    float below = ((square * 28.f + 3150.f) * square + 62370.f) * square + 135135.f;
    return x * above / below;
}

/* A ReLU is a floor on the loop that makes its input, which saves a pass. The others come after. */
INLINE float floor_of(int activation) { return activation == RELU ? 0.f : LOWEST; }

INLINE void activate(int activation, float *restrict x, int count) {
    if (activation == RELU || activation == LINEAR) return;
    switch (activation) {
    case STEP: EACH(i, count) x[i] = x[i] > 0.f ? 1.f : 0.f; break;
    case SIGMOID: EACH(i, count) x[i] = rational_tanh(x[i] * .5f) * .5f + .5f; break;
    case TANH: EACH(i, count) x[i] = rational_tanh(x[i]); break;
    case HARDTANH: EACH(i, count) x[i] = smaller(larger(x[i], -1.f), 1.f); break;
    case CUBE: EACH(i, count) x[i] = x[i] * x[i] * x[i]; break;
    }
}

#if defined(WITH_TILES) && defined(WITH_STRIPS)
#define BY_KERNEL(layer, strips, tiles) ((layer)->rectified ? strips : tiles)
#elif defined(WITH_STRIPS)
#define BY_KERNEL(layer, strips, tiles) strips
#else
#define BY_KERNEL(layer, strips, tiles) tiles
#endif

static void pack(Layer *layer, const int8_t *weights) {
    BY_KERNEL(layer, pack_strips(layer, weights), pack_panels(layer, weights));
}

/* Takes `rows` rows of s->x through the layer. The result is the new s->x. */
static void apply(const Layer *layer, Scratch *s, int rows) {
    const int inputs = layer->inputs, outputs = ROUND_UP(layer->outputs, LANES) & -LANES;
    const size_t stride = s->stride;
    float lows[BLOCK], spans[BLOCK];
    EACH(pass, layer->passes) {
        const int is_last = pass + 1 == layer->passes;
        EACH(r, rows) {
            float high;
            find_range(s->x + r * stride, inputs, &lows[r], &high);
            spans[r] = larger(high - lows[r], 1e-20f);
        }
        EACH(r, rows) {
            float *restrict x = s->x + r * stride;
            uint8_t *restrict levels = s->levels + r * stride;
            float low = lows[r], per_unit = 127.f / spans[r], step = spans[r] * (1.f / 127.f);
            uint32_t sum = 0;
            EACH(i, inputs) {
                int32_t level = (int32_t)((x[i] - low) * per_unit + .5f);
                levels[i] = (uint8_t)level, sum += (uint32_t)level;
            }
            memset(levels + inputs, 0, LINE / 2);
            s->level_sums[r] = (int32_t)(sum & 0xFFFFFF); /* in range even if x is not a number */
            if (!is_last) EACH(i, inputs) x[i] -= levels[i] * step + low;
        }
        BY_KERNEL(layer, multiply_strips(layer, s, rows), multiply_tiles(layer, s, rows));
        const float floor = is_last ? floor_of(layer->activation) : LOWEST;
        EACH(r, rows) {
            const int32_t *restrict product = s->sums + r * stride;
            const float *restrict sums = layer->sums, *restrict scales = layer->scales;
            const float *restrict bias = layer->bias;
            float *restrict y = s->y + r * stride;
            float low = lows[r], step = spans[r] * (1.f / 127.f);
#define OUTPUT(o) (((float)product[o] * step + sums[o] * low) * scales[o])
            if (pass == 0) EACH(o, outputs) y[o] = larger(OUTPUT(o) + bias[o], floor);
            else EACH(o, outputs) y[o] = larger(OUTPUT(o) + y[o], floor);
        }
    }
    EACH(r, rows) activate(layer->activation, s->y + r * stride, outputs);
    float *used = s->x;
    s->x = s->y, s->y = used;
}

INLINE void through(const Stack *stack, Scratch *s, int rows) {
    EACH(l, stack->count) apply(stack->layers[l], s, rows);
}
