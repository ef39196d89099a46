/* The lemmas of new words: the twin of `lemmatise` in annotating/lemmatiser.py, which defines them.
   In a text with rich morphology every third word is new, and Python would take ten times as
   long over them as the tags do. */
#include "buffers.h"

enum { LONGEST_WORD = 100, LONGEST_ENDING = 6, VALUE_BITS = 24, SIEVE_BITS = 21, KNOWN_FOR_TAG = 48, KNOWN = 16 };
enum { LOWER, TITLE, UPPER, OWN, UNKNOWN };
enum { PREFIX, NEW_PREFIX, INNER, NEW_INNER, SUFFIX, NEW_SUFFIX, STRINGS };
enum { LONGEST_LEMMA = 4 * LONGEST_WORD, ABSENT = -1 };

typedef struct {
    uint64_t spelt, folded, xpos, upos, ending, known_for_tag, known;
} Seeds;

typedef struct {
    const uint32_t *codes;
    int size;
} Text;

typedef struct {
    Text strings[STRINGS];
} Edit;

typedef struct {
    const uint64_t *entries;
    const uint8_t *sieve; /* a bit for each value of a hash's top SIEVE_BITS that some entry has */
    const int32_t *guesses;
    const uint32_t *codes, *offsets;
    Py_ssize_t entry_count, guess_count, code_count, edit_count;
} Table;

static inline uint64_t grown(uint64_t hash, uint32_t code) {
    hash = (hash + code + 1) * 0x9E3779B97F4A7C15u;
    return hash ^ hash >> 32;
}

/* Hashes are spread evenly, so each look says about how far away the key is. */
static int32_t searched(const Table *table, uint64_t hash) {
    const uint64_t *entries = table->entries, key = hash >> VALUE_BITS;
    const int64_t count = table->entry_count;
    int64_t at = (int64_t)((key >> 8) * (uint64_t)count >> 32);
    for (int look = 0; look < 2; look++) {
        at += ((int64_t)(key >> 9) - (int64_t)(entries[at] >> 33)) * count / ((int64_t)1 << 31);
        at = at < 0 ? 0 : at < count ? at : count - 1;
    }
    int64_t low = at, high = at; /* they widen until the key lies between them */
    for (int64_t step = 2; low > 0 && entries[low] >> VALUE_BITS > key; step *= 2)
        high = low, low = low > step ? low - step : 0;
    for (int64_t step = 2; high < count - 1 && entries[high] >> VALUE_BITS < key; step *= 2)
        low = high, high = high + step < count ? high + step : count - 1;
    while (low < high) {
        int64_t middle = (low + high) / 2;
        if (entries[middle] >> VALUE_BITS < key) low = middle + 1;
        else high = middle;
    }
    return entries[low] >> VALUE_BITS == key ? (int32_t)(entries[low] & ((1 << VALUE_BITS) - 1)) : ABSENT;
}

static inline int32_t value_of(const Table *table, uint64_t hash) {
    uint64_t bit = hash >> (64 - SIEVE_BITS);
    return table->sieve[bit / 8] >> bit % 8 & 1 ? searched(table, hash) : ABSENT;
}

static int32_t find(const Table *table, uint64_t hash, Text text) {
    for (int i = text.size - 1; i >= 0; i--) hash = grown(hash, text.codes[i]);
    return value_of(table, hash);
}

/* An edit that is out of range changes nothing. */
static Edit edit_of(const Table *table, int32_t number) {
    Edit edit = {0};
    for (int i = 0; 0 <= number && number < table->edit_count && i < STRINGS; i++) {
        const uint32_t *range = table->offsets + (size_t)number * STRINGS + i;
        if (range[0] <= range[1] && range[1] <= table->code_count && range[1] - range[0] <= LONGEST_WORD)
            edit.strings[i] = (Text){table->codes + range[0], (int)(range[1] - range[0])};
    }
    return edit;
}

static inline int stands_at(Text word, int at, Text part) {
    int same = 0;
    while (same < part.size && word.codes[at + same] == part.codes[same]) same++;
    return same == part.size;
}

/* The edited word, written to `out`. It is empty if the edit does not fit. */
static Text applied(const Edit *edit, Text word, const uint32_t *kept, uint32_t *out) {
    const Text *own = edit->strings;
    int start = own[PREFIX].size, end = word.size - own[SUFFIX].size, at = end, size = 0;
    if (start > end || !stands_at(word, 0, own[PREFIX]) || !stands_at(word, end, own[SUFFIX])) return (Text){out, 0};
    if (own[INNER].size) {
        for (at = end - 1 - own[INNER].size; at >= start && !stands_at(word, at, own[INNER]);) at--;
        if (at < start) return (Text){out, 0};
    }
    int after = at + own[INNER].size;
    Text pieces[] = {own[NEW_PREFIX], {kept + start, at - start}, own[NEW_INNER], {kept + after, end - after}, own[NEW_SUFFIX]};
    for (int piece = 0; piece < 5; piece++)
        for (int i = 0; i < pieces[piece].size; i++) out[size++] = pieces[piece].codes[i];
    return (Text){out, size};
}

static Edit guess(const Table *table, const Seeds *seeds, Text word) {
    uint64_t endings[LONGEST_ENDING + 1] = {seeds->ending};
    int size = 0;
    for (; size < LONGEST_ENDING && size < word.size; size++)
        endings[size + 1] = grown(endings[size], word.codes[word.size - 1 - size]);
    Py_ssize_t at = ABSENT;
    while (at == ABSENT && size >= 0) at = value_of(table, endings[size--]);
    Edit best = {0};
    int64_t highest = INT64_MIN;
    for (; at != ABSENT && at < table->guess_count && table->guesses[2 * at] >= 0; at++) {
        int64_t score = table->guesses[2 * at + 1];
        if (score + KNOWN + KNOWN_FOR_TAG <= highest) continue;
        uint32_t out[LONGEST_LEMMA];
        Edit tried = edit_of(table, table->guesses[2 * at]);
        Text lemma = applied(&tried, word, word.codes, out);
        if (!lemma.size || word.size <= tried.strings[PREFIX].size + tried.strings[SUFFIX].size) continue;
        if (find(table, seeds->known, lemma) != ABSENT)
            score += KNOWN + KNOWN_FOR_TAG * (find(table, seeds->known_for_tag, lemma) != ABSENT);
        if (score > highest) best = tried, highest = score;
    }
    return best;
}

static int case_of(Text word, Text folded) {
    int capitals = word.size != folded.size;
    for (int i = 0; word.size == folded.size && i < word.size; i++) capitals += word.codes[i] != folded.codes[i];
    if (!capitals) return LOWER;
    if (capitals == 1 && word.codes[0] != folded.codes[0]) return TITLE;
    return 2 * capitals > word.size ? UPPER : OWN;
}

static inline int same(Text one, Text other) { return one.size == other.size && stands_at(one, 0, other); }

/* A word as it is given and folded, and then its lemma, by their places among many characters. */
typedef struct {
    size_t word, lemma;
    int size, folded_size, lemma_size, wanted; /* the last is the case that Python must give it */
} Pair;

/* Writes at most LONGEST_LEMMA characters. */
static void find_lemma(const Table *table, const Seeds *seeds, const uint8_t *cases, const uint32_t *codes, Pair *pair, uint32_t *out) {
    Text word = {codes + pair->word, pair->size}, folded = {word.codes + word.size, pair->folded_size};
    int32_t value = find(table, seeds->spelt, word);
    int32_t number = value == ABSENT ? find(table, seeds->folded, folded) : ABSENT;
    for (int look = 0; value == ABSENT && number == ABSENT && look < (same(word, folded) ? 2 : 4); look++) {
        uint64_t listed = look % 2 ? seeds->upos : seeds->xpos;
        if (listed) value = find(table, listed, look < 2 ? word : folded);
    }
    int wanted = value & 3;
    if (value != ABSENT) number = value >> 2;
    Edit edit = number == ABSENT ? guess(table, seeds, folded) : edit_of(table, number);
    Text lemma = applied(&edit, folded, folded.codes, out);
    if (value == ABSENT) {
        int32_t known = find(table, seeds->known_for_tag, lemma);
        wanted = cases[case_of(word, folded) * (UNKNOWN + 1) + (known == ABSENT ? UNKNOWN : known & 3)];
    }
    if (wanted == OWN && word.size == folded.size) lemma = applied(&edit, folded, word.codes, out);
    pair->lemma_size = lemma.size, pair->wanted = wanted;
}

/* Lays the words' characters end to end. One that is empty or too long has none. */
static uint32_t *read_pairs(Borrowed *held, PyObject *words, PyObject *folded, Py_ssize_t count, Pair *pairs) {
    uint32_t *codes = NULL;
    for (size_t i = 0, used = 0, room = 0; !held->failed && i < (size_t)count; i++) {
        PyObject *word = PyList_GetItem(words, i), *lowered = word ? PyList_GetItem(folded, i) : NULL;
        Py_ssize_t size = lowered ? PyUnicode_GetLength(word) : -1, folded_size = size < 0 ? -1 : PyUnicode_GetLength(lowered);
        pairs[i] = (Pair){used};
        if ((held->failed = folded_size < 0) || !size || !folded_size || size > LONGEST_WORD || folded_size > LONGEST_WORD) continue;
        if (!have_memory(held, grow((void **)&codes, &room, used + 2 * LONGEST_WORD, 4))) continue;
        PyUnicode_AsUCS4(word, codes + used, size, 0), PyUnicode_AsUCS4(lowered, codes + used + size, folded_size, 0);
        pairs[i].size = (int)size, pairs[i].folded_size = (int)folded_size, used += size + folded_size;
    }
    return codes;
}

static PyObject *lemma_str(const uint32_t *lemmas, Pair pair) {
    int order = PY_LITTLE_ENDIAN ? -1 : 1;
    PyObject *made = PyUnicode_DecodeUTF32((const char *)(lemmas + pair.lemma), 4 * pair.lemma_size, "surrogatepass", &order);
    if (!made || (pair.wanted != TITLE && pair.wanted != UPPER)) return made;
    PyObject *recased = PyObject_CallMethod(made, pair.wanted == TITLE ? "capitalize" : "upper", NULL);
    return Py_DECREF(made), recased;
}

static PyObject *lemmatise(PyObject *module, PyObject *args) {
    PyObject *given[8], *words, *folded;
    if (!PyArg_ParseTuple(args, "OOOOOOOO!O!O", given, given + 7, given + 1, given + 2, given + 3, given + 4, given + 5,
                          &PyList_Type, &words, &PyList_Type, &folded, given + 6))
        return NULL;
    NOTHING_BORROWED(held);
    Table table;
    Py_ssize_t offset_count, sieve_size, seed_count, case_count, count;
    table.entries = borrow(&held, given[0], 8, PyBUF_SIMPLE, &table.entry_count);
    table.sieve = borrow(&held, given[7], 1, PyBUF_SIMPLE, &sieve_size);
    table.guesses = borrow(&held, given[1], 4, PyBUF_SIMPLE, &table.guess_count);
    table.codes = borrow(&held, given[2], 4, PyBUF_SIMPLE, &table.code_count);
    table.offsets = borrow(&held, given[3], 4, PyBUF_SIMPLE, &offset_count);
    const Seeds *seeds = borrow(&held, given[4], 8, PyBUF_SIMPLE, &seed_count);
    const uint8_t *cases = borrow(&held, given[5], 1, PyBUF_SIMPLE, &case_count);
    const uint16_t *labels = borrow(&held, given[6], 2, PyBUF_SIMPLE, &count);
    table.guess_count /= 2, table.edit_count = (offset_count - 1) / STRINGS;
    const Py_ssize_t label_count = seed_count * 8 / (Py_ssize_t)sizeof(Seeds), a_label = UNKNOWN * (UNKNOWN + 1);
    int sound = sieve_size == 1 << (SIEVE_BITS - 3) && 0 < table.entry_count && table.entry_count <= INT32_MAX && case_count == label_count * a_label;
    for (Py_ssize_t i = 0; sound && i < count; i++) sound = labels[i] < label_count;
    require(&held, sound, "the lemmas' arrays do not fit each other");
    Pair *pairs = allocate(&held, (size_t)count, sizeof *pairs);
    uint32_t *codes = read_pairs(&held, words, folded, count, pairs), *found = NULL;
    size_t used = 0, room = 0;
    int fits = 1;
    PyThreadState *thread = held.failed ? NULL : release_gil_for(4 * count);
    for (Py_ssize_t i = 0; !held.failed && i < count && (fits = grow((void **)&found, &room, used + LONGEST_LEMMA, 4)); i++) {
        if (pairs[i].size) find_lemma(&table, seeds + labels[i], cases + labels[i] * a_label, codes, pairs + i, found + used);
        pairs[i].lemma = used, used += pairs[i].lemma_size;
    }
    retake_gil(thread);
    PyObject *lemmas = have_memory(&held, fits) ? PyList_New(count) : NULL;
    for (Py_ssize_t i = 0; lemmas && i < count; i++) {
        PyObject *lemma = lemma_str(found, pairs[i]);
        if (lemma) PyList_SetItem(lemmas, i, lemma);
        else Py_CLEAR(lemmas);
    }
    free(pairs), free(codes), free(found);
    give_back(&held);
    return lemmas;
}

static PyMethodDef functions[] = {{"lemmatise", lemmatise, METH_VARARGS, NULL}, {NULL}};

int add_lemmas(PyObject *module) { return PyModule_AddFunctions(module, functions); }
