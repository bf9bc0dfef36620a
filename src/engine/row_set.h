/* row_set.h: a set of rows of ids, numbered from 0 in the order that they were added. */
#ifndef ENGINE_ROW_SET_H
#define ENGINE_ROW_SET_H

#include "base/hash_index.h"
#include "value/term.h"

typedef struct RowSet
{
    int width; /* may be 0 */
    int64 count;
    int64 capacity;
    TermId *rows;
    HashIndex index;
    MemoryContext context;
} RowSet;

/* The set grows in the current memory context, within the memory limit. */
extern RowSet row_set_make(int width);

/* Takes time in proportion to the rows held, not to the most that the set ever held. */
extern void row_set_clear(RowSet *set);

/* Empties it, and gives its memory back. */
extern void row_set_free(RowSet *set);

extern void row_set_grow(RowSet *set);

/* How many bytes the next addition may take, if each row has this many more elsewhere. */
extern double row_set_growth(const RowSet *set, Size bytes_per_row);

/* A search of a large set waits for memory, unless so many rows ask for theirs together. */
#define PREFETCHED_ROWS 32

/* For the rows from first on, of a batch that has size rows and a column for each of the set's. */
extern void row_set_prefetch(const RowSet *set, const TermId *const *const *columns, int first,
                             int size);

/* Valid until the next addition. */
static inline const TermId *
row_set_row(const RowSet *set, int64 number)
{
    return set->rows + number * set->width;
}

static inline uint64
row_hash_step(uint64 hash, TermId id)
{
    return term_hash(hash * 31 + id);
}

static inline uint32
row_hash(const TermId *row, int width)
{
    uint64 hash = 0;

    for (int i = 0; i < width; i++)
        hash = row_hash_step(hash, row[i]);
    return (uint32) hash;
}

static inline bool
rows_equal(const TermId *a, const TermId *b, int width)
{
    for (int i = 0; i < width; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

static inline bool
row_set_matches(const void *set, uint32 number, const void *row)
{
    return rows_equal(row_set_row(set, number), row, ((const RowSet *) set)->width);
}

/* The row's number, or -1. */
static inline int64
row_set_find(const RowSet *set, const TermId *row)
{
    return hash_index_find(&set->index, row_hash(row, set->width), row_set_matches, set, row);
}

/* The row's number, which is the old count if the row is new. */
static inline int64
row_set_number(RowSet *set, const TermId *row)
{
    if (unlikely(set->count == set->capacity))
        row_set_grow(set);

    uint32 hash = row_hash(row, set->width);
    HashSlot *slot = hash_index_slot(&set->index, hash, row_set_matches, set, row);

    if (slot->number == 0)
    {
        for (int i = 0; i < set->width; i++)
            set->rows[set->count * set->width + i] = row[i];
        hash_index_fill(&set->index, slot, hash, set->count++);
    }
    return slot->number - 1;
}

/* Returns whether the row is new. */
static inline bool
row_set_add(RowSet *set, const TermId *row)
{
    int64 before = set->count;

    return row_set_number(set, row) == before;
}

#endif
