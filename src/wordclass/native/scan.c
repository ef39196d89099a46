/* The longest matches of a pattern of tokens. search/automaton.py explains the method, and has
   the same function in Python. */
#include "buffers.h"

enum { FORK, BEFORE, AFTER, WORD, TARGET, TOKEN_TARGET, KINDS };
enum { DONE = 0, NO_TARGET = -1 };

typedef struct { int32_t kind, condition, then, other; } Step;
typedef struct { int64_t step, end, target; } Thread;

typedef struct {
    const Step *steps;
    Thread *threads; /* [steps], of which `count`; the later ends come first */
    int64_t count;
    int64_t *rounds; /* [steps]: the last round in which a thread came to each */
    int64_t round;
    int64_t *waiting; /* [steps + 1] */
    Thread done;      /* in this round; its end is 0 if none is */
    const uint8_t *holds; /* [conditions][words] */
    int64_t words, first, last; /* and the sentence */
} Scan;

/* At the gap before the word `gap`. */
static inline void enter(Scan *scan, Thread thread, int64_t gap) {
    int64_t waiting = 0;
    scan->waiting[waiting++] = thread.step;
    while (waiting) {
        thread.step = scan->waiting[--waiting];
        if (scan->rounds[thread.step] == scan->round) continue;
        scan->rounds[thread.step] = scan->round;
        const Step own = scan->steps[thread.step];
        int64_t word = gap - (own.kind == AFTER);
        if (thread.step == DONE) scan->done = thread;
        else if (own.kind >= WORD) scan->threads[scan->count++] = thread;
        else if (own.kind == FORK) scan->waiting[waiting++] = own.then, scan->waiting[waiting++] = own.other;
        else if (scan->first <= word && word < scan->last && scan->holds[own.condition * scan->words + word])
            scan->waiting[waiting++] = own.then;
    }
}

/* Leaves in `longest` [words] the longest match from each of the sentence's words.
   `spare` is a second list of threads. */
static void read_backwards(Scan scan, Thread *spare, int64_t entry, Thread *longest) {
    for (int64_t word = scan.last - 1; word >= scan.first; word--) {
        enter(&scan, (Thread){entry, word + 1, NO_TARGET}, word + 1);
        Thread *before = scan.threads;
        int64_t count = scan.count;
        scan.threads = spare, spare = before;
        scan.count = scan.done.end = 0, scan.round++;
        for (int64_t i = 0; i < count; i++) {
            const Step own = scan.steps[before[i].step];
            if (!scan.holds[own.condition * scan.words + word]) continue;
            Thread next = {own.then, before[i].end, before[i].target};
            if (own.kind > WORD && next.target == NO_TARGET) next.target = 2 * word + (own.kind == TOKEN_TARGET);
            enter(&scan, next, word);
        }
        longest[word] = scan.done;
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
    step_count /= 4;
    int sound = !held.failed && bound_count && !bounds[0] && 0 <= entry && entry < step_count;
    for (Py_ssize_t j = 1; sound && j < bound_count; j++) sound = bounds[j - 1] <= bounds[j];
    int64_t words = sound ? bounds[bound_count - 1] : 0;
    for (Py_ssize_t i = 0; sound && words && i < step_count; i++)
        sound = (uint32_t)steps[i].kind < KINDS && (uint32_t)steps[i].condition < hold_count / words &&
                (uint32_t)steps[i].then < step_count && (uint32_t)steps[i].other < step_count;
    if (require(&held, sound && words <= hold_count, "a step or a bound is out of place")) {
        int64_t *found = calloc(3 * (size_t)words + 8 * (size_t)step_count + 1, 8), count = 0;
        if (found) {
            Thread *longest = (Thread *)found, *threads = longest + words;
            int64_t *rounds = (int64_t *)(threads + 2 * step_count);
            Scan fresh = {steps, threads, 0, rounds, 1, rounds + step_count, .holds = holds, .words = words};
            PyThreadState *thread = release_gil_for(words);
            for (Py_ssize_t j = 1; j < bound_count; j++) {
                fresh.first = bounds[j - 1], fresh.last = bounds[j];
                read_backwards(fresh, threads + step_count, entry, longest);
                fresh.round += fresh.last - fresh.first + 1;
            }
            for (int64_t word = 0, reached = 0; word < words; word++) {
                const Thread own = longest[word];
                if (own.end <= reached) continue;
                found[count++] = word, found[count++] = reached = own.end, found[count++] = own.target;
            }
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
