/* Sentence ends: the twins of `read_chunks` and `walk` in splitting/ends/contexts.py, with the judge
   of judge.py. Each gap depends on where its sentence started, so they are taken one at a time. */
#include "ends.h"

enum { HEAD = 8, TAIL = 24, LOOKAHEAD = 40, CLAUSE = 12 };
enum { FIRST, NEAR, LAST = NEAR + 2, NEXT, SENTENCE = NEAR + 6, AHEAD, LINES, PLACES };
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

uint64_t signs_of(const Judge *judge, const Chunk *chunk) {
    return judge->outlines[chunk->outline][SIGNS] | (uint64_t)judge->word_signs[chunk->word] << WORD_SIGNS |
           ((chunk->ending & 15) <= 5 ? BRIEF : 0) | BIT(OPENINGS + chunk->opening) | BIT(CLOSINGS + chunk->closing);
}

static void fill_traits(const Judge *judge, const Chunk *chunk, uint32_t *traits) {
    for (int t = 1; t < WORD; t++) traits[t] = judge->outlines[chunk->outline][t];
    traits[WORD] = chunk->word, traits[ENDING] = chunk->ending >> 4, traits[LENGTH] = chunk->ending & 15;
    traits[OPENING] = chunk->opening, traits[CLOSING] = chunk->closing;
    for (int h = 0; h < HABITS; h++) traits[HABIT + h] = judge->habits[chunk->word][h];
}

static inline Py_ssize_t least(Py_ssize_t a, Py_ssize_t b) { return a < b ? a : b; }

static uint32_t grade(Py_ssize_t size) { return (uint32_t)(size < 5 ? size : 5 + (size >= 8) + (size >= 12) + (size >= 24)); }

static inline int holds(const int64_t *clause, uint64_t signs) { return ((signs & clause[1]) != 0) == clause[2]; }

/* Most verdicts fail on one of the two chunks at the gap, and few sets of signs are common. */
static const Allowed *allowed_by(Judge *judge, uint64_t signs) {
    Allowed *own = judge->allowed + (signs * 0x9E3779B97F4A7C15u >> 40) % REMEMBERED_SIGNS;
    if (own->signs == signs) return own; /* which are never 0 */
    *own = (Allowed){signs};
    for (Py_ssize_t v = 0; v < judge->verdicts; v++) {
        uint64_t fits[PLACES] = {[LAST] = 1, [NEXT] = 1};
        for (int64_t c = judge->limits[v]; c < judge->limits[v + 1]; c++)
            fits[judge->clauses[c][0] / TRAITS] &= holds(judge->clauses[c], signs);
        own->as_last[v / 64] |= fits[LAST] << v % 64, own->as_next[v / 64] |= fits[NEXT] << v % 64;
    }
    return own;
}

/* The outcome of the first of the `likely` verdicts that fits the signs [PLACES], or else -1. */
static int verdict_on(const Judge *judge, const uint64_t *likely, const uint64_t *signs) {
    for (int half = 0; half < MOST_VERDICTS / 64; half++)
        for (uint64_t left = likely[half]; left; left &= left - 1) {
            int v = 64 * half + lowest_bit(left);
            int64_t c = judge->limits[v], limit = judge->limits[v + 1];
            while (c < limit && holds(judge->clauses[c], signs[(uint32_t)judge->clauses[c][0] / TRAITS])) c++;
            if (c == limit) return judge->outcomes[v];
        }
    return -1;
}

static int classified(const Judge *judge, const uint32_t *context) {
    int32_t score = 0;
    for (Py_ssize_t f = 0; f < judge->features; f++) {
        const uint32_t *factors = judge->factors[f];
        const uint8_t *slots = judge->slots[f];
        uint32_t key = factors[TERMS] + context[slots[0]] * factors[0] + context[slots[1]] * factors[1];
        if (judge->terms[f] > 2) key += context[slots[2]] * factors[2] + context[slots[3]] * factors[3];
        score += judge->weights[key >> judge->shift];
    }
    return score > 0 ? ENDS : JOINS;
}

void walk_gaps(Judge *judge, const Chunk *chunks, const uint32_t *ids, Place *places, Py_ssize_t count, uint64_t *signs) {
    for (Py_ssize_t i = 0; i < count; i++)
        signs[i] = chunks[ids[i]].signs | (places[i].line_breaks ? STARTS_LINE | places[i].is_indented * INDENTED : 0);
    Py_ssize_t first = 0, horizon = 0, verbs = 0;
    uint64_t behind = 0, unclosed = 0;
    for (Py_ssize_t gap = 0; gap < count; gap++) {
        const Py_ssize_t size = gap - first;
        const uint64_t own = signs[gap];
        int outcome = places[gap].outcome;
        if (outcome || size >= judge->most_chunks || places[gap].start - places[first].start >= judge->most_characters) {
            outcome = ENDS;
        } else if (own & STARTS_LINE || !(own & LOWER && signs[gap - 1] & RUNS_ON)) {
            uint64_t likely[MOST_VERDICTS / 64], around[PLACES] = {signs[first]};
            memcpy(likely, allowed_by(judge, signs[gap - 1])->as_last, sizeof likely);
            const Allowed *next = allowed_by(judge, own);
            likely[0] &= next->as_next[0], likely[1] &= next->as_next[1];
            if (likely[0] | likely[1] || judge->features) {
                if (horizon <= gap) horizon = gap + 1;
                while (horizon < least(count, gap + LOOKAHEAD) && !places[horizon].outcome &&
                       places[horizon].start - places[gap].start < judge->most_characters)
                    horizon++;
                const Py_ssize_t left = gap - least(size, 3), right = least(horizon, gap + 3), room = least(horizon - gap, CLAUSE);
                Py_ssize_t clause = 0, clause_verbs = 0;
                for (Py_ssize_t at = left; at < right; at++) around[NEXT + at - gap] = signs[at];
                around[SENTENCE] = behind | (size == 1 ? LONE : 0) | (size < 8 ? SHORT : 0) | (size < 24 ? MODEST : 0);
                for (; clause < room && !(around[AHEAD] & FINAL); clause++)
                    around[AHEAD] |= signs[gap + clause], clause_verbs += (signs[gap + clause] & VERB) != 0;
                for (Py_ssize_t at = gap + 1; own & STARTS_LINE && at < horizon; at++)
                    if (signs[at] & STARTS_LINE) around[LINES] |= signs[at];
                if ((outcome = verdict_on(judge, likely, around)) < 0) {
                    uint32_t context[PLACES][TRAITS] = {{0}}, *sentence = context[SENTENCE], *ahead = context[AHEAD];
                    for (int place = 0; place < PLACES; place++) context[place][SIGNS] = (uint32_t)around[place];
                    fill_traits(judge, chunks + ids[first], context[FIRST]);
                    for (Py_ssize_t at = left; at < right; at++) fill_traits(judge, chunks + ids[at], context[NEXT + at - gap]);
                    sentence[SIZE] = grade(size), sentence[VERBS] = (uint32_t)least(verbs, 2), sentence[OPEN] = (uint32_t)unclosed;
                    ahead[SIZE] = grade(clause), ahead[VERBS] = (uint32_t)least(clause_verbs, 2), ahead[OPEN] = grade(room);
                    outcome = classified(judge, (const uint32_t *)context);
                }
            }
        }
        places[gap].outcome = (uint8_t)outcome;
        if (outcome == ENDS) {
            first = gap, behind = unclosed = 0, verbs = 0;
            signs[gap] &= ~(STARTS_LINE | INDENTED);
        } else {
            behind |= own;
        }
        verbs += (own & VERB) != 0;
        unclosed = (unclosed | (own & 3)) & ~(own >> 2);
    }
}

int read_judge(Borrowed *held, PyObject *arrays, Judge *judge) {
    enum { WORDS, WORD_HABITS, CLAUSES, LIMITS, OUTCOMES, SLOTS, FACTORS, WEIGHTS, ARRAYS };
    static const uint8_t sizes[ARRAYS] = {2, 1, 8, 8, 1, 1, 4, 1}, widths[ARRAYS] = {1, HABITS, 3, 1, 1, TERMS, TERMS + 1, 1};
    const void *at[ARRAYS];
    Py_ssize_t n[ARRAYS];
    if (!require(held, PyTuple_Size(arrays) == ARRAYS, "the arrays do not fit each other")) return 0;
    for (int i = 0; i < ARRAYS; i++) at[i] = borrow(held, PyTuple_GetItem(arrays, i), sizes[i], PyBUF_SIMPLE, n + i), n[i] /= widths[i];
    judge->word_signs = at[WORDS], judge->habits = at[WORD_HABITS], judge->words = n[WORDS];
    judge->clauses = at[CLAUSES], judge->limits = at[LIMITS], judge->outcomes = at[OUTCOMES], judge->verdicts = n[OUTCOMES];
    judge->slots = at[SLOTS], judge->factors = at[FACTORS], judge->weights = at[WEIGHTS], judge->features = n[SLOTS];
    judge->shift = 32;
    for (Py_ssize_t size = n[WEIGHTS]; size > 1 && judge->shift; size /= 2) judge->shift--;
    int sound = n[WORD_HABITS] == n[WORDS] && n[LIMITS] == n[OUTCOMES] + 1 && n[OUTCOMES] <= MOST_VERDICTS &&
                n[FACTORS] == n[SLOTS] && n[SLOTS] <= MOST_FEATURES && judge->shift < 32;
    for (Py_ssize_t i = 0; i < n[LIMITS]; i++) sound &= 0 <= judge->limits[i] && judge->limits[i] <= n[CLAUSES];
    for (Py_ssize_t i = 0; i < n[OUTCOMES]; i++) sound &= judge->outcomes[i] <= ABBREVIATES;
    for (Py_ssize_t i = 0; i < n[CLAUSES]; i++)
        sound &= (uint64_t)judge->clauses[i][0] < PLACES * TRAITS && judge->clauses[i][0] % TRAITS == SIGNS;
    for (Py_ssize_t i = 0; sound && i < n[SLOTS]; i++)
        for (int t = 0; t < TERMS; t++) {
            sound &= judge->slots[i][t] < PLACES * TRAITS;
            if (judge->factors[i][t]) judge->terms[i] = (uint8_t)(t + 1);
        }
    return require(held, sound, "the arrays do not fit each other");
}

static PyMethodDef functions[] = {{"read_chunks", read_chunks, METH_VARARGS, NULL}, {NULL}};

int add_ends(PyObject *module) { return PyModule_AddFunctions(module, functions); }
