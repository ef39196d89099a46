/* A tagged batch of raw text as UTF-8, with no Python object for any token.

   Each function is the twin of a writer in formats/, and gives the same bytes. For the rare word
   that the writer would refuse or quote, it returns None and leaves the batch to Python.
   The output's size is bounded first, so that the loops need no checks and no GIL. */
#include "buffers.h"

typedef struct {
    const char *bytes;
    Py_ssize_t size;
} Ending; /* the tags that follow a word, as the format spells them */

typedef struct {
    const uint32_t *codes;         /* [characters] */
    const int64_t *starts, *ends;  /* [tokens] */
    const int64_t *bounds;         /* [sentences + 1] */
    const uint16_t *labels;        /* [tokens] */
    Ending *endings;               /* [labels] */
    Py_ssize_t tokens, sentences;
    const uint8_t *continues_word; /* [tokens]; this and the rest are for CoNLL-U */
    const uint8_t *opens_paragraph; /* [sentences] */
    int goes_on;                   /* the next batch's first token touches our last */
    unsigned long long first_id;
    int unusual;                   /* set on meeting a word that is Python's to write */
} Job;

/* A character is written at most three times (text, multiword token, word), in at most four
   bytes. A token's two lines, and a sentence's comments, each take less than the rest. */
enum { BYTES_A_CHARACTER = 12, BYTES_A_TOKEN = 128, BYTES_A_SENTENCE = 64 };

#define PUT(out, literal) ((char *)memcpy(out, literal, sizeof(literal) - 1) + sizeof(literal) - 1)

static inline char *put_number(char *out, uint64_t number) {
    char *end = out + 1;
    for (uint64_t rest = number; rest >= 10; rest /= 10) end++;
    for (char *at = end; at > out; number /= 10) *--at = (char)('0' + number % 10);
    return end;
}

/* In raw text a tab or a line break is a space. */
static inline int is_blank(uint32_t code) {
    return code == ' ' || code == '\t' || code == '\n' || code == '\r';
}

static inline char *put_code(Job *job, char *out, uint32_t code) {
    if (code < 0x80) {
        *out++ = code < ' ' && is_blank(code) ? ' ' : (char)code;
        return out;
    }
    job->unusual |= (code >= 0xD800 && code <= 0xDFFF) || code > 0x10FFFF;
    int later = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    *out++ = (char)((0xFF80 >> later) | (code >> 6 * later));
    while (later--) *out++ = (char)(0x80 | ((code >> 6 * later) & 0x3F));
    return out;
}

static inline char *put_word(Job *job, char *out, int64_t token) {
    const uint32_t *code = job->codes + job->starts[token], *end = job->codes + job->ends[token];
    while (code < end) out = put_code(job, out, *code++);
    return out;
}

static inline char *put_ending(const Job *job, char *out, int64_t token) {
    const Ending *ending = &job->endings[job->labels[token]];
    return (char *)memcpy(out, ending->bytes, ending->size) + ending->size;
}

static inline int touches_next(const Job *job, int64_t sentence, int64_t token) {
    if (token + 1 == job->tokens) return job->goes_on;
    if (token + 1 == job->bounds[sentence + 1] && job->opens_paragraph[sentence + 1]) return 0;
    return job->ends[token] == job->starts[token + 1];
}

static inline char *put_misc(char *out, int touches) {
    return touches ? PUT(out, "SpaceAfter=No\n") : PUT(out, "_\n");
}

static char *conllu_sentence(Job *job, char *out, int64_t sentence) {
    int64_t first = job->bounds[sentence], last = job->bounds[sentence + 1];
    if (job->opens_paragraph[sentence]) out = PUT(out, "# newpar\n");
    out = put_number(PUT(out, "# sent_id = "), job->first_id + sentence);
    out = PUT(out, "\n# text = ");
    for (int64_t token = first; token < last; token++) {
        out = put_word(job, out, token);
        *out = ' ';
        out += token + 1 < last && job->ends[token] != job->starts[token + 1];
    }
    *out++ = '\n';
    for (int64_t token = first, end; token < last;) {
        for (end = token + 1; end < last && job->continues_word[end];) end++;
        int touches = touches_next(job, sentence, end - 1);
        if (end - token > 1) {
            out = put_number(PUT(put_number(out, token - first + 1), "-"), end - first);
            *out++ = '\t';
            for (int64_t part = token; part < end; part++) out = put_word(job, out, part);
            out = put_misc(PUT(out, "\t_\t_\t_\t_\t_\t_\t_\t"), touches);
            touches = 0;
        }
        for (; token < end; token++) {
            out = put_word(job, PUT(put_number(out, token - first + 1), "\t"), token);
            out = put_misc(put_ending(job, out, token), touches);
        }
    }
    return PUT(out, "\n");
}

/* Backslashes before a slash, a star or a space are doubled, and a space gets one of its own. */
static char *slash_sentence(Job *job, char *out, int64_t sentence) {
    for (int64_t token = job->bounds[sentence]; token < job->bounds[sentence + 1]; token++) {
        size_t backslashes = 0;
        for (int64_t at = job->starts[token]; at < job->ends[token]; at++) {
            uint32_t code = job->codes[at];
            if (code <= '/' && (is_blank(code) || code == '/' || code == '*')) {
                backslashes += is_blank(code);
                out = (char *)memset(out, '\\', backslashes) + backslashes;
            }
            backslashes = code == '\\' ? backslashes + 1 : 0;
            out = put_code(job, out, code);
        }
        out = PUT(put_ending(job, out, token), " ");
    }
    out[-1] = '\n';
    return out;
}

static char *vertical_sentence(Job *job, char *out, int64_t sentence) {
    for (int64_t token = job->bounds[sentence]; token < job->bounds[sentence + 1]; token++) {
        char *word = out;
        out = put_word(job, out, token);
        job->unusual |= out - word > 2 && word[0] == '"' && out[-1] == '"';
        job->unusual |= out - word >= 10 && !memcmp(word, "-DOCSTART-", 10);
        out = PUT(put_ending(job, out, token), "\n");
    }
    return PUT(out, "\n");
}

/* Fills `job` from (codes, starts, ends, bounds, labels, endings), and checks every index.
   Returns the most bytes that it can come to, or 0 after an error. */
static size_t prepare(Job *job, Borrowed *held, PyObject *arrays) {
    PyObject *codes, *starts, *ends, *bounds, *labels, *endings;
    held->failed |= !PyArg_ParseTuple(arrays, "OOOOOO!", &codes, &starts, &ends, &bounds, &labels,
                                      &PyTuple_Type, &endings);
    if (held->failed) return 0;
    Py_ssize_t characters, end_count, bound_count, label_count, kinds = PyTuple_Size(endings);
    job->codes = borrow(held, codes, 4, PyBUF_SIMPLE, &characters);
    job->starts = borrow(held, starts, 8, PyBUF_SIMPLE, &job->tokens);
    job->ends = borrow(held, ends, 8, PyBUF_SIMPLE, &end_count);
    job->bounds = borrow(held, bounds, 8, PyBUF_SIMPLE, &bound_count);
    job->labels = borrow(held, labels, 2, PyBUF_SIMPLE, &label_count);
    job->sentences = bound_count - 1;
    int fits = end_count == job->tokens && label_count == job->tokens && bound_count > 0 &&
               job->bounds[0] == 0 && job->bounds[job->sentences] == job->tokens;
    for (Py_ssize_t i = 0; fits && i < job->sentences; i++) fits = job->bounds[i] < job->bounds[i + 1];
    if (!require(held, fits, "the sentences do not fit the tokens")) return 0;

    if (!(job->endings = calloc(kinds + 1, sizeof(Ending)))) return PyErr_NoMemory(), 0;
    for (Py_ssize_t i = 0; i < kinds; i++) {
        char *bytes;
        if (PyBytes_AsStringAndSize(PyTuple_GetItem(endings, i), &bytes, &job->endings[i].size) < 0)
            return 0;
        job->endings[i].bytes = bytes;
    }
    uint64_t most = 1 + (uint64_t)job->sentences * BYTES_A_SENTENCE;
    for (Py_ssize_t i = 0; fits && i < job->tokens; i++) {
        int64_t start = job->starts[i], end = job->ends[i];
        fits = (i ? job->ends[i - 1] : 0) <= start && start < end && end <= characters &&
               job->labels[i] < kinds;
        if (fits)
            most += (end - start) * BYTES_A_CHARACTER + BYTES_A_TOKEN + job->endings[job->labels[i]].size;
    }
    fits = fits && most <= PY_SSIZE_T_MAX;
    return require(held, fits, "a token lies outside the text, or has no label") ? (size_t)most : 0;
}

/* Writes every sentence into `most` bytes, unless that is 0, and gives back what was borrowed. */
static PyObject *finish(Job *job, Borrowed *held, size_t most,
                        char *(*put_sentence)(Job *, char *, int64_t)) {
    PyObject *result = NULL;
    char *text = most ? malloc(most) : NULL, *out = text;
    if (text) {
        PyThreadState *thread = release_gil_for(job->tokens);
        for (int64_t i = 0; i < job->sentences; i++) out = put_sentence(job, out, i);
        retake_gil(thread);
        result = job->unusual ? Py_NewRef(Py_None) : PyBytes_FromStringAndSize(text, out - text);
    } else if (most) {
        PyErr_NoMemory();
    }
    free(text);
    free(job->endings);
    give_back(held);
    return result;
}

static PyObject *conllu(PyObject *module, PyObject *arguments) {
    Job job = {0};
    PyObject *arrays, *continues_word, *opens_paragraph;
    if (!PyArg_ParseTuple(arguments, "O!OOpK", &PyTuple_Type, &arrays, &continues_word,
                          &opens_paragraph, &job.goes_on, &job.first_id))
        return NULL;
    NOTHING_BORROWED(held);
    Py_ssize_t tokens, sentences;
    job.continues_word = borrow(&held, continues_word, 1, PyBUF_SIMPLE, &tokens);
    job.opens_paragraph = borrow(&held, opens_paragraph, 1, PyBUF_SIMPLE, &sentences);
    size_t most = prepare(&job, &held, arrays);
    int fits = tokens == job.tokens && sentences == job.sentences;
    if (most && !require(&held, fits, "the flags do not fit the tokens")) most = 0;
    return finish(&job, &held, most, conllu_sentence);
}

static PyObject *slash(PyObject *module, PyObject *arrays) {
    Job job = {0};
    NOTHING_BORROWED(held);
    return finish(&job, &held, prepare(&job, &held, arrays), slash_sentence);
}

static PyObject *vertical(PyObject *module, PyObject *arrays) {
    Job job = {0};
    NOTHING_BORROWED(held);
    return finish(&job, &held, prepare(&job, &held, arrays), vertical_sentence);
}

static PyMethodDef functions[] = {
    {"conllu", conllu, METH_VARARGS, NULL},
    {"slash", slash, METH_O, NULL},
    {"vertical", vertical, METH_O, NULL},
    {NULL},
};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "_write", NULL, -1, functions};

PyMODINIT_FUNC PyInit__write(void) { return PyModule_Create(&definition); }
