/* The per-token loop, as `Network` in tagging/reference.py. Each network_*.c compiles it once.

   The time goes to fetching a window's rows and to the int8 products. Tokens but the sure words go
   through a layer in blocks, so that a panel of weights is fetched once a block. Uncertain tokens
   queue up until they fill a block of their own. Their context is summed again from the rows: that
   costs less than keeping every token's hidden vector, and a sentence of any length needs no more
   memory. */
#include "network_layer.h"

#include "network_decoding.h"
#include "network_encoder.h"
#include "network_features.h"

typedef struct {
    int64_t token, start, end; /* a token, and its sentence */
} Place;

INLINE const void *row_at(const Job *job, Place place, int offset) {
    int64_t at = place.token + offset;
    size_t row = at < place.start ? 0 : at >= place.end ? 1 : (size_t)job->numbers[at] + EDGE_ROWS;
    return job->rows + row * job->row_bytes;
}

/* out = (the sum of the window's blocks) * step + base, or the floor if that is more */
INLINE void add_window(const Job *job, const Scratch *s, Place place, int window, size_t column,
                       int size, float step, const float *base, float floor, float *out) {
    int16_t *restrict total = (int16_t *)s->sums;
#define ADD_BLOCKS(type) \
    if (window == 5) { /* the usual window is summed in registers */ \
        const type *block[5]; \
        EACH(k, 5) block[k] = (const type *)row_at(job, place, k - 2) + column + (size_t)k * size; \
        EACH(i, size) total[i] = (int16_t)(block[0][i] + block[1][i] + block[2][i] + block[3][i] + block[4][i]); \
    } else { \
        EACH(i, size) total[i] = 0; \
        EACH(k, window) { \
            const type *block = (const type *)row_at(job, place, k - window / 2) + column + (size_t)k * size; \
            EACH(i, size) total[i] = (int16_t)(total[i] + block[i]); \
        } \
    }
    if (job->narrow) { ADD_BLOCKS(int8_t) } else { ADD_BLOCKS(int16_t) }
    EACH(i, size) out[i] = larger(total[i] * step + base[i], floor);
}

INLINE void hidden_vector(const Network *net, const Job *job, const Scratch *s, Place place, float *x) {
    add_window(job, s, place, net->window, 0, net->hidden, net->hidden_step, net->bias, floor_of(net->activation), x);
    activate(net->activation, x, net->hidden);
}

static void second_stage(const Network *net, const Job *job, Scratch *s, const Place *queue, int count) {
    const int padded = net->padded & -LANES;
    EACH(r, count) EACH(k, net->second_window) {
        float *x = s->x + r * s->stride + (size_t)k * net->hidden;
        Place near = queue[r];
        near.token += (k - net->second_window / 2) * net->second_stride;
        if (near.start <= near.token && near.token < near.end) hidden_vector(net, job, s, near, x);
        else EACH(i, net->hidden) x[i] = 0.f;
    }
    through(&net->second, s, count);
    EACH(r, count) {
        float *restrict z = job->scores + (size_t)r * padded;
        EACH(i, padded) z[i] += s->x[r * s->stride + i];
        choose(net, job, queue[r].token, z, net->second_sharpness);
    }
}

/* Whether the best label of a verb and the best of any other word are close. */
INLINE int may_be_either(const Network *net, const Scratch *s, const float *z) {
    const int padded = net->padded & -LANES;
    float best[2];
    EACH(side, 2) {
        EACH(i, padded) s->y[i] = z[i] + net->sides[side * padded + i];
        best[side] = largest(s->y, padded);
    }
    return larger(best[0] - best[1], best[1] - best[0]) < net->verb_margin;
}

static void tag(const Network *net, const Job *job, Scratch *s) {
    const int padded = net->padded & -LANES;
    const int64_t *bound = job->bounds;
    Place block[BLOCK], queue[2 * BLOCK];
    int queued = 0;
    for (int64_t token = 0, fetched = 0; token < job->tokens;) {
        int count = 0;
        for (; count < BLOCK && token < job->tokens; token++) {
            while (bound[1] <= token) bound++;
            /* Half the words are sure, in no order that a branch could learn. So every word gets
               both a sure word's answer and a place in the block, which only the others keep. */
            int32_t kind = job->kinds[job->numbers[token] + EDGE_ROWS];
            job->labels[token] = (uint16_t)(~kind & LABEL_MASK);
            job->confidences[token] = 1.f - (float)(~kind >> LABEL_BITS) * (1.f / ONE);
            block[count] = (Place){token, bound[0], bound[1]};
            count += kind >= 0;
        }
        if (net->hidden) EACH(r, count) hidden_vector(net, job, s, block[r], s->x + r * s->stride);
        through(&net->first, s, count);
        const int64_t span = count ? token - block[0].token : 0;
        if (fetched < token) fetched = token;
        EACH(r, count) {
            Place place = block[r];
            /* The next block's rows, a few at a time. */
            for (; fetched < token + 2 + (r + 1) * span / BLOCK && fetched < job->tokens; fetched++) {
                size_t next = (size_t)job->numbers[fetched] + EDGE_ROWS;
                for (size_t i = 0; i < job->row_bytes; i += LINE) PREFETCH(job->rows + next * job->row_bytes + i);
                PREFETCH(job->kinds + next);
            }
            float *restrict z = job->scores + (net->chain ? place.token - place.start : 2 * BLOCK + r) * padded;
            const float *prior = net->priors + (size_t)job->kinds[job->numbers[place.token] + EDGE_ROWS] * padded;
            if (net->hidden) EACH(i, padded) z[i] = prior[i] + s->x[r * s->stride + i];
            else EACH(i, padded) z[i] = prior[i];
            if (net->direct_window)
                add_window(job, s, place, net->direct_window, (size_t)net->window * net->hidden,
                           net->labels, net->direct_step, z, LOWEST, z);
            if (net->chain) {
                EACH(i, padded) z[i] *= net->first_sharpness;
                if (place.token + 1 == place.end)
                    decode_sentence(net, job, place.start, (size_t)(place.end - place.start));
                continue;
            }
            choose(net, job, place.token, z, net->first_sharpness);
        }
        /* Apart from the softmax, so that no branch waits for one, and several run at once. */
        if (net->second.count && !net->chain) EACH(r, count) {
            const float *z = job->scores + (size_t)(2 * BLOCK + r) * padded;
            float confidence = job->confidences[block[r].token];
            if (confidence >= net->threshold && (confidence >= net->verb_threshold || !may_be_either(net, s, z)))
                continue;
            memcpy(job->scores + (size_t)queued * padded, z, padded * sizeof(float));
            queue[queued++] = block[r];
        }
        if (queued >= BLOCK) {
            second_stage(net, job, s, queue, BLOCK);
            queued -= BLOCK;
            memcpy(queue, queue + BLOCK, queued * sizeof *queue);
            memcpy(job->scores, job->scores + BLOCK * padded, (size_t)queued * padded * sizeof(float));
        }
    }
    if (queued) second_stage(net, job, s, queue, queued);
}

const Engine ENGINE = {ENGINE_NAME, pack, apply, encode, tag, analyse, best_path};
