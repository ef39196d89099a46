/* Arrays and memory, for every stage. Nothing is trusted: callers check each count before they index. */
#ifndef WORDCLASS_BUFFERS_H
#define WORDCLASS_BUFFERS_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#if defined(__linux__)
#include <sys/mman.h>
#endif

#define MOST_BORROWED 128

/* The buffers that one call holds. After a failure, later borrows do nothing. */
typedef struct {
    Py_buffer views[MOST_BORROWED];
    int count, failed;
} Borrowed;

#define NOTHING_BORROWED(name) Borrowed name; name.count = name.failed = 0

/* Raises ValueError unless `holds`. Returns whether all is still well. */
static inline int require(Borrowed *held, int holds, const char *complaint) {
    if (!held->failed && !holds) {
        PyErr_SetString(PyExc_ValueError, complaint);
        held->failed = 1;
    }
    return !held->failed;
}

/* The memory of a contiguous array of items of `size` bytes, whose number goes to `count`.
   `flags` is PyBUF_SIMPLE or PyBUF_WRITABLE. */
static inline void *borrow(Borrowed *held, PyObject *array, size_t size, int flags,
                           Py_ssize_t *count) {
    *count = 0;
    if (!require(held, held->count < MOST_BORROWED, "too many arrays")) return NULL;
    Py_buffer *view = &held->views[held->count];
    if (PyObject_GetBuffer(array, view, flags) < 0) {
        held->failed = 1;
        return NULL;
    }
    held->count++;
    int whole = view->len == 0 || (view->len % size == 0 && (uintptr_t)view->buf % size == 0);
    if (!require(held, whole, "an array has the wrong type")) return NULL;
    *count = view->len / (Py_ssize_t)size;
    return view->buf;
}

/* A column's numbers: bytes of uint16, or an array of uint16 or uint32. */
typedef struct {
    const void *items;
    Py_ssize_t count;
    int wide;
} Numbers;

static inline Numbers borrow_numbers(Borrowed *held, PyObject *array) {
    Numbers numbers;
    numbers.items = borrow(held, array, 2, PyBUF_SIMPLE, &numbers.count);
    numbers.wide = !held->failed && held->views[held->count - 1].itemsize == 4;
    numbers.count >>= numbers.wide;
    return numbers;
}

static inline uint32_t number_at(Numbers numbers, Py_ssize_t i) {
    return numbers.wide ? ((const uint32_t *)numbers.items)[i] : ((const uint16_t *)numbers.items)[i];
}

static inline void give_back(Borrowed *held) {
    while (held->count) PyBuffer_Release(&held->views[--held->count]);
}

/* Raises MemoryError unless `has`. Returns whether all is still well. */
static inline int have_memory(Borrowed *held, int has) {
    if (!held->failed && !has) PyErr_NoMemory(), held->failed = 1;
    return !held->failed;
}

/* For the caller to free. NULL after any failure so far. */
static inline void *allocate(Borrowed *held, size_t count, size_t size) {
    void *memory = held->failed || count >= SIZE_MAX / size ? NULL : malloc(count * size + 1);
    return have_memory(held, memory != NULL), memory;
}

/* A large table that is read all over would miss the processor's list of pages on every look. */
static inline void prefer_huge_pages(void *memory, size_t size) {
#if defined(MADV_HUGEPAGE)
    if (size >= 2 << 20) madvise((void *)((uintptr_t)memory & -(uintptr_t)4096), size + (uintptr_t)memory % 4096, MADV_HUGEPAGE);
#endif
}

/* These two make room for `count` items, without the GIL. They return 0 when memory runs out. */
static inline int grow(void **items, size_t *room, size_t count, size_t size) {
    if (count <= *room) return 1;
    void *grown = count < SIZE_MAX / 2 / size ? realloc(*items, (count + count / 2) * size) : NULL;
    if (grown) *items = grown, *room = count + count / 2, prefer_huge_pages(grown, *room * size);
    return grown != NULL;
}

static inline int grow_zeroed(void **items, size_t *room, size_t count, size_t size) {
    size_t had = *room;
    if (!grow(items, room, count, size)) return 0;
    if (*room > had) memset((char *)*items + had * size, 0, (*room - had) * size);
    return 1;
}

/* A memoryview of uint32, for the caller to fill. */
static inline PyObject *new_ids(Py_ssize_t count, uint32_t **ids) {
    static PyObject *cast, *format;
    if (!cast) cast = PyUnicode_InternFromString("cast");
    if (!format) format = PyUnicode_InternFromString("I");
    PyObject *bytes = cast && format ? PyBytes_FromStringAndSize(NULL, 4 * count) : NULL;
    PyObject *view = bytes ? PyMemoryView_FromObject(bytes) : NULL;
    PyObject *array = view ? PyObject_CallMethodObjArgs(view, cast, format, NULL) : NULL;
    *ids = array ? (uint32_t *)PyBytes_AsString(bytes) : NULL;
    Py_XDECREF(bytes);
    Py_XDECREF(view);
    return array;
}

/* The type lives as long as the process. */
static inline PyTypeObject *add_type(PyObject *module, PyType_Spec *spec) {
    PyTypeObject *type = (PyTypeObject *)PyType_FromSpec(spec);
    return type && PyModule_AddType(module, type) == 0 ? type : NULL;
}

static inline void free_object(PyObject *self) {
    PyTypeObject *type = Py_TYPE(self);
    PyObject_Free(self);
    Py_DECREF(type);
}

/* Handing over the GIL costs more than a short job does. */
#define WORTH_RELEASING_THE_GIL 256
static inline PyThreadState *release_gil_for(Py_ssize_t items) {
    return items >= WORTH_RELEASING_THE_GIL ? PyEval_SaveThread() : NULL;
}
static inline void retake_gil(PyThreadState *thread) {
    if (thread) PyEval_RestoreThread(thread);
}

#if defined(__GNUC__)
#define PREFETCH(address) __builtin_prefetch(address)
static inline int highest_bit(uint32_t bits) { return 31 ^ __builtin_clz(bits); }
static inline int lowest_bit(uint64_t bits) { return __builtin_ctzll(bits); }
#else
#include <intrin.h>
#define PREFETCH(address) ((void)(address))
static inline int highest_bit(uint32_t bits) { unsigned long at; return _BitScanReverse(&at, bits), (int)at; }
static inline int lowest_bit(uint64_t bits) { unsigned long at; return _BitScanForward64(&at, bits), (int)at; }
#endif

#endif
