/* Which engines this processor runs, and the memory that they work in. */
#include <stdlib.h>

#include "network_types.h"

#if defined(ON_X86) && defined(_MSC_VER)
#include <intrin.h>
#elif defined(WITH_DOTPROD) && !defined(__ARM_FEATURE_DOTPROD)
#include <sys/auxv.h>
#endif

/* Fastest first. */
int find_engines(const Engine *engines[MOST_ENGINES]) {
    int count = 0;
#if defined(ON_X86) && defined(_MSC_VER)
    int basic[4], extended[4];
    __cpuid(basic, 1);
    __cpuidex(extended, 7, 0);
    unsigned long long saved = basic[2] >> 27 & 1 ? _xgetbv(0) : 0; /* what the system preserves */
    unsigned f_bw_vl = 1u << 16 | 1u << 30 | 1u << 31;
    if ((saved & 0xE6) == 0xE6 && (extended[1] & f_bw_vl) == f_bw_vl && extended[2] >> 11 & 1)
        engines[count++] = &vnni_engine;
    if ((saved & 6) == 6 && extended[1] >> 5 & 1) engines[count++] = &avx2_engine;
#elif defined(ON_X86)
    if (__builtin_cpu_supports("avx512vnni") && __builtin_cpu_supports("avx512bw") &&
        __builtin_cpu_supports("avx512vl"))
        engines[count++] = &vnni_engine;
    if (__builtin_cpu_supports("avx2")) engines[count++] = &avx2_engine;
#elif defined(ON_ARM)
#if defined(__ARM_FEATURE_DOTPROD)
    engines[count++] = &dotprod_engine;
#elif defined(WITH_DOTPROD)
    if (getauxval(AT_HWCAP) & HWCAP_ASIMDDP) engines[count++] = &dotprod_engine;
#endif
    engines[count++] = &neon_engine;
#endif
    engines[count++] = &portable_engine;
    return count;
}

static void *aligned(void *memory) { return (char *)memory + (-(uintptr_t)memory & (LINE - 1)); }

/* `shape` has all but the arrays, and `weights` is [outputs][inputs]. */
Layer *new_layer(Layer shape, const int8_t *weights, const float *scales, const float *bias) {
    size_t columns = ROUND_UP(shape.outputs, LINE);
    Layer *layer = calloc(1, sizeof *layer + LINE + columns * (12 + ROUND_UP(shape.inputs, 8)));
    if (!layer) return NULL;
    *layer = shape;
    layer->scales = aligned(layer + 1);
    layer->sums = layer->scales + columns;
    layer->bias = layer->sums + columns;
    layer->weights = (int8_t *)(layer->bias + columns);
    EACH(o, shape.outputs) {
        int32_t sum = 0;
        EACH(i, shape.inputs) sum += weights[(size_t)o * shape.inputs + i];
        layer->sums[o] = (float)sum, layer->scales[o] = scales[o], layer->bias[o] = bias[o];
    }
    shape.engine->pack(layer, weights);
    return layer;
}

void *new_scratch(Scratch *s, int widest, size_t more_floats) {
    /* Kernels run past the last input. An odd number of lines keeps rows out of one cache set. */
    s->stride = ROUND_UP(widest + LINE, LINE) | LINE;
    size_t cells = BLOCK * s->stride;
    void *memory = malloc(LINE + 17 * cells + 4 * more_floats);
    if (!memory) return NULL;
    s->x = aligned(memory);
    s->y = s->x + cells;
    s->sums = (int32_t *)(s->y + cells);
    s->places = (uint32_t *)(s->sums + cells);
    s->levels = (uint8_t *)(s->places + cells);
    s->more = (float *)(s->levels + cells);
    return memory;
}
