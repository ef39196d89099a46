/* NEON, which every 64-bit Arm processor has. */
#include "network_types.h"
#ifdef ON_ARM
#include <arm_neon.h>

#define ENGINE neon_engine
#define ENGINE_NAME "neon"

typedef struct {
    uint32x4_t sums[LINE / 8][2];
} Totals;
#define place_in_line(output) (output)

INLINE void add_four(Totals *totals, const uint8_t *strip, const uint32_t *places, const uint8_t *levels) {
    uint8x16_t inputs[4];
    UNROLLED EACH(k, 4) inputs[k] = vld1q_dup_u8(levels + k);
    UNROLLED EACH(v, LINE / 16) {
        uint16x8_t narrow[2] = {vdupq_n_u16(0), vdupq_n_u16(0)};
        UNROLLED EACH(k, 4) {
            uint8x16_t weights = vld1q_u8(strip + places[k] + 16 * v);
            narrow[0] = vmlal_u8(narrow[0], vget_low_u8(weights), vget_low_u8(inputs[k]));
            narrow[1] = vmlal_high_u8(narrow[1], weights, inputs[k]);
        }
        UNROLLED EACH(half, 2) {
            uint32x4_t *sums = totals->sums[2 * v + half];
            sums[0] = vaddw_u16(sums[0], vget_low_u16(narrow[half]));
            sums[1] = vaddw_high_u16(sums[1], narrow[half]);
        }
    }
}

INLINE void store_totals(int32_t *out, const Totals *totals, int32_t excess) {
    UNROLLED EACH(v, LINE / 8) UNROLLED EACH(half, 2)
        vst1q_s32(out + 8 * v + 4 * half, vsubq_s32(vreinterpretq_s32_u32(totals->sums[v][half]), vdupq_n_s32(excess)));
}

#include "network_strips.h"

#include "network.h"
#endif
