/* A dictionary's automaton: the twin of `Forms` in models/dictionary.py, which defines it. */
#include "buffers.h"

enum { LONGEST_WORD = 100, SHORTEST_PART = 4, SMALL_YO = 0x451, SMALL_IE = 0x435 };

typedef struct {
    const uint16_t *labels, *tags;
    const uint32_t *targets, *entries, *readings, *endings, *ending_offsets;
    Py_ssize_t arc_count, entry_count, reading_count, sense_count, code_count, ending_count, root;
} Forms;

static inline Forms borrow_forms(Borrowed *held, PyObject *tuple) {
    Forms forms = {0};
    PyObject *given[7];
    Py_ssize_t target_count;
    if (held->failed || !PyArg_ParseTuple(tuple, "OOOOOOOn", given, given + 1, given + 2, given + 3, given + 4, given + 5,
                                          given + 6, &forms.root))
        return held->failed = 1, forms;
    forms.labels = borrow(held, given[0], 2, PyBUF_SIMPLE, &forms.arc_count);
    forms.targets = borrow(held, given[1], 4, PyBUF_SIMPLE, &target_count);
    forms.entries = borrow(held, given[2], 4, PyBUF_SIMPLE, &forms.entry_count);
    forms.readings = borrow(held, given[3], 4, PyBUF_SIMPLE, &forms.reading_count);
    forms.tags = borrow(held, given[4], 2, PyBUF_SIMPLE, &forms.sense_count);
    forms.endings = borrow(held, given[5], 4, PyBUF_SIMPLE, &forms.code_count);
    forms.ending_offsets = borrow(held, given[6], 4, PyBUF_SIMPLE, &forms.ending_count);
    forms.entry_count--, forms.ending_count--, forms.reading_count /= 2;
    require(held, target_count == forms.arc_count && forms.root >= 0, "the dictionary's arrays do not fit each other");
    return forms;
}

/* Where the arc with this label leads, or -1. */
static inline int64_t followed(const Forms *forms, int64_t state, uint32_t label) {
    for (; state >= 0 && state < forms->arc_count; state++) {
        if (forms->labels[state] == label) return forms->targets[state] / 2;
        if (forms->targets[state] % 2) break;
    }
    return -1;
}

static inline uint32_t entry_of(const Forms *forms, const uint32_t *codes, int size) {
    int64_t state = forms->root;
    for (int i = 0; i < size && state >= 0; i++) {
        uint32_t code = codes[i] == SMALL_YO ? SMALL_IE : codes[i];
        if (code > 0xFFFF) state = followed(forms, state, 0xD7C0 + (code >> 10)), code = 0xDC00 + code % 1024;
        state = code ? followed(forms, state, code) : -1;
    }
    state = followed(forms, state, 0);
    return state >= 0 && state < forms->entry_count ? (uint32_t)state : 0;
}
