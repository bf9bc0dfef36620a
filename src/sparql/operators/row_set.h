/* row_set.h: a set of rows of ids, numbered from 0 in the order that they were added. */
#ifndef SPARQL_ROW_SET_H
#define SPARQL_ROW_SET_H

#include "value/term.h"

typedef struct RowBucket
{
    uint32 hash;
    uint32 number; /* of the row, plus one; 0 in an empty bucket */
} RowBucket;

typedef struct RowSet
{
    int width; /* may be 0 */
    int64 count;
    int64 capacity; /* half the number of buckets */
    TermId *rows;
    RowBucket *buckets;
    MemoryContext context;
} RowSet;

/* The set grows in the current memory context, within the memory limit. */
extern RowSet row_set_make(int width);

/* Takes time in proportion to the rows held, not to the most that the set ever held. */
extern void row_set_clear(RowSet *set);

extern void row_set_grow(RowSet *set);

/* Valid until the next addition. */
static inline const TermId *
row_set_row(const RowSet *set, int64 number)
{
    return set->rows + number * set->width;
}

static inline uint32
row_hash(const TermId *row, int width)
{
    uint64 hash = 0;

    for (int i = 0; i < width; i++)
        hash = term_hash(hash * 31 + row[i]);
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

static inline RowBucket *
row_set_bucket(const RowSet *set, const TermId *row, uint32 hash)
{
    uint32 mask = set->capacity * 2 - 1;

    for (uint32 place = hash & mask;; place = (place + 1) & mask)
    {
        RowBucket *bucket = &set->buckets[place];

        if (bucket->number == 0 ||
            (bucket->hash == hash &&
             rows_equal(row_set_row(set, bucket->number - 1), row, set->width)))
            return bucket;
    }
}

/* The row's number, or -1. */
static inline int64
row_set_find(const RowSet *set, const TermId *row)
{
    if (set->count == 0)
        return -1;
    return (int64) row_set_bucket(set, row, row_hash(row, set->width))->number - 1;
}

/* The row's number, which is the old count if the row is new. */
static inline int64
row_set_number(RowSet *set, const TermId *row)
{
    if (unlikely(set->count == set->capacity))
        row_set_grow(set);

    uint32 hash = row_hash(row, set->width);
    RowBucket *bucket = row_set_bucket(set, row, hash);

    if (bucket->number == 0)
    {
        for (int i = 0; i < set->width; i++)
            set->rows[set->count * set->width + i] = row[i];
        *bucket = (RowBucket){hash, ++set->count};
    }
    return bucket->number - 1;
}

/* Returns whether the row is new. */
static inline bool
row_set_add(RowSet *set, const TermId *row)
{
    int64 before = set->count;

    return row_set_number(set, row) == before;
}

#endif
