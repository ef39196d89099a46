/* AVX2: four products of a 7-bit input and a 7-bit weight fit 16 bits, so they widen together. */
#include "network_types.h"
#ifdef ON_X86
#include <immintrin.h>
#include <string.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx2"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx2")
#endif

#define ENGINE avx2_engine
#define ENGINE_NAME "avx2"
enum { WIDTH = 8, TILE_VECTORS = 2, TILE_ROWS = 3, QUADS = 2 };
typedef __m256i Sums, Weights, Quad;
#define zero _mm256_setzero_si256
#define load_weights(from) _mm256_loadu_si256((const __m256i *)(from))
#define spread _mm256_set1_epi32
#define store_sums(to, sums) _mm256_storeu_si256((__m256i *)(to), sums)

static inline Sums dot(Sums sums, const Quad *inputs, const Weights *weights) {
    __m256i narrow = _mm256_add_epi16(_mm256_maddubs_epi16(inputs[0], weights[0]),
                                      _mm256_maddubs_epi16(inputs[1], weights[1]));
    return _mm256_add_epi32(sums, _mm256_madd_epi16(narrow, _mm256_set1_epi16(1)));
}

#include "network.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif
#endif
