/* What split.c hands to ends.c, which finds the sentences among a text's chunks. */
#include "buffers.h"

enum { JOINS, ENDS, ABBREVIATES };
enum { TERMS = 4, HABITS = 5, MOST_VERDICTS = 128, MOST_FEATURES = 1000, REMEMBERED_SIGNS = 2048 };

/* A distinct chunk. */
typedef struct {
    uint64_t signs;
    uint32_t word, outline, ending; /* as `read_chunks` gives them */
    uint32_t first_token, tokens;   /* no tokens until Python has described it */
    uint8_t opening, closing, stop, run_on;
} Chunk;

/* A chunk where it stands in a text. */
typedef struct {
    int64_t start; /* in characters, as is `size` */
    uint32_t size;
    uint8_t line_breaks, is_indented; /* before it */
    uint8_t outcome;                  /* of the gap before it; ENDS beforehand if that is certain */
} Place;

/* The verdicts that a chunk's signs allow, as the last chunk before a gap and as the next. */
typedef struct {
    uint64_t signs, as_last[MOST_VERDICTS / 64], as_next[MOST_VERDICTS / 64];
} Allowed;

typedef struct {
    const uint16_t *word_signs;
    const uint8_t (*habits)[HABITS], *outcomes, (*slots)[TERMS];
    const int64_t (*clauses)[3], *limits;
    const uint32_t (*factors)[TERMS + 1];
    const int8_t *weights;
    uint32_t (*outlines)[4];
    Py_ssize_t words, verdicts, features, most_chunks, most_characters;
    int shift;
    uint8_t terms[MOST_FEATURES]; /* how many each feature has */
    Allowed allowed[REMEMBERED_SIGNS];
} Judge;

/* Takes a tuple of Habits' last two arrays, Verdicts' and Classifier's. Returns whether they fit. */
int read_judge(Borrowed *held, PyObject *arrays, Judge *judge);
uint64_t signs_of(const Judge *judge, const Chunk *chunk);
/* Sets each place's outcome. `signs` [count] is scratch. */
void walk_gaps(Judge *judge, const Chunk *chunks, const uint32_t *ids, Place *places, Py_ssize_t count, uint64_t *signs);
