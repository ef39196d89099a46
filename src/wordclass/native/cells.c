/* Finds the lines and cells of a corpus: the twin of `find_cells` in formats/grid.py. */
#include "buffers.h"

enum { BLOCK = 64 };

/* A bit for each of eight bytes that is `byte`. */
static inline uint64_t bits_of(const uint8_t *at, uint8_t byte) {
    const uint64_t ones = 0x0101010101010101u, low = 0x7F * ones;
    uint64_t eight = 0;
    for (int i = 0; i < 8; i++) eight |= (uint64_t)at[i] << 8 * i;
    eight ^= byte * ones;
    return (~(((eight & low) + low) | eight | low) >> 7) * 0x0102040810204080u >> 56;
}

static PyObject *find_cells(PyObject *module, PyObject *args) {
    PyObject *bytes;
    char separator;
    if (!PyArg_ParseTuple(args, "Sc", &bytes, &separator)) return NULL;
    const uint8_t *data = (const uint8_t *)PyBytes_AsString(bytes);
    Py_ssize_t size = PyBytes_Size(bytes), cells = 0, lines = 0;
    if (size >= INT32_MAX) return PyErr_NoMemory();
    PyThreadState *thread = release_gil_for(size / 16);
    for (Py_ssize_t first = 0; first < size; first += 128) { /* in bytes, which the compiler adds side by side */
        uint8_t ends = 0, all = 0;
        for (Py_ssize_t i = first, last = size - first < 128 ? size : first + 128; i < last; i++)
            ends += data[i] == '\n', all += (data[i] == '\n') | (data[i] == (uint8_t)separator);
        lines += ends, cells += all;
    }
    retake_gil(thread);
    uint32_t *edges, *firsts;
    PyObject *edge_array = new_ids(cells + 1, &edges), *first_array = edge_array ? new_ids(lines + 1, &firsts) : NULL;
    if (!first_array) return Py_XDECREF(edge_array), NULL;
    thread = release_gil_for(size / 16);
    uint32_t cell = *edges = *firsts = 0;
    for (Py_ssize_t first = 0; first < size; first += BLOCK) {
        uint8_t last[BLOCK];
        const uint8_t *block = data + first;
        uint64_t ends = 0, all = 0, kept = size - first < BLOCK ? ((uint64_t)1 << (size - first)) - 1 : ~(uint64_t)0;
        if (~kept) block = memcpy(memset(last, 0, BLOCK), block, (size_t)(size - first));
        for (int i = 0; i < BLOCK; i += 8) ends |= bits_of(block + i, '\n') << i, all |= bits_of(block + i, (uint8_t)separator) << i;
        for (all = (all | ends) & kept; all; all &= all - 1) {
            int at = lowest_bit(all);
            edges[++cell] = (uint32_t)(first + at + 1);
            uint32_t is_end = ends >> at & 1;
            firsts += is_end, *firsts = is_end ? cell : *firsts;
        }
    }
    retake_gil(thread);
    return Py_BuildValue("NN", edge_array, first_array);
}

static PyMethodDef functions[] = {{"find_cells", find_cells, METH_VARARGS, NULL}, {NULL}};

int add_cells(PyObject *module) { return PyModule_AddFunctions(module, functions); }
