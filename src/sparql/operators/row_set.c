/* row_set.c: the memory of a set of rows. */
#include "graticule.h"

#include "sparql/operators/row_set.h"
#include "value/memory_limit.h"

#define FIRST_CAPACITY 16

RowSet
row_set_make(int width)
{
    return (RowSet){.width = width, .context = CurrentMemoryContext};
}

void
row_set_clear(RowSet *set)
{
    if (set->capacity > Max(set->count, FIRST_CAPACITY) * 8)
    {
        pfree(set->rows);
        pfree(set->buckets);
        *set = (RowSet){.width = set->width, .context = set->context};
    }
    else if (set->count > 0)
        memset(set->buckets, 0, set->capacity * 2 * sizeof(RowBucket));
    set->count = 0;
}

void
row_set_grow(RowSet *set)
{
    /* Small sets skip every other size, which spares them most of the rehashing. */
    int64 capacity = Max(set->capacity * (set->capacity < 65536 ? 4 : 2), FIRST_CAPACITY);
    Size row_bytes = capacity * set->width * sizeof(TermId);
    Size bucket_bytes = capacity * 2 * sizeof(RowBucket);
    uint32 mask = capacity * 2 - 1;

    memory_limit_reserve(row_bytes + bucket_bytes);

    RowBucket *buckets = MemoryContextAllocZero(set->context, bucket_bytes);

    for (int64 i = 0; i < set->capacity * 2; i++)
    {
        uint32 place = set->buckets[i].hash & mask;

        if (set->buckets[i].number == 0)
            continue;
        while (buckets[place].number != 0)
            place = (place + 1) & mask;
        buckets[place] = set->buckets[i];
    }
    if (set->capacity > 0)
        pfree(set->buckets);
    set->rows = set->capacity > 0 ? repalloc(set->rows, row_bytes)
                                  : MemoryContextAlloc(set->context, row_bytes);
    set->buckets = buckets;
    set->capacity = capacity;
}
