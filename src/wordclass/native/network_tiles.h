/* The dense kernel: a tile of rows times a panel of weights, with the sums in registers.

   The includer supplies:
     Sums, Weights, Quad       vectors of WIDTH outputs' sums, of their 4 weights each, of 4 inputs
     zero, load_weights, spread, dot, store_sums
     QUADS                     how many quads, 1 or 2, `dot` takes at once
     TILE_ROWS, TILE_VECTORS   how many Sums fit its registers */
#define WITH_TILES 1
#define PANEL (WIDTH * TILE_VECTORS)

INLINE size_t quads_of(const Layer *layer) { return ROUND_UP(layer->inputs, 8) / 4; }

/* Weights become [outputs / PANEL][quads][PANEL][4]. */
static void pack_panels(Layer *layer, const int8_t *weights) {
    for (size_t o = 0; o < (size_t)layer->outputs; o++) {
        int8_t *packed = layer->weights + (o / PANEL * quads_of(layer) * PANEL + o % PANEL) * 4;
        for (size_t i = 0; i < (size_t)layer->inputs; i++) packed[i / 4 * PANEL * 4 + i % 4] = *weights++;
    }
}

/* `rows` is a constant at each call, so the sums stay in registers for the whole panel. */
INLINE void tile(const int rows, const uint8_t *levels, const int8_t *panel, size_t quads,
                 int32_t *out, size_t stride) {
    Sums sums[TILE_ROWS][TILE_VECTORS];
    UNROLLED EACH(r, rows) UNROLLED EACH(v, TILE_VECTORS) sums[r][v] = zero();
    for (size_t q = 0; q < quads; q += QUADS) {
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

static void multiply_tiles(const Layer *layer, const Scratch *s, int rows) {
    const size_t stride = s->stride, quads = quads_of(layer);
    for (int column = 0; column < ROUND_UP(layer->outputs, LANES); column += PANEL) {
        const int8_t *panel = layer->weights + column * quads * 4;
        int32_t *out = s->sums + column;
        size_t r = 0;
#define TILES(height) \
    for (; r + height <= (size_t)rows; r += height) \
    tile(height, s->levels + r * stride, panel, quads, out + r * stride, stride)
        TILES(TILE_ROWS);
        TILES(2);
        TILES(1);
    }
}
