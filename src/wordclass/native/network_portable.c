/* Plain C, for any processor. */
#include "network_types.h"

#define ENGINE portable_engine
#define ENGINE_NAME "portable"

typedef struct {
    uint32_t sums[LINE];
} Totals;
#define place_in_line(output) (output)

/* Inlined, GCC merges it with the loop around it and then cannot vectorise it. */
NOT_INLINE void add_four(Totals *restrict totals, const uint8_t *strip, const uint32_t *places, const uint8_t *levels) {
    const uint16_t a = levels[0], b = levels[1], c = levels[2], d = levels[3];
    const uint8_t *lines[4] = {strip + places[0], strip + places[1], strip + places[2], strip + places[3]};
    EACH(o, LINE) totals->sums[o] += (uint16_t)(lines[0][o] * a + lines[1][o] * b + lines[2][o] * c + lines[3][o] * d);
}

INLINE void store_totals(int32_t *out, const Totals *totals, int32_t excess) {
    EACH(o, LINE) out[o] = (int32_t)totals->sums[o] - excess;
}

#include "network_strips.h"

#include "network.h"
