/* row_index.c: hashes elements, until an array for their keys would be not much larger. */
#include "graticule.h"

#include "port/pg_bitutils.h"
#include "utils/memutils.h"

#include "base/memory_limit.h"
#include "tables/row_index.h"

#define KEYS_PER_ROW 32
#define FEW_ROWS 256

static void
widen(RowIndex *index, uint64 span)
{
    memory_limit_reserve(span * sizeof(uint32));

    uint32 *by_key = MemoryContextAllocZero(index->hashed.memory, span * sizeof(uint32));

    if (index->by_key != NULL)
    {
        memcpy(by_key, index->by_key, index->span * sizeof(uint32));
        pfree(index->by_key);
    }
    for (const IdMapEntry *entry = index->hashed.entries;
         entry < index->hashed.entries + index->hashed.count; entry++)
        if (entry->term - index->first < span)
            by_key[entry->term - index->first] = (uint32) entry->count;
    index->by_key = by_key;
    index->span = span;
}

uint32
row_index_enter_hashed(RowIndex *index, TermId element, uint32 number)
{
    uint64 key = element - index->first;
    int64 *found = id_map_enter(&index->hashed, element);

    if (*found != 0)
        return (uint32) *found;
    *found = number;
    if (++index->count > FEW_ROWS && key < (uint64) index->count * KEYS_PER_ROW &&
        key < MaxAllocSize / 16)
        widen(index, pg_nextpower2_64(key + 1));
    return number;
}
