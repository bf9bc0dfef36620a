/*
 * adjacency.h: facts copied into memory and grouped by one of their ends, the key.
 *
 * Each key has a range of places in a few parallel columns, such as the other end and the edge.
 * Where keys lie close together the range is found by subtraction, and otherwise by hashing.
 */
#ifndef ENGINE_ADJACENCY_H
#define ENGINE_ADJACENCY_H

#include "engine/row_set.h"
#include "value/id_set.h"

#define ADJACENCY_COLUMNS 3

typedef struct Adjacency
{
    TermId least_key;
    uint64 span; /* of the keys from the least on; 0 if they are hashed */
    RowSet keys; /* numbers them if they are */

    uint32 *starts; /* by a key's number, and one more: where its range starts */
    int width;
    TermId *columns[ADJACENCY_COLUMNS]; /* a key's facts ascend by the first */
    int64 count;
    int64 most; /* that adjacency_create made room for */
} Adjacency;

typedef struct AdjacencyRange
{
    uint32 start;
    uint32 end;
} AdjacencyRange;

typedef struct AdjacencyBuilder AdjacencyBuilder;

/* The most memory that building one takes. */
extern double adjacency_peak_bytes(int width, int64 facts);

/* Allocates in the current memory context. expected need not be exact. */
extern AdjacencyBuilder *adjacency_begin(int width, int64 expected);

/* Facts may come in any order, though sorted ones take half the time and memory. */
extern void adjacency_add(AdjacencyBuilder *builder, const TermId *keys,
                          const TermId *const *columns, int count);

extern Adjacency *adjacency_finish(AdjacencyBuilder *builder);

/*
 * A way that takes no memory beyond the result, for at most so many facts that come in order of
 * key, within a span that is known beforehand. A key's facts stay in the order given. Appending
 * facts that break these terms raises XX001, since they come from a stored order.
 */
extern Adjacency *adjacency_create(int width, int64 most, TermId least_key, uint64 span);
extern void adjacency_append(Adjacency *adjacency, const TermId *keys, const TermId *const *columns,
                             int count);
extern void adjacency_seal(Adjacency *adjacency);

/* By the key's number, which within the span is its distance from the least. */
static inline AdjacencyRange
adjacency_range(const Adjacency *adjacency, uint64 number)
{
    return (AdjacencyRange){adjacency->starts[number], adjacency->starts[number + 1]};
}

static inline AdjacencyRange
adjacency_find(const Adjacency *adjacency, TermId key)
{
    uint64 number = key - adjacency->least_key;

    if (unlikely(number >= adjacency->span))
    {
        int64 found = row_set_find(&adjacency->keys, &key);

        if (found < 0)
            return (AdjacencyRange){0, 0};
        number = found;
    }
    return adjacency_range(adjacency, number);
}

/* The part of a key's range in which the first column is id. */
static inline AdjacencyRange
adjacency_narrow(const Adjacency *adjacency, AdjacencyRange range, TermId id)
{
    const TermId *ids = adjacency->columns[0];
    uint32 end = range.start += ids_lower_bound(ids + range.start, range.end - range.start, id);

    while (end < range.end && ids[end] == id)
        end++;
    return (AdjacencyRange){range.start, end};
}

/* Asks for the start of a key's first column to be brought into the processor's cache. */
static inline void
adjacency_prefetch(const Adjacency *adjacency, TermId key)
{
    if (key - adjacency->least_key < adjacency->span)
    {
        AdjacencyRange range = adjacency_range(adjacency, key - adjacency->least_key);
        const TermId *ids = adjacency->columns[0] + range.start;

        /* Lines of the cache, in groups that need no test each. */
        for (int line = 0; line < 4; line++)
            __builtin_prefetch(ids + 8 * line);
        if (range.end - range.start > 32)
            for (int line = 4; line < 12; line++)
                __builtin_prefetch(ids + 8 * line);
    }
}

#endif
