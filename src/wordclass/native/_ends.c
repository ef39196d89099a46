/* Learnt sentence ends: the twin of `read_chunks` and `walk` in splitting/ends/contexts.py, which define them,
   with the judge of judge.py. Each gap depends on where its sentence started, so NumPy could
   take them only one at a time. */
#include "buffers.h"

enum { HEAD = 8, TAIL = 24, LOOKAHEAD = 40, CLAUSE = 12, TERMS = 4, HABITS = 5 };
enum { JOINS, ENDS };
enum { FIRST, NEAR, SENTENCE = NEAR + 6, AHEAD, LINES, PLACES };
enum { SIGNS, WORD = 4, ENDING, LENGTH, OPENING, CLOSING, HABIT, TRAITS = HABIT + HABITS };
enum { SIZE = 1, VERBS, OPEN };
enum { WORD_SIGNS = 32, OPENINGS = 47, CLOSINGS = 55 };

#define BIT(n) ((uint64_t)1 << (n))
#define RUNS_ON BIT(4)
#define LOWER BIT(5)
#define FINAL BIT(6)
#define LONE BIT(29)
#define SHORT BIT(30)
#define MODEST BIT(31)
#define VERB BIT(WORD_SIGNS)
#define STARTS_LINE BIT(44)
#define INDENTED BIT(45)
#define BRIEF BIT(46)

typedef struct {
    uint32_t word, outline, ending;
} Record;

/* What Python's `fold` says of a character. Returns 0 after an error. */
static int folded(PyObject *fold, Py_UCS4 code, uint32_t *character) {
    static uint32_t known[0x10000]; /* plus one; the GIL guards it */
    if (code < 0x10000 && known[code]) return *character = known[code] - 1, 1;
    PyObject *answer = PyObject_CallFunction(fold, "I", code);
    if (!answer) return 0;
    *character = (uint32_t)PyLong_AsUnsignedLong(answer);
    Py_DECREF(answer);
    if (PyErr_Occurred()) return 0;
    if (code < 0x10000) known[code] = *character + 1;
    return 1;
}

static uint32_t hashed(const uint32_t *characters, int count) {
    uint32_t key = 0;
    for (int i = 0; i < count; i++) key = (key + (characters[i] >> 8)) * 0x9E3779B1u, key ^= key >> 15;
    return key;
}

static uint32_t row_of(const uint32_t *keys, Py_ssize_t count, uint32_t key) {
    const uint32_t *at = keys;
    for (; count > 1; count -= count / 2) at += at[count / 2] <= key ? count / 2 : 0;
    return *at == key ? (uint32_t)(at - keys) : 0;
}

/* Fills `record`, but with its word's key in place of the row. Returns 0 after an error. */
static int read_chunk(PyObject *chunk, PyObject *outlines, PyObject *fold, Record *record) {
    Py_ssize_t length = chunk ? PyUnicode_GetLength(chunk) : -1;
    if (length < 0) return 0;
    uint32_t characters[HEAD + TAIL], character;
    char outline[HEAD + TAIL];
    int count = 0, outlined = 0, run = 0, start = 0, end = 0;
    for (Py_ssize_t i = 0; i < length; i++) {
        if (i == HEAD && length > HEAD + TAIL) i = length - TAIL;
        if (!folded(fold, PyUnicode_ReadChar(chunk, i), &character)) return 0;
        if (!character) continue;
        char kind = (char)(character & 255);
        int is_letter = kind == 'x' || kind == 'X' || kind == 'o';
        if (is_letter) start = end ? start : count, end = count + 1;
        run = outlined && outline[outlined - 1] == kind ? run + 1 : 1;
        if (run <= 3 - is_letter) outline[outlined++] = kind;
        characters[count++] = character;
    }
    if (!end) end = count;
    int size = end - start, last = size < 2 ? size : 2;
    record->word = hashed(characters + start, size);
    record->ending = (hashed(characters + end - last, last) & ~15u) | (size < 15 ? size : 15);
    PyObject *spelt = PyBytes_FromStringAndSize(outline, outlined);
    PyObject *row = spelt ? PyObject_GetItem(outlines, spelt) : NULL;
    if (row) record->outline = (uint32_t)PyLong_AsUnsignedLong(row);
    Py_XDECREF(spelt);
    Py_XDECREF(row);
    return !PyErr_Occurred();
}

static PyObject *read_chunks(PyObject *module, PyObject *args) {
    PyObject *chunks, *key_array, *outlines, *fold;
    if (!PyArg_ParseTuple(args, "O!OOO", &PyList_Type, &chunks, &key_array, &outlines, &fold)) return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t words, count = PyList_Size(chunks);
    const uint32_t *keys = borrow(&held, key_array, 4, PyBUF_SIMPLE, &words);
    PyObject *records = held.failed ? NULL : PyBytes_FromStringAndSize(NULL, count * sizeof(Record));
    for (Py_ssize_t i = 0; records && i < count; i++) {
        Record *record = (Record *)PyBytes_AsString(records) + i;
        if (!read_chunk(PyList_GetItem(chunks, i), outlines, fold, record)) Py_CLEAR(records);
        else if (words) record->word = row_of(keys, words, record->word);
    }
    give_back(&held);
    return records;
}

/* The arrays of Passage, Words, Verdicts and Classifier, in the order of `walk`'s arguments. */
enum { CODES, STARTS, LINE_BREAKS, CERTAIN, OPENS, CLOSES, NUMBERS, RECORDS, OUTLINES };
enum { WORDS = OUTLINES + 1, WORD_HABITS, CLAUSES, LIMITS, OUTCOMES, SLOTS, FACTORS, WEIGHTS, ARRAYS };

typedef struct {
    const uint32_t *codes, *numbers, (*outlines)[4], (*factors)[TERMS + 1];
    const int64_t *starts, *line_breaks, (*clauses)[3], *limits;
    const uint8_t *certain, *openings, *closings, (*habits)[HABITS], *outcomes, (*slots)[TERMS];
    const Record *records;
    const uint16_t *words;
    const int8_t *weights;
    Py_ssize_t counts[ARRAYS], most_chunks, most_characters;
    int shift;
} Job;

/* Fills `signs` [chunks]. Returns whether every index was in range. */
static int gather_signs(const Job *job, uint64_t *signs) {
    for (Py_ssize_t i = 0; i < job->counts[STARTS]; i++) {
        if (job->numbers[i] >= job->counts[RECORDS]) return 0;
        Record record = job->records[job->numbers[i]];
        if (record.word >= job->counts[WORDS] || record.outline >= job->counts[OUTLINES]) return 0;
        signs[i] = job->outlines[record.outline][SIGNS] | (uint64_t)job->words[record.word] << WORD_SIGNS |
                   ((record.ending & 15) <= 5 ? BRIEF : 0) | BIT(OPENINGS + (job->openings[i] & 7)) |
                   BIT(CLOSINGS + (job->closings[i] & 7));
        if (job->line_breaks[i] > 0 && job->starts[i] > 0 && job->starts[i] <= job->counts[CODES]) {
            uint32_t space = job->codes[job->starts[i] - 1];
            signs[i] |= STARTS_LINE | (space == ' ' || space == '\t' ? INDENTED : 0);
        }
    }
    return 1;
}

static void fill_traits(const Job *job, const uint64_t *signs, Py_ssize_t at, uint64_t *traits) {
    Record record = job->records[job->numbers[at]];
    traits[SIGNS] = signs[at];
    for (int t = 1; t < WORD; t++) traits[t] = job->outlines[record.outline][t];
    traits[WORD] = record.word, traits[ENDING] = record.ending >> 4, traits[LENGTH] = record.ending & 15;
    traits[OPENING] = job->openings[at], traits[CLOSING] = job->closings[at];
    for (int h = 0; h < HABITS; h++) traits[HABIT + h] = job->habits[record.word][h];
}

static inline Py_ssize_t least(Py_ssize_t a, Py_ssize_t b) { return a < b ? a : b; }

static uint64_t grade(Py_ssize_t size) { return size < 5 ? size : 5 + (size >= 8) + (size >= 12) + (size >= 24); }

static void fill_ahead(const uint64_t *signs, Py_ssize_t room, uint64_t *ahead) {
    Py_ssize_t size = 0, verbs = 0;
    for (room = least(room, CLAUSE); size < room && !(ahead[SIGNS] & FINAL); size++)
        ahead[SIGNS] |= signs[size], verbs += (signs[size] & VERB) != 0;
    ahead[SIZE] = grade(size), ahead[VERBS] = least(verbs, 2), ahead[OPEN] = grade(room);
}

static uint8_t judge(const Job *job, const uint64_t *context) {
    for (Py_ssize_t v = 0; v < job->counts[OUTCOMES]; v++) {
        int64_t c = job->limits[v], limit = job->limits[v + 1];
        while (c < limit && ((context[job->clauses[c][0]] & job->clauses[c][1]) != 0) == job->clauses[c][2]) c++;
        if (c == limit) return job->outcomes[v];
    }
    int64_t score = 0;
    for (Py_ssize_t f = 0; f < job->counts[SLOTS]; f++) {
        uint32_t key = job->factors[f][TERMS];
        for (int t = 0; t < TERMS; t++) key += (uint32_t)context[job->slots[f][t]] * job->factors[f][t];
        score += job->weights[key >> job->shift];
    }
    return score > 0 ? ENDS : JOINS;
}

static void walk_gaps(const Job *job, uint64_t *signs, uint8_t *outcomes) {
    Py_ssize_t count = job->counts[STARTS], first = 0, horizon = 0, verbs = 0;
    uint64_t behind = 0, unclosed = 0;
    for (Py_ssize_t gap = 0; gap < count; gap++) {
        Py_ssize_t size = gap - first;
        uint64_t own = signs[gap];
        outcomes[gap] = JOINS;
        if (!gap || job->certain[gap] || size >= job->most_chunks ||
            job->starts[gap] - job->starts[first] >= job->most_characters) {
            outcomes[gap] = ENDS;
        } else if (own & STARTS_LINE || !(own & LOWER && signs[gap - 1] & RUNS_ON)) {
            if (horizon <= gap) horizon = gap + 1;
            while (horizon < least(count, gap + LOOKAHEAD) && !job->certain[horizon] &&
                   job->starts[horizon] - job->starts[gap] < job->most_characters)
                horizon++;
            uint64_t context[PLACES][TRAITS] = {{0}}, *sentence = context[SENTENCE];
            fill_traits(job, signs, first, context[FIRST]);
            for (Py_ssize_t at = gap - least(size, 3); at < least(horizon, gap + 3); at++)
                fill_traits(job, signs, at, context[NEAR + 3 + at - gap]);
            sentence[SIGNS] = behind | (size == 1 ? LONE : 0) | (size < 8 ? SHORT : 0) | (size < 24 ? MODEST : 0);
            sentence[SIZE] = grade(size), sentence[VERBS] = least(verbs, 2), sentence[OPEN] = unclosed;
            fill_ahead(signs + gap, horizon - gap, context[AHEAD]);
            for (Py_ssize_t at = gap + 1; own & STARTS_LINE && at < horizon; at++)
                if (signs[at] & STARTS_LINE) context[LINES][SIGNS] |= signs[at];
            outcomes[gap] = judge(job, (const uint64_t *)context);
        }
        if (outcomes[gap] == ENDS) {
            first = gap, behind = unclosed = 0, verbs = 0;
            signs[gap] &= ~(STARTS_LINE | INDENTED);
        } else {
            behind |= own;
        }
        verbs += (own & VERB) != 0;
        unclosed = (unclosed | (own & 3)) & ~(own >> 2);
    }
    outcomes[count] = ENDS;
}

static int fits(const Job *job) {
    const Py_ssize_t *n = job->counts;
    int sound = n[LINE_BREAKS] == n[STARTS] + 1 && n[CERTAIN] == n[STARTS] + 1 && n[OPENS] == n[STARTS] &&
                n[CLOSES] == n[STARTS] && n[NUMBERS] == n[STARTS] && n[WORD_HABITS] == n[WORDS] &&
                n[LIMITS] == n[OUTCOMES] + 1 && n[FACTORS] == n[SLOTS] && job->shift < 32;
    for (Py_ssize_t i = 0; i < n[LIMITS]; i++) sound &= 0 <= job->limits[i] && job->limits[i] <= n[CLAUSES];
    for (Py_ssize_t i = 0; i < n[CLAUSES]; i++) sound &= (uint64_t)job->clauses[i][0] < PLACES * TRAITS;
    for (Py_ssize_t i = 0; i < n[SLOTS]; i++)
        for (int t = 0; t < TERMS; t++) sound &= job->slots[i][t] < PLACES * TRAITS;
    return sound;
}

static PyObject *walk(PyObject *module, PyObject *args) {
    static const uint8_t sizes[ARRAYS] = {4, 8, 8, 1, 1, 1, 4, 4, 4, 2, 1, 8, 8, 1, 1, 4, 1};
    static const uint8_t widths[ARRAYS] = {1, 1, 1, 1, 1, 1, 1, 3, 4, 1, HABITS, 3, 1, 1, TERMS, TERMS + 1, 1};
    PyObject *arrays[ARRAYS], **a = arrays, *result = NULL;
    Job job;
    if (!PyArg_ParseTuple(args, "OOOOOOOOOOOOOOOOOnn", a, a + 1, a + 2, a + 3, a + 4, a + 5, a + 6, a + 7, a + 8,
                          a + 9, a + 10, a + 11, a + 12, a + 13, a + 14, a + 15, a + 16, &job.most_chunks,
                          &job.most_characters))
        return NULL;
    NOTHING_BORROWED(held);
    void *at[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        at[i] = borrow(&held, arrays[i], sizes[i], PyBUF_SIMPLE, &job.counts[i]);
        job.counts[i] /= widths[i];
    }
    job.codes = at[CODES], job.starts = at[STARTS], job.line_breaks = at[LINE_BREAKS];
    job.certain = at[CERTAIN], job.openings = at[OPENS], job.closings = at[CLOSES], job.numbers = at[NUMBERS];
    job.records = at[RECORDS], job.outlines = at[OUTLINES], job.words = at[WORDS], job.habits = at[WORD_HABITS];
    job.clauses = at[CLAUSES], job.limits = at[LIMITS], job.outcomes = at[OUTCOMES];
    job.slots = at[SLOTS], job.factors = at[FACTORS], job.weights = at[WEIGHTS];
    job.shift = 32;
    for (Py_ssize_t size = job.counts[WEIGHTS]; size > 1 && job.shift; size /= 2) job.shift--;

    Py_ssize_t count = job.counts[STARTS];
    if (require(&held, fits(&job), "the arrays do not fit each other")) {
        uint64_t *signs = malloc(8 * (size_t)count + 8);
        result = signs ? PyBytes_FromStringAndSize(NULL, count + 1) : PyErr_NoMemory();
        if (result) {
            uint8_t *outcomes = (uint8_t *)PyBytes_AsString(result);
            PyThreadState *thread = release_gil_for(count);
            int sound = gather_signs(&job, signs);
            if (sound) walk_gaps(&job, signs, outcomes);
            retake_gil(thread);
            if (!require(&held, sound, "a chunk is not in the cache")) Py_CLEAR(result);
        }
        free(signs);
    }
    give_back(&held);
    return result;
}

static PyMethodDef functions[] = {
    {"read_chunks", read_chunks, METH_VARARGS, NULL}, {"walk", walk, METH_VARARGS, NULL}, {NULL}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_ends", NULL, -1, functions};

PyMODINIT_FUNC PyInit__ends(void) { return PyModule_Create(&definition); }
