/* Numbers distinct strings without making a Python object for each token.
   A dict would need a str a token and the GIL. spans.py has the same functions in Python. */
#include "buffers.h"

typedef struct {
    uint32_t hash, number; /* the number plus one, so that zero is an empty slot */
} Slot;

typedef struct {
    PyObject_HEAD
    Slot *slots;     /* [slot_count], a power of two, at most half full */
    size_t *offsets; /* [slot_count / 2 + 1]: key i is codes[offsets[i]:offsets[i + 1]] */
    uint32_t *codes; /* [code_room] */
    size_t slot_count, code_room, count;
    uint64_t seed; /* differs by process, so that no text is slow everywhere */
} Index;

static uint32_t hash_of(uint64_t hash, const uint32_t *codes, size_t length) {
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ codes[i]) * 0x9E3779B97F4A7C15u;
        hash ^= hash >> 32;
    }
    return (uint32_t)hash;
}

static int grow_slots(Index *self) {
    size_t count = self->slot_count ? 2 * self->slot_count : 1024;
    size_t *offsets = realloc(self->offsets, (count / 2 + 1) * sizeof *offsets);
    if (offsets) self->offsets = offsets;
    Slot *slots = offsets && count <= INT32_MAX ? calloc(count, sizeof *slots) : NULL;
    if (!slots) return 0;
    offsets[0] = 0;
    for (size_t old = 0; old < self->slot_count; old++) {
        if (!self->slots[old].number) continue;
        size_t at = self->slots[old].hash & (count - 1);
        while (slots[at].number) at = (at + 1) & (count - 1);
        slots[at] = self->slots[old];
    }
    free(self->slots);
    self->slots = slots;
    self->slot_count = count;
    return 1;
}

/* The key's number, which is the next free one if the key is new; -1 when memory runs out. */
static int32_t number_of(Index *self, const uint32_t *key, size_t length, uint32_t hash) {
    if (2 * self->count >= self->slot_count && !grow_slots(self)) return -1;
    size_t mask = self->slot_count - 1, at = hash & mask;
    for (; self->slots[at].number; at = (at + 1) & mask) {
        if (self->slots[at].hash != hash) continue;
        const size_t *offset = self->offsets + self->slots[at].number - 1;
        if (offset[1] - offset[0] != length) continue;
        uint32_t difference = 0;
        for (size_t i = 0; i < length; i++) difference |= self->codes[offset[0] + i] ^ key[i];
        if (!difference) return (int32_t)self->slots[at].number - 1;
    }
    size_t used = self->offsets[self->count];
    if (used + length >= self->code_room) {
        size_t room = (used + length) * 3 / 2 + 4096;
        uint32_t *codes = realloc(self->codes, room * sizeof *codes);
        if (!codes) return -1;
        self->codes = codes;
        self->code_room = room;
    }
    if (length) memcpy(self->codes + used, key, length * sizeof *key);
    self->offsets[++self->count] = used + length;
    self->slots[at] = (Slot){hash, (uint32_t)self->count};
    return (int32_t)self->count - 1;
}

static PyObject *keys_from(Index *self, size_t first) {
    PyObject *keys = PyList_New((Py_ssize_t)(self->count - first));
    for (size_t i = first; keys && i < self->count; i++) {
        int order = PY_LITTLE_ENDIAN ? -1 : 1; /* a stated order keeps a leading U+FEFF */
        size_t size = (self->offsets[i + 1] - self->offsets[i]) * sizeof *self->codes;
        PyObject *key = PyUnicode_DecodeUTF32((char *)(self->codes + self->offsets[i]),
                                              (Py_ssize_t)size, "surrogatepass", &order);
        if (key) PyList_SetItem(keys, (Py_ssize_t)(i - first), key);
        else Py_CLEAR(keys);
    }
    return keys;
}

static PyObject *Index_number(Index *self, PyObject *args) {
    PyObject *code_array, *start_array, *end_array, *result = NULL;
    if (!PyArg_ParseTuple(args, "OOO", &code_array, &start_array, &end_array)) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t code_count, count, end_count;
    const uint32_t *codes = borrow(&held, code_array, 4, PyBUF_SIMPLE, &code_count);
    const int64_t *starts = borrow(&held, start_array, 8, PyBUF_SIMPLE, &count);
    const int64_t *ends = borrow(&held, end_array, 8, PyBUF_SIMPLE, &end_count);
    int inside = count == end_count;
    for (Py_ssize_t i = 0; inside && i < count; i++)
        inside = 0 <= starts[i] && starts[i] <= ends[i] && ends[i] <= code_count;
    PyObject *array = require(&held, inside, "a span lies outside the text")
                          ? PyBytes_FromStringAndSize(NULL, count * 4) : NULL;
    if (array) {
        int32_t *numbers = (int32_t *)PyBytes_AsString(array), last = 0;
        size_t known = self->count;
        PyThreadState *thread = release_gil_for(count);
        /* Hashes come first, so that slots can be fetched ahead of their turn. */
        for (Py_ssize_t i = 0; i < count; i++)
            numbers[i] = (int32_t)hash_of(self->seed, codes + starts[i], ends[i] - starts[i]);
        for (Py_ssize_t i = 0; i < count && last >= 0; i++) {
            if (i + 8 < count && self->slots)
                PREFETCH(self->slots + ((uint32_t)numbers[i + 8] & (self->slot_count - 1)));
            last = number_of(self, codes + starts[i], ends[i] - starts[i], (uint32_t)numbers[i]);
            numbers[i] = last;
        }
        retake_gil(thread);
        PyObject *keys = last < 0 ? PyErr_NoMemory() : keys_from(self, known);
        if (keys) result = Py_BuildValue("ON", array, keys);
        Py_DECREF(array);
    }
    give_back(&held);
    return result;
}

static PyObject *Index_size(Index *self, PyObject *unused) {
    return PyLong_FromSize_t(self->slot_count * (sizeof(Slot) + sizeof(size_t) / 2) +
                             self->code_room * sizeof *self->codes);
}

static Py_ssize_t Index_length(Index *self) { return (Py_ssize_t)self->count; }

static int Index_init(Index *self, PyObject *args, PyObject *keywords) {
    PyObject *name = PyUnicode_FromString("wordclass");
    if (!name) return -1;
    if (!self->count) self->seed = (uint64_t)PyObject_Hash(name);
    Py_DECREF(name);
    return 0;
}

static void Index_free(Index *self) {
    PyTypeObject *type = Py_TYPE((PyObject *)self);
    free(self->slots);
    free(self->offsets);
    free(self->codes);
    PyObject_Free(self);
    Py_DECREF(type);
}

static PyObject *pack(PyObject *module, PyObject *words) {
    if (!PyList_Check(words)) return PyErr_Format(PyExc_TypeError, "expected a list");
    Py_ssize_t count = PyList_Size(words), room = count * 6 + 16;
    PyObject *offset_array = PyBytes_FromStringAndSize(NULL, (count + 1) * 8);
    PyObject *code_array = offset_array ? PyByteArray_FromStringAndSize(NULL, room * 4) : NULL;
    if (!code_array) goto failed;
    int64_t *offsets = (int64_t *)PyBytes_AsString(offset_array);
    Py_UCS4 *codes = (Py_UCS4 *)PyByteArray_AsString(code_array);
    offsets[0] = 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *word = PyList_GetItem(words, i);
        Py_ssize_t length = word ? PyUnicode_GetLength(word) : -1;
        if (length < 0) goto failed;
        offsets[i + 1] = offsets[i] + length;
        if (offsets[i + 1] > room) {
            room = offsets[i + 1] * 3 / 2;
            if (PyByteArray_Resize(code_array, room * 4) < 0) goto failed;
            codes = (Py_UCS4 *)PyByteArray_AsString(code_array);
        }
        if (!PyUnicode_AsUCS4(word, codes + offsets[i], length, 0)) goto failed;
    }
    return Py_BuildValue("NN", code_array, offset_array);
failed:
    Py_XDECREF(code_array);
    Py_XDECREF(offset_array);
    return NULL;
}

static PyObject *take(PyObject *module, PyObject *args) {
    PyObject *table, *array;
    if (!PyArg_ParseTuple(args, "O!O", &PyTuple_Type, &table, &array)) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t count;
    const uint16_t *numbers = borrow(&held, array, 2, PyBUF_SIMPLE, &count);
    PyObject *items = held.failed ? NULL : PyList_New(count);
    for (Py_ssize_t i = 0; items && i < count; i++) {
        PyObject *item = PyTuple_GetItem(table, numbers[i]);
        if (item) PyList_SetItem(items, i, Py_NewRef(item));
        else Py_CLEAR(items);
    }
    give_back(&held);
    return items;
}

static PyMethodDef index_methods[] = {
    {"number", (PyCFunction)Index_number, METH_VARARGS, NULL},
    {"size", (PyCFunction)Index_size, METH_NOARGS, NULL},
    {NULL},
};
static PyType_Slot index_slots[] = {
    {Py_tp_init, Index_init}, {Py_tp_dealloc, Index_free}, {Py_tp_methods, index_methods},
    {Py_sq_length, Index_length}, {0, NULL},
};
static PyType_Spec index_spec = {"wordclass.native._index.Index", sizeof(Index), 0,
                                 Py_TPFLAGS_DEFAULT, index_slots};
static PyMethodDef functions[] = {
    {"pack", pack, METH_O, NULL}, {"take", take, METH_VARARGS, NULL}, {NULL},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_index", NULL, -1, functions};

PyMODINIT_FUNC PyInit__index(void) {
    PyObject *module = PyModule_Create(&definition), *type = PyType_FromSpec(&index_spec);
    if (module && PyModule_AddObjectRef(module, "Index", type) < 0) Py_CLEAR(module);
    Py_XDECREF(type);
    return module;
}
