/* AVX2: four products of a 7-bit input and a 7-bit weight fit 16 bits, so they widen together. */
#include "network_types.h"
#ifdef ON_X86
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2,popcnt"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2,popcnt")
#endif

#define ENGINE avx2_engine
#define ENGINE_NAME "avx2"
#define load(from) _mm256_loadu_si256((const __m256i *)(from))
#define store(to, vector) _mm256_storeu_si256((__m256i *)(to), vector)

enum { WIDTH = 8, TILE_VECTORS = 2, TILE_ROWS = 3, QUADS = 2 };
typedef __m256i Sums, Weights, Quad;
#define zero _mm256_setzero_si256
#define load_weights load
#define spread _mm256_set1_epi32
#define store_sums store

INLINE Sums dot(Sums sums, const Quad *inputs, const Weights *weights) {
    __m256i narrow = _mm256_add_epi16(_mm256_maddubs_epi16(inputs[0], weights[0]),
                                      _mm256_maddubs_epi16(inputs[1], weights[1]));
    return _mm256_add_epi32(sums, _mm256_madd_epi16(narrow, _mm256_set1_epi16(1)));
}

#include "network_tiles.h"

/* Two 16-bit sums share 32 bits. The upper ones are also added up alone, and taken out at the end. */
typedef struct {
    __m256i both[4], upper[4];
} Totals;

INLINE int place_in_line(int o) { return (o & 32) | (o & 4) << 2 | (o & 16) >> 1 | (o & 3) << 1 | (o & 8) >> 3; }

/* Without these GCC reorders the loop, loads vectors twice, spills the sums, and adds up addresses. */
#if defined(__GNUC__)
#define IN_REGISTER(vector) __asm__ volatile("" : "+x"(vector))
#define OPAQUE(pointer) __asm__("" : "+r"(pointer))
#else
#define IN_REGISTER(vector)
#define OPAQUE(pointer)
#endif

INLINE void add_four(Totals *totals, const uint8_t *strip, const uint32_t *places, const uint8_t *levels) {
    int16_t pairs[2];
    memcpy(pairs, levels, 2), memcpy(pairs + 1, levels + 2, 2);
    UNROLLED EACH(half, 2) {
        __m256i narrow[2];
        const uint8_t *own = strip + 32 * half;
        OPAQUE(own);
        UNROLLED EACH(k, 2) {
            __m256i a = load(own + places[2 * k]), b = load(own + places[2 * k + 1]);
            IN_REGISTER(a);
            IN_REGISTER(b);
            __m256i low = _mm256_maddubs_epi16(_mm256_unpacklo_epi8(a, b), _mm256_set1_epi16(pairs[k]));
            __m256i high = _mm256_maddubs_epi16(_mm256_unpackhi_epi8(a, b), _mm256_set1_epi16(pairs[k]));
            narrow[0] = k ? _mm256_add_epi16(narrow[0], low) : low;
            narrow[1] = k ? _mm256_add_epi16(narrow[1], high) : high;
        }
        UNROLLED EACH(k, 2) {
            __m256i *both = &totals->both[2 * half + k], *upper = &totals->upper[2 * half + k];
            *both = _mm256_add_epi32(*both, narrow[k]);
            *upper = _mm256_add_epi32(*upper, _mm256_srli_epi32(narrow[k], 16));
            IN_REGISTER(*both);
            IN_REGISTER(*upper);
        }
    }
}

INLINE void store_totals(int32_t *out, const Totals *totals, int32_t excess) {
    UNROLLED EACH(v, 4) {
        __m256i lower = _mm256_sub_epi32(totals->both[v], _mm256_slli_epi32(totals->upper[v], 16));
        store(out + 16 * v, _mm256_sub_epi32(lower, spread(excess)));
        store(out + 16 * v + 8, _mm256_sub_epi32(totals->upper[v], spread(excess)));
    }
}

/* For each byte, the places of its set bits, one a byte. */
#define IF_SET(m, i, later) ((uint64_t)(later) << 8 * ((m) >> i & 1) | i * ((m) >> i & 1))
#define SET_1(m) \
    IF_SET(m, 0, IF_SET(m, 1, IF_SET(m, 2, IF_SET(m, 3, IF_SET(m, 4, IF_SET(m, 5, IF_SET(m, 6, IF_SET(m, 7, 0))))))))
#define SET_4(m) SET_1(m), SET_1(m + 1), SET_1(m + 2), SET_1(m + 3)
#define SET_16(m) SET_4(m), SET_4(m + 4), SET_4(m + 8), SET_4(m + 12)
#define SET_64(m) SET_16(m), SET_16(m + 16), SET_16(m + 32), SET_16(m + 48)
static const uint64_t SET_BITS[256] = {SET_64(0), SET_64(64), SET_64(128), SET_64(192)};

#define keep_nonzero keep_nonzero
INLINE size_t keep_nonzero(uint8_t *levels, uint32_t *places, int inputs) {
    size_t count = 0;
    __m256i base = zero();
    for (const uint8_t *next = levels; next < levels + inputs; next += 32) {
        uint32_t kept = (uint32_t)_mm256_movemask_epi8(_mm256_cmpgt_epi8(load(next), zero()));
        UNROLLED EACH(k, 4) {
            uint8_t eight = (uint8_t)(kept >> 8 * k);
            __m128i chosen = _mm_loadl_epi64((const __m128i *)&SET_BITS[eight]);
            __m128i own = _mm_loadl_epi64((const __m128i *)(next + 8 * k));
            _mm_storel_epi64((__m128i *)(levels + count), _mm_shuffle_epi8(own, chosen));
            store(places + count, _mm256_add_epi32(base, _mm256_slli_epi32(_mm256_cvtepu8_epi32(chosen), 6)));
            base = _mm256_add_epi32(base, spread(8 * LINE));
            count += (size_t)_mm_popcnt_u32(eight);
        }
    }
    return count;
}

#include "network_strips.h"

#include "network.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif
#endif
