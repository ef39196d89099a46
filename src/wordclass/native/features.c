/* The bindings of the network over the sentence, which check every index. All engines give the same. */
#include "buffers.h"
#include "network_types.h"

static const Engine *engines[MOST_ENGINES];

static int are_pieces(const int64_t *bounds, Py_ssize_t count, Py_ssize_t tokens) {
    int sound = count && bounds[0] == 0 && bounds[count - 1] == tokens;
    for (Py_ssize_t i = 1; sound && i < count; i++)
        sound = bounds[i - 1] <= bounds[i] && bounds[i] - bounds[i - 1] <= LONGEST_PIECE;
    return sound;
}

static PyObject *analyse(PyObject *module, PyObject *args) {
    PyObject *given[8];
    if (!PyArg_ParseTuple(args, "OOOOOOOO", given, given + 1, given + 2, given + 3, given + 4, given + 5,
                          given + 6, given + 7))
        return NULL;
    NOTHING_BORROWED(held);
    Recurrence net;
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
    int sound = !held.failed && 0 < units && units <= MOST_STATES && units * kinds == weight_count &&
                pair_count * ROW_BLOCKS * units == entries && entries <= INT32_MAX &&
                are_pieces(bounds, bound_count, tokens);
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
        engines[0]->analyse(&net, pairs, bounds, bound_count - 1, sums, analyses);
        retake_gil(thread);
    } else if (array) {
        Py_CLEAR(array);
        PyErr_NoMemory();
    }
    free(sums);
    give_back(&held);
    return array;
}

static PyObject *best_path(PyObject *module, PyObject *args) {
    PyObject *given[6];
    if (!PyArg_ParseTuple(args, "OOOOOO", given, given + 1, given + 2, given + 3, given + 4, given + 5))
        return NULL;
    NOTHING_BORROWED(held);
    Chain net;
    Py_ssize_t entries, weight_count, states, link_count, tokens, bound_count;
    net.rows = borrow(&held, given[0], 2, PyBUF_SIMPLE, &entries);
    net.weights = borrow(&held, given[1], 2, PyBUF_SIMPLE, &weight_count);
    net.bias = borrow(&held, given[2], 4, PyBUF_SIMPLE, &states);
    const float *links = borrow(&held, given[3], 4, PyBUF_SIMPLE, &link_count);
    const uint32_t *pairs = borrow(&held, given[4], 4, PyBUF_SIMPLE, &tokens);
    const int64_t *bounds = borrow(&held, given[5], 8, PyBUF_SIMPLE, &bound_count);
    Py_ssize_t units = states ? weight_count / states : 0;
    int sound = !held.failed && 0 < units && units <= MOST_STATES && units * states == weight_count &&
                states <= MOST_CHAINED && link_count == (states + 2) * states && entries <= INT32_MAX &&
                are_pieces(bounds, bound_count, tokens);
    Py_ssize_t pair_count = sound ? entries / (ROW_BLOCKS * units) : 0;
    for (Py_ssize_t i = 0; sound && i < tokens; i++) sound = pairs[i] < pair_count;
    require(&held, sound, "the spans' arrays do not fit each other");
    net.units = (size_t)units, net.states = (size_t)states;
    net.stride = (net.states + CHAIN_LANES - 1) / CHAIN_LANES * CHAIN_LANES;
    PyObject *array = held.failed ? NULL : PyBytes_FromStringAndSize(NULL, 2 * tokens);
    size_t floats = (net.states + 2 + LONGEST_PIECE) * net.stride;
    float *padded = array ? malloc(4 * floats + 2 * LONGEST_PIECE * net.units) : NULL;
    if (padded) {
        uint16_t *path = (uint16_t *)PyBytes_AsString(array);
        float *best = padded + (net.states + 2) * net.stride;
        PyThreadState *thread = release_gil_for(tokens);
        memset(padded, 0, (best - padded) * sizeof *padded);
        for (size_t from = 0; from < net.states + 2; from++)
            memcpy(padded + from * net.stride, links + from * net.states, net.states * sizeof *links);
        net.links = padded;
        engines[0]->best_path(&net, pairs, bounds, bound_count - 1, (int16_t *)(padded + floats), best, path);
        retake_gil(thread);
    } else if (array) {
        Py_CLEAR(array);
        PyErr_NoMemory();
    }
    free(padded);
    give_back(&held);
    return array;
}

static PyMethodDef functions[] = {
    {"best_path", best_path, METH_VARARGS, NULL},
    {"analyse", analyse, METH_VARARGS, NULL},
    {NULL},
};

int add_features(PyObject *module) { return find_engines(engines), PyModule_AddFunctions(module, functions); }
