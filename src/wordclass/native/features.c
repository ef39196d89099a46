/* The features' network for each word: the twin of `analyse` in annotating/recurrence.py. It is all
   integers, in loops that any compiler vectorises, so there is one engine. */
#include "buffers.h"

enum { BLOCKS = 5, ONE = 256, MOST_UNITS = 256, LONGEST_PIECE = 250, LINE = 64 };

typedef struct {
    const int16_t *rows, *weights;
    const uint32_t *groups, *offsets;
    const uint16_t *choices;
    const int32_t *bias;
    size_t units;
} Network;

/* Takes a state past one word, whose value and gate are at `block`. */
static inline void pass(int16_t *restrict state, const int16_t *restrict block, size_t units) {
    for (size_t i = 0; i < units; i++) {
        int16_t value = block[i], gate = block[units + i];
        gate = gate < 0 ? 0 : gate;
        gate = gate > ONE ? ONE : gate;
        /* The factors 4 and 64 make the division by ONE the high half of a 16-bit product. */
        int16_t change = (int16_t)((state[i] - value) * 4), share = (int16_t)(gate * 64);
        state[i] = (int16_t)(value + (int16_t)((change * share) >> 16));
    }
}

static inline uint16_t best_of(const Network *net, uint32_t group, const int16_t *restrict hidden, size_t units) {
    int64_t highest = INT64_MIN;
    uint16_t best = 0;
    for (uint32_t at = net->offsets[group]; at < net->offsets[group + 1]; at++) {
        const int16_t *restrict weights = net->weights + net->choices[at] * units;
        int32_t sum = 0;
        for (size_t i = 0; i < units; i++) sum += hidden[i] * weights[i];
        int64_t score = (int64_t)sum + net->bias[net->choices[at]];
        if (score > highest) highest = score, best = net->choices[at];
    }
    return best;
}

/* The states run only as far as the last and the first word that has a choice. */
static inline void analyse_sentence(const Network *net, const uint32_t *pairs, int count, size_t units,
                                    int16_t *sums, uint16_t *analyses) {
    uint8_t unsure[LONGEST_PIECE];
    int first = count, last = -1;
    for (int i = 0; i < count; i++) {
        const uint32_t *range = net->offsets + net->groups[pairs[i]];
        analyses[i] = net->choices[range[0]];
        if ((unsure[i] = range[1] - range[0] > 1)) first = first < i ? first : i, last = i;
        const int16_t *row = net->rows + pairs[i] * BLOCKS * units;
        for (size_t at = unsure[i] ? 0 : units; at < BLOCKS * units; at += LINE / 2) PREFETCH(row + at);
    }
    int16_t state[MOST_UNITS];
    memset(state, 0, 2 * units);
    for (int i = 0; i <= last; i++) {
        const int16_t *row = net->rows + pairs[i] * BLOCKS * units;
        int16_t *restrict sum = sums + i * units;
        if (unsure[i])
            for (size_t k = 0; k < units; k++) sum[k] = (int16_t)(row[k] + state[k]);
        pass(state, row + units, units);
    }
    memset(state, 0, 2 * units);
    for (int i = count - 1; i >= first; i--) {
        int16_t *restrict sum = sums + i * units;
        if (unsure[i]) {
            for (size_t k = 0; k < units; k++) {
                int16_t total = (int16_t)(sum[k] + state[k]);
                sum[k] = total > 0 ? total : 0;
            }
            analyses[i] = best_of(net, net->groups[pairs[i]], sum, units);
        }
        pass(state, net->rows + (pairs[i] * BLOCKS + 3) * units, units);
    }
}

static PyObject *analyse(PyObject *module, PyObject *args) {
    PyObject *given[8];
    if (!PyArg_ParseTuple(args, "OOOOOOOO", given, given + 1, given + 2, given + 3, given + 4, given + 5,
                          given + 6, given + 7))
        return NULL;
    NOTHING_BORROWED(held);
    Network net;
    Py_ssize_t entries, pair_count, offset_count, choice_count, weight_count, kinds, tokens, bound_count;
    net.rows = borrow(&held, given[0], 2, PyBUF_SIMPLE, &entries);
    net.groups = borrow(&held, given[1], 4, PyBUF_SIMPLE, &pair_count);
    net.offsets = borrow(&held, given[2], 4, PyBUF_SIMPLE, &offset_count);
    net.choices = borrow(&held, given[3], 2, PyBUF_SIMPLE, &choice_count);
    net.weights = borrow(&held, given[4], 2, PyBUF_SIMPLE, &weight_count);
    net.bias = borrow(&held, given[5], 4, PyBUF_SIMPLE, &kinds);
    const uint32_t *pairs = borrow(&held, given[6], 4, PyBUF_SIMPLE, &tokens);
    const int64_t *bounds = borrow(&held, given[7], 8, PyBUF_SIMPLE, &bound_count);
    Py_ssize_t units = kinds ? weight_count / kinds : 0;
    net.units = (size_t)units;
    int sound = !held.failed && 0 < units && units <= MOST_UNITS && units * kinds == weight_count &&
                pair_count * BLOCKS * units == entries && entries <= INT32_MAX && bound_count &&
                bounds[0] == 0 && bounds[bound_count - 1] == tokens;
    for (Py_ssize_t i = 1; sound && i < bound_count; i++)
        sound = bounds[i - 1] <= bounds[i] && bounds[i] - bounds[i - 1] <= LONGEST_PIECE;
    for (Py_ssize_t i = 0; sound && i < tokens; i++) {
        sound = pairs[i] < pair_count && net.groups[pairs[i]] < offset_count - 1;
        const uint32_t *range = sound ? net.offsets + net.groups[pairs[i]] : NULL;
        sound = sound && range[0] < range[1] && range[1] <= choice_count;
    }
    int beyond = 0;
    for (Py_ssize_t i = 0; i < choice_count; i++) beyond |= net.choices[i] >= kinds;
    require(&held, sound && !beyond, "the features' arrays do not fit each other");
    PyObject *array = held.failed ? NULL : PyBytes_FromStringAndSize(NULL, 2 * tokens);
    int16_t *sums = array ? malloc(2 * LONGEST_PIECE * net.units) : NULL;
    if (sums) {
        uint16_t *analyses = (uint16_t *)PyBytes_AsString(array);
        PyThreadState *thread = release_gil_for(tokens);
        for (Py_ssize_t i = 1; i < bound_count; i++) {
            int64_t start = bounds[i - 1];
            int count = (int)(bounds[i] - start);
            /* With the usual size as a constant, the loops are unrolled. */
            if (units == 64) analyse_sentence(&net, pairs + start, count, 64, sums, analyses + start);
            else analyse_sentence(&net, pairs + start, count, net.units, sums, analyses + start);
        }
        retake_gil(thread);
    } else if (array) {
        Py_CLEAR(array);
        PyErr_NoMemory();
    }
    free(sums);
    give_back(&held);
    return array;
}

static PyMethodDef functions[] = {
    {"analyse", analyse, METH_VARARGS, NULL},
    {NULL},
};

int add_features(PyObject *module) { return PyModule_AddFunctions(module, functions); }
