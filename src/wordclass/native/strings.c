/* Gives each distinct string an id, with no Python object for a token, and reads columns by ids.
   A string of up to eight bytes is its own key, so finding it takes one fetch and no loop. */
#include "vocabulary.h"

PyTypeObject *strings_type;
static uint64_t seed; /* differs by process, so that no text is slow everywhere */

/* What the stages keep for a string, beside its entry; and the tokens of a long one, by the byte. */
enum { KEPT_A_STRING = 100, KEPT_A_BYTE = 4, ARENA = 1 << 16 };

static inline uint64_t mixed(uint64_t x) { return x *= 0x9E3779B97F4A7C15u, x ^ x >> 32; }

static inline uint64_t eight_at(const char *bytes) {
    uint64_t eight;
    return memcpy(&eight, bytes, 8), eight;
}

static inline uint64_t key_of(Bytes string) {
    static const char masks[16] = {-1, -1, -1, -1, -1, -1, -1, -1};
    if (string.size <= 8) return eight_at(string.bytes) & eight_at(masks + 8 - string.size);
    uint64_t hash = mixed(seed ^ eight_at(string.bytes + string.size - 8));
    for (size_t at = 0; at + 8 < string.size; at += 8) hash = mixed(mixed(hash ^ eight_at(string.bytes + at)) + seed);
    return hash;
}

static inline size_t home_of(const Strings *self, uint64_t key) {
    return (size_t)mixed(mixed(key ^ seed)) & (self->slot_count - 1);
}

static int make_room(Strings *self, size_t more) {
    size_t old_count = self->slot_count, count = old_count ? old_count : 64;
    while (10 * (self->filled + more) > 7 * count) count *= count < 1 << 18 ? 4 : 2;
    if (count == old_count) return 1;
    Slot *old = self->slots, *slots = count <= 1 << 30 ? calloc(count, sizeof *slots) : NULL;
    if (!slots) return 0;
    prefer_huge_pages(slots, count * sizeof *slots);
    self->slots = slots, self->slot_count = count;
    for (size_t i = 0; i < old_count; i++) {
        if (!old[i].id) continue;
        size_t at = home_of(self, old[i].key);
        while (slots[at].id) at = (at + 1) & (count - 1);
        slots[at] = old[i];
    }
    free(old);
    return 1;
}

static int append(Strings *self, Bytes string) {
    uint32_t place = self->filled + (1u << FIRST_BLOCK_BITS);
    if (!(place & (place - 1))) {
        Entry **block = &self->blocks[highest_bit(place) - FIRST_BLOCK_BITS];
        if (!*block && !(*block = malloc(place * sizeof(Entry)))) return 0;
        prefer_huge_pages(*block, place * sizeof(Entry));
    }
    Entry entry = {.size = (uint32_t)string.size};
    if (string.size <= PADDING) {
        memcpy(entry.near, string.bytes, string.size);
    } else {
        if (string.size > self->room) {
            char *arena = string.size < INT32_MAX ? malloc(sizeof arena + string.size + ARENA + PADDING) : NULL;
            if (!arena) return 0;
            memcpy(arena, &self->arena, sizeof arena);
            self->arena = arena, self->free = arena + sizeof arena, self->room = string.size + ARENA;
        }
        entry.far = memcpy(self->free, string.bytes, string.size);
        self->free += string.size, self->room -= string.size, self->long_bytes += string.size;
    }
    *entry_of(self, self->filled++) = entry;
    return 1;
}

static inline int is_spelt(const Strings *self, uint32_t id, Bytes string) {
    const char *own = bytes_of(self, id).bytes;
    if (string.size > 16) return !memcmp(own, string.bytes, string.size);
    size_t last = string.size - 8;
    return (eight_at(own) == eight_at(string.bytes)) & (eight_at(own + last) == eight_at(string.bytes + last));
}

static inline uint32_t id_of(Strings *self, Bytes string, uint64_t key, size_t at) {
    for (; self->slots[at].id; at = (at + 1) & (self->slot_count - 1)) {
        const Slot slot = self->slots[at];
        if (slot.key == key && slot.size == string.size && (slot.size <= 8 || is_spelt(self, slot.id, string)))
            return slot.id;
    }
    if (!append(self, string)) return 0;
    self->slots[at] = (Slot){key, (uint32_t)string.size, self->filled - 1};
    return self->filled - 1;
}

int add_all(Strings *self, const Bytes *strings, size_t count, uint32_t *ids) {
    enum { AT_ONCE = 64 }; /* their slots, and then their entries, are fetched side by side */
    for (size_t first = 0; first < count; first += AT_ONCE) {
        size_t some = count - first < AT_ONCE ? count - first : AT_ONCE, homes[AT_ONCE];
        uint64_t keys[AT_ONCE];
        if (!make_room(self, some)) return 0;
        for (size_t i = 0; i < some; i++) PREFETCH(self->slots + (homes[i] = home_of(self, keys[i] = key_of(strings[first + i]))));
        for (size_t i = 0; i < some; i++) PREFETCH(entry_of(self, self->slots[homes[i]].id & -(uint32_t)(strings[first + i].size > 8)));
        for (size_t i = 0; i < some; i++)
            if (!(ids[first + i] = id_of(self, strings[first + i], keys[i], homes[i]))) return 0;
    }
    return 1;
}

uint32_t add_string(Strings *self, Bytes string) {
    char padded[PADDING] = {0};
    uint32_t id;
    if (string.size < PADDING) string.bytes = memcpy(padded, string.bytes, string.size);
    return add_all(self, &string, 1, &id) ? id : 0;
}

PyObject *str_of(Strings *self, uint32_t id) {
    Entry *entry = entry_of(self, id);
    if (!entry->str) entry->str = PyUnicode_DecodeUTF8(bytes_of(self, id).bytes, entry->size, "surrogatepass");
    return Py_XNewRef(entry->str);
}

static PyObject *ids_of(Strings *self, const Bytes *strings, Py_ssize_t count) {
    uint32_t *ids;
    PyObject *array = new_ids(count, &ids);
    if (!array) return NULL;
    PyThreadState *thread = release_gil_for(count);
    int added = add_all(self, strings, (size_t)count, ids);
    retake_gil(thread);
    self->count = self->filled;
    return added ? array : (Py_DECREF(array), PyErr_NoMemory());
}

static PyObject *Strings_add(Strings *self, PyObject *words) {
    if (!PyList_Check(words)) return PyErr_Format(PyExc_TypeError, "expected a list");
    Py_ssize_t count = PyList_Size(words), done = 0;
    size_t room = 0, used = 0;
    Bytes *strings = malloc((size_t)count * sizeof *strings + 1);
    char *packed = NULL;
    for (; strings && done < count; done++) {
        Py_ssize_t size;
        PyObject *word = PyList_GetItem(words, done), *encoded = NULL;
        const char *bytes = word ? PyUnicode_AsUTF8AndSize(word, &size) : NULL;
        if (!bytes && PyErr_ExceptionMatches(PyExc_UnicodeError)) {
            PyErr_Clear();
            if ((encoded = PyUnicode_AsEncodedString(word, "utf-8", "surrogatepass")))
                bytes = PyBytes_AsString(encoded), size = PyBytes_Size(encoded);
        }
        int fits = bytes && grow((void **)&packed, &room, used + size + 8 * (size_t)(count - done) + PADDING, 1);
        if (fits) memcpy(packed + used, bytes, (size_t)size), used += strings[done].size = (size_t)size;
        Py_XDECREF(encoded);
        if (!fits) break;
    }
    PyObject *result = NULL;
    if (strings && done == count) {
        for (size_t i = 0, at = 0; i < (size_t)count; at += strings[i++].size) strings[i].bytes = packed + at;
        result = ids_of(self, strings, count);
    } else if (!PyErr_Occurred()) {
        PyErr_NoMemory();
    }
    free(strings);
    free(packed);
    return result;
}

static PyObject *Strings_adopt(Strings *self, PyObject *args) {
    Strings *other;
    PyObject *id_array, *result = NULL;
    if (!PyArg_ParseTuple(args, "O!O", strings_type, &other, &id_array)) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t count;
    const uint32_t *ids = borrow(&held, id_array, 4, PyBUF_SIMPLE, &count);
    Bytes *strings = allocate(&held, (size_t)count, sizeof *strings);
    for (Py_ssize_t i = 0; i < count && require(&held, ids[i] < other->count, "an id is out of range"); i++)
        strings[i] = bytes_of(other, ids[i]);
    if (!held.failed) result = ids_of(self, strings, count);
    free(strings);
    give_back(&held);
    return result;
}

static PyObject *Strings_cut(Strings *self, PyObject *args) {
    PyObject *data, *start_array, *end_array, *result = NULL;
    if (!PyArg_ParseTuple(args, "SOO", &data, &start_array, &end_array)) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t count, end_count, most = PyBytes_Size(data) - PADDING;
    const char *bytes = PyBytes_AsString(data);
    const int64_t *starts = borrow(&held, start_array, 8, PyBUF_SIMPLE, &count);
    const int64_t *ends = borrow(&held, end_array, 8, PyBUF_SIMPLE, &end_count);
    Bytes *strings = require(&held, count == end_count, "the ranges do not fit") ? allocate(&held, (size_t)count, sizeof *strings) : NULL;
    for (Py_ssize_t i = 0; i < count && strings && require(&held, 0 <= starts[i] && starts[i] <= ends[i] && ends[i] <= most, "a range is out of place"); i++)
        strings[i] = (Bytes){bytes + starts[i], (size_t)(ends[i] - starts[i])};
    if (!held.failed) result = ids_of(self, strings, count);
    free(strings);
    give_back(&held);
    return result;
}

static PyObject *Strings_size(Strings *self, PyObject *unused) {
    size_t each = sizeof(Entry) + KEPT_A_STRING;
    return PyLong_FromSize_t(self->slot_count * sizeof(Slot) + self->count * each + self->long_bytes * KEPT_A_BYTE);
}

static PyObject *Strings_close(Strings *self, PyObject *unused) {
    free(self->slots);
    self->slots = NULL, self->slot_count = 0;
    Py_RETURN_NONE;
}

static Py_ssize_t Strings_length(Strings *self) { return self->count; }

static PyObject *Strings_item(Strings *self, Py_ssize_t id) {
    if (id < 0 || id >= self->count) return PyErr_Format(PyExc_IndexError, "no string has that id");
    return str_of(self, (uint32_t)id);
}

static PyObject *Strings_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    Strings *self = (Strings *)PyType_GenericAlloc(type, 0);
    if (self && !append(self, (Bytes){"_", 1})) return Py_DECREF(self), PyErr_NoMemory();
    if (self) entry_of(self, 0)->str = Py_NewRef(Py_None), self->count = 1;
    return (PyObject *)self;
}

static void Strings_free(Strings *self) {
    for (uint32_t id = 0; id < self->count; id++) Py_XDECREF(entry_of(self, id)->str);
    for (int i = 0; i < BLOCKS_OF_ENTRIES; i++) free(self->blocks[i]);
    for (char *arena; (arena = self->arena); free(arena)) memcpy(&self->arena, arena, sizeof arena);
    free(self->slots);
    free_object((PyObject *)self);
}

/* It runs once a sentence, so it takes the quickest way to its arguments. */
static PyObject *take(PyObject *module, PyObject *const *args, Py_ssize_t arg_count) {
    Strings *strings = arg_count == 4 && Py_IS_TYPE(args[0], strings_type) ? (Strings *)args[0] : NULL;
    int is_tuple = arg_count == 4 && !strings && (PyTuple_CheckExact(args[0]) || PyTuple_Check(args[0]));
    if (arg_count != 4 || !(strings || is_tuple || PyList_Check(args[0])))
        return PyErr_Format(PyExc_TypeError, "expected a table, numbers and a range");
    Py_ssize_t first = PyLong_AsSsize_t(args[2]), last = first < 0 ? -1 : PyLong_AsSsize_t(args[3]);
    if (last < 0 && PyErr_Occurred()) return NULL;
    NOTHING_BORROWED(held);
    Numbers numbers = borrow_numbers(&held, args[1]);
    int fits = require(&held, 0 <= first && first <= last && last <= numbers.count, "the range is out of place");
    PyObject *items = fits ? PyList_New(last - first) : NULL;
    /* A list of tags is in no cycle. Kept by the million, such lists would set off full collections. */
    if (items) PyObject_GC_UnTrack(items);
    for (Py_ssize_t i = first; items && strings && i < last; i++)
        if (number_at(numbers, i) < strings->count) PREFETCH(entry_of(strings, number_at(numbers, i))->str);
    for (Py_ssize_t i = 0; items && i < last - first; i++) {
        uint32_t number = number_at(numbers, first + i);
        PyObject *item = strings ? Strings_item(strings, number)
                                 : Py_XNewRef((is_tuple ? PyTuple_GetItem : PyList_GetItem)(args[0], number));
        if (item) PyList_SetItem(items, i, item);
        else Py_CLEAR(items);
    }
    give_back(&held);
    return items;
}

static PyMethodDef methods[] = {
    {"add", (PyCFunction)Strings_add, METH_O, NULL},
    {"adopt", (PyCFunction)Strings_adopt, METH_VARARGS, NULL},
    {"cut", (PyCFunction)Strings_cut, METH_VARARGS, NULL},
    {"size", (PyCFunction)Strings_size, METH_NOARGS, NULL},
    {"close", (PyCFunction)Strings_close, METH_NOARGS, NULL},
    {NULL},
};
static PyType_Slot slots[] = {
    {Py_tp_new, Strings_new}, {Py_tp_dealloc, Strings_free}, {Py_tp_methods, methods},
    {Py_sq_length, Strings_length}, {Py_sq_item, Strings_item}, {0, NULL},
};
static PyType_Spec spec = {"wordclass.native._core.Strings", sizeof(Strings), 0, Py_TPFLAGS_DEFAULT, slots};
static PyMethodDef functions[] = {{"take", (PyCFunction)(void (*)(void))take, METH_FASTCALL, NULL}, {NULL}};

int add_strings(PyObject *module) {
    PyObject *name = PyUnicode_FromString("wordclass");
    seed = name ? (uint64_t)PyObject_Hash(name) : 0;
    Py_XDECREF(name);
    return name && (strings_type = add_type(module, &spec)) ? PyModule_AddFunctions(module, functions) : -1;
}
