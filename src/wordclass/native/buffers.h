/* Borrowing arrays from Python. Nothing is trusted: callers check each count before they index. */
#ifndef WORDCLASS_BUFFERS_H
#define WORDCLASS_BUFFERS_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define MOST_BORROWED 28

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
#else
#define PREFETCH(address) ((void)0)
#endif

#endif
