/* Plain C, for any processor. */
#include <string.h>

#include "network_types.h"

#define ENGINE portable_engine
#define ENGINE_NAME "portable"
enum { WIDTH = 1, TILE_VECTORS = 2, TILE_ROWS = 4, QUADS = 1 };
typedef int32_t Sums;
typedef const int8_t *Weights;
typedef struct {
    uint8_t levels[4];
} Quad;
#define zero() 0
#define load_weights(from) (from)
#define store_sums(to, sums) (*(to) = (sums))

static inline Quad spread(int32_t four) {
    Quad quad;
    memcpy(&quad, &four, sizeof quad);
    return quad;
}

static inline Sums dot(Sums sums, const Quad *inputs, const Weights *weights) {
    for (int i = 0; i < 4; i++) sums += inputs->levels[i] * weights[0][i];
    return sums;
}

#include "network.h"
