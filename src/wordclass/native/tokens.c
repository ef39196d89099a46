/* What makes a Token cheap: the twins of `Word`, `tokens_of` and `reader_of` in core/views.py.
   A program may read a million a second, and nothing leads back from a sentence to its tokens. */
#include "buffers.h"

#include <structmember.h>

typedef struct {
    PyObject_HEAD
    PyObject *sentence, *listed; /* the latter is its batch's, or NULL */
    Py_ssize_t index, place;     /* in the sentence, and in the batch */
} Word;

static PyTypeObject *word_type;
static PyObject *lists_name;

static void Word_free(Word *self) {
    PyTypeObject *type = Py_TYPE((PyObject *)self);
    Py_XDECREF(self->sentence);
    Py_XDECREF(self->listed);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

static PyObject *tokens_of(PyObject *module, PyObject *args) {
    PyTypeObject *type;
    PyObject *sentence, *listed;
    Py_ssize_t first, last;
    if (!PyArg_ParseTuple(args, "O!OO!nn", &PyType_Type, &type, &sentence, &PyDict_Type, &listed, &first, &last)) return NULL;
    if (!PyType_IsSubtype(type, word_type) || first < 0 || last < first) return PyErr_Format(PyExc_TypeError, "expected Tokens");
    const int is_collected = PyType_IS_GC(type);
    PyObject *tokens = PyList_New(last - first);
    for (Py_ssize_t i = 0; tokens && i < last - first; i++) {
        Word *word = (Word *)PyType_GenericAlloc(type, 0);
        if (!word) return Py_DECREF(tokens), NULL;
        if (is_collected) PyObject_GC_UnTrack(word);
        word->sentence = Py_NewRef(sentence), word->listed = Py_NewRef(listed);
        word->index = i, word->place = first + i;
        PyList_SetItem(tokens, i, (PyObject *)word);
    }
    return tokens;
}

/* `column` has the name, and the reader in Python. */
static PyObject *read_value(PyObject *column, PyObject *token) {
    Word *word = PyObject_TypeCheck(token, word_type) ? (Word *)token : NULL;
    if (word && word->listed && word->sentence) {
        PyObject *lists = PyObject_GetAttr(word->sentence, lists_name);
        if (!lists) return NULL;
        PyObject *values = lists == Py_None ? PyDict_GetItem(word->listed, PyTuple_GetItem(column, 0)) : NULL;
        Py_DECREF(lists);
        if (values) return Py_XNewRef(PyList_GetItem(values, word->place));
    }
    return PyObject_CallFunctionObjArgs(PyTuple_GetItem(column, 1), token, NULL);
}

static PyObject *reader_of(PyObject *module, PyObject *args) {
    static PyMethodDef reader = {"read", read_value, METH_O, NULL};
    PyObject *name, *slow;
    return PyArg_ParseTuple(args, "UO", &name, &slow) ? PyCFunction_NewEx(&reader, args, NULL) : NULL;
}

static PyMemberDef members[] = {
    {"_sentence", T_OBJECT_EX, offsetof(Word, sentence)}, {"_index", T_PYSSIZET, offsetof(Word, index)}, {NULL}};
static PyType_Slot slots[] = {{Py_tp_dealloc, Word_free}, {Py_tp_members, members}, {0, NULL}};
static PyType_Spec spec = {"wordclass.native._core.Word", sizeof(Word), 0, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
static PyMethodDef functions[] = {{"tokens_of", tokens_of, METH_VARARGS, NULL}, {"reader_of", reader_of, METH_VARARGS, NULL}, {NULL}};

int add_tokens(PyObject *module) {
    lists_name = PyUnicode_InternFromString("_lists");
    return lists_name && (word_type = add_type(module, &spec)) ? PyModule_AddFunctions(module, functions) : -1;
}
