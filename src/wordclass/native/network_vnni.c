/* AVX-512 VNNI: one instruction multiplies and sums 64 bytes. */
#include "network_types.h"
#ifdef ON_X86
#include <immintrin.h>

#if defined(__clang__)
#pragma clang attribute push(__attribute__((target("avx512f,avx512bw,avx512vl,avx512vnni"))), apply_to = function)
#elif defined(__GNUC__)
#pragma GCC target("avx512f,avx512bw,avx512vl,avx512vnni,prefer-vector-width=512")
#endif

#define ENGINE vnni_engine
#define ENGINE_NAME "vnni"

enum { WIDTH = 16, TILE_VECTORS = 4, TILE_ROWS = 6, QUADS = 1 };
typedef __m512i Sums, Weights, Quad;
#define zero _mm512_setzero_si512
#define load_weights _mm512_loadu_si512
#define spread _mm512_set1_epi32
#define dot(sums, inputs, weights) _mm512_dpbusd_epi32(sums, (inputs)[0], (weights)[0])
#define store_sums _mm512_storeu_si512
#include "network_tiles.h"

#include "network.h"

#if defined(__clang__)
#pragma clang attribute pop
#endif
#endif
