/* The one extension. Each stage has a file, and a plain twin in Python that defines it.

   Most of the time goes to fetching from memory, so a string is hashed once, and from there on only
   its id travels. Work for each token is done here, without the GIL. Work for each new string is
   Python's where it has rules: in running text only one string in twenty is new. */
#include "buffers.h"

#define STAGES(X) X(strings) X(numbering) X(identifier) X(patterns) X(boundaries) X(ends) X(split) \
    X(keys) X(dictionary) X(engine) X(features) X(lemmas) X(tokens) X(cells) X(render) X(scan)
#define DECLARE(stage) int add_##stage(PyObject *module);
#define ADD(stage) if (module && add_##stage(module) < 0) Py_CLEAR(module);
STAGES(DECLARE)

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_core", NULL, -1, NULL};

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *module = PyModule_Create(&definition);
    STAGES(ADD)
    return module;
}
