/* A tagged batch of raw text as UTF-8, with no Python object for any token.

   Each format here is the twin of a writer in formats/, and gives the same bytes. For the rare word
   or tag that the writer would refuse or quote, `write` returns None and leaves the batch to Python.
   The output's size is bounded first, so that the loops need no checks and no GIL. */
#include "buffers.h"

enum { MOST_CELLS = 8, SENTENCE_ID = 0xFF }; /* no UTF-8 has that byte; `numbered` replaces it */
/* A short string is copied as this many bytes, of which the next one overwrites the excess. A loop
   as long as the string would end on a wrong guess of the processor's, several times a word. */
enum { SHORT = 16 };

typedef struct {
    const char *bytes;
    Py_ssize_t size;
    char head[SHORT];
} Text;

static inline void keep_head(Text *text) {
    memcpy(text->head, text->bytes, text->size < SHORT ? (size_t)text->size : SHORT);
}

typedef struct {
    Text separator;
    Text *table; /* NULL for a column that the model lacks; only entries in use are filled */
    Numbers numbers;
} Cell;

typedef struct {
    const uint32_t *codes;
    uint8_t *plain; /* [codes + SHORT]: each as a byte, or 128 for any but printable ASCII */
    const int64_t *starts, *ends;           /* [words]: their spellings */
    const int64_t *text_starts, *text_ends; /* [words]: where they stand in the text */
    const int64_t *bounds;                  /* [sentences + 1] */
    const uint8_t *continues_word;          /* [words] */
    const uint8_t *opens_paragraph;         /* [sentences] */
    Py_ssize_t words, sentences;
    Cell cells[MOST_CELLS]; /* what follows each word */
    int cell_count;
    int goes_on; /* the next batch's first token touches our last */
    int quotes;  /* the format quotes a cell that looks quoted */
    int unusual; /* set on meeting what is Python's to write */
} Job;

/* A character takes at most four bytes, escaped or not. Those of the text, and of the words, are
   written at most twice. A word's two lines, and a sentence's comments, each take less than the rest. */
enum { BYTES_A_CHARACTER = 4, BYTES_A_WORD = 96, BYTES_A_SENTENCE = 64 };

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

static inline char *put_range(Job *job, char *out, int64_t start, int64_t end) {
    static const uint8_t masks[2 * SHORT] = {128, 128, 128, 128, 128, 128, 128, 128,
                                             128, 128, 128, 128, 128, 128, 128, 128};
    if (0 <= end - start && end - start <= SHORT) {
        uint64_t bytes[2], mask[2];
        memcpy(bytes, job->plain + start, SHORT), memcpy(mask, masks + SHORT - (end - start), SHORT);
        memcpy(out, bytes, SHORT);
        if (!((bytes[0] & mask[0]) | (bytes[1] & mask[1]))) return out + (end - start);
    }
    for (const uint32_t *code = job->codes + start, *last = job->codes + end; code < last;)
        out = put_code(job, out, *code++);
    return out;
}

static inline char *put_text(char *out, const Text *text) {
    memcpy(out, text->head, SHORT);
    if (text->size > SHORT) memcpy(out, text->bytes, (size_t)text->size);
    return out + text->size;
}

static inline char *put_cells(const Job *job, char *out, int64_t word) {
    for (const Cell *cell = job->cells; cell < job->cells + job->cell_count; cell++) {
        out = put_text(out, &cell->separator);
        out = cell->table ? put_text(out, &cell->table[number_at(cell->numbers, word)]) : PUT(out, "_");
    }
    return out;
}

static inline int touches_next(const Job *job, int64_t sentence, int64_t word) {
    if (word + 1 == job->words) return job->goes_on;
    if (word + 1 == job->bounds[sentence + 1] && job->opens_paragraph[sentence + 1]) return 0;
    return job->text_ends[word] == job->text_starts[word + 1];
}

/* Just past the words of the token that starts with `word`. */
static inline int64_t token_end(const Job *job, int64_t word, int64_t last) {
    while (++word < last && job->continues_word[word]) continue;
    return word;
}

static inline char *put_misc(char *out, int touches) {
    return touches ? PUT(out, "SpaceAfter=No\n") : PUT(out, "_\n");
}

static char *conllu_sentence(Job *job, char *out, int64_t sentence) {
    int64_t first = job->bounds[sentence], last = job->bounds[sentence + 1];
    if (job->opens_paragraph[sentence]) out = PUT(out, "# newpar\n");
    out = PUT(out, "# sent_id = \xFF\n# text = ");
    for (int64_t word = first, end; word < last; word = end) {
        end = token_end(job, word, last);
        out = end - word > 1 ? put_range(job, out, job->text_starts[word], job->text_ends[end - 1])
                             : put_range(job, out, job->starts[word], job->ends[word]);
        *out = ' ';
        out += end < last && job->text_ends[end - 1] != job->text_starts[end];
    }
    *out++ = '\n';
    for (int64_t word = first; word < last;) {
        int64_t end = token_end(job, word, last);
        int touches = touches_next(job, sentence, end - 1);
        if (end - word > 1) {
            out = put_number(PUT(put_number(out, word - first + 1), "-"), end - first);
            out = put_range(job, PUT(out, "\t"), job->text_starts[word], job->text_ends[end - 1]);
            out = put_misc(PUT(out, "\t_\t_\t_\t_\t_\t_\t_\t"), touches);
            touches = 0;
        }
        for (; word < end; word++) {
            out = PUT(put_number(out, word - first + 1), "\t");
            out = put_cells(job, put_range(job, out, job->starts[word], job->ends[word]), word);
            out = put_misc(PUT(out, "\t_\t_\t_\t"), touches);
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
        out = PUT(put_cells(job, out, token), " ");
    }
    out[-1] = '\n';
    return out;
}

static inline int looks_quoted(Text text) {
    return text.size > 2 && text.bytes[0] == '"' && text.bytes[text.size - 1] == '"';
}

static char *vertical_sentence(Job *job, char *out, int64_t sentence) {
    for (int64_t token = job->bounds[sentence]; token < job->bounds[sentence + 1]; token++) {
        char *word = out;
        out = put_range(job, out, job->starts[token], job->ends[token]);
        job->unusual |= looks_quoted((Text){word, out - word});
        job->unusual |= out - word >= 10 && !memcmp(word, "-DOCSTART-", 10);
        out = PUT(put_cells(job, out, token), "\n");
    }
    return PUT(out, "\n");
}

/* Fills a cell from (separator, None or (table, numbers)). Returns the most bytes that it comes to. */
static uint64_t read_cell(Job *job, Borrowed *held, PyObject *parts, Cell *cell) {
    PyObject *coded, *table, *numbers;
    if (!require(held, PyTuple_Check(parts), "a cell is not a tuple")) return 0;
    held->failed = !PyArg_ParseTuple(parts, "s#O", &cell->separator.bytes, &cell->separator.size, &coded);
    uint64_t most = (uint64_t)job->words * (cell->separator.size + 1);
    if (!held->failed) keep_head(&cell->separator);
    if (held->failed || coded == Py_None || !require(held, PyTuple_Check(coded), "a column is not a tuple")) return most;
    if ((held->failed = !PyArg_ParseTuple(coded, "OO", &table, &numbers))) return 0;
    cell->numbers = borrow_numbers(held, numbers);
    if (!require(held, (PyTuple_Check(table) || PyList_Check(table)) && cell->numbers.count == job->words,
                 "a column does not fit the words"))
        return 0;
    size_t count = (size_t)PySequence_Size(table);
    if ((held->failed = !(cell->table = calloc(count + 1, sizeof(Text))))) return PyErr_NoMemory(), 0;
    for (Py_ssize_t i = 0; i < job->words; i++) {
        uint32_t number = number_at(cell->numbers, i);
        if (!require(held, number < count, "a number lies outside its table")) return 0;
        Text *text = &cell->table[number];
        if (!text->bytes) {
            PyObject *tag = (PyTuple_Check(table) ? PyTuple_GetItem : PyList_GetItem)(table, number);
            if (tag == Py_None) *text = (Text){"_", 1};
            else if (!(text->bytes = PyUnicode_AsUTF8AndSize(tag, &text->size))) PyErr_Clear(), *text = (Text){"", 0};
            job->unusual |= !text->size || (job->quotes && looks_quoted(*text)) || strpbrk(text->bytes, "\t\n\r");
            keep_head(text);
        }
        most += text->size;
    }
    return most;
}

/* Checks every index. Returns the most bytes that all but the cells come to. */
static uint64_t check_words(const Job *job, Borrowed *held, Py_ssize_t characters) {
    uint64_t most = 1 + SHORT + (uint64_t)job->sentences * BYTES_A_SENTENCE;
    int fits = !held->failed && job->bounds[0] == 0 && job->bounds[job->sentences] == job->words;
    for (Py_ssize_t i = 0; fits && i < job->sentences; i++) fits = job->bounds[i] < job->bounds[i + 1];
    for (Py_ssize_t i = 0; fits && i < job->words; i++) {
        int64_t start = job->starts[i], end = job->ends[i], left = job->text_starts[i], right = job->text_ends[i];
        int64_t before = i ? job->text_ends[i - 1] : 0;
        fits = 0 <= start && start < end && end <= characters && 0 <= left && left < right && right <= characters;
        if (fits) most += 2 * (end - start + (right - (before < left ? before : left))) * BYTES_A_CHARACTER + BYTES_A_WORD;
    }
    require(held, fits, "a word or a sentence lies outside the text");
    return most;
}

static PyObject *write_batch(PyObject *module, PyObject *arguments) {
    Job job = {0};
    const char *format;
    PyObject *cells, *arrays[8], *result = NULL;
    Py_ssize_t first, counts[8];
    if (!PyArg_ParseTuple(arguments, "sO!OOOOOOOOpn", &format, &PyTuple_Type, &cells, arrays, arrays + 1, arrays + 2,
                          arrays + 3, arrays + 4, arrays + 5, arrays + 6, arrays + 7, &job.goes_on, &first))
        return NULL;
    char *(*put_sentence)(Job *, char *, int64_t) =
        !strcmp(format, "conllu") ? conllu_sentence : !strcmp(format, "slash") ? slash_sentence : vertical_sentence;
    job.quotes = put_sentence == vertical_sentence;
    NOTHING_BORROWED(held);
    job.codes = borrow(&held, arrays[0], 4, PyBUF_SIMPLE, counts);
    job.starts = borrow(&held, arrays[1], 8, PyBUF_SIMPLE, &job.words);
    job.ends = borrow(&held, arrays[2], 8, PyBUF_SIMPLE, counts + 2);
    job.bounds = borrow(&held, arrays[3], 8, PyBUF_SIMPLE, counts + 3);
    job.text_starts = borrow(&held, arrays[4], 8, PyBUF_SIMPLE, counts + 4);
    job.text_ends = borrow(&held, arrays[5], 8, PyBUF_SIMPLE, counts + 5);
    job.continues_word = borrow(&held, arrays[6], 1, PyBUF_SIMPLE, counts + 6);
    job.opens_paragraph = borrow(&held, arrays[7], 1, PyBUF_SIMPLE, &job.sentences);
    require(&held, counts[2] == job.words && counts[3] == job.sentences + 1 && counts[4] == job.words &&
                   counts[5] == job.words && counts[6] == job.words && first >= 0 && PyTuple_Size(cells) <= MOST_CELLS,
            "the arrays do not fit each other");
    uint64_t most = check_words(&job, &held, counts[0]);
    for (; !held.failed && job.cell_count < PyTuple_Size(cells); job.cell_count++)
        most += read_cell(&job, &held, PyTuple_GetItem(cells, job.cell_count), &job.cells[job.cell_count]);
    uint64_t room = most + counts[0] + SHORT;
    char *text = held.failed || room > PY_SSIZE_T_MAX ? NULL : malloc(room), *out = text;
    if (text) {
        PyThreadState *thread = release_gil_for(job.words);
        const uint32_t *restrict codes = job.codes;
        uint8_t *restrict plain = job.plain = (uint8_t *)text + most;
        const Py_ssize_t characters = counts[0];
        for (Py_ssize_t i = 0; i < characters; i++) plain[i] = codes[i] - ' ' < 96 ? (uint8_t)codes[i] : 128;
        memset(plain + characters, 0, SHORT);
        for (int64_t i = first; i < job.sentences; i++) out = put_sentence(&job, out, i);
        retake_gil(thread);
        result = job.unusual ? Py_NewRef(Py_None) : PyBytes_FromStringAndSize(text, out - text);
    } else if (!held.failed) {
        PyErr_NoMemory();
    }
    free(text);
    for (int i = 0; i < job.cell_count; i++) free(job.cells[i].table);
    give_back(&held);
    return result;
}

/* Gives CoNLL-U's sentences their numbers, which no worker knows. */
static PyObject *numbered(PyObject *module, PyObject *arguments) {
    const char *body, *mark;
    Py_ssize_t size, more = 0;
    unsigned long long first, id;
    if (!PyArg_ParseTuple(arguments, "y#K", &body, &size, &first)) return NULL;
    const char *end = body + size;
    char digits[20];
    for (mark = body, id = first; (mark = memchr(mark, SENTENCE_ID, end - mark)); mark++)
        more += put_number(digits, id++) - digits - 1;
    PyObject *result = PyBytes_FromStringAndSize(NULL, size + more);
    if (!result) return NULL;
    char *out = PyBytes_AsString(result);
    for (id = first; (mark = memchr(body, SENTENCE_ID, end - body)); body = mark + 1)
        out = put_number((char *)memcpy(out, body, mark - body) + (mark - body), id++);
    memcpy(out, body, end - body);
    return result;
}

static PyMethodDef functions[] = {
    {"write", write_batch, METH_VARARGS, NULL},
    {"numbered", numbered, METH_VARARGS, NULL},
    {NULL},
};

int add_write(PyObject *module) { return PyModule_AddFunctions(module, functions); }
