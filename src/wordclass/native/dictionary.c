/* Looks new words up: the twin of `look_up` in models/dictionary.py. */
#include "dictionary.h"

static uint32_t found(const Forms *forms, const uint32_t *codes, int size) {
    uint32_t entry = entry_of(forms, codes, size);
    for (int start = 2; !entry && start <= size - SHORTEST_PART; start++) {
        uint32_t part = entry_of(forms, codes + start, size - start);
        if (part) return 2 * part + 1;
    }
    return 2 * entry;
}

static PyObject *look_up(PyObject *module, PyObject *args) {
    PyObject *tuple, *words;
    if (!PyArg_ParseTuple(args, "O!O!", &PyTuple_Type, &tuple, &PyList_Type, &words)) return NULL;
    NOTHING_BORROWED(held);
    Forms forms = borrow_forms(&held, tuple);
    uint32_t *entries, codes[LONGEST_WORD];
    Py_ssize_t count = PyList_Size(words);
    PyObject *array = held.failed ? NULL : new_ids(count, &entries);
    for (Py_ssize_t i = 0; array && i < count; i++) {
        PyObject *word = PyList_GetItem(words, i);
        Py_ssize_t size = word ? PyUnicode_GetLength(word) : -1;
        if (size < 0 || (size <= LONGEST_WORD && !PyUnicode_AsUCS4(word, codes, LONGEST_WORD, 0))) Py_CLEAR(array);
        else entries[i] = size <= LONGEST_WORD ? found(&forms, codes, (int)size) : 0;
    }
    give_back(&held);
    return array;
}

static PyMethodDef functions[] = {{"look_up", look_up, METH_VARARGS, NULL}, {NULL}};

int add_dictionary(PyObject *module) { return PyModule_AddFunctions(module, functions); }
