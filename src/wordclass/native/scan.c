/* Leftmost-longest matches of a pattern of tokens. search/automaton.py explains the method, and has
   the same function in Python. */
#include "buffers.h"

enum { FORK = -1, DONE = 0 };

typedef struct { int32_t condition, then, other; } Step;
typedef struct { int64_t step, end; } Thread;

typedef struct {
    const Step *steps;
    Thread *threads; /* [steps], of which `count`; the later ends come first */
    int64_t count;
    int64_t *rounds; /* [steps]: the last round in which a thread came to each */
    int64_t round;
    int64_t *waiting; /* [steps + 1] */
    int64_t longest;  /* the end of the thread that is done in this round, or 0 */
} Scan;

static inline void enter(Scan *scan, int64_t step, int64_t end) {
    int64_t waiting = 0;
    scan->waiting[waiting++] = step;
    while (waiting) {
        step = scan->waiting[--waiting];
        if (scan->rounds[step] == scan->round) continue;
        scan->rounds[step] = scan->round;
        const Step own = scan->steps[step];
        if (step == DONE) scan->longest = end;
        else if (own.condition != FORK) scan->threads[scan->count++] = (Thread){step, end};
        else scan->waiting[waiting++] = own.then, scan->waiting[waiting++] = own.other;
    }
}

/* Leaves in `ends` [words] where the longest match from each of the sentence's words ends, or 0.
   `spare` is a second list of threads. */
static void read_backwards(Scan scan, Thread *spare, int64_t entry, const uint8_t *holds, int64_t words,
                           int64_t first, int64_t last, int64_t *ends) {
    for (int64_t word = last - 1; word >= first; word--) {
        enter(&scan, entry, word + 1);
        Thread *before = scan.threads;
        int64_t count = scan.count;
        scan.threads = spare, spare = before;
        scan.count = scan.longest = 0, scan.round++;
        for (int64_t i = 0; i < count; i++) {
            const Step own = scan.steps[before[i].step];
            if (holds[own.condition * words + word]) enter(&scan, own.then, before[i].end);
        }
        ends[word] = scan.longest;
    }
}

static PyObject *scan(PyObject *module, PyObject *args) {
    PyObject *step_array, *hold_array, *bound_array, *result = NULL;
    Py_ssize_t entry, step_count, hold_count, bound_count;
    if (!PyArg_ParseTuple(args, "OnOO", &step_array, &entry, &hold_array, &bound_array)) return NULL;
    NOTHING_BORROWED(held);
    const Step *steps = borrow(&held, step_array, 4, PyBUF_SIMPLE, &step_count);
    const uint8_t *holds = borrow(&held, hold_array, 1, PyBUF_SIMPLE, &hold_count);
    const int64_t *bounds = borrow(&held, bound_array, 8, PyBUF_SIMPLE, &bound_count);
    step_count /= 3;
    int sound = !held.failed && bound_count && !bounds[0] && 0 <= entry && entry < step_count;
    for (Py_ssize_t j = 1; sound && j < bound_count; j++) sound = bounds[j - 1] <= bounds[j];
    int64_t words = sound ? bounds[bound_count - 1] : 0;
    for (Py_ssize_t i = 0; sound && words && i < step_count; i++)
        sound = FORK <= steps[i].condition && steps[i].condition < hold_count / words &&
                (uint32_t)steps[i].then < step_count && (uint32_t)steps[i].other < step_count;
    if (require(&held, sound && words <= hold_count, "a step or a bound is out of place")) {
        int64_t *found = calloc(3 * (size_t)words + 6 * (size_t)step_count + 1, 8), count = 0;
        if (found) {
            int64_t *ends = found + 2 * words, *rounds = ends + words;
            Thread *threads = (Thread *)(rounds + 2 * step_count + 1);
            Scan fresh = {steps, threads, 0, rounds, 1, rounds + step_count, 0};
            PyThreadState *thread = release_gil_for(words);
            for (Py_ssize_t j = 1; j < bound_count; j++) {
                read_backwards(fresh, threads + step_count, entry, holds, words, bounds[j - 1], bounds[j], ends);
                fresh.round += bounds[j] - bounds[j - 1] + 1;
            }
            for (int64_t word = 0; word < words; word = ends[word] ? ends[word] : word + 1)
                if (ends[word]) found[count++] = word, found[count++] = ends[word];
            retake_gil(thread);
        }
        result = found ? PyBytes_FromStringAndSize((char *)found, (Py_ssize_t)count * 8) : PyErr_NoMemory();
        free(found);
    }
    give_back(&held);
    return result;
}

static PyMethodDef functions[] = {{"scan", scan, METH_VARARGS, NULL}, {NULL}};

int add_scan(PyObject *module) { return PyModule_AddFunctions(module, functions); }
