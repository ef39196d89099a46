/* Numbers distinct strings without making a Python object for each token.
   A dict would need a str a token and the GIL. core/strings.py has the same functions in Python.

   Most words are at most eight ASCII characters. Such a word is its own key, so finding it takes
   one fetch and no loop. The key of any other is the LONG bit, a hash, and where it is spelt. */
#include "buffers.h"

#define LONG ((uint64_t)1 << 63)
#define HIGH_BITS 0x8080808080808080u
#define GOLDEN 0x9E3779B97F4A7C15u

typedef struct {
    uint32_t high, low; /* the key */
    uint32_t number;    /* plus one, so that zero is an empty slot */
} Slot;

typedef struct {
    PyObject_HEAD
    Slot *slots;        /* [slot_count], a power of two, at most half full */
    uint8_t *spellings; /* [room], of which `used` */
    size_t slot_count, room, used, count;
    uint64_t seed; /* differs by process, so that no text is slow everywhere */
} Index;

static inline uint64_t mixed(uint64_t x) { return x *= GOLDEN, x ^ x >> 32; }

/* `ascii` has the word's codes as bytes, with a high bit for any that is NUL or past ASCII. */
static inline uint64_t key_of(uint64_t seed, const uint8_t *ascii, const uint32_t *codes, size_t length) {
    static const uint8_t masks[16] = {255, 255, 255, 255, 255, 255, 255, 255};
    uint64_t key, mask;
    if (length <= 8) {
        memcpy(&key, ascii, 8), memcpy(&mask, masks + 8 - length, 8);
        if (!(key & mask & HIGH_BITS)) return key & mask;
    }
    for (size_t i = 0; i < length; i++) seed = mixed(seed ^ codes[i]);
    return LONG | seed << 32;
}

static inline size_t home_of(const Index *self, uint64_t key) {
    return (size_t)mixed(mixed((key & LONG ? key >> 32 : key) ^ self->seed)) & (self->slot_count - 1);
}

static int grow_slots(Index *self) {
    size_t old_count = self->slot_count, count = old_count ? 2 * old_count : 1024;
    Slot *old = self->slots, *slots = count <= INT32_MAX ? calloc(count, sizeof *slots) : NULL;
    if (!slots) return 0;
    self->slots = slots, self->slot_count = count;
    for (size_t i = 0; i < old_count; i++) {
        if (!old[i].number) continue;
        size_t at = home_of(self, (uint64_t)old[i].high << 32 | old[i].low);
        while (slots[at].number) at = (at + 1) & (count - 1);
        slots[at] = old[i];
    }
    free(old);
    return 1;
}

/* Spells a word just past the used spellings, seven bits a byte. It ends in two bytes that spell no
   code, so no spelling starts another. Returns its size, or 0 when memory runs out. */
static size_t spell(Index *self, const uint32_t *codes, size_t length) {
    uint64_t needed = self->used + 5 * (uint64_t)length + 2;
    if (needed > self->room) {
        size_t room = (size_t)(needed + needed / 4 + 4096);
        uint8_t *spellings = needed <= INT32_MAX ? realloc(self->spellings, room) : NULL;
        if (!spellings) return 0;
        self->spellings = spellings, self->room = room;
    }
    uint8_t *start = self->spellings + self->used, *out = start;
    for (size_t i = 0; i < length; i++) {
        uint32_t code = codes[i];
        for (; code > 127; code >>= 7) *out++ = (uint8_t)(code | 128);
        *out++ = (uint8_t)code;
    }
    *out++ = 128, *out++ = 0;
    return (size_t)(out - start);
}

/* The word's number, which is the next free one if the word is new; -1 when memory runs out. */
static inline int32_t number_of(Index *self, uint64_t key, const uint32_t *codes, size_t length) {
    if (2 * self->count >= self->slot_count && !grow_slots(self)) return -1;
    size_t size = 0, at = home_of(self, key);
    if (key & LONG && !(size = spell(self, codes, length))) return -1;
    Slot own = {(uint32_t)(key >> 32), (uint32_t)(size ? self->used : key), (uint32_t)self->count + 1};
    for (; self->slots[at].number; at = (at + 1) & (self->slot_count - 1)) {
        const Slot other = self->slots[at];
        if (other.high != own.high) continue;
        if (size ? !memcmp(self->spellings + other.low, self->spellings + own.low, size) : other.low == own.low)
            return (int32_t)other.number - 1;
    }
    self->slots[at] = own;
    self->used += size;
    return (int32_t)self->count++;
}

typedef struct {
    const uint32_t *codes;
    const int64_t *starts, *ends;
    Py_ssize_t count;
    int64_t low, high; /* no span starts before `low` or ends after `high` */
} Spans;

/* Returns 0 when memory runs out. */
static int number_all(Index *self, Spans s, int32_t *numbers) {
    enum { AHEAD = 8 }; /* keys come first, so that slots can be fetched ahead of their turn */
    uint64_t *keys = malloc((size_t)s.count * 8 + (size_t)(s.high - s.low) + 8);
    if (!keys) return 0;
    uint8_t *restrict ascii = (uint8_t *)(keys + s.count);
    memset(ascii + (s.high - s.low), 0, 8);
    for (int64_t i = s.low; i < s.high; i++) ascii[i - s.low] = s.codes[i] - 1 < 127 ? (uint8_t)s.codes[i] : 128;
    for (Py_ssize_t i = 0; i < s.count; i++)
        keys[i] = key_of(self->seed, ascii + (s.starts[i] - s.low), s.codes + s.starts[i], s.ends[i] - s.starts[i]);
    int32_t last = 0;
    for (Py_ssize_t i = 0; i < s.count && last >= 0; i++) {
        if (self->slots && i + AHEAD < s.count) PREFETCH(self->slots + home_of(self, keys[i + AHEAD]));
        numbers[i] = last = number_of(self, keys[i], s.codes + s.starts[i], s.ends[i] - s.starts[i]);
    }
    free(keys);
    return last >= 0;
}

/* The words whose numbers are `first` and later. They are numbered in the order of the spans. */
static PyObject *words_from(Spans s, const int32_t *numbers, size_t first, size_t last) {
    PyObject *words = PyList_New((Py_ssize_t)(last - first));
    for (size_t i = 0, next = first; words && next < last && i < (size_t)s.count; i++) {
        if ((size_t)numbers[i] != next) continue;
        int order = PY_LITTLE_ENDIAN ? -1 : 1; /* a stated order keeps a leading U+FEFF */
        PyObject *word = PyUnicode_DecodeUTF32((const char *)(s.codes + s.starts[i]),
                                               4 * (s.ends[i] - s.starts[i]), "surrogatepass", &order);
        if (word) PyList_SetItem(words, (Py_ssize_t)(next++ - first), word);
        else Py_CLEAR(words);
    }
    return words;
}

static PyObject *Index_number(Index *self, PyObject *args) {
    PyObject *code_array, *start_array, *end_array, *result = NULL;
    if (!PyArg_ParseTuple(args, "OOO", &code_array, &start_array, &end_array)) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t code_count, end_count;
    Spans s;
    s.codes = borrow(&held, code_array, 4, PyBUF_SIMPLE, &code_count);
    s.starts = borrow(&held, start_array, 8, PyBUF_SIMPLE, &s.count);
    s.ends = borrow(&held, end_array, 8, PyBUF_SIMPLE, &end_count);
    int sound = s.count == end_count;
    s.low = s.high = s.count ? s.starts[0] : 0;
    for (Py_ssize_t i = 0; sound && i < s.count; i++) {
        sound = s.starts[i] <= s.ends[i];
        s.low = s.starts[i] < s.low ? s.starts[i] : s.low, s.high = s.ends[i] > s.high ? s.ends[i] : s.high;
    }
    sound = require(&held, sound && 0 <= s.low && s.high <= code_count, "a span is out of place");
    PyObject *array = sound ? PyBytes_FromStringAndSize(NULL, s.count * 4) : NULL;
    if (array) {
        int32_t *numbers = (int32_t *)PyBytes_AsString(array);
        size_t known = self->count;
        PyThreadState *thread = release_gil_for(s.count);
        int numbered = number_all(self, s, numbers);
        retake_gil(thread);
        PyObject *words = numbered ? words_from(s, numbers, known, self->count) : PyErr_NoMemory();
        if (words) result = Py_BuildValue("ON", array, words);
        Py_DECREF(array);
    }
    give_back(&held);
    return result;
}

static PyObject *Index_size(Index *self, PyObject *unused) {
    return PyLong_FromSize_t(self->slot_count * sizeof(Slot) + self->room);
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
    free(self->spellings);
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
    int plain = 1;
    offsets[0] = 0;
    for (Py_ssize_t i = 0; i < count; i++) {
        PyObject *word = PyList_GetItem(words, i);
        Py_ssize_t length = word ? PyUnicode_GetLength(word) : -1;
        if (length < 0) goto failed;
        plain &= PyUnicode_CheckExact(word);
        offsets[i + 1] = offsets[i] + length;
        if (offsets[i + 1] > room) {
            room = offsets[i + 1] * 3 / 2;
            if (PyByteArray_Resize(code_array, room * 4) < 0) goto failed;
            codes = (Py_UCS4 *)PyByteArray_AsString(code_array);
        }
        if (!PyUnicode_AsUCS4(word, codes + offsets[i], length, 0)) goto failed;
    }
    if (plain) PyObject_GC_UnTrack(words); /* the collector would visit every word, to find no cycle */
    return Py_BuildValue("NN", code_array, offset_array);
failed:
    Py_XDECREF(code_array);
    Py_XDECREF(offset_array);
    return NULL;
}

/* It runs once a sentence, so it takes the quickest way to its arguments. */
static PyObject *take(PyObject *module, PyObject *const *args, Py_ssize_t arg_count) {
    if (arg_count != 4 || !(PyTuple_Check(args[0]) || PyList_Check(args[0])))
        return PyErr_Format(PyExc_TypeError, "expected a table, numbers and a range");
    PyObject *(*item_of)(PyObject *, Py_ssize_t) = PyTuple_Check(args[0]) ? PyTuple_GetItem : PyList_GetItem;
    Py_ssize_t first = PyLong_AsSsize_t(args[2]), last = first < 0 ? -1 : PyLong_AsSsize_t(args[3]);
    if (last < 0 && PyErr_Occurred()) return NULL;
    NOTHING_BORROWED(held);
    Numbers numbers = borrow_numbers(&held, args[1]);
    int fits = require(&held, 0 <= first && first <= last && last <= numbers.count, "the range is out of place");
    PyObject *items = fits ? PyList_New(last - first) : NULL;
    /* A list of tags is in no cycle. Kept by the million, such lists would set off full collections. */
    if (items) PyObject_GC_UnTrack(items);
    for (Py_ssize_t i = 0; items && i < last - first; i++) {
        PyObject *item = item_of(args[0], number_at(numbers, first + i));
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
    {"pack", pack, METH_O, NULL}, {"take", (PyCFunction)(void (*)(void))take, METH_FASTCALL, NULL}, {NULL},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_index", NULL, -1, functions};

PyMODINIT_FUNC PyInit__index(void) {
    PyObject *module = PyModule_Create(&definition), *type = PyType_FromSpec(&index_spec);
    if (module && PyModule_AddObjectRef(module, "Index", type) < 0) Py_CLEAR(module);
    Py_XDECREF(type);
    return module;
}
