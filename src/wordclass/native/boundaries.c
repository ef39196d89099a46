/* What a learnt splitter does for each character of a script without spaces.
   splitting/learnt/linear.py and dictionary.py have the same functions in NumPy. */
#include "buffers.h"

#define GOLDEN 0x9E3779B1u
#define TERMS 4       /* in a template */
#define LONGEST 8     /* units in a word of the dictionary */
#define LONG_ENOUGH 5 /* longer words set the same bit as these */

static inline uint32_t mixed(uint32_t x) { return x *= GOLDEN, x ^ x >> 15; }

/* The shift that leaves a hash below `count`, or 0 unless that is a power of two above 1. */
static int shift_for(uint64_t count) {
    for (int shift = 1; shift < 32; shift++)
        if (count == (uint64_t)1 << (32 - shift)) return shift;
    return 0;
}

/* `steps` and `factors` are [templates, TERMS]. A term reads facts[place + step]. */
static void sum_all(const uint32_t *facts, const int64_t *places, Py_ssize_t count, const int64_t *steps,
                    const uint32_t *factors, Py_ssize_t terms, const int8_t *weights, int shift, int32_t *sums) {
    for (Py_ssize_t i = 0; i < count; i++) {
        const uint32_t *here = facts + places[i];
        int32_t sum = 0;
        for (Py_ssize_t t = 0; t < terms; t += TERMS) {
            uint32_t hash = (uint32_t)t;
            for (int j = 0; j < TERMS; j++) hash += here[steps[t + j]] * factors[t + j];
            sum += weights[mixed(hash) * GOLDEN >> shift];
        }
        sums[i] = sum;
    }
}

static PyObject *sum_weights(PyObject *module, PyObject *args) {
    PyObject *arrays[5], *result = NULL;
    if (!PyArg_ParseTuple(args, "OOOOO", arrays, arrays + 1, arrays + 2, arrays + 3, arrays + 4)) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t fact_count, count, terms, factor_count, weight_count;
    const uint32_t *facts = borrow(&held, arrays[0], 4, PyBUF_SIMPLE, &fact_count);
    const int64_t *places = borrow(&held, arrays[1], 8, PyBUF_SIMPLE, &count);
    const int64_t *steps = borrow(&held, arrays[2], 8, PyBUF_SIMPLE, &terms);
    const uint32_t *factors = borrow(&held, arrays[3], 4, PyBUF_SIMPLE, &factor_count);
    const int8_t *weights = borrow(&held, arrays[4], 1, PyBUF_SIMPLE, &weight_count);
    int shift = shift_for((uint64_t)weight_count), inside = 1;
    int64_t low = 0, high = 0;
    for (Py_ssize_t t = 0; t < terms; t++) {
        if (steps[t] < low) low = steps[t];
        if (steps[t] > high) high = steps[t];
    }
    for (Py_ssize_t i = 0; i < count; i++)
        inside &= places[i] >= 0 && places[i] + low >= 0 && places[i] < fact_count - high;
    require(&held, shift && terms == factor_count && terms % TERMS == 0 && terms < 1 << 20, "an array has the wrong size");
    if (require(&held, inside, "a place is out of range") && (result = PyBytes_FromStringAndSize(NULL, count * 4))) {
        int32_t *sums = (int32_t *)PyBytes_AsString(result);
        PyThreadState *thread = release_gil_for(count);
        sum_all(facts, places, count, steps, factors, terms, weights, shift, sums);
        retake_gil(thread);
    }
    give_back(&held);
    return result;
}

/* `found` is [3, count], and all zeros. */
static void match_all(const uint32_t *keys, Py_ssize_t count, const uint8_t *bits, int shift, uint8_t *found) {
    uint8_t *begins = found, *ends = found + count, *inside = found + 2 * count;
    for (Py_ssize_t first = 0; first < count; first++) {
        uint32_t hash = 0;
        uint8_t marks[LONGEST], longer = 0;
        int length = 0;
        for (; length < LONGEST && first + length < count && keys[first + length]; length++) {
            hash = mixed(hash + keys[first + length]);
            uint32_t bit = hash * GOLDEN >> shift;
            marks[length] = (bits[bit >> 3] >> (bit & 7) & 1) << (length < LONG_ENOUGH ? length : LONG_ENOUGH - 1);
        }
        while (length--) {
            ends[first + length] |= marks[length];
            longer |= marks[length];
            (length ? inside : begins)[first + length] |= longer;
        }
    }
}

static PyObject *match_words(PyObject *module, PyObject *args) {
    PyObject *key_array, *bit_array, *result = NULL;
    if (!PyArg_ParseTuple(args, "OO", &key_array, &bit_array)) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t count, bytes;
    const uint32_t *keys = borrow(&held, key_array, 4, PyBUF_SIMPLE, &count);
    const uint8_t *bits = borrow(&held, bit_array, 1, PyBUF_SIMPLE, &bytes);
    int shift = shift_for(8 * (uint64_t)bytes);
    if (require(&held, shift, "an array has the wrong size") && (result = PyBytes_FromStringAndSize(NULL, 3 * count))) {
        uint8_t *found = memset(PyBytes_AsString(result), 0, 3 * (size_t)count);
        PyThreadState *thread = release_gil_for(count);
        match_all(keys, count, bits, shift, found);
        retake_gil(thread);
    }
    give_back(&held);
    return result;
}

static PyMethodDef functions[] = {
    {"sum_weights", sum_weights, METH_VARARGS, NULL}, {"match_words", match_words, METH_VARARGS, NULL}, {NULL},
};

int add_boundaries(PyObject *module) { return PyModule_AddFunctions(module, functions); }
