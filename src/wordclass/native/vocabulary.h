/* A vocabulary's strings, each with an id. `Strings` in core/strings.py is the twin.

   One thread at a time adds to a table. Any may read the ids below `count`, also without the GIL,
   since an entry never moves or changes. */
#ifndef WORDCLASS_VOCABULARY_H
#define WORDCLASS_VOCABULARY_H

#include "buffers.h"

/* So many bytes can be read from the start of any entry's string, and must be readable from the
   start of a string that is added. A loop as long as a word would end on a wrong guess. */
enum { PADDING = 16, FIRST_BLOCK_BITS = 6, BLOCKS_OF_ENTRIES = 25 };

typedef struct {
    union {
        char near[PADDING]; /* UTF-8, in which a lone surrogate is spelt as other code points are */
        const char *far;    /* if it has more bytes than that */
    };
    uint32_t size, look; /* `look` is render.c's. It and `str` are set on first use, under the GIL */
    PyObject *str;
} Entry;

typedef struct {
    uint64_t key; /* a short string's bytes, or else a hash */
    uint32_t size, id;
} Slot;

typedef struct {
    PyObject_HEAD
    Entry *blocks[BLOCKS_OF_ENTRIES]; /* each twice as long as the last; id 0 is None, spelt "_" */
    uint32_t count, filled;           /* `count` catches up under the GIL */
    Slot *slots;                      /* [slot_count], a power of two */
    char *arena, *free;               /* the latest stretch of long strings, which names the one before */
    size_t slot_count, room, long_bytes;
} Strings;

typedef struct {
    const char *bytes;
    size_t size;
} Bytes;

extern PyTypeObject *strings_type;

static inline Entry *entry_of(const Strings *self, uint32_t id) {
    uint32_t place = id + (1u << FIRST_BLOCK_BITS);
    int top = highest_bit(place);
    return self->blocks[top - FIRST_BLOCK_BITS] + (place ^ 1u << top);
}

static inline Bytes bytes_of(const Strings *self, uint32_t id) {
    const Entry *entry = entry_of(self, id);
    return (Bytes){entry->size > PADDING ? entry->far : entry->near, entry->size};
}

static inline int starts_character(char byte) { return (byte & 0xC0) != 0x80; }

/* These need no GIL, and give 0 when memory runs out. Afterwards, set `count` to `filled`. */
uint32_t add_string(Strings *, Bytes);
int add_all(Strings *, const Bytes *, size_t count, uint32_t *ids);

/* A new reference. */
PyObject *str_of(Strings *, uint32_t id);

#endif
