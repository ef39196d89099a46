/* A new chunk's pattern, by which it shares what the rules said of an earlier one: "horse," is like
   "table,". It has no twin, since the plain splitter asks the rules about every chunk. */
#include "buffers.h"

enum { LONGEST = 40 };

static inline int is_letter(Py_UCS4 code) { return (code | 32) - 'a' < 26; }

/* None where it has no pattern. */
static PyObject *pattern_of(PyObject *chunk, const uint16_t *stand_ins, size_t known, PyObject *special) {
    Py_UCS4 codes[LONGEST + 2] = {0};
    uint16_t pattern[LONGEST];
    Py_ssize_t size = PyUnicode_GetLength(chunk);
    if (size > LONGEST) Py_RETURN_NONE;
    if (size < 0 || !PyUnicode_AsUCS4(chunk, codes, LONGEST, 0)) return NULL;
    for (Py_ssize_t i = 0; i < size; i++) {
        int is_clitic = (codes[i] == '\'' || codes[i] == 0x2019) && i && is_letter(codes[i - 1]) && codes[i + 1] == 's' &&
                        !is_letter(codes[i + 2]);
        pattern[i] = codes[i] < known ? stand_ins[codes[i]] : 0;
        if (!pattern[i] && !is_clitic) Py_RETURN_NONE;
        if (!pattern[i]) pattern[i] = (uint16_t)codes[i];
    }
    for (Py_ssize_t first = 0, end = 0; first < size; first = ++end) {
        char lower[LONGEST];
        for (; is_letter(codes[end]); end++) lower[end - first] = (char)(codes[end] | 32);
        PyObject *run = end - first > 2 ? PyBytes_FromStringAndSize(lower, end - first) : NULL;
        int is_special = end - first <= 2 ? 1 : run ? PySet_Contains(special, run) : -1;
        Py_XDECREF(run);
        if (is_special < 0) return NULL;
        for (Py_ssize_t i = first; is_special && i < end; i++) pattern[i] = (uint16_t)(codes[i] | 0x8000);
    }
    return PyBytes_FromStringAndSize((char *)pattern, 2 * size);
}

static PyObject *patterns(PyObject *module, PyObject *args) {
    PyObject *chunks, *table, *special;
    if (!PyArg_ParseTuple(args, "O!OO!", &PyList_Type, &chunks, &table, &PyFrozenSet_Type, &special)) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t known, count = PyList_Size(chunks);
    const uint16_t *stand_ins = borrow(&held, table, 2, PyBUF_SIMPLE, &known);
    PyObject *found = held.failed ? NULL : PyList_New(count);
    for (Py_ssize_t i = 0; found && i < count; i++) {
        PyObject *chunk = PyList_GetItem(chunks, i), *own = chunk ? pattern_of(chunk, stand_ins, known, special) : NULL;
        if (own) PyList_SetItem(found, i, own);
        else Py_CLEAR(found);
    }
    give_back(&held);
    return found;
}

static PyMethodDef functions[] = {{"patterns", patterns, METH_VARARGS, NULL}, {NULL}};

int add_patterns(PyObject *module) { return PyModule_AddFunctions(module, functions); }
