/* row_set.c: the memory of a set of rows. */
#include "graticule.h"

#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "engine/row_set.h"

#define FIRST_CAPACITY 16
#define LEAST_PREFETCHED_SET 16384 /* a smaller one stays in the processor's caches */
#define MAX_CAPACITY (1 << 30)     /* slots are numbered in 32 bits */

RowSet
row_set_make(int width)
{
    return (RowSet){.width = width, .context = CurrentMemoryContext};
}

void
row_set_free(RowSet *set)
{
    if (set->capacity > 0)
    {
        pfree(set->rows);
        hash_index_free(&set->index);
    }
    *set = (RowSet){.width = set->width, .context = set->context};
}

void
row_set_clear(RowSet *set)
{
    if (set->capacity > Max(set->count, FIRST_CAPACITY) * 8)
        row_set_free(set);
    else if (set->count > 0)
        hash_index_wipe(&set->index);
    set->count = 0;
}

/* Small sets skip every other size, which spares them most of the rehashing. */
static int64
next_capacity(const RowSet *set)
{
    return Max(set->capacity * (set->capacity < 65536 ? 4 : 2), FIRST_CAPACITY);
}

double
row_set_growth(const RowSet *set, Size bytes_per_row)
{
    if (set->count < set->capacity)
        return 0;
    return (double) next_capacity(set) *
           (set->width * sizeof(TermId) + 2 * sizeof(HashSlot) + bytes_per_row);
}

void
row_set_grow(RowSet *set)
{
    if (set->capacity >= MAX_CAPACITY)
        fail(ERRCODE_PROGRAM_LIMIT_EXCEEDED, "a query cannot hold more than %d distinct rows",
             MAX_CAPACITY);

    int64 capacity = next_capacity(set);
    MemoryContext caller = MemoryContextSwitchTo(set->context);

    memory_limit_reserve(Min(capacity * 2 * sizeof(HashSlot), MaxAllocSize - 1));
    hash_index_resize(&set->index, set->context, capacity);
    set->rows =
        array_grow(set->rows, &set->capacity, capacity, Max(set->width, 1) * sizeof(TermId));
    MemoryContextSwitchTo(caller);
}

void
row_set_prefetch(const RowSet *set, const TermId *const *const *columns, int first, int size)
{
    int count = Min(size - first, PREFETCHED_ROWS);
    uint64 hashes[PREFETCHED_ROWS] = {0};

    if (set->count < LEAST_PREFETCHED_SET)
        return;
    for (int column = 0; column < set->width; column++)
        for (int i = 0; i < count; i++)
            hashes[i] = row_hash_step(hashes[i], (*columns[column])[first + i]);
    for (int i = 0; i < count; i++)
        hash_index_prefetch(&set->index, (uint32) hashes[i]);
    for (int i = 0; i < count; i++)
        __builtin_prefetch(row_set_row(set, hash_index_guess(&set->index, (uint32) hashes[i])));
}
