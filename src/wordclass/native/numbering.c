/* Numbers distinct ids, or pairs of an id and a label: the twin of `Numbering` in core/strings.py.
   An id is an index, so nothing is hashed. A word's first label is usually its commonest. */
#include "buffers.h"

typedef struct {
    uint32_t number; /* plus one, so that zero ends a chain */
    uint32_t label;
} Link;

typedef struct {
    PyObject_HEAD
    Link *firsts, *nexts; /* by id, and by number */
    size_t first_room, next_room, count;
} Numbering;

/* Returns 0 when memory runs out. */
static int number_all(Numbering *self, const uint32_t *ids, const uint16_t *labels, size_t count, uint32_t *numbers) {
    enum { AHEAD = 16 };
    uint32_t highest = 0;
    for (size_t i = 0; i < count; i++) highest = ids[i] > highest ? ids[i] : highest;
    if (highest >= 1 << 30 || !grow_zeroed((void **)&self->firsts, &self->first_room, highest + 1, sizeof(Link)) ||
        (labels && !grow_zeroed((void **)&self->nexts, &self->next_room, self->count + count, sizeof(Link))))
        return 0;
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count) PREFETCH(self->firsts + ids[i + AHEAD]);
        Link *link = self->firsts + ids[i];
        while (labels && link->number && link->label != labels[i]) link = self->nexts + link->number - 1;
        if (!link->number) *link = (Link){(uint32_t)++self->count, labels ? labels[i] : 0};
        numbers[i] = link->number - 1;
    }
    return 1;
}

static PyObject *Numbering_number(Numbering *self, PyObject *args) {
    PyObject *id_array, *label_array = Py_None, *result = NULL;
    if (!PyArg_ParseTuple(args, "O|O", &id_array, &label_array)) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t count, label_count;
    const uint32_t *ids = borrow(&held, id_array, 4, PyBUF_SIMPLE, &count);
    const uint16_t *labels = label_array == Py_None ? NULL : borrow(&held, label_array, 2, PyBUF_SIMPLE, &label_count);
    uint32_t *numbers, *new;
    size_t known = self->count;
    int fits = require(&held, (!labels || label_count == count) && known + count < INT32_MAX, "the labels do not fit");
    PyObject *array = fits ? new_ids(count, &numbers) : NULL;
    if (array) {
        PyThreadState *thread = release_gil_for(count);
        int done = number_all(self, ids, labels, (size_t)count, numbers);
        retake_gil(thread);
        size_t added = self->count - known;
        PyObject *new_array = !done ? PyErr_NoMemory() : added ? new_ids(added, &new) : Py_NewRef(Py_None);
        PyObject *their_labels = new_array ? PyBytes_FromStringAndSize(NULL, labels ? 2 * added : 0) : NULL;
        if (their_labels) {
            uint16_t *own = (uint16_t *)PyBytes_AsString(their_labels);
            for (size_t i = 0, next = 0; next < added; i++) {
                if (numbers[i] != known + next) continue;
                if (labels) own[next] = labels[i];
                new[next++] = ids[i];
            }
            result = PyTuple_Pack(3, array, new_array, their_labels);
        }
        Py_XDECREF(their_labels);
        Py_XDECREF(new_array);
        Py_DECREF(array);
    }
    give_back(&held);
    return result;
}

static Py_ssize_t Numbering_length(Numbering *self) { return (Py_ssize_t)self->count; }

static void Numbering_free(Numbering *self) {
    free(self->firsts);
    free(self->nexts);
    free_object((PyObject *)self);
}

static PyMethodDef methods[] = {{"number", (PyCFunction)Numbering_number, METH_VARARGS, NULL}, {NULL}};
static PyType_Slot slots[] = {
    {Py_tp_dealloc, Numbering_free}, {Py_tp_methods, methods}, {Py_sq_length, Numbering_length}, {0, NULL}};
static PyType_Spec spec = {"wordclass.native._core.Numbering", sizeof(Numbering), 0, Py_TPFLAGS_DEFAULT, slots};

int add_numbering(PyObject *module) { return add_type(module, &spec) ? 0 : -1; }
