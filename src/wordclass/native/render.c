/* A template as UTF-8: the twin of `render` in formats/templates.py. It knows no format.

   Python spells each tag and each unusual word, once. Then the GIL is let go, and all else is copying.
   A short string is copied as PADDING bytes, of which the next one overwrites the excess. */
#include "vocabulary.h"

enum { NOTHING, CELLS, NUMBERS, SLICES, EACH, WORDS }; /* as in templates.py; WORDS are a vocabulary's CELLS */
enum { DEEPEST = 8, WIDE = 80, LONGEST_NUMBER = 24, REMEMBERED = 2048, UNKNOWN = 0, PLAIN, UNUSUAL };

typedef struct {
    const char *bytes; /* PADDING can be read, or WIDE if the job owns them */
    uint32_t size, is_quoted;
} Text;

typedef struct Part {
    int kind, decimals;
    Text before, other; /* `other` stands between items, or for a missing number */
    Py_ssize_t count;   /* the items that it has */
    Text *texts;        /* by number, or else by item */
    Numbers numbers;
    const int64_t *firsts, *lasts;
    const char *data;
    struct Part *inner, *next;
} Part;

typedef struct {
    PyObject *owned; /* a list of all that the parts point into */
    PyObject *words_given; /* the latest WORDS, which a template often has twice */
    const Part *words;
    char *start, *end;
} Job;

static void *owned(Job *job, size_t size) {
    PyObject *memory = PyByteArray_FromStringAndSize(NULL, (Py_ssize_t)size + WIDE);
    int is_kept = memory && PyList_Append(job->owned, memory) == 0;
    Py_XDECREF(memory);
    return is_kept ? PyByteArray_AsString(memory) : NULL;
}

/* Returns 0 after an error, as the next four do. */
static int copy_text(Job *job, PyObject *bytes, Text *text) {
    char *given, *copy;
    Py_ssize_t size;
    if (!bytes || PyBytes_AsStringAndSize(bytes, &given, &size) < 0) return 0;
    if (size > INT32_MAX) return PyErr_NoMemory(), 0;
    if (!(copy = owned(job, (size_t)size))) return 0;
    return *text = (Text){memcpy(copy, given, (size_t)size), (uint32_t)size}, 1;
}

static int spell_text(Job *job, PyObject *spell, PyObject *table, uint32_t number, Text *text) {
    PyObject *value = PySequence_GetItem(table, number);
    PyObject *spelt = value ? PyObject_CallFunctionObjArgs(spell, value, NULL) : NULL;
    int is_copied = copy_text(job, spelt, text);
    Py_XDECREF(value);
    Py_XDECREF(spelt);
    return is_copied;
}

/* Letters and digits, with a few harmless marks after the first. Of the rest of Unicode, this leaves
   out the ranges that have spaces, controls, surrogates and the byte order mark. */
static int is_plain(Bytes string) {
    const uint8_t *bytes = (const uint8_t *)string.bytes;
    for (size_t i = 0; i < string.size; i++) {
        unsigned byte = bytes[i], pair = byte < 0xC0 || i + 1 == string.size ? 0 : byte << 8 | bytes[i + 1];
        if (byte < 0x80 ? (byte | 32) - 'a' >= 26 && byte - '0' >= 10 && !(i && byte && strchr(".-:'_", (int)byte))
                        : byte == 0xC2 || byte == 0xE2 || byte == 0xEF || pair == 0xE19A || pair == 0xE380 || pair >> 5 == 0xEDA0 >> 5)
            return 0;
    }
    return string.size > 0;
}

static int read_cells(Job *job, Borrowed *held, PyObject *table, PyObject *spell, int is_quoted, Part *part) {
    Strings *strings = Py_IS_TYPE(table, strings_type) ? (Strings *)table : NULL;
    const Numbers numbers = part->numbers;
    Py_ssize_t size = PySequence_Size(table), known = strings ? REMEMBERED : size;
    Text *spelt = size < 0 ? NULL : owned(job, known * sizeof(Text));
    if (!spelt || !(part->texts = strings ? owned(job, numbers.count * sizeof(Text)) : spelt)) return 0;
    memset(spelt, 0, known * sizeof(Text));
    uint32_t ids[REMEMBERED];
    for (Py_ssize_t i = 0; i < numbers.count; i++) {
        uint32_t number = number_at(numbers, i), slot = strings ? number % REMEMBERED : number;
        if (!require(held, number < size, "a number lies outside its table")) return 0;
        if (strings) {
            if (i + 16 < numbers.count && number_at(numbers, i + 16) < size) PREFETCH(entry_of(strings, number_at(numbers, i + 16)));
            Entry *entry = entry_of(strings, number);
            Bytes own = bytes_of(strings, number);
            if (entry->look == UNKNOWN) entry->look = is_plain(own) ? PLAIN : UNUSUAL;
            part->texts[i] = (Text){own.bytes, (uint32_t)own.size, (uint32_t)is_quoted};
            if (entry->look == PLAIN) continue;
            if (spelt[slot].bytes && ids[slot] != number) spelt[slot].bytes = NULL;
            ids[slot] = number;
        }
        if (!spelt[slot].bytes && !spell_text(job, spell, table, number, spelt + slot)) return 0;
        if (strings) part->texts[i] = spelt[slot];
    }
    if (strings) part->kind = WORDS;
    return 1;
}

static int read_parts(Job *, Borrowed *, PyObject *list, Py_ssize_t count, int depth, Part **);

static int read_part(Job *job, Borrowed *held, PyObject *given, int depth, Part *part) {
    PyObject *own[4];
    Py_ssize_t count, most = 0;
    if (!PyArg_ParseTuple(given, "OOOOi", own, own + 1, own + 2, own + 3, &part->kind)) return 0;
    if (part->kind == CELLS) {
        part->count = (part->numbers = borrow_numbers(held, own[1])).count;
        if (given == job->words_given) return part->kind = WORDS, part->texts = job->words->texts, !held->failed;
        if (held->failed || !read_cells(job, held, own[0], own[2], own[3] == Py_True, part)) return 0;
        if (part->kind == WORDS) job->words_given = given, job->words = part;
        return 1;
    }
    part->firsts = borrow(held, own[0], 8, PyBUF_SIMPLE, &part->count);
    if (part->kind == NUMBERS) return part->decimals = own[1] == Py_True, !held->failed && copy_text(job, own[2], &part->other);
    part->lasts = borrow(held, own[1], 8, PyBUF_SIMPLE, &count);
    int sound = count == part->count && (part->kind == SLICES || part->kind == EACH);
    for (Py_ssize_t i = 0; !held->failed && count == part->count && i < count; i++) {
        sound &= 0 <= part->firsts[i] && part->firsts[i] <= part->lasts[i];
        most = part->lasts[i] > most ? part->lasts[i] : most;
    }
    if (!require(held, sound, "a range is out of place")) return 0;
    if (part->kind == EACH) return copy_text(job, own[3], &part->other) && read_parts(job, held, own[2], most, depth + 1, &part->inner);
    part->data = borrow(held, own[2], 1, PyBUF_SIMPLE, &count);
    return require(held, most <= count - PADDING && count <= INT32_MAX, "a slice lies outside its bytes");
}

/* Each must have `count` items. Bytes that stand before another part are joined to it. */
static int read_parts(Job *job, Borrowed *held, PyObject *list, Py_ssize_t count, int depth, Part **link) {
    if (!require(held, PyList_Check(list) && depth < DEEPEST, "expected a list of parts")) return 0;
    Part *part = NULL;
    for (Py_ssize_t i = 0; i < PyList_Size(list); i++) {
        PyObject *given = PyList_GetItem(list, i);
        if (PyList_Append(job->owned, given) < 0) return 0;
        if (!part || part->kind != NOTHING || PyBytes_Check(given)) {
            if (!(part = *link = owned(job, sizeof *part))) return 0;
            *part = (Part){.before.bytes = (const char *)part}, link = &part->next;
        }
        if (PyBytes_Check(given) ? !copy_text(job, given, &part->before)
                                 : !require(held, PyTuple_Check(given), "expected a part") || !read_part(job, held, given, depth, part) ||
                                       !require(held, part->count >= count, "a part has too few items"))
            return 0;
    }
    return 1;
}

/* From here on NULL says that memory ran out. */
static char *moved(Job *job, char *out, size_t more) {
    size_t used = (size_t)(out - job->start), room = (size_t)(job->end - job->start);
    if (!grow((void **)&job->start, &room, 2 * (used + more), 1)) return NULL;
    return job->end = job->start + room, job->start + used;
}

static inline char *put(Job *job, char *out, Text text, size_t at_once) {
    const size_t most = (size_t)text.size + WIDE + LONGEST_NUMBER;
    if ((size_t)(job->end - out) < most && !(out = moved(job, out, most))) return NULL;
    memcpy(out, text.bytes, at_once);
    if (text.size > at_once) memcpy(out, text.bytes, text.size);
    return out + text.size;
}

static inline char *put_text(Job *job, char *out, Text text) { return put(job, out, text, PADDING); }

static inline char *put_number(char *out, uint64_t number) {
    if (number < 100) {
        int tens = (int)number / 10;
        return out[0] = (char)('0' + tens), out[tens > 0] = (char)('0' + number % 10), out + 1 + (tens > 0);
    }
    char *end = out + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) end++;
    for (char *at = end; at > out; number /= 10) *--at = (char)('0' + number % 10);
    return end;
}

/* So many ten-thousandths, with no zeros at the end but the one of "1.0". */
static inline char *put_decimal(char *out, uint64_t number) {
    unsigned rest = number % 10000;
    out = put_number(out, number / 10000);
    out[0] = '.', out[1] = (char)('0' + rest / 1000), out[2] = (char)('0' + rest / 100 % 10);
    out[3] = (char)('0' + rest / 10 % 10), out[4] = (char)('0' + rest % 10);
    return out + 2 + (rest % 1000 > 0) + (rest % 100 > 0) + (rest % 10 > 0);
}

static char *put_items(Job *job, char *out, const Part *parts, int64_t first, int64_t last, Text between) {
    for (int64_t i = first; i < last; i++) {
        if (between.size && i > first && !(out = put_text(job, out, between))) return NULL;
        for (const Part *part = parts; part; part = part->next) {
            if (!(out = put_text(job, out, part->before))) return NULL;
            if (part->kind == CELLS) {
                out = put(job, out, part->texts[number_at(part->numbers, i)], WIDE);
            } else if (part->kind == WORDS) {
                const Text word = part->texts[i];
                *out = '"';
                if ((out = put_text(job, out + word.is_quoted, word))) *out = '"', out += word.is_quoted;
            } else if (part->kind == EACH) {
                if (part->firsts[i] < part->lasts[i]) out = put_items(job, out, part->inner, part->firsts[i], part->lasts[i], part->other);
            } else if (part->kind == NUMBERS) {
                int64_t number = part->firsts[i];
                out = number < 0 ? put_text(job, out, part->other) : (part->decimals ? put_decimal : put_number)(out, (uint64_t)number);
            } else if (part->kind == SLICES) {
                out = put_text(job, out, (Text){part->data + part->firsts[i], (uint32_t)(part->lasts[i] - part->firsts[i])});
            }
            if (!out) return NULL;
        }
    }
    return out;
}

static PyObject *render(PyObject *module, PyObject *args) {
    PyObject *list, *result = NULL;
    Py_ssize_t first, last;
    if (!PyArg_ParseTuple(args, "Onn", &list, &first, &last)) return NULL;
    NOTHING_BORROWED(held);
    Job job = {PyList_New(0)};
    Part *parts = NULL;
    if (job.owned && require(&held, first >= 0, "a range is out of place") && read_parts(&job, &held, list, last, 0, &parts)) {
        PyThreadState *thread = release_gil_for(16 * (last - first));
        char *out = moved(&job, NULL, 512 * (size_t)(last > first && last - first < 1 << 16 ? last - first : 1));
        out = out ? put_items(&job, out, parts, first, last, (Text){0}) : NULL;
        retake_gil(thread);
        result = out ? PyBytes_FromStringAndSize(job.start, out - job.start) : PyErr_NoMemory();
    }
    free(job.start);
    give_back(&held);
    Py_XDECREF(job.owned);
    return result;
}

static PyMethodDef functions[] = {{"render", render, METH_VARARGS, NULL}, {NULL}};

int add_render(PyObject *module) { return PyModule_AddFunctions(module, functions); }
