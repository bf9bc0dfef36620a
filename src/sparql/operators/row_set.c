/* row_set.c: the memory of a set of rows. */
#include "graticule.h"

#include "base/memory_limit.h"
#include "sparql/operators/row_set.h"

#define FIRST_CAPACITY 16
#define MAX_CAPACITY (1 << 30) /* buckets are numbered in 32 bits */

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
    if (set->capacity >= MAX_CAPACITY)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a query cannot hold more than %d distinct rows",
             MAX_CAPACITY);

    /* Small sets skip every other size, which spares them most of the rehashing. */
    int64 capacity = Max(set->capacity * (set->capacity < 65536 ? 4 : 2), FIRST_CAPACITY);
    uint32 mask = capacity * 2 - 1;
    MemoryContext caller = MemoryContextSwitchTo(set->context);
    RowBucket *buckets = array_grow(NULL, &(int64){0}, capacity * 2, sizeof(RowBucket));

    memset(buckets, 0, capacity * 2 * sizeof(RowBucket));
    for (int64 i = 0; i < set->capacity * 2; i++)
    {
        uint32 place = set->buckets[i].hash & mask;

        CHECK_FOR_INTERRUPTS();
        if (set->buckets[i].number == 0)
            continue;
        while (buckets[place].number != 0)
            place = (place + 1) & mask;
        buckets[place] = set->buckets[i];
    }
    if (set->capacity > 0)
        pfree(set->buckets);
    set->buckets = buckets;
    set->rows =
        array_grow(set->rows, &set->capacity, capacity, Max(set->width, 1) * sizeof(TermId));
    MemoryContextSwitchTo(caller);
}
