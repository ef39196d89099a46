/* From raw text to words and sentences: the twin of `Splitter` in splitting/splitter.py.
   It knows no rules. Python describes each new chunk, once, and all else is look-ups. */
#include "ends.h"
#include "vocabulary.h"

enum { INK, SPACE, BREAK, IRREGULAR, KINDS = 0x10000 };
enum { OPENING, CLOSING, STOP, RUN_ON, CUTS }; /* in a packed shape */

typedef struct {
    uint32_t id;
    uint32_t size : 31, continues : 1; /* in characters */
} Token;

typedef struct {
    PyObject_HEAD
    Strings *strings;
    Borrowed held; /* the model's arrays */
    const uint8_t *kinds;
    int keeps_stops, longest_chunk;
    Judge judge;
    Chunk *chunks; /* by id */
    Token *tokens; /* of the chunks that have several */
    size_t chunk_room, token_room, token_count, outline_room, outline_count;
} Splitter;

/* One text's chunks. */
typedef struct {
    Place *places;
    Bytes *bytes;
    uint32_t *ids;
    Py_ssize_t count, run_ons, most_words; /* the last two are known once it is identified */
} Text;

static inline uint32_t decoded(const uint8_t *at, int *size) {
    if (at[0] < 0x80) return *size = 1, at[0];
    if (at[0] < 0xE0) return *size = 2, (at[0] & 31) << 6 | (at[1] & 63);
    if (at[0] < 0xF0) return *size = 3, (at[0] & 15) << 12 | (at[1] & 63) << 6 | (at[2] & 63);
    return *size = 4, KINDS - 1; /* the last kind is that of all above it */
}

/* How many of eight bytes, from the first, are printable ASCII. */
static inline int plain_bytes(const uint8_t *at) {
    uint64_t eight = 0;
    for (int i = 0; i < 8; i++) eight |= (uint64_t)at[i] << 8 * i;
    uint64_t others = (eight | (eight - 0x2121212121212121u)) & 0x8080808080808080u;
    return others ? lowest_bit(others) >> 3 : 8;
}

/* As `find_chunks`, for text that needs no rule. Returns 0 for other text. Spaces follow the end. */
static int find_chunks(const Splitter *self, const uint8_t *at, const uint8_t *end, Text *text) {
    const uint8_t *const beginning = at, *const kinds = self->kinds;
    int size, kind;
    for (int64_t place = 0;; text->count++) {
        unsigned breaks = 0;
        for (uint32_t code; at < end && (kind = kinds[code = decoded(at, &size)]); at += size, place++) {
            if (kind == IRREGULAR) return 0;
            int ends_crlf = code == '\n' && at > beginning && at[-1] == '\r';
            if (kind == BREAK && !ends_crlf && breaks < 8) breaks += 1 + (code == 0x2029);
        }
        if (at >= end) return 1;
        const uint8_t *first = at, is_indented = at > beginning && (at[-1] == ' ' || at[-1] == '\t');
        const int64_t start = place;
        for (;;) {
            int plain = plain_bytes(at);
            at += plain, place += plain;
            if (plain == 8) continue;
            if (kinds[decoded(at, &size)] != INK) break;
            at += size, place++;
        }
        if (place - start > self->longest_chunk) return 0;
        text->places[text->count] = (Place){start, (uint32_t)(place - start), (uint8_t)breaks, is_indented};
        text->bytes[text->count] = (Bytes){(const char *)first, (size_t)(at - first)};
    }
}

static inline const char *skipped(const char *at, int64_t characters) {
    for (int size; characters > 0; characters--) decoded((const uint8_t *)at, &size), at += size;
    return at;
}

/* Takes the chunks that Python found, as its starts, ends and line breaks. */
static void read_given(Borrowed *held, PyObject *given, const char *at, int64_t characters, Text *text) {
    PyObject *arrays[3];
    Py_ssize_t counts[3];
    const int64_t *own[3];
    held->failed |= !PyArg_ParseTuple(given, "OOO", arrays, arrays + 1, arrays + 2);
    for (int i = 0; i < 3; i++) own[i] = borrow(held, arrays[i], 8, PyBUF_SIMPLE, counts + i);
    require(held, counts[1] == counts[0] && counts[2] > counts[0], "the chunks do not fit each other");
    for (int64_t i = 0, place = 0; !held->failed && i < counts[0]; place = own[1][i++], text->count++) {
        int64_t start = own[0][i], end = own[1][i], breaks = own[2][i];
        if (!require(held, place <= start && start < end && end <= characters && end - start < 1 << 30, "a chunk is out of place")) return;
        const char *first = skipped(at, start - place);
        at = skipped(first, end - start);
        uint8_t is_indented = start && (first[-1] == ' ' || first[-1] == '\t');
        text->places[i] = (Place){start, (uint32_t)(end - start), (uint8_t)(breaks < 8 ? breaks : 8), is_indented};
        text->bytes[i] = (Bytes){first, (size_t)(at - first)};
    }
}

/* Stores what Python says of the chunk `id`, which has `size` characters. */
static void learn(Splitter *self, Borrowed *held, uint32_t id, uint32_t size, PyObject *packed, const uint32_t *record) {
    const uint32_t *shape = (const uint32_t *)PyBytes_AsString(packed);
    if ((held->failed |= !shape)) return;
    Py_ssize_t cuts = PyBytes_Size(packed) / 4 - CUTS;
    int fits = cuts >= 0 && shape[OPENING] < 8 && shape[CLOSING] < 8 && shape[RUN_ON] < size && shape[RUN_ON] < 256;
    if (!require(held, fits && record[0] < self->judge.words && record[1] < self->outline_count, "a shape does not fit")) return;
    Chunk chunk = {0, record[0], record[1], record[2], (uint32_t)self->token_count, (uint32_t)cuts + 1,
                   (uint8_t)shape[OPENING], (uint8_t)shape[CLOSING], shape[STOP] != 0, (uint8_t)shape[RUN_ON]};
    chunk.signs = signs_of(&self->judge, &chunk);
    if (cuts) {
        if (!have_memory(held, self->token_count + cuts < INT32_MAX &&
                               grow((void **)&self->tokens, &self->token_room, self->token_count + cuts + 1, sizeof(Token))))
            return;
        const char *at = bytes_of(self->strings, id).bytes;
        for (Py_ssize_t i = 0; i <= cuts; i++) { /* a cut counts back from the end, and has a flag */
            uint32_t left = i < cuts ? shape[CUTS + i] >> 1 : 0;
            if (!require(held, left < size, "a cut is out of place")) return;
            const char *end = skipped(at, size - left);
            uint32_t own = add_string(self->strings, (Bytes){at, (size_t)(end - at)});
            if (!have_memory(held, own)) return;
            self->tokens[self->token_count++] = (Token){own, size - left, i && shape[CUTS + i - 1] & 1};
            at = end, size = left;
        }
    }
    self->chunks[id] = chunk;
}

/* Gives each chunk its id, and has `describe` tell of the new ones. */
static void identify(Splitter *self, Borrowed *held, Text *text, PyObject *describe) {
    enum { AHEAD = 16 };
    Py_ssize_t count = 0, *new = allocate(held, (size_t)text->count, sizeof *new), record_count, traits;
    if (!new) return;
    PyThreadState *thread = release_gil_for(text->count);
    int added = text->run_ons || add_all(self->strings, text->bytes, (size_t)text->count, text->ids);
    for (Py_ssize_t i = 0; text->run_ons && added && i < text->count; i++)
        if (!text->ids[i]) added = (text->ids[i] = add_string(self->strings, text->bytes[i])) != 0;
    added = added && grow_zeroed((void **)&self->chunks, &self->chunk_room, self->strings->filled, sizeof(Chunk));
    for (Py_ssize_t i = 0; added && i < text->count; i++) {
        if (i + AHEAD < text->count) PREFETCH(self->chunks + text->ids[i + AHEAD]);
        if (!self->chunks[text->ids[i]].tokens) self->chunks[text->ids[i]].tokens = 1, new[count++] = i;
    }
    retake_gil(thread);
    PyObject *chunks = have_memory(held, added) && count ? PyList_New(count) : NULL, *shapes, *records, *outlines;
    for (Py_ssize_t i = 0; chunks && i < count; i++) {
        Bytes own = text->bytes[new[i]];
        PyObject *chunk = PyUnicode_DecodeUTF8(own.bytes, (Py_ssize_t)own.size, "surrogatepass");
        if (chunk) PyList_SetItem(chunks, i, chunk);
        else Py_CLEAR(chunks);
    }
    PyObject *told = chunks ? PyObject_CallFunctionObjArgs(describe, chunks, NULL) : NULL;
    if (told && PyArg_ParseTuple(told, "O!SO", &PyList_Type, &shapes, &records, &outlines)) {
        NOTHING_BORROWED(briefly);
        const uint32_t *own = borrow(&briefly, records, 4, PyBUF_SIMPLE, &record_count);
        const uint32_t *known = borrow(&briefly, outlines, 4, PyBUF_SIMPLE, &traits);
        size_t had = self->outline_count, has = (size_t)traits / 4;
        if (require(&briefly, PyList_Size(shapes) == count && record_count == 3 * count && has && had <= has, "the shapes do not fit") &&
            have_memory(&briefly, grow((void **)&self->judge.outlines, &self->outline_room, has, 16)))
            memcpy(self->judge.outlines + had, known + 4 * had, 16 * (has - had)), self->outline_count = has;
        for (Py_ssize_t i = 0; !briefly.failed && i < count; i++)
            learn(self, &briefly, text->ids[new[i]], text->places[new[i]].size, PyList_GetItem(shapes, i), own + 3 * i);
        give_back(&briefly);
    }
    held->failed |= PyErr_Occurred() != NULL;
    Py_ssize_t run_ons = 0, most_words = 0;
    thread = release_gil_for(text->count);
    for (Py_ssize_t i = 0; !held->failed && i < text->count; i++) {
        if (i + AHEAD < text->count) PREFETCH(self->chunks + text->ids[i + AHEAD]);
        const Chunk *chunk = self->chunks + text->ids[i];
        run_ons += chunk->run_on != 0, most_words += chunk->tokens + chunk->stop;
    }
    retake_gil(thread);
    text->run_ons = run_ons, text->most_words = most_words;
    Py_XDECREF(told);
    Py_XDECREF(chunks);
    free(new);
}

/* Cuts each run-on, such as "time.It", in two, which have no id yet. */
static void cut_run_ons(const Splitter *self, Text *text) {
    for (Py_ssize_t i = text->count - 1, left = text->run_ons; left; i--) {
        Place place = text->places[i];
        Bytes bytes = text->bytes[i];
        uint32_t cut = self->chunks[text->ids[i]].run_on;
        if (cut) {
            size_t size = (size_t)(skipped(bytes.bytes, cut) - bytes.bytes);
            text->places[i + left] = (Place){place.start + cut, place.size - cut};
            text->ids[i + left] = 0;
            text->bytes[i + left--] = (Bytes){bytes.bytes + size, bytes.size - size};
            place.size = cut, bytes.size = size;
        }
        text->places[i + left] = place, text->bytes[i + left] = bytes, text->ids[i + left] = cut ? 0 : text->ids[i];
    }
    text->count += text->run_ons;
}

typedef struct {
    uint32_t *ids;
    int64_t *starts, *ends, *bounds;
    uint8_t *continues, *opens_paragraph;
    Py_ssize_t words, sentences;
} Split;

static inline void put_word(Split *out, uint32_t id, int64_t start, int64_t end, int continues) {
    Py_ssize_t at = out->words++;
    out->ids[at] = id, out->starts[at] = start, out->ends[at] = end, out->continues[at] = (uint8_t)continues;
}

/* Gives an abbreviation its stop back, or takes that off at a sentence's end. 0 if memory runs out. */
static int move_stop(Strings *strings, Split *out, Bytes chunk, int joins) {
    Py_ssize_t last = out->words - 1;
    size_t size = bytes_of(strings, out->ids[last]).size, stop = 1;
    const char *end = chunk.bytes + chunk.size;
    if (joins) {
        size += bytes_of(strings, out->ids[last - 1]).size;
        out->ends[last - 1]++, out->words--;
        return (out->ids[last - 1] = add_string(strings, (Bytes){end - size, size})) != 0;
    }
    while (!starts_character(end[-(Py_ssize_t)stop])) stop++;
    out->ids[last] = add_string(strings, (Bytes){end - size, size - stop});
    out->ends[last]--;
    put_word(out, add_string(strings, (Bytes){end - stop, stop}), out->ends[last], out->ends[last] + 1, 0);
    return out->ids[last] && out->ids[last + 1];
}

static int put_words(const Splitter *self, const Text *text, int paragraph_breaks, Split *out) {
    for (Py_ssize_t i = 0; i < text->count; i++) {
        const Place place = text->places[i];
        const Chunk *chunk = self->chunks + text->ids[i];
        if (place.outcome == ENDS) {
            out->opens_paragraph[out->sentences] = place.line_breaks >= paragraph_breaks;
            out->bounds[out->sentences++] = out->words;
        }
        if (chunk->tokens == 1) put_word(out, text->ids[i], place.start, place.start + place.size, 0);
        for (int64_t k = 0, start = place.start; chunk->tokens > 1 && k < chunk->tokens; k++) {
            Token token = self->tokens[chunk->first_token + k];
            put_word(out, token.id, start, start + token.size, token.continues);
            start += token.size;
        }
        int after = i + 1 < text->count ? text->places[i + 1].outcome : ENDS;
        if (after == JOINS) continue;
        int is_alone = out->ends[out->words - 1] - out->starts[out->words - 1] == 1;
        int moves = after == ENDS ? chunk->stop && !is_alone : self->keeps_stops && is_alone && chunk->tokens > 1;
        if (moves && !move_stop(self->strings, out, text->bytes[i], after != ENDS)) return 0;
    }
    out->bounds[out->sentences] = out->words;
    return 1;
}

static PyObject *finish(Splitter *self, Borrowed *held, Text *text, int by_lines, int paragraph_breaks, int with_chunks) {
    Py_ssize_t most = text->most_words, count = text->count, chunks = with_chunks ? count : 0;
    Split out = {0};
    int64_t *edges;
    uint64_t *signs = allocate(held, (size_t)count + 1, 17);
    PyObject *arrays[5] = {0}, *result = NULL;
    void **memory[] = {(void **)&out.ids, (void **)&out.starts, (void **)&out.ends, (void **)&out.continues, (void **)&edges};
    Py_ssize_t sizes[] = {4 * most, 8 * most, 8 * most, most, 16 * chunks};
    for (int i = 0; i < 5 && !held->failed; i++)
        if (!(held->failed = !(arrays[i] = PyBytes_FromStringAndSize(NULL, sizes[i])))) *memory[i] = PyBytes_AsString(arrays[i]);
    if (!held->failed) {
        out.bounds = (int64_t *)signs + count + 1, out.opens_paragraph = (uint8_t *)(out.bounds + count + 1);
        PyThreadState *thread = release_gil_for(count);
        if (!by_lines) walk_gaps(&self->judge, self->chunks, text->ids, text->places, count, signs);
        int done = put_words(self, text, paragraph_breaks, &out);
        for (Py_ssize_t i = 0; i < chunks; i++) edges[chunks + i] = (edges[i] = text->places[i].start) + text->places[i].size;
        retake_gil(thread);
        if (have_memory(held, done))
            result = Py_BuildValue("nOOOOy#y#O", out.words, arrays[0], arrays[1], arrays[2], arrays[3], (char *)out.bounds,
                                   8 * (out.sentences + 1), (char *)out.opens_paragraph, out.sentences, arrays[4]);
    }
    for (int i = 0; i < 5; i++) Py_XDECREF(arrays[i]);
    free(signs);
    return result;
}

static PyObject *Splitter_split(Splitter *self, PyObject *args) {
    PyObject *string, *given, *describe, *result = NULL;
    int sentence_breaks, paragraph_breaks, by_lines, resumes, with_chunks;
    if (!PyArg_ParseTuple(args, "UOO(iip)pp", &string, &given, &describe, &sentence_breaks, &paragraph_breaks, &by_lines,
                          &resumes, &with_chunks))
        return NULL;
    PyObject *encoded = PyUnicode_AsEncodedString(string, "utf-8", "surrogatepass");
    if (!encoded) return NULL;
    NOTHING_BORROWED(held);
    size_t size = (size_t)PyBytes_Size(encoded), characters = (size_t)PyUnicode_GetLength(string);
    char *bytes = allocate(&held, size + PADDING, 1);
    if (bytes) memset((char *)memcpy(bytes, PyBytes_AsString(encoded), size) + size, ' ', PADDING);
    Py_DECREF(encoded);
    /* No chunk is empty, and only the pages in use take memory. */
    Text text = {allocate(&held, characters, sizeof(Place)), allocate(&held, characters, sizeof(Bytes)),
                 allocate(&held, characters, 4)};
    if (!held.failed && given != Py_None) {
        read_given(&held, given, bytes, (int64_t)characters, &text);
    } else if (!held.failed) {
        PyThreadState *thread = release_gil_for(characters / 8);
        int is_regular = find_chunks(self, (uint8_t *)bytes, (uint8_t *)bytes + size, &text);
        retake_gil(thread);
        if (!is_regular) result = Py_NewRef(Py_None);
    }
    if (!held.failed && !result) {
        identify(self, &held, &text, describe);
        if (!held.failed && !by_lines && text.run_ons) cut_run_ons(self, &text), identify(self, &held, &text, describe);
        for (Py_ssize_t i = 0; i < text.count; i++) text.places[i].outcome = !i || text.places[i].line_breaks >= sentence_breaks;
        if (text.count && !resumes) text.places[0].line_breaks = (uint8_t)paragraph_breaks;
        if (!held.failed) result = finish(self, &held, &text, by_lines, paragraph_breaks, with_chunks);
        self->strings->count = self->strings->filled;
    }
    free(bytes), free(text.places), free(text.bytes), free(text.ids);
    give_back(&held);
    return result;
}

static PyObject *Splitter_new(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    Splitter *self = (Splitter *)PyType_GenericAlloc(type, 0);
    PyObject *strings, *kinds, *arrays;
    Py_ssize_t count;
    if (!self) return NULL;
    if (PyArg_ParseTuple(args, "O!SO!pinn", strings_type, &strings, &kinds, &PyTuple_Type, &arrays, &self->keeps_stops,
                         &self->longest_chunk, &self->judge.most_chunks, &self->judge.most_characters)) {
        self->strings = (Strings *)Py_NewRef(strings);
        self->kinds = borrow(&self->held, kinds, 1, PyBUF_SIMPLE, &count);
        require(&self->held, count == KINDS && self->kinds[' '] == SPACE, "the kinds do not fit");
        if (read_judge(&self->held, arrays, &self->judge)) return (PyObject *)self;
    }
    return Py_DECREF(self), NULL;
}

static void Splitter_free(Splitter *self) {
    give_back(&self->held);
    Py_XDECREF((PyObject *)self->strings);
    free(self->chunks), free(self->tokens), free(self->judge.outlines);
    free_object((PyObject *)self);
}

static PyMethodDef methods[] = {{"split", (PyCFunction)Splitter_split, METH_VARARGS, NULL}, {NULL}};
static PyType_Slot slots[] = {{Py_tp_new, Splitter_new}, {Py_tp_dealloc, Splitter_free}, {Py_tp_methods, methods}, {0, NULL}};
static PyType_Spec spec = {"wordclass.native._core.Splitter", sizeof(Splitter), 0, Py_TPFLAGS_DEFAULT, slots};

int add_split(PyObject *module) { return add_type(module, &spec) ? 0 : -1; }
