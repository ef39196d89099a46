/* The sparse kernel. After a ReLU most inputs are zero, so it visits only the others' weights.

   A strip holds one cache line of weights for each input. They are shifted to be positive, so
   that four products fit 16 bits without a sign. The includer supplies:
     Totals                  a strip's sums, in registers
     add_four, store_totals
     place_in_line           where an output's weight must stand for store_totals to keep the order
     keep_nonzero            if it has a faster one than below */
#define WITH_STRIPS 1
enum { SHIFT = LARGEST_WEIGHT + 1 };

#ifndef keep_nonzero
/* Closes up the levels above zero, notes where they stood, and counts them. */
INLINE size_t keep_nonzero(uint8_t *levels, uint32_t *places, int inputs) {
    size_t count = 0;
    EACH(i, inputs) {
        uint8_t level = levels[count] = levels[i];
        places[count] = (uint32_t)i * LINE;
        count += level != 0;
    }
    return count;
}
#endif

/* Weights become [outputs / LINE][inputs][LINE]. */
static void pack_strips(Layer *layer, const int8_t *weights) {
    EACH(o, layer->outputs) {
        int8_t *packed = layer->weights + (size_t)(o / LINE) * layer->inputs * LINE + place_in_line(o % LINE);
        EACH(i, layer->inputs) packed[i * LINE] = (int8_t)(*weights++ + SHIFT);
    }
}

/* A function of its own, so that nothing else competes for the registers. */
NOT_INLINE void add_strip(const uint8_t *strip, const uint8_t *levels, const uint32_t *places,
                          size_t count, int32_t excess, int32_t *out) {
    Totals totals = {0};
    for (size_t i = 0; i < count; i += 4) add_four(&totals, strip, places + i, levels + i);
    store_totals(out, &totals, excess);
}

static void multiply_strips(const Layer *layer, const Scratch *s, int rows) {
    const size_t stride = s->stride;
    size_t counts[BLOCK];
    EACH(r, rows) {
        uint8_t *levels = s->levels + r * stride;
        uint32_t *places = s->places + r * stride;
        size_t count = counts[r] = keep_nonzero(levels, places, layer->inputs);
        memset(levels + count, 0, 4 * sizeof *levels);
        memset(places + count, 0, 4 * sizeof *places);
    }
    for (size_t column = 0; column < (size_t)layer->outputs; column += LINE) {
        const uint8_t *strip = (const uint8_t *)layer->weights + column * layer->inputs;
        EACH(r, rows)
            add_strip(strip, s->levels + r * stride, s->places + r * stride, counts[r],
                      s->level_sums[r] * SHIFT, s->sums + r * stride + column);
    }
}
