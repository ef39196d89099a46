/* The keys of each word's features: the twin of `extract` in models/scheme.py, which defines them.
   NumPy needs some sixty calls for that, which is too slow for a sentence with one new word. */
#include "buffers.h"

enum { LONGEST = 24, PREFIXES = 4, SUFFIXES = 5, ASCII = 128, REMEMBERED = 256 };
enum { FORM, WORD, CASE, SHAPE, HAS_HYPHEN, HAS_DIGIT, FIRST_PART, LAST_PART, PREFIX };
enum { SUFFIX = PREFIX + PREFIXES, FEATURES = SUFFIX + SUFFIXES };

typedef struct {
    uint32_t folded, kind;
} Character;

/* Fills `hashes` [FEATURES], which start at zero. Returns whether the word is alphabetic. */
static int hash_features(const Py_UCS4 *codes, const Character *word, int length,
                         const uint64_t *factors, uint64_t *hashes) {
    int uppers = 0, lowers = 0, in_word = 0, in_shape = 0, part_start = 0;
    uint64_t part = 0, prefix = 0, suffix = 0;
    for (int i = 0; i < length; i++) {
        uint32_t folded = word[i].folded, kind = word[i].kind;
        int changes = !i || kind != word[i - 1].kind;
        uppers += kind == 'X', lowers += kind == 'x';
        hashes[FORM] += codes[i] * factors[i];
        if (changes || kind != '0') hashes[WORD] += folded * factors[in_word++];
        if (changes) hashes[SHAPE] += kind * factors[in_shape++];
        hashes[HAS_HYPHEN] |= kind == '-', hashes[HAS_DIGIT] |= kind == '0';
        if (kind == '-' || kind == ' ') {
            if (!part_start) hashes[FIRST_PART] = part;
            part = 0, part_start = i + 1;
        } else {
            part += folded * factors[i - part_start];
        }
        if (i < PREFIXES) hashes[PREFIX + i] = prefix += folded * factors[i];
        if (i < SUFFIXES) hashes[SUFFIX + i] = suffix += word[length - 1 - i].folded * factors[i];
    }
    if (part_start) hashes[LAST_PART] = part;
    hashes[CASE] = !uppers ? 1 : !lowers ? 2 : word[0].kind == 'X' ? 3 : 4;
    return uppers + lowers == length && length > 1;
}

/* Asks Python's `fold` about a character past ASCII. Returns 0 after an error. */
static int look_up(PyObject *fold, Py_UCS4 code, Character *character) {
    PyObject *pair = PyObject_CallFunction(fold, "I", code);
    int found = pair && PyArg_ParseTuple(pair, "II", &character->folded, &character->kind);
    Py_XDECREF(pair);
    return found;
}

static PyObject *extract(PyObject *module, PyObject *args) {
    PyObject *factor_array, *salt_array, *ascii_array, *fold, *forms, *flag_array;
    if (!PyArg_ParseTuple(args, "OOOOO!O", &factor_array, &salt_array, &ascii_array, &fold,
                          &PyList_Type, &forms, &flag_array))
        return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t factor_count, salt_count, ascii_count, words;
    const uint64_t *factors = borrow(&held, factor_array, 8, PyBUF_SIMPLE, &factor_count);
    const uint64_t *salts = borrow(&held, salt_array, 8, PyBUF_SIMPLE, &salt_count);
    const Character *ascii = borrow(&held, ascii_array, 4, PyBUF_SIMPLE, &ascii_count);
    int32_t *alphabetic = borrow(&held, flag_array, 4, PyBUF_WRITABLE, &words);
    int fits = factor_count == LONGEST && salt_count == FEATURES && ascii_count == 2 * ASCII &&
               words == PyList_Size(forms);
    PyObject *keys = require(&held, fits, "the arrays do not fit the features")
                         ? PyBytes_FromStringAndSize(NULL, words * FEATURES * 8) : NULL;
    Py_UCS4 asked[REMEMBERED] = {0}; /* an alphabet's letters are asked about once a call */
    Character answers[REMEMBERED];
    for (Py_ssize_t w = 0; keys && w < words; w++) {
        Py_UCS4 codes[LONGEST];
        Character word[LONGEST];
        uint64_t hashes[FEATURES] = {0}, *own = (uint64_t *)PyBytes_AsString(keys) + w * FEATURES;
        PyObject *form = PyList_GetItem(forms, w);
        Py_ssize_t length = form ? PyUnicode_GetLength(form) : -1;
        int read = length >= 0 && require(&held, length <= LONGEST, "a form is too long") &&
                   PyUnicode_AsUCS4(form, codes, LONGEST, 0);
        for (int i = 0; read && i < length; i++) {
            size_t slot = codes[i] % REMEMBERED;
            if (codes[i] >= ASCII && asked[slot] != codes[i]) read = look_up(fold, asked[slot] = codes[i], &answers[slot]);
            if (read) word[i] = codes[i] < ASCII ? ascii[codes[i]] : answers[slot];
        }
        if (!read) {
            Py_CLEAR(keys);
            break;
        }
        alphabetic[w] = hash_features(codes, word, (int)length, factors, hashes);
        for (int f = 0; f < FEATURES; f++) own[f] = hashes[f] ? hashes[f] + salts[f] : 0;
    }
    give_back(&held);
    return keys;
}

static PyMethodDef functions[] = {{"extract", extract, METH_VARARGS, NULL}, {NULL}};

int add_keys(PyObject *module) { return PyModule_AddFunctions(module, functions); }
