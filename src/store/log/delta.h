/* delta.h: the net effect of the recent changes on one tree, sorted, in memory. */
#ifndef STORE_DELTA_H
#define STORE_DELTA_H

#include "store/key.h"

#define DELTA_CHUNK_SIZE 64
#define DELTA_FILTER_BITS (1 << 17)

/* Never empty. */
typedef struct DeltaChunk
{
    int count;
    int weight; /* of all its changes */
    Change changes[DELTA_CHUNK_SIZE];
} DeltaChunk;

/* Empty when zeroed. */
typedef struct Delta
{
    DeltaChunk **chunks;
    int chunk_count;
    int chunk_capacity;
    uint8 *filter;  /* a bit for each one- and two-column prefix ever expected */
    uint64 edition; /* rises with each change that is applied */
    int64 applied;  /* how much of its source it reflects */
} Delta;

/* Good until the next delta_apply. */
typedef struct DeltaPosition
{
    int chunk;
    int index;
} DeltaPosition;

/* Makes delta_may_hold true for a key, ahead of its change. */
extern void delta_expect(Delta *delta, const Key *key, MemoryContext context);

/* Adds a change to the effect, in any order; an addition and a removal of one key cancel. */
extern void delta_apply(Delta *delta, const Change *change, MemoryContext context);

/* The first change at or after key. */
extern DeltaPosition delta_seek(const Delta *delta, const Key *key);

/* The total weight from a position up to and including high. */
extern int64 delta_weight(const Delta *delta, DeltaPosition from, const Key *high);

static inline uint32
delta_filter_bit(const Key *key, int columns)
{
    uint64 hash = term_hash(key->part[0]);

    return (columns == 1 ? hash : term_hash(hash + key->part[1])) % DELTA_FILTER_BITS;
}

/* False if certainly no change shares key's first bound columns, which spares most probes a seek.
 */
static inline bool
delta_may_hold(const Delta *delta, const Key *key, int bound)
{
    if (delta->filter == NULL || bound == 0)
        return delta->filter != NULL;

    uint32 bit = delta_filter_bit(key, bound);

    return delta->filter[bit / 8] >> bit % 8 & 1;
}

/* NULL at the end. */
static inline const Change *
delta_at(const Delta *delta, DeltaPosition position)
{
    return position.chunk < delta->chunk_count
               ? &delta->chunks[position.chunk]->changes[position.index]
               : NULL;
}

static inline void
delta_advance(const Delta *delta, DeltaPosition *position)
{
    if (++position->index == delta->chunks[position->chunk]->count)
        *position = (DeltaPosition){position->chunk + 1, 0};
}

#endif
