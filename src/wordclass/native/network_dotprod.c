/* NEON with Armv8.2's dot product: one instruction multiplies and sums 16 bytes. */
#include "network_types.h"
#ifdef WITH_DOTPROD
#ifndef __ARM_FEATURE_DOTPROD
#pragma GCC target("arch=armv8.2-a+dotprod")
#endif
#include <arm_neon.h>

#define ENGINE dotprod_engine
#define ENGINE_NAME "dotprod"

enum { WIDTH = 4, TILE_VECTORS = 4, TILE_ROWS = 4, QUADS = 1 };
typedef int32x4_t Sums;
typedef int8x16_t Weights, Quad;
#define zero() vdupq_n_s32(0)
#define load_weights vld1q_s8
#define spread(four) vreinterpretq_s8_s32(vdupq_n_s32(four))
#define dot(sums, inputs, weights) vdotq_s32(sums, (inputs)[0], (weights)[0])
#define store_sums vst1q_s32
#include "network_tiles.h"

#include "network.h"
#endif
