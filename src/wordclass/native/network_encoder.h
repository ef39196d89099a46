/* From the keys of new words to their rows, as `Encoder` in tagging/encoder.py. */

/* Sets each word's `totals` to the sum of its features' rows in the table. */
static void bag(const Table *table, const uint64_t *keys, size_t features, int words, float *totals,
                size_t stride) {
    const int size = table->size;
    EACH(w, words) memset(totals + w * stride, 0, size * sizeof *totals);
    for (int feature = table->first_feature; feature < table->last_feature; feature++) {
        uint64_t wanted[BLOCK];
        size_t rows[BLOCK];
        const size_t last = table->rows - table->run;
        EACH(w, words) {
            size_t start = table->starts[(wanted[w] = keys[w * features + feature]) >> table->shift];
            rows[w] = start < last ? start : last;
        }
        /* Binary searches side by side hide each other's cache misses. */
        for (size_t left = table->run; left > 1; left -= left / 2)
            EACH(w, words) rows[w] += left / 2 & -(size_t)(table->keys[rows[w] + left / 2] <= wanted[w]);
        EACH(w, words) {
            rows[w] &= -(size_t)(table->keys[rows[w]] == wanted[w]);
            PREFETCH(table->values + rows[w] * size);
            PREFETCH(table->values + rows[w] * size + size - 1);
            PREFETCH(table->scales + rows[w]);
        }
        EACH(w, words) {
            const int8_t *restrict values = table->values + rows[w] * size;
            float *restrict total = totals + w * stride, scale = table->scales[rows[w]];
            if (scale != 0.f) EACH(i, size) total[i] += values[i] * scale;
        }
    }
}

/* The nearest whole number, with halves to even: the sum leaves no bits for a fraction. */
INLINE int16_t rounded(float x) {
    int32_t bits;
    x += 12582912.f;
    memcpy(&bits, &x, 4);
    return (int16_t)bits;
}

static void encode(const Encoder *e, const uint64_t *keys, size_t words, void *rows, Scratch *s) {
    const size_t stride = s->stride;
    const int row_size = e->row_size;
    const int projected = e->stack.count ? e->stack.layers[e->stack.count - 1]->outputs : 0;
    for (size_t first = 0; first < words; first += BLOCK, keys += BLOCK * e->features) {
        int count = words - first < BLOCK ? (int)(words - first) : BLOCK, column = 0;
        EACH(t, e->embeddings) {
            bag(&e->tables[t], keys, e->features, count, s->x + column, stride);
            column += e->tables[t].size;
        }
        through(&e->stack, s, count);
        EACH(w, count) memset(s->x + w * stride + projected, 0, (row_size - projected) * sizeof *s->x);
        if (e->embeddings < e->table_count) { /* sparse features add to the end of the row */
            const Table *sparse = &e->tables[e->embeddings];
            bag(sparse, keys, e->features, count, s->y, stride);
            EACH(w, count) {
                float *restrict direct = s->x + w * stride + row_size - sparse->size;
                EACH(i, sparse->size) direct[i] += s->y[w * stride + i];
            }
        }
        EACH(w, count) {
            const float *x = s->x + w * stride, *units = e->units, limit = e->limit;
#define STORE_ROW(type) { \
    type *restrict row = (type *)rows + (first + w) * row_size; \
    EACH(i, row_size) row[i] = (type)rounded(smaller(larger(x[i] * units[i], -limit), limit)); }
            if (e->narrow) STORE_ROW(int8_t) else STORE_ROW(int16_t)
        }
    }
}
