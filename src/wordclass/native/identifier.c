/* How well a text's words fit each language. `scores` in pipeline/identifier.py defines it.
   English text pays for this on every record, so it must cost a hundredth of what tagging does. */
#include "buffers.h"

enum { LANGUAGES = 32, ROW_BITS = 14, LONGEST = 20, FLOOR = 48, PLAIN_WEIGHT = 3, CAPITAL = 0x8000 };
enum { SPOILS, SPACE, MARK };

static inline void add_row(const int8_t *table, uint32_t key, int16_t *restrict sums) {
    const int8_t *restrict row = table + (size_t)(key * 0x9E3779B1u >> (32 - ROW_BITS)) * LANGUAGES;
    for (int i = 0; i < LANGUAGES; i++) sums[i] += row[i];
}

/* Adds the word to `totals` [LANGUAGES + 1], whose last is the sum of the words' weights. */
static void add_word(const int8_t *table, const Py_UCS4 *word, Py_ssize_t size, int32_t *totals) {
    int16_t sums[LANGUAGES] = {0}, best = INT16_MIN;
    uint32_t whole = 0, before = SPACE, last = word[0] & ~CAPITAL;
    size = size < LONGEST ? size : LONGEST;
    for (Py_ssize_t i = 1; i <= size; i++) {
        uint32_t next = i < size ? word[i] & ~CAPITAL : SPACE;
        add_row(table, (before * 8191 + last) * 8191 + next, sums);
        whole = whole * 65599 + last, before = last, last = next;
    }
    add_row(table, whole, sums);
    add_row(table, whole * 65599, sums);
    int weight = word[0] & CAPITAL ? 1 : PLAIN_WEIGHT;
    for (int i = 0; i < LANGUAGES; i++) best = sums[i] > best ? sums[i] : best;
    for (int i = 0; i < LANGUAGES; i++) totals[i] += weight * (sums[i] - best > -FLOOR ? sums[i] - best : -FLOOR);
    totals[LANGUAGES] += weight;
}

static PyObject *scores(PyObject *module, PyObject *args) {
    PyObject *letter_array, *table_array, *text, *result = NULL;
    if (!PyArg_ParseTuple(args, "OOU", &letter_array, &table_array, &text)) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t known, entries, size = PyUnicode_GetLength(text);
    const uint16_t *letters = borrow(&held, letter_array, 2, PyBUF_SIMPLE, &known);
    const int8_t *table = borrow(&held, table_array, 1, PyBUF_SIMPLE, &entries);
    require(&held, entries == LANGUAGES << ROW_BITS && size < 1 << 20, "an array has the wrong size");
    Py_UCS4 *read = allocate(&held, (size_t)size + 1, 4);
    if (read && PyUnicode_AsUCS4(text, read, size, 0)) {
        int32_t totals[LANGUAGES + 1] = {0};
        for (Py_ssize_t i = 0; i < size; i++) read[i] = read[i] < known ? letters[read[i]] : MARK;
        read[size] = SPACE;
        for (Py_ssize_t start = 0, end = 0; start < size; start = ++end) {
            int is_prose = 1;
            for (; read[end] != SPACE; end++) is_prose &= read[end] != SPOILS;
            for (Py_ssize_t first = start, last = start; is_prose && first < end; first = ++last) {
                while (read[last] > MARK) last++;
                if (last > first) add_word(table, read + first, last - first, totals);
            }
        }
        int best = 1;
        for (int i = 2; i < LANGUAGES; i++) best = totals[i] > totals[best] ? i : best;
        result = Py_BuildValue("iy#", totals[best] - totals[0], (char *)totals, (Py_ssize_t)sizeof totals);
    }
    free(read);
    give_back(&held);
    return result;
}

static PyMethodDef functions[] = {{"scores", scores, METH_VARARGS, NULL}, {NULL}};

int add_identifier(PyObject *module) { return PyModule_AddFunctions(module, functions); }
