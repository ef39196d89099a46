/* The lemmas of new words: the twin of `lemmatise` in annotating/lemmatiser.py, which defines them.
   In a text with rich morphology every third word is new, and Python would take ten times as
   long over them as the tags do. */
#include "dictionary.h"

enum { LONGEST_ENDING = 6, VALUE_BITS = 24, SIEVE_BITS = 21, KNOWN_FOR_TAG = 48, KNOWN = 16 };
enum { IF_KNOWN = 1 << 30, LAST_RESORT = 254, SURE_PART = 6, LONGEST_PREFIX = 3, SEALED = 0x100000 };
enum { KEPT, CORPUS, DICTIONARY, SEVERAL, LAST_PART, KNOWN_RULE, OTHER_TAG, RULE };
enum { LOWER, TITLE, UPPER, OWN, UNKNOWN };
enum { PREFIX, NEW_PREFIX, INNER, NEW_INNER, SUFFIX, NEW_SUFFIX, STRINGS };
enum { LONGEST_LEMMA = 5 * LONGEST_WORD, ABSENT = -1 };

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

/* All that one label's words are looked up with. */
typedef struct {
    const Table *table;
    const Forms *forms;
    const Seeds *seeds;
    const uint8_t *cases, *ranks;
    Py_ssize_t tag_count;
    int compounds;
} Lemmatiser;

/* The first of a word's best readings, how many are as good, and whether one is the word itself. */
typedef struct {
    Text ending;
    int count, rank, skipped, cut, lemma_case, has_itself;
} Readings;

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

static Readings best_readings(const Lemmatiser *own, Text word, int form_case) {
    const Forms *forms = own->forms;
    Readings best = {.rank = LAST_RESORT + 1};
    uint32_t entry = entry_of(forms, word.codes, word.size);
    int least = 2 * best.rank - 1;
    for (int64_t at = entry ? forms->entries[entry] : 0; entry && at < forms->entries[entry + 1] && at < forms->reading_count; at++) {
        uint32_t first = forms->readings[2 * at], second = forms->readings[2 * at + 1];
        if (second >> 4 >= forms->sense_count || forms->tags[second >> 4] >= own->tag_count || first >> 11 >= forms->ending_count) continue;
        const uint32_t *range = forms->ending_offsets + (first >> 11);
        int rank = own->ranks[forms->tags[second >> 4]], merit = 2 * rank + ((int)(first >> 2 & 3) != form_case);
        if (merit > least || range[0] > range[1] || range[1] > forms->code_count || range[1] - range[0] > LONGEST_WORD) continue;
        Readings one = {{forms->endings + range[0], (int)(range[1] - range[0])}, 0, rank, second & 15, first >> 4 & 127, first & 3};
        if (merit < least || !best.count) best = one, least = merit;
        best.count++, best.has_itself |= !(one.ending.size || one.cut || one.skipped);
    }
    return best;
}

static Text listed_lemma(Readings found, Text word, uint32_t *out) {
    int size = 0;
    for (int i = found.skipped; i < word.size - found.cut; i++) out[size++] = word.codes[i];
    for (int i = 0; i < found.ending.size; i++) out[size++] = found.ending.codes[i];
    return (Text){out, size};
}

static int is_word(const Lemmatiser *own, Text text) {
    return entry_of(own->forms, text.codes, text.size) || find(own->table, own->seeds->known, text) != ABSENT;
}

static Text by_last_part(const Lemmatiser *own, Text word, uint32_t *out, int *part_case) {
    for (int start = 1; start < word.size - 2; start++) {
        Text part = {word.codes + start, word.size - start}, lemma = {out, 0};
        int hyphenated = word.codes[start - 1] == '-';
        if (!hyphenated && (start < 2 || part.size < SHORTEST_PART)) continue;
        int32_t number = find(own->table, own->seeds->folded, part);
        int lemma_case = UNKNOWN;
        if (number != ABSENT) {
            Edit edit = edit_of(own->table, number);
            Text added = edit.strings[NEW_SUFFIX];
            if (!added.size || added.codes[0] < SEALED) lemma = applied(&edit, part, part.codes, out + start);
        } else {
            Readings found = best_readings(own, part, LOWER);
            if (found.rank < LAST_RESORT) lemma = listed_lemma(found, part, out + start), lemma_case = found.lemma_case;
        }
        if (lemma.size && (hyphenated || part.size >= SURE_PART || start <= LONGEST_PREFIX ||
                           is_word(own, (Text){word.codes, start}) || is_word(own, (Text){word.codes, start - 1})))
            return *part_case = lemma_case, (Text){memcpy(out, word.codes, 4 * start), start + lemma.size};
    }
    return (Text){out, 0};
}

static int gain_of(const Lemmatiser *own, Text lemma) {
    Readings found = best_readings(own, lemma.size <= LONGEST_WORD ? lemma : (Text){0}, LOWER);
    if (found.rank < LAST_RESORT && found.has_itself) return KNOWN + KNOWN_FOR_TAG;
    if (find(own->table, own->seeds->known, lemma) == ABSENT) return 0;
    return KNOWN + KNOWN_FOR_TAG * (find(own->table, own->seeds->known_for_tag, lemma) != ABSENT);
}

static inline int same(Text one, Text other) { return one.size == other.size && stands_at(one, 0, other); }

static Edit guess(const Lemmatiser *own, Text word, int *origin) {
    const Table *table = own->table;
    uint64_t endings[LONGEST_ENDING + 1] = {own->seeds->ending};
    int size = 0;
    for (; size < LONGEST_ENDING && size < word.size; size++)
        endings[size + 1] = grown(endings[size], word.codes[word.size - 1 - size]);
    Py_ssize_t at = ABSENT;
    while (at == ABSENT && size >= 0) at = value_of(table, endings[size--]);
    Edit best = {0};
    int64_t highest = INT64_MIN;
    for (*origin = KEPT; at != ABSENT && at < table->guess_count && table->guesses[2 * at] >= 0; at++) {
        int32_t number = table->guesses[2 * at];
        int64_t score = table->guesses[2 * at + 1];
        if (score + KNOWN + KNOWN_FOR_TAG <= highest) continue;
        uint32_t out[LONGEST_LEMMA];
        Edit tried = edit_of(table, number % IF_KNOWN);
        Text lemma = applied(&tried, word, word.codes, out);
        if (!lemma.size || word.size <= tried.strings[PREFIX].size + tried.strings[SUFFIX].size) continue;
        int gain = gain_of(own, lemma), is_known = gain > KNOWN;
        if ((is_known || number < IF_KNOWN) && score + gain > highest)
            best = tried, highest = score + gain, *origin = is_known ? KNOWN_RULE : same(lemma, word) ? KEPT : RULE;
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

/* A word as it is given and folded, and then its lemma, by their places among many characters. */
typedef struct {
    size_t word, lemma;
    int size, folded_size, lemma_size, origin, wanted; /* the last is the case that Python must give it */
} Pair;

/* Writes at most LONGEST_LEMMA characters. */
static void find_lemma(const Lemmatiser *own, const uint32_t *codes, Pair *pair, uint32_t *out) {
    const Table *table = own->table;
    const Seeds *seeds = own->seeds;
    Text word = {codes + pair->word, pair->size}, folded = {word.codes + word.size, pair->folded_size};
    int32_t value = find(table, seeds->spelt, word);
    int32_t number = value == ABSENT ? find(table, seeds->folded, folded) : ABSENT;
    int form_case = case_of(word, folded), part_case = UNKNOWN;
    uint32_t compound[LONGEST_LEMMA];
    Edit edit = edit_of(table, value == ABSENT ? number : value >> 2);
    pair->origin = CORPUS;
    if (value == ABSENT && number == ABSENT) {
        Readings found = best_readings(own, folded, form_case);
        pair->origin = found.rank < LAST_RESORT && found.count > 1 ? SEVERAL : DICTIONARY;
        for (int look = 0; found.rank >= LAST_RESORT && value == ABSENT && look < 4; look++) {
            uint64_t listed = look % 2 ? seeds->upos : seeds->xpos;
            if (listed) value = find(table, listed, look < 2 ? word : folded);
        }
        Text whole = value == ABSENT && !found.count && own->compounds ? by_last_part(own, folded, compound, &part_case) : (Text){0};
        if (value != ABSENT) {
            edit = edit_of(table, value >> 2);
        } else if (whole.size) {
            int kept = 0;
            while (kept < whole.size && kept < folded.size && whole.codes[kept] == folded.codes[kept]) kept++;
            edit.strings[SUFFIX] = (Text){folded.codes + kept, folded.size - kept};
            edit.strings[NEW_SUFFIX] = (Text){whole.codes + kept, whole.size - kept};
            pair->origin = LAST_PART;
        } else if (found.rank >= LAST_RESORT) {
            edit = guess(own, folded, &pair->origin);
            if (found.count && pair->origin == RULE) pair->origin = OTHER_TAG;
        }
        if (found.rank < LAST_RESORT || pair->origin == OTHER_TAG) {
            pair->lemma_size = listed_lemma(found, folded, out).size, pair->wanted = found.lemma_case;
            return;
        }
    }
    int wanted = value & 3;
    Text lemma = applied(&edit, folded, folded.codes, out);
    if (value == ABSENT) {
        int32_t known = find(table, seeds->known_for_tag, lemma);
        wanted = own->cases[form_case * (UNKNOWN + 1) + (known == ABSENT ? part_case : known & 3)];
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
    PyObject *given[10], *tuple, *words, *folded;
    if (!PyArg_ParseTuple(args, "(OOOOOOOOO)O!O!O!O", given, given + 1, given + 2, given + 3, given + 4, given + 5, given + 6,
                          given + 7, given + 8, &PyTuple_Type, &tuple, &PyList_Type, &words, &PyList_Type, &folded, given + 9))
        return NULL;
    NOTHING_BORROWED(held);
    Table table;
    Forms forms = borrow_forms(&held, tuple);
    Py_ssize_t offset_count, sieve_size, seed_count, case_count, compound_count, rank_count, count;
    table.entries = borrow(&held, given[0], 8, PyBUF_SIMPLE, &table.entry_count);
    table.sieve = borrow(&held, given[1], 1, PyBUF_SIMPLE, &sieve_size);
    table.guesses = borrow(&held, given[2], 4, PyBUF_SIMPLE, &table.guess_count);
    table.codes = borrow(&held, given[3], 4, PyBUF_SIMPLE, &table.code_count);
    table.offsets = borrow(&held, given[4], 4, PyBUF_SIMPLE, &offset_count);
    const Seeds *seeds = borrow(&held, given[5], 8, PyBUF_SIMPLE, &seed_count);
    const uint8_t *cases = borrow(&held, given[6], 1, PyBUF_SIMPLE, &case_count);
    const uint8_t *compounds = borrow(&held, given[7], 1, PyBUF_SIMPLE, &compound_count);
    const uint8_t *ranks = borrow(&held, given[8], 1, PyBUF_SIMPLE, &rank_count);
    const uint16_t *labels = borrow(&held, given[9], 2, PyBUF_SIMPLE, &count);
    table.guess_count /= 2, table.edit_count = (offset_count - 1) / STRINGS;
    const Py_ssize_t label_count = seed_count * 8 / (Py_ssize_t)sizeof(Seeds), a_label = UNKNOWN * (UNKNOWN + 1);
    int sound = sieve_size == 1 << (SIEVE_BITS - 3) && 0 < table.entry_count && table.entry_count <= INT32_MAX && case_count == label_count * a_label &&
                compound_count == label_count;
    const Py_ssize_t tag_count = label_count ? rank_count / label_count : 0;
    for (Py_ssize_t i = 0; sound && i < count; i++) sound = labels[i] < label_count;
    require(&held, sound, "the lemmas' arrays do not fit each other");
    Pair *pairs = allocate(&held, (size_t)count, sizeof *pairs);
    uint32_t *codes = read_pairs(&held, words, folded, count, pairs), *found = NULL;
    size_t used = 0, room = 0;
    int fits = 1;
    PyThreadState *thread = held.failed ? NULL : release_gil_for(4 * count);
    for (Py_ssize_t i = 0; !held.failed && i < count && (fits = grow((void **)&found, &room, used + LONGEST_LEMMA, 4)); i++) {
        const Py_ssize_t at = labels[i];
        Lemmatiser own = {&table, &forms, seeds + at, cases + at * a_label, ranks + at * tag_count, tag_count, compounds[at]};
        if (pairs[i].size) find_lemma(&own, codes, pairs + i, found + used);
        pairs[i].lemma = used, used += pairs[i].lemma_size;
    }
    retake_gil(thread);
    PyObject *lemmas = have_memory(&held, fits) ? PyList_New(count) : NULL;
    for (Py_ssize_t i = 0; lemmas && i < count; i++) {
        PyObject *lemma = lemma_str(found, pairs[i]);
        if (lemma) PyList_SetItem(lemmas, i, lemma);
        else Py_CLEAR(lemmas);
    }
    PyObject *origins = lemmas ? PyBytes_FromStringAndSize(NULL, count) : NULL;
    for (Py_ssize_t i = 0; origins && i < count; i++) PyBytes_AsString(origins)[i] = (char)pairs[i].origin;
    PyObject *both = origins ? PyTuple_Pack(2, lemmas, origins) : NULL;
    Py_XDECREF(lemmas);
    Py_XDECREF(origins);
    free(pairs), free(codes), free(found);
    give_back(&held);
    return both;
}

static PyMethodDef functions[] = {{"lemmatise", lemmatise, METH_VARARGS, NULL}, {NULL}};

int add_lemmas(PyObject *module) { return PyModule_AddFunctions(module, functions); }
